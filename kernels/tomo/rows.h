/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rows of grey samples, read as unscaled floats. A work item takes one column
 * on a GPU, and a whole row in vectors on a CPU. */

#if LANES == 1
typedef float floatN;
typedef int intN;
#define INLINE static inline __attribute__ ((always_inline))
#define UNROLL _Pragma ("unroll")
#define AT_LEAST fmax
#define AT_MOST fmin
#define CLAMP clamp
#define absolute fabs
#define to_floatN convert_float
#define lane_numbers() 0
#define vloadN(index, from) (from)[index]
#define vstoreN(value, index, to) ((to)[index] = (value))
#define ALREADY_IN_VECTORS
#else
#define HALF_LANES 8
#include "vector.h"
#define vloadN vload16
#define vstoreN vstore16
#endif

/* The parameters that GST_CL_ARG_ROWS fills in, and one of those rows. */
#define ROWS(name) global uchar *name, ulong name##_offset, ulong name##_stride
#define ROW(type, name, y) \
  ((global type *) (name + name##_offset + name##_stride * (y)))

#define FOR_COLUMNS(x, width) \
  for (int x = get_global_id (0) * LANES; x < (width); \
       x += get_global_size (0) * LANES)

/* The pixels from @x on. The row's ends are repeated. */
#define DEFINE_LOAD(name, type) \
  static floatN name##_at_end (global const type *row, int x, int width) \
  { \
    float lanes[LANES]; \
    for (int i = 0; i < LANES; i++) \
      lanes[i] = row[clamp (x + i, 0, width - 1)]; \
    return vloadN (0, lanes); \
  } \
  INLINE floatN name (global const type *row, int x, int width) \
  { \
    return LANES > 1 && x >= 0 && x + LANES <= width \
        ? to_floatN (vloadN (0, row + x)) \
        : name##_at_end (row, x, width); \
  }

DEFINE_LOAD (load_samples, SAMPLE)
DEFINE_LOAD (load_floats, float)

INLINE void
store_floats (floatN values, global float *row, int x, int width)
{
  float lanes[LANES];

  if (x + LANES <= width) {
    vstoreN (values, 0, row + x);
    return;
  }
  vstoreN (values, 0, lanes);
  for (int i = 0; x + i < width; i++)
    row[x + i] = lanes[i];
}

/* Whether a comparison holds in some lane. */
INLINE bool
in_any_lane (intN holds)
{
#if LANES == 1
  return holds;
#else
  const ulong2 bytes = as_ulong2 (CONVERT (char16, holds));

  return bytes.x | bytes.y;
#endif
}
