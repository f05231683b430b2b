/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Moves pixels between rows and lanes. A pixel of a plane takes 1, 2, 3, 4, 8
 * or 16 bytes, seen here as up to four 32-bit words. In a plane that is half as
 * wide (x_sub is 1), two neighbouring lanes share a pixel. */
#include "vector.h"

/* On a CPU, one shared copy of the code for edges keeps the compile short, and
 * equal calls are merged. */
#if IS_CPU
#define EDGE_FUNCTION static __attribute__ ((noinline, pure))
#else
#define EDGE_FUNCTION INLINE
#endif

typedef struct {
  uintN word[4];
} Words;

INLINE uint
read_one_word (global const uchar *pixel, int bytes, int word)
{
  global const uchar *at = pixel + 4 * word;

  if (bytes >= 4 && IN_ALIGNMENT >= 4)
    return *(global const uint *) at;
  if (bytes == 2 && IN_ALIGNMENT >= 2)
    return *(global const ushort *) at;

  uint value = at[0];
  UNROLL
  for (int i = 1; i < 4; i++)
    if (i < bytes)
      value |= (uint) at[i] << (8 * i);
  return value;
}

INLINE int
clamp_index (int index, int count)
{
#if IS_CPU
  return index < 0 ? 0 : index < count ? index : count - 1;
#else
  return max (min (index, count - 1), 0);
#endif
}

/* Reads from any position, repeating the row's first and last pixels. */
INLINE uintN
gather_word (
    global const uchar *row, int x, int width, int bytes, int word, int x_sub)
{
  Lanes lanes;

  UNROLL
  for (int i = 0; i < LANES; i++)
    lanes.lane[i] = read_one_word (
        row + (clamp_index (x + i, width) >> x_sub) * bytes, bytes, word);
  return lanes.vector;
}

/* Writes only the lanes that are inside the row. */
INLINE void
scatter_words (
    global uchar *row, int x, int width, int bytes, int x_sub, Words words)
{
  UNROLL
  for (int word = 0; word < (bytes + 3) / 4; word++) {
    const Lanes lanes = { words.word[word] };

    UNROLL
    for (int i = 0; i < LANES; i += 1 << x_sub) {
      global uchar *at = row + ((x + i) >> x_sub) * bytes + 4 * word;

      if (x + i >= width)
        break;
      UNROLL
      for (int byte = 0; byte < (bytes < 4 ? bytes : 4); byte++)
        at[byte] = lanes.lane[i] >> (8 * byte);
    }
  }
}

/* Each kind of device supplies, for a block that starts at a multiple of LANES:
 *
 * - read_word (row, x, dx, width, bytes, word, x_sub, may_overhang), for an
 *   inner block or, on a GPU, any;
 * - read_edge_word (row, x, width, bytes, word, x_sub), like gather_word();
 * - write_words (row, x, bytes, x_sub, words), for a block inside the row. */
#if IS_CPU
#include "access-cpu.h"
#else
#include "access-gpu.h"
#endif
