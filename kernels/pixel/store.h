/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stores floats as pixels. */
#include "load.h"

#define KEEP_ALPHA 1
#define KEEP_CHROMA 2

/* The colour model of a filter's result. Grey counts as Y'CbCr. */
#define RESULT_IS_RGB (BRIDGES ? IN_IS_RGB : OUT_IS_RGB)
#define RESULT_KR (BRIDGES && !IN_IS_GRAY ? IN_KR : OUT_KR)
#define RESULT_KB (BRIDGES && !IN_IS_GRAY ? IN_KB : OUT_KB)

/* R'G'B' as a filter's result. */
INLINE Pixels
from_rgb (Pixels rgb)
{
  return RESULT_IS_RGB ? rgb : rgb_to_yuv (rgb, RESULT_KR, RESULT_KB);
}

/* A grey as a filter's result. */
INLINE Pixels
from_gray (floatN gray, floatN alpha)
{
  const floatN others = RESULT_IS_RGB ? gray : (floatN) 0.0f;

  return (Pixels){ { gray, others, others }, alpha };
}

/* Whether the input's first component is the output's too. */
#define KEEPS_LUMA \
  (!IN_IS_RGB && !OUT_IS_RGB && (IN_IS_GRAY || OUT_IS_GRAY || IS_SAME_MATRIX))

/* From the input's colour model to the output's. */
INLINE Pixels
in_output_model (Pixels pixels)
{
  if (KEEPS_LUMA)
    return pixels;
  if (!IN_IS_RGB)
    pixels = yuv_to_rgb (
        pixels, IN_IS_GRAY ? OUT_KR : IN_KR, IN_IS_GRAY ? OUT_KB : IN_KB);
  return OUT_IS_RGB ? pixels : rgb_to_yuv (pixels, OUT_KR, OUT_KB);
}

/* Rounds and saturates. Positive floats order like their bits, and a CPU has
 * more units for integers, but only a float comparison sends NaN to code 0,
 * which float input needs. */
INLINE uintN
encode (floatN value, float zero, float range, int depth)
{
  if (depth == 32)
    return as_uintN (value);

  const int lowest = as_int (INTEGER_BASE), highest = (1 << depth) - 1;

  /* A GPU clamps to 0 and 1 for free, in the instruction that makes the value.
   */
  if (!IS_CPU && zero == 0.0f && range == highest)
    return as_uintN (MAD (CLAMP (value, 0.0f, 1.0f), range, INTEGER_BASE)) -
        lowest;

  const floatN rounded = MAD (value, range, INTEGER_BASE + zero);
  intN bits = as_intN (rounded);

  if (IN_DEPTH == 32)
    bits = as_intN (AT_LEAST (rounded, INTEGER_BASE));
  else
    bits = bits > lowest ? bits : (intN) lowest;
  bits = bits < lowest + highest ? bits : (intN) (lowest + highest);
  return as_uintN (bits - lowest);
}

INLINE Codes
encode_pixels (Pixels pixels)
{
  return (Codes){ { encode (pixels.c[0], OUT_BLACK, OUT_RANGE, OUT_DEPTH),
      encode (pixels.c[1], OUT_CHROMA_ZERO, OUT_CHROMA_RANGE, OUT_DEPTH),
      encode (pixels.c[2], OUT_CHROMA_ZERO, OUT_CHROMA_RANGE, OUT_DEPTH),
      encode (pixels.alpha, 0.0f, OUT_ALPHA_RANGE, OUT_DEPTH) } };
}

#define KEEPS_ALPHA(block) ((block).kept & KEEP_ALPHA)
#define KEEPS_CHROMA(block) (!IN_IS_RGB && ((block).kept & KEEP_CHROMA))

/* Stores a row in the output's colour model, as write_codes() does. */
INLINE void
store_row (Block block, Pixels pixels, bool has_chroma)
{
  Codes codes = encode_pixels (pixels);

  if (IS_SAME_ENCODING && !IN_IS_RGB && has_chroma && KEEPS_CHROMA (block)) {
    codes.c[1] = read_code (block, 0, 0, IN_COMPONENT_1);
    codes.c[2] = read_code (block, 0, 0, IN_COMPONENT_2);
  }
  if (IS_SAME_ENCODING && (IN_HAS_ALPHA || IN_IS_RGB) && KEEPS_ALPHA (block))
    codes.c[3] = read_code (block, 0, 0, IN_COMPONENT_3);
  write_codes (block, codes, has_chroma);
}

/* A filter's result, with what it keeps, in the output's colour model. */
INLINE Pixels
finish_result (Block block, Pixels result)
{
  if (block.kept) {
    const Pixels input = load_pixels (block, 0, 0);

    if (KEEPS_CHROMA (block)) {
      result.c[1] = input.c[1];
      result.c[2] = input.c[2];
    }
    if (KEEPS_ALPHA (block))
      result.alpha = input.alpha;
  }
  return BRIDGES ? in_output_model (result) : result;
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

/* Stores a filter's result for STORE_ROWS rows. With one, @lower is not used.
 */
INLINE void
store_rows (Block block, Pixels upper, Pixels lower)
{
  if (!IS_SAME_ENCODING) {
    upper = finish_result (block, upper);
    lower = finish_result (rows_below (block, 1), lower);
  }
  upper.c[1] = subsample_chroma (block, upper.c[1], lower.c[1]);
  upper.c[2] = subsample_chroma (block, upper.c[2], lower.c[2]);
  store_row (block, upper, true);
  if (OUT_Y_SUB)
    store_row (rows_below (block, 1), lower, false);
}
