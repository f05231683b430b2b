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
    const intN on_left = x + lane_numbers () >= wrap;
    const floatN real =
        x < width ? load_samples (first, x, width) : (floatN) first[width - 1];
    const floatN imaginary = x < width ? load_samples (second, x, width)
                                       : (floatN) second[width - 1];

    store_pairs (on_left ? (floatN) first[0] : real,
        on_left ? (floatN) second[0] : imaginary,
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
