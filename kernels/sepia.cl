/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "pixel.h"

/* The tone curves of a sepia print, as functions of luminance. */
constant float shadow_red[] = { -3605.984f, 708.7939f, -50.93341f, 3.116672f,
  8.95663e-4f };
constant float red[] = { -0.1991615f, 0.6621023f, -0.9069088f, 1.411847f,
  0.03277428f };
constant float green[] = { 0.1323156f, -0.3903106f, 0.4654831f, 0.7926372f,
  -0.001104567f };
constant float blue[] = { -0.05854013f, 1.027555f, 0.03219686f, -6.0827e-4f };

INLINE Pixels
sepia_tone (floatN y)
{
  Pixels tone = { {
      y < 0.085f ? POLYNOMIAL (y, shadow_red) : POLYNOMIAL (y, red),
      POLYNOMIAL (y, green),
      POLYNOMIAL (y, blue),
  } };

  /* 8-bit RGB stays within the curves, which end under half a code from y. */
  if (!IN_IS_RGB || IN_DEPTH > 8 || IN_BLACK > 0)
    FOR_COLORS (i)
      tone.c[i] = y > 0.0f && y < 1.0f ? tone.c[i] : y;
  return tone;
}

INLINE Pixels
sepia_pixels (Block block, Params params)
{
  const float3 tint = params.tint.xyz * params.intensity;
  Pixels tone = sepia_tone (luma (load_rgb (block, 0, 0), 0.2125f, 0.0721f));
  Pixels pixels = load_pixels (block, 0, 0);

  tone.c[0] *= tint.x;
  tone.c[1] *= tint.y;
  tone.c[2] *= tint.z;
  tone = from_rgb (tone);
  /* Mixed as stored, so that what is left of the input is not resampled. */
  FOR_COLORS (i)
    pixels.c[i] = MAD (pixels.c[i], 1.0f - params.intensity, tone.c[i]);
  return pixels;
}

PIXEL_KERNEL (sepia, sepia_pixels)
