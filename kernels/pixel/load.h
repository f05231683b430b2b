/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Loads pixels as floats. What a filter does not use costs nothing. */
#include "color.h"
#include "planes.h"

INLINE floatN
read_biased_byte (Block block, int dx, int dy, COMPONENT)
{
  return biased_byte (read_plane (block, plane, bytes, 0, dx, dy), bit / 8);
}

INLINE floatN
read_level (Block block, int dx, int dy, float zero, COMPONENT)
{
  if (depth == 0)
    return 0.0f;
  if (IN_DEPTH == 8 && !IS_CPU)
    return read_biased_byte (block, dx, dy, plane, bytes, bit, depth) -
        (BYTE_BIAS + zero);

  const uintN code = read_code (block, dx, dy, plane, bytes, bit, depth);
  return depth == 32 ? as_floatN (code) : small_to_float (code, zero);
}

/* Linear interpolation weighs two samples in halves where they are cosited, and
 * in quarters where they are centred. This is the log2 of that divisor. */
#define CHROMA_GAIN(sub, cosited) ((sub) ? (cosited) ? 1 : 2 : 0)
#define INTERPOLATION_GAIN \
  (1 << (CHROMA_GAIN (IN_X_SUB, IN_X_COSITED) + \
       CHROMA_GAIN (IN_Y_SUB, IN_Y_COSITED)))

/* read_code().even, for a subsampled plane. Picking the lanes first lets a
 * CPU's compiler see that they are the samples as they were loaded. */
INLINE uintH
read_samples (Block block, int dx, int dy, COMPONENT)
{
  return EXTRACT_CODE (
      read_pixels (block, plane, bytes, bit / 32, dx, dy).even);
}

/* The samples under the pixels an even @dx from the even lanes, interpolated
 * down the frame. Working on half vectors halves a CPU's work. */
INLINE uintH
chroma_column (Block block, int dx, int dy, COMPONENT)
{
  const uintH near = read_samples (block, dx, dy, plane, bytes, bit, depth);
  const bool is_lower = (block.row + dy) & 1;

  if (!IN_Y_SUB)
    return near;

  const int toward = is_lower || IN_Y_COSITED ? 1 : -1;
  const uintH far =
      read_samples (block, dx, dy + toward, plane, bytes, bit, depth);
  return IN_Y_COSITED ? near + far : 3 * near + far;
}

INLINE uintN
interleave_sums (uintH even, uintH odd)
{
  return IN_DEPTH <= 12 ? interleave_short (even, odd) : interleave (even, odd);
}

/* Subsampled chroma at each pixel, as codes times INTERPOLATION_GAIN. */
INLINE uintN
interpolate_code (Block block, int dx, int dy, COMPONENT)
{
  const int even_dx = dx & ~1;
  const uintH here =
      chroma_column (block, even_dx, dy, plane, bytes, bit, depth);
  const uintH after =
      chroma_column (block, even_dx + 2, dy, plane, bytes, bit, depth);

  if (IN_X_COSITED)
    return dx & 1 ? interleave_sums (here + after, 2 * after)
                  : interleave_sums (2 * here, here + after);
  if (dx & 1)
    return interleave_sums (3 * here + after, here + 3 * after);
  return interleave_sums (
      chroma_column (block, even_dx - 2, dy, plane, bytes, bit, depth) +
          3 * here,
      3 * here + after);
}

#define CHROMA_UNIT (1.0f / (INTERPOLATION_GAIN * IN_CHROMA_RANGE))

/* Cb or Cr at each pixel, in multiples of CHROMA_UNIT. */
INLINE floatN
read_chroma (Block block, int dx, int dy, COMPONENT)
{
  if (!IN_X_SUB)
    return read_level (block, dx, dy, IN_CHROMA_ZERO, plane, bytes, bit, depth);
  return small_to_float (
      interpolate_code (block, dx, dy, plane, bytes, bit, depth),
      INTERPOLATION_GAIN * IN_CHROMA_ZERO);
}

#define KEEPS_SITES \
  (IN_X_SUB == OUT_X_SUB && IN_Y_SUB == OUT_Y_SUB && \
      (!IN_X_SUB || IN_X_COSITED == OUT_X_COSITED) && \
      (!IN_Y_SUB || IN_Y_COSITED == OUT_Y_COSITED))

INLINE floatN
read_color_level (Block block, int dx, int dy, COMPONENT)
{
  if (BRIDGES && IN_X_SUB && !KEEPS_SITES)
    return read_chroma (block, dx, dy, plane, bytes, bit, depth) *
        (1.0f / INTERPOLATION_GAIN);
  return read_level (block, dx, dy, IN_CHROMA_ZERO, plane, bytes, bit, depth);
}

/* The pixels @dx and @dy away, as code values above black or around neutral.
 * Subsampled chroma is repeated, so that storing it changes nothing, unless a
 * filter that BRIDGES stores it at other sites. */
INLINE Pixels
load_levels (Block block, int dx, int dy)
{
  /* Between RGB formats without alpha, the unused byte of RGBx is loaded as
   * alpha, so that it passes unchanged. */
  const bool is_opaque = !IN_HAS_ALPHA &&
      (OUT_HAS_ALPHA || !IN_IS_RGB || !OUT_IS_RGB || IN_PLANE_0_BYTES != 4);

  return (Pixels){ { read_level (block, dx, dy, IN_BLACK, IN_COMPONENT_0),
                       read_color_level (block, dx, dy, IN_COMPONENT_1),
                       read_color_level (block, dx, dy, IN_COMPONENT_2) },
    is_opaque ? (floatN) IN_ALPHA_RANGE
              : read_level (block, dx, dy, 0.0f, IN_COMPONENT_3) };
}

/* Like load_levels(), from 0 to 1. */
INLINE Pixels
load_pixels (Block block, int dx, int dy)
{
  Pixels pixels = load_levels (block, dx, dy);

  FOR_COLORS (i)
    pixels.c[i] *= 1.0f / (i ? IN_CHROMA_RANGE : IN_RANGE);
  pixels.alpha *= 1.0f / IN_ALPHA_RANGE;
  return pixels;
}

/* The pixels @dx and @dy away as R'G'B', with chroma interpolated from where
 * the caps site it. Values outside 0 to 1 are kept. */
INLINE Pixels
load_rgb (Block block, int dx, int dy)
{
  Pixels pixels = load_pixels (block, dx, dy);

  if (!IN_HAS_ALPHA)
    pixels.alpha = 1.0f;
  if (IN_IS_GRAY)
    pixels.c[1] = pixels.c[2] = pixels.c[0];
  if (IN_IS_GRAY || IN_IS_RGB)
    return pixels;

  pixels.c[1] = read_chroma (block, dx, dy, IN_COMPONENT_1);
  pixels.c[2] = read_chroma (block, dx, dy, IN_COMPONENT_2);
  return scaled_yuv_to_rgb (pixels, IN_KR, IN_KB, CHROMA_UNIT);
}

/* luma (load_rgb (), kr, kb), with the constants multiplied out. */
INLINE floatN
load_luma (Block block, int dx, int dy, float kr, float kb)
{
  const Pixels levels = load_levels (block, dx, dy);
  const float unit = 1.0f / IN_RANGE, kg = 1.0f - kr - kb;

  if (IN_IS_GRAY)
    return levels.c[0] * unit;
  if (IN_IS_RGB)
    return MAD (levels.c[0], kr * unit,
        MAD (levels.c[1], kg * unit, levels.c[2] * (kb * unit)));

  const float greens = kg / (1.0f - IN_KR - IN_KB);
  const floatN cb = read_chroma (block, dx, dy, IN_COMPONENT_1);
  const floatN cr = read_chroma (block, dx, dy, IN_COMPONENT_2);

  return MAD (cb, 2.0f * (1.0f - IN_KB) * (kb - greens * IN_KB) * CHROMA_UNIT,
      MAD (cr, 2.0f * (1.0f - IN_KR) * (kr - greens * IN_KR) * CHROMA_UNIT,
          levels.c[0] * unit));
}
