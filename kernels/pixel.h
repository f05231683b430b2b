/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pixel layer: loads and stores every format.
 *
 * A filter is a function from a Block to the Pixels of the block's first row,
 * in the output's colour model. PIXEL_KERNEL makes a kernel of it. What it
 * loads and does not use costs nothing.
 *
 * The host defines IS_CPU, LANES, ROWS, REACH, IS_RAGGED and EACH_PARAM, and
 * for each of IN_ and OUT_:
 *
 *   IS_RGB, IS_GRAY, HAS_ALPHA, DEPTH (32 for float), ALIGNMENT
 *   X_SUB, Y_SUB, X_COSITED, Y_COSITED    chroma subsampling and siting
 *   BLACK, RANGE, CHROMA_ZERO, CHROMA_RANGE, ALPHA_RANGE    in code values
 *   KR, KB                                the matrix
 *   PLANE_n_BYTES                         a pixel's size, 0 without that plane
 *   COMPONENT_n                           plane, bytes, first bit, depth or 0
 */
#include "block.h"
#include "color.h"

#define COMPONENT int plane, int bytes, int bit, int depth

INLINE uintN
read_code (Block block, int dx, int dy, COMPONENT)
{
  const uintN word = read_plane (block, plane, bytes, bit / 32, dx, dy);

  return depth == 32 ? word : word >> (bit % 32) & ((1u << depth) - 1);
}

INLINE floatN
read_level (Block block, int dx, int dy, float zero, COMPONENT)
{
  if (depth == 0)
    return 0.0f;

  const uintN code = read_code (block, dx, dy, plane, bytes, bit, depth);
  return depth == 32 ? as_floatN (code) : small_to_float (code, zero);
}

/* The pixels @dx and @dy away, as code values above black or around neutral.
 * Subsampled chroma is repeated, so that storing it changes nothing. @dx must
 * be within REACH. */
INLINE Pixels
load_levels (Block block, int dx, int dy)
{
  /* Between formats without alpha, the x of RGBx is carried as if it were. */
  const bool is_opaque =
      !IN_HAS_ALPHA && (OUT_HAS_ALPHA || !IN_IS_RGB || IN_PLANE_0_BYTES != 4);

  return (
      Pixels){ { read_level (block, dx, dy, IN_BLACK, IN_COMPONENT_0),
                   read_level (block, dx, dy, IN_CHROMA_ZERO, IN_COMPONENT_1),
                   read_level (block, dx, dy, IN_CHROMA_ZERO, IN_COMPONENT_2) },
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

/* Linear interpolation is a filter on repeated samples: [1 1] where they are
 * cosited, [1 2 1] where they are centred. This is the log2 of its gain. */
#define CHROMA_GAIN(sub, cosited) ((sub) ? (cosited) ? 1 : 2 : 0)
#define CHROMA_TAPS(sub, cosited, before, here, after) \
  (!(sub)             ? (here) \
          : (cosited) ? (here) + (after) \
                      : (before) + 2 * (here) + (after))

INLINE uintN
chroma_along_row (Block block, int dx, int dy, COMPONENT)
{
  return CHROMA_TAPS (IN_X_SUB, IN_X_COSITED,
      read_code (block, dx - 1, dy, plane, bytes, bit, depth),
      read_code (block, dx, dy, plane, bytes, bit, depth),
      read_code (block, dx + 1, dy, plane, bytes, bit, depth));
}

INLINE floatN
interpolate_chroma (Block block, int dx, int dy, COMPONENT)
{
  const int gain = 1 << (CHROMA_GAIN (IN_X_SUB, IN_X_COSITED) +
                       CHROMA_GAIN (IN_Y_SUB, IN_Y_COSITED));
  const uintN sum = CHROMA_TAPS (IN_Y_SUB, IN_Y_COSITED,
      chroma_along_row (block, dx, dy - 1, plane, bytes, bit, depth),
      chroma_along_row (block, dx, dy, plane, bytes, bit, depth),
      chroma_along_row (block, dx, dy + 1, plane, bytes, bit, depth));

  return small_to_float (sum, gain * IN_CHROMA_ZERO) *
      (1.0f / (gain * IN_CHROMA_RANGE));
}

/* The pixels @dx and @dy away as R'G'B', with chroma interpolated from where
 * the caps site it. Values outside 0 to 1 are kept. */
INLINE Pixels
load_rgb (Block block, int dx, int dy)
{
  Pixels pixels = load_pixels (block, dx, dy);

  if (IN_IS_GRAY)
    pixels.c[1] = pixels.c[2] = pixels.c[0];
  if (IN_IS_GRAY || IN_IS_RGB)
    return pixels;

  if (IN_X_SUB) {
    pixels.c[1] = interpolate_chroma (block, dx, dy, IN_COMPONENT_1);
    pixels.c[2] = interpolate_chroma (block, dx, dy, IN_COMPONENT_2);
  }
  return yuv_to_rgb (pixels, IN_KR, IN_KB);
}

/* R'G'B' in the output's colour model. */
INLINE Pixels
from_rgb (Pixels rgb)
{
  return OUT_IS_RGB ? rgb : rgb_to_yuv (rgb, OUT_KR, OUT_KB);
}

/* A grey in the output's colour model. */
INLINE Pixels
from_gray (floatN gray, floatN alpha)
{
  const floatN others = OUT_IS_RGB ? gray : (floatN) 0.0f;

  return (Pixels){ { gray, others, others }, alpha };
}

/* Rounds and saturates a value, and adds it to the words of @to_plane. */
INLINE void
encode (Words *words, int to_plane, floatN value, float zero, float range,
    COMPONENT)
{
  if (depth == 0 || plane != to_plane)
    return;
  if (depth == 32) {
    words->word[bit / 32] = as_uintN (value);
    return;
  }

  const uint highest = (1u << depth) - 1;
  const floatN rounded = CLAMP (MAD (value, range, INTEGER_BASE + zero),
      INTEGER_BASE, INTEGER_BASE + highest);
  words->word[bit / 32] |= (as_uintN (rounded) & highest) << (bit % 32);
}

INLINE void
store_plane (Block block, int plane, int bytes, Pixels pixels)
{
  Words words = { { 0, 0, 0, 0 } };

  encode (&words, plane, pixels.c[0], OUT_BLACK, OUT_RANGE, OUT_COMPONENT_0);
  encode (&words, plane, pixels.c[1], OUT_CHROMA_ZERO, OUT_CHROMA_RANGE,
      OUT_COMPONENT_1);
  encode (&words, plane, pixels.c[2], OUT_CHROMA_ZERO, OUT_CHROMA_RANGE,
      OUT_COMPONENT_2);
  encode (&words, plane, pixels.alpha, 0.0f, OUT_ALPHA_RANGE, OUT_COMPONENT_3);
  write_plane (block, plane, bytes, words);
}

/* The chroma at its site, in the even lanes: that of the pixel there, or the
 * mean of the pixels around it that are inside the frame. */
INLINE floatN
subsample_chroma (Block block, floatN upper, floatN lower)
{
  floatN chroma = upper;

  if (OUT_Y_SUB && !OUT_Y_COSITED &&
      !(block.is_edge && block.y + 1 >= block.height))
    chroma = (upper + lower) * 0.5f;

  if (OUT_X_SUB && !OUT_X_COSITED) {
    floatN right = chroma;

    right.even = chroma.odd;
    if (block.is_edge)
      right = columns (block) + 1 < block.width ? right : chroma;
    chroma = (chroma + right) * 0.5f;
  }
  return chroma;
}

/* The rows that share their chroma, and so are stored together. */
#define STORE_ROWS (1 << OUT_Y_SUB)

/* Stores STORE_ROWS rows. With one, @lower is not used. */
INLINE void
store_rows (Block block, Pixels upper, Pixels lower)
{
  store_plane (block, 0, OUT_PLANE_0_BYTES, upper);
  if (OUT_Y_SUB)
    store_plane (rows_below (block, 1), 0, OUT_PLANE_0_BYTES, lower);

  upper.c[1] = subsample_chroma (block, upper.c[1], lower.c[1]);
  upper.c[2] = subsample_chroma (block, upper.c[2], lower.c[2]);
  store_plane (block, 1, OUT_PLANE_1_BYTES, upper);
  store_plane (block, 2, OUT_PLANE_2_BYTES, upper);
}

/* Stores what Pixels filter (Block, Params) gives for each row of a block. */
#define FILTER_BLOCK(filter, block, params) \
  UNROLL \
  for (int row = 0; row < ROWS; row += STORE_ROWS) { \
    const Pixels upper = filter (rows_below (block, row), params); \
    store_rows (rows_below (block, row), upper, \
        OUT_Y_SUB ? filter (rows_below (block, row + 1), params) : upper); \
  }

/* Defines kernel @name, which applies Pixels filter (Block, Params). */
#define PIXEL_KERNEL(name, filter) \
  INLINE void name##_block (Block block, Params params){ FILTER_BLOCK ( \
      filter, block, params) } BLOCK_KERNEL (name, name##_block)
