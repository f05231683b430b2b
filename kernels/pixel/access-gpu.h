/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The widest aligned accesses to a work item's own pixels. Their neighbours
 * are read one by one, so the frame's edges cost no branch. Every index is a
 * constant once the loops are unrolled, and the arrays become registers. */

#define MAX_BLOCK_WORDS (4 * LANES)

INLINE int
access_size (int total_bytes, int alignment)
{
  const int sizes = total_bytes | alignment;

  return sizes & -sizes;
}

INLINE void
read_access (uint *raw, int byte, global const uchar *at, int size)
{
  uint *to = raw + byte / 4;

  if (size == 16) {
    const uint4 four = *(global const uint4 *) at;
    to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
  } else if (size == 8) {
    const uint2 two = *(global const uint2 *) at;
    to[0] = two.x, to[1] = two.y;
  } else {
    *to = (byte % 4 ? *to : 0) | read_one_word (at, size, 0) << (byte % 4 * 8);
  }
}

/* An access that would start after byte @last repeats the first instead, so
 * none goes beyond the row's padding. */
INLINE void
read_block_until (uint *raw, global const uchar *at, int total_bytes, int last)
{
  const int size = access_size (total_bytes, IN_ALIGNMENT);

  UNROLL
  for (int i = 0; i < total_bytes; i += size)
    read_access (raw, i, at + (i && i > last ? 0 : i), size);
}

INLINE void
read_block (uint *raw, global const uchar *at, int total_bytes)
{
  read_block_until (raw, at, total_bytes, INT_MAX);
}

INLINE void
write_block (global uchar *at, const uint *raw, int total_bytes)
{
  const int size = access_size (total_bytes, OUT_ALIGNMENT);

  UNROLL
  for (int i = 0; i < total_bytes; i += size) {
    const uint *from = raw + i / 4;

    if (size == 16)
      *(global uint4 *) (at + i) = (uint4) (from[0], from[1], from[2], from[3]);
    else if (size == 8)
      *(global uint2 *) (at + i) = (uint2) (from[0], from[1]);
    else if (size == 4)
      *(global uint *) (at + i) = from[0];
    else if (size == 2)
      *(global ushort *) (at + i) = from[0] >> (i % 4 * 8);
    else
      at[i] = from[0] >> (i % 4 * 8);
  }
}

INLINE uint
word_at (const uint *raw, int byte, int bytes)
{
  const int shift = byte % 4 * 8;
  const uint low = raw[byte / 4] >> shift;

  if (bytes >= 4)
    return low;
  if (bytes == 3 && shift > 8)
    return low |
        (raw[byte / 4 + 1] & ((1u << (shift - 8)) - 1)) << (32 - shift);
  return low & ((1u << (8 * bytes)) - 1);
}

INLINE uintN
read_word (global const uchar *row, int x, int dx, int width, int bytes,
    int word, int x_sub, bool may_overhang)
{
  const int count = LANES >> x_sub, first = x >> x_sub,
            last = (width - 1) >> x_sub;
  const int in_row = may_overhang ? last - first + 1 : count;
  uint raw[MAX_BLOCK_WORDS];
  Lanes lanes;

  read_block_until (
      raw, row + first * bytes, count * bytes, in_row * bytes - 1);
  UNROLL
  for (int i = 0; i < LANES; i++) {
    const int pixel = (i + dx) >> x_sub;
    const bool is_own = pixel >= 0 && pixel < count;
    /* Lanes past the row's end repeat its last pixel. With a REACH, the clamped
     * load of the right neighbour supplies it. Without, the filter may be in
     * place, where that neighbour is another item's to write. */
    const int index = pixel < 0
        ? max (first + pixel, 0)
        : min (first + (is_own ? count - !REACH : pixel), last);
    const uint outside = read_one_word (row + index * bytes, bytes, word);

    lanes.lane[i] = is_own && (pixel == 0 || pixel < in_row)
        ? word_at (raw, pixel * bytes + 4 * word, bytes)
        : outside;
  }
  return lanes.vector;
}

#define read_edge_word gather_word

INLINE void
write_words (global uchar *row, int x, int bytes, int x_sub, Words words)
{
  uint raw[MAX_BLOCK_WORDS + 1];

  UNROLL
  for (int i = 0; i <= LANES * bytes / 4; i++)
    raw[i] = 0;
  UNROLL
  for (int word = 0; word < (bytes + 3) / 4; word++) {
    const Lanes lanes = { words.word[word] };

    UNROLL
    for (int i = 0; i < LANES >> x_sub; i++) {
      const int byte = i * bytes + 4 * word, shift = byte % 4 * 8;
      const uint value = lanes.lane[i << x_sub];

      raw[byte / 4] += value << shift;
      if (bytes == 3 && shift > 8)
        raw[byte / 4 + 1] += value >> (32 - shift);
    }
  }
  write_block (row + (x >> x_sub) * bytes, raw, (LANES >> x_sub) * bytes);
}
