/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps around the Fourier transforms. The filter is real and even, so two
 * rows pass through it as the real and imaginary part of one. */
#include "rows.h"

#if LANES == 1
#define store_pairs(real, imaginary, to) (*(to) = (float2) (real, imaginary))
#define load_reals(from) (from)->x
#define load_imaginaries(from) (from)->y
#else
INLINE void
store_pairs (float16 real, float16 imaginary, global float2 *to)
{
  float16 low, high;

  low.even = real.lo;
  low.odd = imaginary.lo;
  high.even = real.hi;
  high.odd = imaginary.hi;
  ((global float16 *) to)[0] = low;
  ((global float16 *) to)[1] = high;
}

#define LOAD_PART(from, part) \
  (float16) (((global const float16 *) (from))[0].part, \
      ((global const float16 *) (from))[1].part)
#define load_reals(from) LOAD_PART (from, even)
#define load_imaginaries(from) LOAD_PART (from, odd)
#endif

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

/* One NaN, or the logarithm of a zero count, would spread over the slice. */
INLINE floatN
load_padded (global const SAMPLE *row, int x, int width, int wrap)
{
  const floatN right =
      x < width ? load_samples (row, x, width) : (floatN) row[width - 1];
  const floatN values = x + lane_numbers () >= wrap ? (floatN) row[0] : right;
  float lanes[LANES];

  if (!in_any_lane (!(absolute (values) < INFINITY)))
    return values;
  for (int i = 0; i < LANES; i++)
    lanes[i] =
        nearest_finite (row, x + i >= wrap ? 0 : min (x + i, width - 1), width);
  return vloadN (0, lanes);
}

/* The transform is circular, so the padding on the left is at the end. */
kernel void
ramp_pad (ROWS (in), global float2 *pairs, int width, int rows, int length)
{
  const int pair = get_global_id (1);
  global const SAMPLE *first = ROW (SAMPLE, in, min (2 * pair, rows - 1));
  global const SAMPLE *second = ROW (SAMPLE, in, min (2 * pair + 1, rows - 1));
  const int wrap = length - (length - width) / 2;

  FOR_COLUMNS (x, length)
  {
    store_pairs (load_padded (first, x, width, wrap),
        load_padded (second, x, width, wrap),
        pairs + (size_t) pair * length + x);
  }
}

kernel void
ramp_multiply (global float2 *pairs, global const float *response, int length)
{
  global float2 *row = pairs + get_global_id (1) * length;

  FOR_COLUMNS (x, length)
  {
    const floatN gain = vloadN (0, response + x);

    store_pairs (gain * load_reals (row + x), gain * load_imaginaries (row + x),
        row + x);
  }
}

kernel void
ramp_crop (
    global const float2 *pairs, ROWS (out), int width, int rows, int length)
{
  const int y = 2 * get_global_id (1);
  global const float2 *row = pairs + get_global_id (1) * length;

  FOR_COLUMNS (x, width)
  {
    store_floats (load_reals (row + x), ROW (float, out, y), x, width);
    if (y + 1 < rows)
      store_floats (
          load_imaginaries (row + x), ROW (float, out, y + 1), x, width);
  }
}
