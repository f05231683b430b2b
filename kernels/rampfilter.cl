/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The filter is real and even, so two rows pass through it as the real and
 * imaginary part of one. */
#include "convolve.h"

/* How far along its row a value that is not finite is replaced from. */
#define REPAIR_REACH 16

static float
nearest_finite (global const SAMPLE *row, int x, int width)
{
  for (int i = 0; i <= 2 * REPAIR_REACH; i++) {
    const float value =
        row[clamp (x + (i & 1 ? -(i + 1) / 2 : i / 2), 0, width - 1)];

    if (fabs (value) < INFINITY)
      return value;
  }
  return 0;
}

/* The transform is circular, so the padding on the left is at the end. */
INLINE int
padded_column (int x, int width)
{
  const int length = VECTORS * LANES;

  return x >= length - (length - width) / 2 ? 0 : min (x, width - 1);
}

static floatN
load_repaired (global const SAMPLE *row, int x, int width)
{
  float lanes[LANES];

  for (int i = 0; i < LANES; i++)
    lanes[i] = nearest_finite (row, padded_column (x + i, width), width);
  return vloadN (0, lanes);
}

INLINE floatN
load_padded (global const SAMPLE *row, int x, int width)
{
  const int first = padded_column (x, width);
  const int last = padded_column (x + LANES - 1, width);

  if (LANES == 1 || (x >= width && first == last))
    return row[first];
  return x + LANES <= width ? load_samples (row, x, width)
                            : load_repaired (row, x, width);
}

INLINE void
load_pair (
    Row row, global const SAMPLE *first, global const SAMPLE *second, int width)
{
  intN is_damaged = 0;

  /* With no branch between them, a GPU waits for all these loads at once. */
  _Pragma ("unroll 8") FOR_OWN (i, VECTORS) {
    const Complex pair = { load_padded (first, i * LANES, width),
      load_padded (second, i * LANES, width) };

    is_damaged |= !(absolute (pair.re) + absolute (pair.im) < INFINITY);
    AT (row, i) = pair;
  }
  /* One NaN, or the logarithm of a zero count, would spread over the slice. */
  if (in_any_lane (is_damaged))
    FOR_OWN (i, VECTORS)
      AT (row, i) = (Complex){ load_repaired (first, i * LANES, width),
        load_repaired (second, i * LANES, width) };
}

kernel void
ramp_filter (ROWS (in), ROWS (out), int width, int rows,
    global const Complex *restrict roots, global const floatN *restrict gains,
    global Complex *scratch)
{
#if IN_LOCAL_MEMORY
  local Complex row[ROW_VECTORS];
#else
  Row row = scratch + get_group_id (0) * ROW_VECTORS;
#endif
  const int y = 2 * get_group_id (0), next_y = min (y + 1, rows - 1);

  load_pair (row, ROW (SAMPLE, in, y), ROW (SAMPLE, in, next_y), width);
  convolve (row, roots, gains);
  FOR_OWN (i, (width + LANES - 1) / LANES) {
    const Complex pair = AT (row, i);

    store_floats (pair.re, ROW (float, out, y), i * LANES, width);
    if (next_y > y)
      store_floats (pair.im, ROW (float, out, next_y), i * LANES, width);
  }
}
