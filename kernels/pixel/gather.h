/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Loads each lane from a place of its own, for warps and displacements. That
 * costs a load for each pixel, where load.h takes one for a vector. */
#include "load.h"

INLINE intN
clamp_indices (intN index, int count)
{
  index = index < count ? index : (intN) (count - 1);
  return index > 0 ? index : (intN) 0;
}

/* A component's codes at @x and @y, counted in its own samples, with the border
 * repeated. */
INLINE floatN
gather_samples (Block block, intN x, intN y, COMPONENT)
{
  const int2 size = input_grid (block, IS_CHROMA (plane));
  const Lanes columns = { as_uintN (clamp_indices (x, size.x)) };
  const Lanes starts = { as_uintN (clamp_indices (y, size.y)) *
    block.planes->in_stride[plane] };
  Lanes words;

  UNROLL
  for (int i = 0; i < LANES; i++) {
    global const uchar *row = block.planes->in[plane] + starts.lane[i];

    words.lane[i] = IN_IS_V210
        ? read_v210_pixel (row, columns.lane[i] << X_SUB (IN, plane), plane)
        : read_one_word (row + columns.lane[i] * bytes, bytes, bit / 32);
  }

  const uintN code = EXTRACT_CODE (
      IN_IS_BIG_ENDIAN ? swap_bytes (words.vector) : words.vector);
  return depth == 32 ? as_floatN (code) : small_to_float (code, 0.0f);
}

/* The whole number at or below @position, whose rest goes to @fraction. */
INLINE intN
split_position (floatN position, floatN *fraction)
{
  const floatN bounded = CLAMP (position, -1.0f, 65536.0f);
  const intN whole = to_intN (bounded + 1.0f) - 1;

  *fraction = bounded - to_floatN (whole);
  return whole;
}

/* Linear between a component's samples, at a place given in pixels. */
INLINE floatN
interpolate_samples (Block block, floatN x, floatN y, COMPONENT)
{
  floatN right, down, rows[2];
  const intN column = split_position (
      X_SUB (IN, plane) ? MAD (x, 0.5f, IN_X_COSITED ? 0.0f : -0.25f) : x,
      &right);
  const intN row = split_position (
      Y_SUB (IN, plane) ? MAD (y, 0.5f, IN_Y_COSITED ? 0.0f : -0.25f) : y,
      &down);

  UNROLL
  for (int i = 0; i < 2; i++)
    rows[i] = MIX (
        gather_samples (block, column, row + i, plane, bytes, bit, depth),
        gather_samples (block, column + 1, row + i, plane, bytes, bit, depth),
        right);
  return MIX (rows[0], rows[1], down);
}

INLINE floatN
gather_component (Block block, floatN x, floatN y, bool is_whole, COMPONENT)
{
  if (depth == 0)
    return 0.0f;
  if (is_whole && !X_SUB (IN, plane))
    return gather_samples (
        block, to_intN (x), to_intN (y), plane, bytes, bit, depth);
  return interpolate_samples (block, x, y, plane, bytes, bit, depth);
}

INLINE Pixels
gather_pixels (Block block, floatN x, floatN y, bool is_whole)
{
  const floatN first = gather_component (block, x, y, is_whole, IN_COMPONENT_0);
  const floatN gray = (first - IN_BLACK) * (1.0f / IN_RANGE);
  Pixels pixels = {
    { gray, gather_component (block, x, y, is_whole, IN_COMPONENT_1),
        gather_component (block, x, y, is_whole, IN_COMPONENT_2) },
    1.0f
  };

  if (IN_IS_GRAY)
    return (Pixels){ { gray, gray, gray }, 1.0f };
  if (IN_HAS_ALPHA)
    pixels.alpha = gather_component (block, x, y, is_whole, IN_COMPONENT_3) *
        (1.0f / IN_ALPHA_RANGE);
  pixels.c[1] = (pixels.c[1] - IN_CHROMA_ZERO) * (1.0f / IN_CHROMA_RANGE);
  pixels.c[2] = (pixels.c[2] - IN_CHROMA_ZERO) * (1.0f / IN_CHROMA_RANGE);
  return IN_IS_RGB ? pixels : yuv_to_rgb (pixels, IN_KR, IN_KB);
}

/* Like load_rgb(), at any column and row of the block's field. */
INLINE Pixels
gather_rgb (Block block, intN x, intN y)
{
  return gather_pixels (block, to_floatN (clamp_indices (x, block.in_width)),
      to_floatN (clamp_indices (y, block.in_height)), true);
}

/* The same between pixels, whose centres are at whole numbers. */
INLINE Pixels
sample_rgb (Block block, floatN x, floatN y)
{
  return gather_pixels (block, CLAMP (x, 0.0f, block.in_width - 1.0f),
      CLAMP (y, 0.0f, block.in_height - 1.0f), false);
}
