/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns planes on a CPU where a pixel is not one lane. Small pixels stay
 * packed, so a square's rows are whole cache lines, and large ones move one by
 * one. */
#include "resample.h"

#define PACKED_SIDE(bytes) (LANES * (4 / (bytes)))

/* Transposes each 2 by 2 of the parts of @bits in two rows of words. */
INLINE void
exchange_parts (uintN *upper, uintN *lower, int bits)
{
  const uint even = bits == 8 ? 0x00ff00ffu : 0x0000ffffu;
  const uintN above = *upper, below = *lower;

  *upper = (above & even) | (below << bits & ~even);
  *lower = (above >> bits & even) | (below & ~even);
}

/* Leaves one column of the pixels in each word of 4 / @bytes rows. */
INLINE void
transpose_in_words (uintN rows[4], int bytes)
{
  if (bytes == 1) {
    exchange_parts (&rows[0], &rows[1], 8);
    exchange_parts (&rows[2], &rows[3], 8);
    exchange_parts (&rows[1], &rows[3], 16);
  }
  exchange_parts (&rows[0], &rows[2 / bytes], 16);
}

/* Like move_square(), for pixels of 1 or 2 bytes. */
INLINE void
turn_packed_square (
    Block frames, int plane, int bytes, int2 origin, int2 steps, int2 corner)
{
  const int packed = 4 / bytes, side = PACKED_SIDE (bytes);
  const int x = origin.x + (steps.x > 0 ? corner.x : 1 - side - corner.x);
  uintN squares[4][LANES];

  KEEP_ROLLED
  for (int i = 0; i < LANES; i++) {
    uintN rows[4];

    UNROLL
    for (int part = 0; part < 4; part++) {
      const int y =
          origin.y + steps.y * (corner.y + i * packed + part % packed);

      PREFETCH (grid_row (frames, plane, y + steps.y * side) + x * bytes);
      rows[part] =
          read_vector (grid_row (frames, plane, y) + x * bytes, 0, 0, 4, 0, 0);
    }
    transpose_in_words (rows, bytes);
    UNROLL
    for (int part = 0; part < 4; part++)
      squares[part][i] = rows[part];
  }

  KEEP_ROLLED
  for (int part = 0; part < packed; part++) {
    transpose (squares[part]);
    UNROLL
    for (int i = 0; i < LANES; i++) {
      const int column = i * packed + part;
      const uint y = corner.x + (steps.x < 0 ? side - 1 - column : column);
      global uchar *row = frames.planes->out[plane] +
          y * frames.planes->out_stride[plane] + corner.y * bytes;

      PREFETCH (row + PREFETCH_BYTES);
      write_words (row, 0, 4, 0, (Words){ { squares[part][i] } });
    }
  }
}

/* Fails for larger pixels, and for a tile that is smaller than a square. The
 * last squares move back from the edge, and write some of its pixels again. */
INLINE bool
turn_packed_tile (
    Block frames, Params params, bool is_chroma, int2 first, int2 end)
{
  const int2 origin = is_chroma ? params.origins.zw : params.origins.xy;
  const int2 size = end - first;

  FOR_PLANES (plane, bytes, is_chroma)
    if (bytes > 2 || min (size.x, size.y) < PACKED_SIDE (bytes))
      return false;
  /* The planes of NV24 have squares of different sides. */
  FOR_PLANES (plane, bytes, is_chroma) {
    const int side = PACKED_SIDE (bytes);

    for (int v = first.y; v < end.y; v += side)
      for (int u = first.x; u < end.x; u += side)
        turn_packed_square (frames, plane, bytes, origin, params.steps,
            min ((int2) (u, v), end - side));
  }
  return true;
}

/* Like move_square(), for pixels of 8 or 16 bytes. */
INLINE void
turn_large_square (
    Block frames, int plane, int bytes, int2 origin, int2 steps, int2 corner)
{
  const long down = steps.y * (long) frames.planes->in_stride[plane];

  KEEP_ROLLED
  for (int row = 0; row < LANES; row++) {
    const int2 from = origin + steps * (corner + (int2) (row, 0));
    global const uchar *in = grid_row (frames, plane, from.y) + from.x * bytes;
    global uchar *out = frames.planes->out[plane] +
        (uint) (corner.x + row) * frames.planes->out_stride[plane] +
        corner.y * bytes;

    UNROLL
    for (int i = 0; i < LANES; i++) {
      if (i * bytes % CACHE_LINE == 0) {
        PREFETCH (in + (LANES + row) * down + steps.x * (i - row) * bytes);
        PREFETCH (out + (LANES + i) * bytes);
      }
      if (bytes == 8)
        ((global Bytes8 *) out)[i] = *(global const Bytes8 *) (in + i * down);
      else
        ((global BytesN *) out)[i] = *(global const BytesN *) (in + i * down);
    }
  }
}
