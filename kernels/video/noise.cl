/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Only adds and fused multiplies touch the samples. Those round alike on every
 * device, so the picture is the same everywhere. */

/* A CPU needs several samples at once to keep its units busy. */
#ifdef BUILDING_noise_luma
#define CPU_ROWS 4
#endif

#include "pixel.h"
#include "white.h"

/* A keyed permutation of the counters, best mixed in its upper bits. */
INLINE uintN
scramble (uintN counter, uint2 key)
{
  uintN bits = counter * 0x9e3779b1u + key.x;

  bits = (bits ^ bits >> 16) * 0x21f0aaadu + key.y;
  return (bits ^ bits >> 15) * 0x735a2d97u;
}

constant float log2_from_1_to_2[] = { -0.08161642f, 0.64514782f, -2.12069131f,
  4.07011047f, -2.51286309f };

/* For positive x, within 9e-5. */
INLINE floatN
fast_log2 (floatN x)
{
  const uintN bits = as_uintN (x);
  const floatN mantissa = as_floatN ((bits & 0x007fffffu) | 0x3f800000u);

  return small_to_float (bits >> 23, 127.0f) +
      POLYNOMIAL (mantissa, log2_from_1_to_2);
}

constant float quantile_ratio[] = { 3.71250582e-8f, 3.15073440e-6f,
  1.04767365e-4f, 1.63994255e-3f, 8.15673306e-3f, -2.29227812e-1f,
  1.25151020f };

/* The normal quantile of the upper 24 bits, within 6e-4, out to 5.4 sigma. It
 * is sqrt(2) erfinv(x), and erfinv(x) / x is smooth in log(1 - x^2). */
INLINE floatN
gaussian (uintN bits)
{
  const floatN x = to_floatN (as_intN (bits) >> 7 | 1) * 0x1p-24f;

  return x * POLYNOMIAL (fast_log2 (MAD (-x, x, 1.0f)), quantile_ratio);
}

/* A side has at most 2^15 pixels, so every sample has a counter of its own. */
INLINE floatN
sample (Block block, Params params, uint channel)
{
  const uint first = (channel << 30 | frame_row (block.y) << 15) + block.x;

  return gaussian (scramble (first + as_uintN (lane_numbers ()), params.key));
}

INLINE Pixels
luma_noise (Block block, Params params)
{
  const floatN noise = sample (block, params, 0);
  Pixels pixels = load_pixels (block, 0, 0);

  FOR_COLORS (i)
    if (i == 0 || IN_IS_RGB)
      pixels.c[i] = MAD (noise, params.amplitude * IN_WHITE, pixels.c[i]);
  return pixels;
}

INLINE Pixels
channel_noise (Block block, Params params)
{
  Pixels pixels = load_pixels (block, 0, 0);
  Pixels noise = pixels;

  FOR_COLORS (i)
    noise.c[i] = sample (block, params, i);
  /* The matrix is linear, so the picture can stay as it is stored. */
  noise = from_rgb (noise);
  FOR_COLORS (i)
    pixels.c[i] = MAD (noise.c[i], params.amplitude * IN_WHITE, pixels.c[i]);
  return pixels;
}

PIXEL_KERNEL_KEEPING (noise_luma, luma_noise, KEEP_ALPHA | KEEP_CHROMA)
PIXEL_KERNEL_KEEPING (noise_channels, channel_noise, KEEP_ALPHA)
