/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Crops, mirrors and turns planes whose samples need no arithmetic, in squares
 * of LANES pixels. The host defines the tile as MOVE_U by MOVE_V. */
#include "resample.h"
#if IS_CPU
#include "turn-cpu.h"
#endif

/* Where rows become columns, a CPU walks down a strip of the input. */
#define PREFETCH_ROWS 32

INLINE uintN
reversed (uintN vector)
{
  const Lanes from = { vector };
  Lanes to;

  UNROLL
  for (int i = 0; i < LANES; i++)
    to.lane[i] = from.lane[LANES - 1 - i];
  return to.vector;
}

/* @origin is the input's sample for the first output, and @steps are 1 or -1.
 */
INLINE void
move_square (Block frames, int plane, int bytes, int2 origin, int2 steps,
    int2 corner, bool is_unaligned)
{
  const int2 to = turned (corner);
  const int x = origin.x + (steps.x > 0 ? corner.x : 1 - LANES - corner.x);
  uintN squares[4][LANES];

  UNROLL
  for (int word = 0; word < (bytes + 3) / 4; word++) {
    UNROLL
    for (int i = 0; i < LANES; i++) {
      const int y = origin.y + steps.y * (corner.y + i);

      if (TRANSPOSES)
        PREFETCH (
            grid_row (frames, plane, y + steps.y * PREFETCH_ROWS) + x * bytes);
      squares[word][i] =
          read_grid_word (frames, plane, bytes, word, x, y, is_unaligned);
    }
    if (TRANSPOSES)
      transpose (squares[word]);
  }

  UNROLL
  for (int i = 0; i < LANES; i++) {
    const int y = to.y + (TRANSPOSES && steps.x < 0 ? LANES - 1 - i : i);
    Words words;

    UNROLL
    for (int word = 0; word < (bytes + 3) / 4; word++)
      words.word[word] = !TRANSPOSES && steps.x < 0
          ? reversed (squares[word][i])
          : squares[word][i];
    write_grid (frames, plane, bytes, to.x, y, false, words);
  }
}

/* For squares that hang over the output's edge. */
INLINE void
move_pixels (Block frames, int plane, int bytes, int2 origin, int2 steps,
    int2 corner, int2 end)
{
  KEEP_ROLLED
  for (int v = corner.y; v < min (corner.y + LANES, end.y); v++) {
    KEEP_ROLLED
    for (int u = corner.x; u < min (corner.x + LANES, end.x); u++) {
      const int2 from = origin + steps * (int2) (u, v),
                 to = turned ((int2) (u, v));
      global const uchar *in =
          grid_row (frames, plane, from.y) + from.x * bytes;
      global uchar *out = frames.planes->out[plane] +
          (uint) to.y * frames.planes->out_stride[plane] + to.x * bytes;

      UNROLL
      for (int i = 0; i < 16; i++)
        if (i < bytes)
          out[i] = in[i];
    }
  }
}

INLINE void
move_planes (Block frames, Params params, bool is_chroma, int2 corner, int2 end)
{
  const int2 origin = is_chroma ? params.origins.zw : params.origins.xy;
  const bool is_aligned =
      IS_CPU || (origin.x + (params.steps.x < 0)) % LANES == 0;

  FOR_PLANES (plane, bytes, is_chroma) {
    if (corner.x + LANES > end.x || corner.y + LANES > end.y)
      move_pixels (frames, plane, bytes, origin, params.steps, corner, end);
#if IS_CPU
    else if (TRANSPOSES && bytes >= 8)
      turn_large_square (frames, plane, bytes, origin, params.steps, corner);
#endif
    else if (is_aligned)
      move_square (frames, plane, bytes, origin, params.steps, corner, false);
    else
      move_square (frames, plane, bytes, origin, params.steps, corner, true);
  }
}

INLINE void
move_tile (Block frames, Params params, bool is_chroma, int2 tile)
{
  const int2 first = tile * (int2) (MOVE_U, MOVE_V);
  const int2 end = min (turned (output_grid (frames, is_chroma)),
      first + (int2) (MOVE_U, MOVE_V));

#if IS_CPU
  if (TRANSPOSES && turn_packed_tile (frames, params, is_chroma, first, end))
    return;
  for (int v = first.y; v < end.y; v += LANES)
    for (int u = first.x; u < end.x; u += LANES)
      move_planes (frames, params, is_chroma, (int2) (u, v), end);
#else
  /* Neighbouring items cover 8 by 4 squares, so that both their loads and their
   * stores fill whole sectors of memory. */
  const uint down = MOVE_V / LANES;

  KEEP_ROLLED
  for (uint i = get_local_id (0); i < MOVE_U / LANES * down; i += GROUP) {
    const int2 corner =
        first + LANES * (int2) (i % 8 + i / 8 / down * 8, i / 8 % down);

    if (corner.x < end.x && corner.y < end.y)
      move_planes (frames, params, is_chroma, corner, end);
  }
#endif
}
