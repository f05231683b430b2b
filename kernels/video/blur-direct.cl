/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A narrow Gaussian in one pass. A group sums down the frame into local memory,
 * and from there across it. The host defines TILE_WIDTH. */
#include "blurplan.h"

#define SUM_ROWS BLUR_DIRECT_ROWS
#include "blurcolumns.h"

#define OWN_ENTRY_POINT

#define HALO BLUR_MAX_DIRECT_RADIUS
#define TILE_ROWS (SUM_ROWS << IN_Y_SUB)

/* A tile holds rows of vectors, by row and channel: first of the full grid,
 * then of the subsampled one. */
#define ROW_VECTORS(is_chroma) \
  (((TILE_WIDTH >> (is_chroma)) + 2 * HALO) / LANES)
#define GRID_VECTORS(is_chroma, rows) \
  ((rows) *COUNT (CHANNELS (is_chroma)) * ROW_VECTORS (is_chroma))
#define FULL_VECTORS GRID_VECTORS (false, TILE_ROWS)

/* @x counts the grid's samples from the tile's left edge. */
INLINE local floatN *
tile_vector (local floatN *tile, bool is_chroma, int c, int x, int row)
{
  return tile + (is_chroma ? FULL_VECTORS : 0) + GRID_VECTORS (is_chroma, row) +
      RANK (c, CHANNELS (is_chroma)) * ROW_VECTORS (is_chroma) +
      (uint) (x + HALO) / LANES;
}

INLINE void
store_sums (
    Sums sums, int x, bool is_chroma, local floatN *tile, int left, int top)
{
  UNROLL
  for (int row = 0; row < SUM_ROWS; row++)
    FOR_CHANNELS (c, CHANNELS (is_chroma))
      *tile_vector (tile, is_chroma, c, x - left, top + row) =
          sums.rows[row].c[c];
}

#define STORE_SUMS(sums, x) \
  store_sums (sums, x, is_chroma, tile, left, band *SUM_ROWS)

/* @corner is the tile's first pixel. */
INLINE void
fill_tile (local floatN *tile, Block frames, Params params, bool is_chroma,
    int2 corner)
{
  global const BlurPatch *patch =
      (global const BlurPatch *) params.table + is_chroma;
  const int radius = patch->down.radius;
  const int halo = COUNT_PIECES (patch->across.radius, LANES) * LANES;
  const int left = corner.x >> is_chroma;
  const int width = LESSER (TILE_WIDTH >> is_chroma, patch->across.size - left);
  const int spans = COUNT_PIECES (width + 2 * halo, SPAN * LANES);
  const int bands = is_chroma ? 1 : TILE_ROWS / SUM_ROWS;

  for (int i = ITEM; i < bands * spans; i += ITEMS) {
    const int band = bands > 1 && i >= spans;
    const int x = left - halo + (i - band * spans) * SPAN * LANES;
    const int y = (corner.y >> (is_chroma ? IN_Y_SUB : 0)) + band * SUM_ROWS;
    const Taps taps = { y - radius, 2 * radius + SUM_ROWS,
      (global const float *) params.table + patch->down.gaussian - radius, 1 };

    SUM_SPAN (frames, is_chroma, x, taps, STORE_SUMS)
  }
}

/* The samples a constant @offset away. Shuffling whole vectors is faster than
 * loading across two. */
INLINE floatN
shifted (local const floatN *at, int offset)
{
  const int first = (offset + HALO) / LANES - HALO / LANES;
  const int skip = (offset + HALO) % LANES;
  const Lanes low = { as_uintN (at[first]) };
  const Lanes high = { as_uintN (at[first + (skip > 0)]) };
  Lanes lanes;

  UNROLL
  for (int i = 0; i < LANES; i++)
    lanes.lane[i] =
        i + skip < LANES ? low.lane[i + skip] : high.lane[(i + skip) % LANES];
  return as_floatN (lanes.vector);
}

INLINE void
add_taps (Samples sums[4], int vectors, int rows, local const floatN *first,
    bool is_chroma, int tap, float weight)
{
  UNROLL
  for (int i = 0; i < 4; i++)
    FOR_CHANNELS (c, i < vectors * rows ? CHANNELS (is_chroma) : 0) {
      local const floatN *at = first + GRID_VECTORS (is_chroma, i / vectors) +
          RANK (c, CHANNELS (is_chroma)) * ROW_VECTORS (is_chroma) +
          i % vectors;

      sums[i].c[c] = tap
          ? MAD (shifted (at, -tap) + shifted (at, tap), weight, sums[i].c[c])
          : *at * weight;
    }
}

/* Sums across @vectors by @rows of the tile, to at most two by two. */
INLINE void
sum_across (Samples sums[4], int vectors, int rows, local floatN *tile,
    Params params, bool is_chroma, int x, int row)
{
  global const BlurAxis *axis =
      &((global const BlurPatch *) params.table)[is_chroma].across;
  global const float *weights =
      (global const float *) params.table + axis->gaussian;
  local const floatN *first = tile_vector (tile, is_chroma, 0, x, row);
  const int radius = axis->radius;

  /* Compilers will not unroll this as a loop, and each tap must be a constant.
   * The weight after the last is 0. */
#define ADD_TAP(tap) \
  add_taps (sums, vectors, rows, first, is_chroma, tap, weights[tap])
#define ADD_TWO_TAPS(tap) \
  if (radius < tap) \
    return; \
  ADD_TAP (tap); \
  ADD_TAP (tap + 1)

  ADD_TAP (0);
  ADD_TWO_TAPS (1);
  ADD_TWO_TAPS (3);
  ADD_TWO_TAPS (5);
  ADD_TWO_TAPS (7);
  ADD_TWO_TAPS (9);
  ADD_TWO_TAPS (11);
  ADD_TWO_TAPS (13);
  ADD_TWO_TAPS (15);
}

/* The blocks side by side that share a vector of chroma. */
#define BLOCKS (1 << IN_X_SUB)

INLINE void
empty_tile (local floatN *tile, Block frames, Params params, int2 corner)
{
  const int across = TILE_WIDTH / (BLOCKS * LANES);

  for (uint i = ITEM; i < across * TILE_ROWS / STORE_ROWS; i += ITEMS) {
    const int x = i % across * BLOCKS * LANES, row = i / across * STORE_ROWS;
    const int y = corner.y + row;
    Samples full[4], chroma[4];
    Codes shared;

    if (corner.x + x >= frames.width || y >= frames.height)
      continue;
    sum_across (full, BLOCKS, STORE_ROWS, tile, params, false, x, row);
    if (IN_X_SUB) {
      sum_across (chroma, 1, 1, tile, params, true, x / 2, row >> IN_Y_SUB);
      shared = encode_samples (chroma[0], true);
    }

    UNROLL
    for (int b = 0; b < BLOCKS; b++) {
      const int left = corner.x + x + b * LANES;
      const Block block = placed (frames, left, y, 0,
          left + LANES > frames.width || y + STORE_ROWS > frames.height);
      Codes own;

      FOR_CHANNELS (c, IN_X_SUB ? COLORS (true) : 0)
        own.c[c] =
            as_uintN (for_both_pixels (b ? shared.c[c].hi : shared.c[c].lo));
      UNROLL
      for (int r = 0; r < STORE_ROWS; r++)
        store_codes (
            block, r, encode_samples (full[r * BLOCKS + b], false), own);
    }
  }
}

kernel void
blur_direct (KERNEL_ARGUMENTS)
{
  DECLARE_ARGUMENTS (frames, params);
  local floatN tile[FULL_VECTORS + IN_X_SUB * GRID_VECTORS (true, SUM_ROWS)];
  const int2 corner =
      (int2) (get_group_id (0) * TILE_WIDTH, get_group_id (1) * TILE_ROWS);

  fill_tile (tile, frames, params, false, corner);
  if (IN_X_SUB)
    fill_tile (tile, frames, params, true, corner);
  WAIT_FOR_GROUP ();
  empty_tile (tile, frames, params, corner);
}
