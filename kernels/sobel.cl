/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The operator is linear, so it runs on the stored codes, and the colour matrix
 * is applied to the two gradients rather than to the eight neighbours. */
#include "pixel.h"

/* Sums of 8-bit codes fit 16 bits, which doubles a CPU's lanes. */
#if IS_CPU && IN_DEPTH == 8
typedef VECTOR (short) Sum;
#define TO_SUM(code) CONVERT (Sum, code)
#define FROM_SUM(sum) to_floatN (sum)
#else
typedef floatN Sum;
#define TO_SUM(code) \
  (IN_DEPTH == 32 ? as_floatN (code) : small_to_float (code, 0.0f))
#define FROM_SUM(sum) (sum)
#endif

INLINE Sum
tap (Block block, int dx, int dy, COMPONENT)
{
  if (plane && IN_X_SUB)
    return TO_SUM (interpolate_code (block, dx, dy, plane, bytes, bit, depth));
#if !IS_CPU && IN_DEPTH == 8
  /* The bias cancels in the gradient. */
  return read_biased_byte (block, dx, dy, plane, bytes, bit, depth);
#else
  return TO_SUM (read_code (block, dx, dy, plane, bytes, bit, depth));
#endif
}

/* Sets one component of both gradients. The operator is separable, and the
 * compiler shares each row's sums between the rows of a block. */
INLINE void
gradient (floatN *gx, floatN *gy, Block block, COMPONENT)
{
  Sum slope[3], blur[3];

  UNROLL
  for (int row = 0; row < 3; row++) {
    const Sum left = tap (block, -1, row - 1, plane, bytes, bit, depth);
    const Sum middle = tap (block, 0, row - 1, plane, bytes, bit, depth);
    const Sum right = tap (block, 1, row - 1, plane, bytes, bit, depth);

    slope[row] = right - left;
    blur[row] = middle * (Sum) 2 + (left + right);
  }
  *gx = FROM_SUM (slope[1] * (Sum) 2 + (slope[0] + slope[2]));
  *gy = FROM_SUM (blur[2] - blur[0]);
}

/* The gradient of each channel, or of luma in the first, in codes of luma. */
INLINE Pixels
in_working_space (Pixels stored, bool channels)
{
  if (IN_IS_RGB && !channels)
    stored.c[0] = bt709_luma (stored);
  if (IN_IS_RGB || !channels)
    return stored;

  stored.c[1] *= IN_RANGE / (INTERPOLATION_GAIN * IN_CHROMA_RANGE);
  stored.c[2] *= IN_RANGE / (INTERPOLATION_GAIN * IN_CHROMA_RANGE);
  return yuv_to_rgb (stored, IN_KR, IN_KB);
}

INLINE Pixels
edges (Block block, Params params, bool channels, bool binary)
{
  const float limit = params.threshold * (IN_RANGE / 255.0f) / params.scale;
  Pixels gx = { { 0.0f, 0.0f, 0.0f } }, gy = gx, pixels = gx;

  gradient (&gx.c[0], &gy.c[0], block, IN_COMPONENT_0);
  if (IN_IS_RGB || (channels && !IN_IS_GRAY)) {
    gradient (&gx.c[1], &gy.c[1], block, IN_COMPONENT_1);
    gradient (&gx.c[2], &gy.c[2], block, IN_COMPONENT_2);
  }
  gx = in_working_space (gx, channels);
  gy = in_working_space (gy, channels);

  FOR_COLORS (i) {
    const floatN squared = MAD (gx.c[i], gx.c[i], gy.c[i] * gy.c[i]);

    if (binary)
      pixels.c[i] = squared > limit * limit ? (floatN) 1.0f : (floatN) 0.0f;
    else
      pixels.c[i] = fast_sqrt (squared) * (params.scale * (1.0f / IN_RANGE));
  }
  return channels ? from_rgb (pixels) : from_gray (pixels.c[0], pixels.alpha);
}

#define SOBEL_KERNEL(name, channels, binary) \
  INLINE Pixels name##_pixels (Block block, Params params) \
  { \
    return edges (block, params, channels, binary); \
  } \
  PIXEL_KERNEL_KEEPING (name, name##_pixels, KEEP_ALPHA)

SOBEL_KERNEL (sobel_luma, false, false)
SOBEL_KERNEL (sobel_luma_binary, false, true)
SOBEL_KERNEL (sobel_channels, true, false)
SOBEL_KERNEL (sobel_channels_binary, true, true)
