/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* v210 stores Cb Y Cr Y and so on as 10-bit samples, three to a word. The rest
 * of the layer sees it as three planes of 4:2:2. */
#include "access.h"
#include "block.h"

/* The place in that order of a pixel's sample of @plane. */
INLINE uint
v210_sample (int x, int plane)
{
  return plane ? 2 * (x & ~1) + 2 * (plane - 1) : 2 * x + 1;
}

INLINE uint
read_v210_pixel (global const uchar *row, int x, int plane)
{
  const uint sample = v210_sample (x, plane);

  return read_one_word (row + sample / 3 * 4, 4, 0) >> (sample % 3 * 10) & 1023;
}

/* The words from @first that hold a block's samples. */
INLINE uintN
read_v210_words (global const uchar *row, uint first, int width)
{
  Lanes words;

#if IS_CPU
  const uintH low = *(global const HalfWords *) (row + 4 * first);
  const uintH high = *(global const HalfWords *) (row + 4 * first + 16);

  words.vector = (uintN) (low, high.hi, high.hi);
#else
  UNROLL
  for (int i = 0; i < LANES; i++)
    words.lane[i] = read_one_word (
        row + 4 * min (first + i, v210_sample (width - 1, 0) / 3), 4, 0);
#endif
  return words.vector;
}

/* For pixels inside the row, from an even @x. Wherever the first starts in its
 * word, each lane has only two words to choose from. */
INLINE uintN
read_v210 (global const uchar *row, int x, int width, int plane)
{
  const uint first = 2 * x;
  const Lanes words = { read_v210_words (row, first / 3, width) };
  Lanes early, late, place;

  UNROLL
  for (int i = 0; i < LANES; i++) {
    const uint sample = v210_sample (i, plane);

    early.lane[i] = words.lane[sample / 3];
    late.lane[i] = words.lane[(sample + 2) / 3];
    place.lane[i] = sample % 3 * 10;
  }

  const uintN shift = place.vector + first % 3 * 10;
  return (shift < 30 ? early.vector >> shift : late.vector >> (shift - 30)) &
      1023;
}

/* From any @x, repeating the row's first and last pixels. */
EDGE_FUNCTION uintN
gather_v210 (global const uchar *row, int x, int width, int plane)
{
  Lanes lanes;

  if (IS_CPU && x >= 0 && x % 2 == 0 && x + LANES + V210_MARGIN <= width)
    return read_v210 (row, x, width, plane);
  UNROLL
  for (int i = 0; i < LANES; i++)
    lanes.lane[i] = read_v210_pixel (row, clamp_index (x + i, width), plane);
  return lanes.vector;
}

/* The words of a block that starts @phase samples into the first. A word's
 * three samples come from two neighbouring @pairs, which have a pixel's two
 * each. */
INLINE uintN
pack_v210 (Lanes pairs, int phase)
{
  Lanes early, late, shift, mask;

  UNROLL
  for (int i = 0; i < LANES; i++) {
    const int first = 3 * i - phase, pair = first >> 1;
    uint used = 0;

    UNROLL
    for (int place = 0; place < 3; place++)
      if (first + place >= 0 && first + place < 2 * LANES)
        used |= 1023u << (10 * place);
    early.lane[i] = pairs.lane[pair & (LANES - 1)];
    late.lane[i] = pairs.lane[(pair + 1) & (LANES - 1)];
    shift.lane[i] = (first & 1) * 10;
    mask.lane[i] = used;
  }
  return (early.vector >> shift.vector | late.vector << (20 - shift.vector)) &
      mask.vector;
}

INLINE void
write_v210_word (global uchar *at, uint word, bool is_shared)
{
  if (OUT_ALIGNMENT >= 4) {
    global uint *to = (global uint *) at;

    *to = is_shared ? *to | word : word;
  } else {
    vstore4 (
        as_uchar4 (word) | (is_shared ? vload4 (0, at) : (uchar4) 0), 0, at);
  }
}

/* Neighbouring blocks share a word, so one work item writes them, from left to
 * right. @chroma has Cb and Cr in turn. @pixels of the block are in the row. */
INLINE void
write_v210 (
    global uchar *row, int x, int phase, int pixels, uintN luma, uintN chroma)
{
  global uchar *at = row + (uint) (2 * x - phase) / 3 * 4;
  const Lanes pairs = { chroma | luma << 10 };
  Lanes words = { phase == 0 ? pack_v210 (pairs, 0)
        : phase == 1         ? pack_v210 (pairs, 1)
                             : pack_v210 (pairs, 2) };

#if IS_CPU
  /* A whole block has 11 words, or in the last phase 12. */
  if (pixels == LANES) {
    words.lane[0] |= phase ? *(global Word *) at : 0;
    *(global HalfWords *) at = words.vector.lo;
    *(global HalfWords *) (at + 12) = words.vector.s3456789a;
    if (phase == 2)
      *(global Word *) (at + 44) = words.vector.sb;
    return;
  }
#endif
  UNROLL
  for (int i = 0; i < (2 * LANES + 4) / 3; i++)
    if (3 * i < phase + 2 * ((pixels + 1) & ~1))
      write_v210_word (at + 4 * i, words.lane[i], i == 0 && phase);
}

/* On a GPU, the three blocks of an item that writes v210 fill one group of four
 * words, and @phase is a constant that counts them. */
#if ITEM_BLOCKS == 3
INLINE uintN
read_v210_group (
    global const uchar *row, int x, int phase, int dx, int width, int plane)
{
  const uint group = get_global_id (0);
  uint words[4];
  Lanes lanes;

  read_block (words, row + 16 * group, 16);
  UNROLL
  for (int i = 0; i < LANES; i++) {
    const int pixel = phase * LANES + dx + i;
    const uint sample = v210_sample (pixel, plane);

    lanes.lane[i] = pixel >= 0 && pixel < ITEM_BLOCKS * LANES
        ? words[sample / 3] >> (sample % 3 * 10) & 1023
        : read_v210_pixel (row, clamp_index (x + dx + i, width), plane);
  }
  return lanes.vector;
}

INLINE void
write_v210_group (
    global uchar *row, uint *held, int phase, uintN luma, uintN chroma)
{
  const uintN words = pack_v210 ((Lanes){ chroma | luma << 10 }, phase);

  held[phase] = (phase ? held[phase] : 0) | words.x;
  held[phase + 1] = words.y;
  if (phase == ITEM_BLOCKS - 1)
    write_block (row + 16 * (uint) get_global_id (0), held, 16);
}
#endif
