/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whole vectors at any address, and shuffles. */

#define UNALIGNED(name, type) typedef type __attribute__ ((aligned (1))) name
UNALIGNED (BytesN, VECTOR (uchar));
UNALIGNED (ShortsN, VECTOR (ushort));
UNALIGNED (WordsN, VECTOR (uint));
UNALIGNED (HalfBytes, HALF_VECTOR (uchar));
UNALIGNED (HalfShorts, HALF_VECTOR (ushort));
UNALIGNED (HalfWords, HALF_VECTOR (uint));
UNALIGNED (Word, uint);
UNALIGNED (Bytes8, uchar8);
UNALIGNED (Bytes4, uchar4);

typedef union {
  uintN vector;
  uchar16 four_pixels[LANES / 4];
} Quads;

INLINE uintH
read_half (global const uchar *at, int bytes, int word)
{
  if (bytes == 8)
    return word ? (*(global const WordsN *) at).odd
                : (*(global const WordsN *) at).even;
  if (bytes == 1)
    return CONVERT (uintH, *(global const HalfBytes *) at);
  if (bytes == 2)
    return CONVERT (uintH, *(global const HalfShorts *) at);
  return *(global const HalfWords *) at;
}

INLINE uintN
read_triples (global const uchar *at)
{
  Quads quads;

  UNROLL
  for (int q = 0; q < LANES / 4; q++) {
    const uchar4 last = *(global const Bytes4 *) (at + 12 * q + 8);
    const uchar16 packed =
        (uchar16) (*(global const Bytes8 *) (at + 12 * q), last, last);
    quads.four_pixels[q] = packed.s0122345567889abb;
  }
  return quads.vector;
}

INLINE uintN
every_other (uintN first, uintN second, int odd)
{
  return odd ? (uintN) (first.odd, second.odd)
             : (uintN) (first.even, second.even);
}

INLINE uintN
read_vector (
    global const uchar *row, int x, int dx, int bytes, int word, int x_sub)
{
  if (x_sub)
    return interleave (
        read_half (row + ((x >> 1) + (dx >> 1)) * bytes, bytes, word),
        read_half (row + ((x >> 1) + ((dx + 1) >> 1)) * bytes, bytes, word));

  global const uchar *at = row + (x + dx) * bytes;
  global const WordsN *words = (global const WordsN *) at;

  switch (bytes) {
    case 1:
      return CONVERT (uintN, *(global const BytesN *) at);
    case 2:
      return CONVERT (uintN, *(global const ShortsN *) at);
    case 3:
      return read_triples (at);
    case 4:
      return words[0];
    case 8:
      return every_other (words[0], words[1], word);
    default:
      return every_other (every_other (words[0], words[1], word & 1),
          every_other (words[2], words[3], word & 1), word >> 1);
  }
}

/* Where sorting the words takes many shuffles, neighbours reuse that work. */
INLINE uintN
read_word (global const uchar *row, int x, int dx, int width, int bytes,
    int word, int x_sub, bool may_overhang)
{
  if (bytes < 8 || x_sub || (dx != 1 && dx != -1))
    return read_vector (row, x, dx, bytes, word, x_sub);

  const uintN own = read_vector (row, x, 0, bytes, word, x_sub);
  const uintN next = *(global const Word *) (row +
      (dx < 0 ? x - 1 : x + LANES) * bytes + 4 * word);
  return dx < 0 ? __builtin_shufflevector (own, next, 16, 0, 1, 2, 3, 4, 5, 6,
                      7, 8, 9, 10, 11, 12, 13, 14)
                : __builtin_shufflevector (own, next, 1, 2, 3, 4, 5, 6, 7, 8, 9,
                      10, 11, 12, 13, 14, 15, 16);
}

EDGE_FUNCTION uintN
read_edge_word (
    global const uchar *row, int x, int width, int bytes, int word, int x_sub)
{
  if (x >= 0 && x + LANES <= width)
    return read_vector (row, x & ~1, x & 1, bytes, word, x_sub);
  return gather_word (row, x, width, bytes, word, x_sub);
}

INLINE void
write_half (global uchar *at, int bytes, uintH pixels)
{
  if (bytes == 1)
    *(global HalfBytes *) at = CONVERT (HALF_VECTOR (uchar), pixels);
  else if (bytes == 2)
    *(global HalfShorts *) at = CONVERT (HALF_VECTOR (ushort), pixels);
  else
    *(global HalfWords *) at = pixels;
}

INLINE void
write_triples (global uchar *at, uintN pixels)
{
  const Quads quads = { pixels };

  UNROLL
  for (int q = 0; q < LANES / 4; q++) {
    *(global Bytes8 *) (at + 12 * q) = quads.four_pixels[q].s01245689;
    *(global Bytes4 *) (at + 12 * q + 8) = quads.four_pixels[q].sacde;
  }
}

INLINE void
write_interleaved (global WordsN *at, uintN even, uintN odd)
{
  at[0] = interleave (even.lo, odd.lo);
  at[1] = interleave (even.hi, odd.hi);
}

INLINE void
write_words (global uchar *row, int x, int bytes, int x_sub, Words words)
{
  global uchar *at = row + (x >> x_sub) * bytes;
  global WordsN *out = (global WordsN *) at;
  const uintN *w = words.word;

  if (x_sub && bytes == 8) {
    *out = interleave (w[0].even, w[1].even);
  } else if (x_sub) {
    write_half (at, bytes, w[0].even);
  } else if (bytes == 1) {
    *(global BytesN *) at = CONVERT (VECTOR (uchar), w[0]);
  } else if (bytes == 2) {
    *(global ShortsN *) at = CONVERT (VECTOR (ushort), w[0]);
  } else if (bytes == 3) {
    write_triples (at, w[0]);
  } else if (bytes == 4) {
    *out = w[0];
  } else if (bytes == 8) {
    write_interleaved (out, w[0], w[1]);
  } else {
    write_interleaved (
        out, interleave (w[0].lo, w[2].lo), interleave (w[1].lo, w[3].lo));
    write_interleaved (
        out + 2, interleave (w[0].hi, w[2].hi), interleave (w[1].hi, w[3].hi));
  }
}
