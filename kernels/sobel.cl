/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "pixel.h"

/* In code values, which saves scaling each of the eight neighbours. */
INLINE Pixels
tap (Block block, int dx, int dy, bool channels)
{
  Pixels levels = load_levels (block, dx, dy);

  if (channels && !IN_IS_RGB) {
    levels = load_rgb (block, dx, dy);
    FOR_COLORS (i)
      levels.c[i] *= IN_RANGE;
  } else if (!channels && IN_IS_RGB) {
    levels.c[0] = bt709_luma (levels);
  }
  return levels;
}

/* The operator is separable, and neighbouring rows share these sums. */
typedef struct {
  Pixels slope, blur;
} RowSums;

INLINE RowSums
row_sums (Block block, int dy, bool channels)
{
  const Pixels left = tap (block, -1, dy, channels);
  const Pixels middle = tap (block, 0, dy, channels);
  const Pixels right = tap (block, 1, dy, channels);
  RowSums sums;

  FOR_COLORS (i) {
    sums.slope.c[i] = right.c[i] - left.c[i];
    sums.blur.c[i] = MAD (middle.c[i], 2.0f, left.c[i] + right.c[i]);
  }
  return sums;
}

INLINE Pixels
edges (Block block, Params params, bool channels, bool binary)
{
  const RowSums above = row_sums (block, -1, channels);
  const RowSums level = row_sums (block, 0, channels);
  const RowSums below = row_sums (block, 1, channels);
  const float limit = params.threshold * (IN_RANGE / 255.0f) / params.scale;
  Pixels pixels = load_pixels (block, 0, 0);

  FOR_COLORS (i) {
    const floatN gx =
        MAD (level.slope.c[i], 2.0f, above.slope.c[i] + below.slope.c[i]);
    const floatN gy = below.blur.c[i] - above.blur.c[i];
    const floatN squared = MAD (gx, gx, gy * gy);

    if (binary)
      pixels.c[i] = squared > limit * limit ? (floatN) 1.0f : (floatN) 0.0f;
    else
      pixels.c[i] = native_sqrt (squared) * (params.scale / IN_RANGE);
  }
  return channels ? from_rgb (pixels) : from_gray (pixels.c[0], pixels.alpha);
}

#define SOBEL_KERNEL(name, channels, binary) \
  INLINE Pixels name##_pixels (Block block, Params params) \
  { \
    return edges (block, params, channels, binary); \
  } \
  PIXEL_KERNEL (name, name##_pixels)

SOBEL_KERNEL (sobel_luma, false, false)
SOBEL_KERNEL (sobel_luma_binary, false, true)
SOBEL_KERNEL (sobel_channels, true, false)
SOBEL_KERNEL (sobel_channels_binary, true, true)
