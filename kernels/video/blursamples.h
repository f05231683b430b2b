/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Loads and stores for clblur, which works on code values. Subsampled chroma is
 * blurred on its own grid. The host defines IS_PREMULTIPLIED. */
#include "blurtasks.h"
#include "channels.h"
#include "grid.h"
#include "store.h"

/* The components on a grid, as a bit mask. Each grid has an alpha of its own.
 */
#define COLORS(is_chroma) ((is_chroma) ? 6 : IN_IS_GRAY || IN_X_SUB ? 1 : 7)
#define CHANNELS(is_chroma) (COLORS (is_chroma) | IN_HAS_ALPHA << 3)

typedef struct {
  floatN c[4];
} Samples;

INLINE floatN
decode (uintN codes)
{
  return IN_DEPTH == 32 ? as_floatN (codes) : small_to_float (codes, 0.0f);
}

/* Colours count by their alpha, so hidden ones do not show. A wholly
 * transparent area keeps its colour by LEAST_ALPHA. */
#define IS_WEIGHTED (IN_HAS_ALPHA && !IS_PREMULTIPLIED)

INLINE Samples
weigh (Samples samples, bool is_chroma)
{
  if (IS_WEIGHTED) {
    samples.c[3] += LEAST_ALPHA;
    FOR_CHANNELS (c, COLORS (is_chroma))
      samples.c[c] *= samples.c[3];
  }
  return samples;
}

/* The x of RGBx comes out as opaque. */
INLINE Codes
encode_samples (Samples samples, bool is_chroma)
{
  Codes codes = { { 0, 0, 0, (uint) OUT_ALPHA_RANGE } };

  if (IS_WEIGHTED) {
    const floatN scale = 1.0f / AT_LEAST (samples.c[3], 0.5f * LEAST_ALPHA);

    FOR_CHANNELS (c, COLORS (is_chroma))
      samples.c[c] *= scale;
    samples.c[3] -= LEAST_ALPHA;
  }
  FOR_CHANNELS (c, CHANNELS (is_chroma))
    codes.c[c] = encode (samples.c[c], 0.0f, 1.0f, OUT_DEPTH);
  return codes;
}

/* Gives each pixel its sample of subsampled chroma. */
INLINE floatN
for_both_pixels (uintH samples)
{
  return as_floatN (interleave (samples, samples));
}

/* Stores the row @row of those that share the @chroma. */
INLINE void
store_codes (Block block, int row, Codes codes, Codes chroma)
{
  if (IN_X_SUB) {
    codes.c[1] = chroma.c[1];
    codes.c[2] = chroma.c[2];
  }
  write_codes (rows_below (block, row), codes, row == 0);
}

/* The alpha of the left or the right pixel of each pair from pair @x. */
INLINE uintN
read_alpha_of_pairs (Block frames, int x, int y, bool is_right, bool is_edge)
{
  /* Beyond the frame, the last pair is repeated and not its last pixel. */
  if (!is_right)
    frames.in_width = (frames.in_width - 1) | 1;

  const uintN first =
      read_grid_code (frames, 2 * x, y, is_edge, IN_COMPONENT_3);
  const uintN second =
      read_grid_code (frames, 2 * x + LANES, y, is_edge, IN_COMPONENT_3);
  return is_right ? (uintN) (first.odd, second.odd)
                  : (uintN) (first.even, second.even);
}

/* The mean alpha of the pixels that share each sample of chroma. */
INLINE floatN
load_shared_alpha (Block frames, int x, int y, bool is_edge)
{
  uintN sum = 0;

  UNROLL
  for (int i = 0; i < 2 * STORE_ROWS; i++)
    sum += read_alpha_of_pairs (frames, x,
        LESSER ((y << IN_Y_SUB) + i / 2, frames.in_height - 1), i & 1, is_edge);
  return decode (sum) * (0.5f / STORE_ROWS);
}

#define READ_SAMPLE(component) read_grid_code (frames, x, y, is_edge, component)

INLINE Samples
load_samples (Block frames, bool is_chroma, int x, int y, bool is_edge)
{
  Samples samples;

  FOR_CHANNELS (c, CHANNELS (is_chroma))
    samples.c[c] = is_chroma && c == 3
        ? load_shared_alpha (frames, x, y, is_edge)
        : decode (WITH_COMPONENT (c, READ_SAMPLE));
  return weigh (samples, is_chroma);
}
