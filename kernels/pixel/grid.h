/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Access to planes by their own samples, for kernels that divide the work in
 * their own way. Lanes are neighbouring samples even in subsampled chroma. */
#include "planes.h"

INLINE int2
output_grid (Block frames, bool is_chroma)
{
  const int chroma_rows = HAS_SPARE_CHROMA_ROW
      ? (frames.height + 1) >> 1
      : field_chroma_rows (frames.frame_height);

  return (
      int2) (is_chroma ? (frames.width + OUT_X_SUB) >> OUT_X_SUB : frames.width,
      is_chroma && OUT_Y_SUB ? chroma_rows : frames.height);
}

/* Whether @count samples from @x can be read without @is_edge. On a GPU, @x
 * must be a multiple of LANES too. */
INLINE bool
is_within_row (Block frames, bool is_chroma, int x, int count)
{
  return ((x + count) << (is_chroma ? IN_X_SUB : 0)) + V210_MARGIN <=
      frames.in_width;
}

INLINE global const uchar *
grid_row (Block frames, int plane, int y)
{
  return frames.planes->in[plane] + (uint) y * frames.planes->in_stride[plane];
}

/* With @is_edge, the row's first and last samples are repeated. */
INLINE uintN
read_grid_word (
    Block frames, int plane, int bytes, int word, int x, int y, bool is_edge)
{
  global const uchar *row = grid_row (frames, plane, y);
  const int width = input_grid (frames, IS_CHROMA (plane)).x;

  return is_edge ? read_edge_word (row, x, width, bytes, word, 0)
                 : read_word (row, x, 0, width, bytes, word, 0, false);
}

INLINE uintN
read_grid_v210 (Block frames, int plane, int x, int y, bool is_edge)
{
  global const uchar *row = grid_row (frames, plane, y);

  return is_edge ? gather_v210 (row, x, frames.in_width, plane)
                 : read_v210 (row, x, frames.in_width, plane);
}

INLINE uintN
read_grid_code (Block frames, int x, int y, bool is_edge, COMPONENT)
{
  if (IN_IS_V210 && plane)
    return (uintN) (read_grid_v210 (frames, plane, 2 * x, y, is_edge).even,
        read_grid_v210 (frames, plane, 2 * x + LANES, y, is_edge).even);
  if (IN_IS_V210)
    return read_grid_v210 (frames, plane, x, y, is_edge);

  const uintN words =
      read_grid_word (frames, plane, bytes, bit / 32, x, y, is_edge);
  return EXTRACT_CODE (IN_IS_BIG_ENDIAN ? swap_bytes (words) : words);
}

/* Writes from a multiple of LANES. With @is_edge, only inside the row. Packed
 * 4:2:2 cannot be written a plane at a time. */
INLINE void
write_grid (
    Block frames, int plane, int bytes, int x, int y, bool is_edge, Words words)
{
  global uchar *row =
      frames.planes->out[plane] + (uint) y * frames.planes->out_stride[plane];

  if (bytes && is_edge)
    scatter_words (
        row, x, output_grid (frames, IS_CHROMA (plane)).x, bytes, 0, words);
  else if (bytes)
    write_words (row, x, bytes, 0, words);
}

#if IS_CPU
/* These take the lower or upper parts of two vectors, each in one instruction:
 * lanes or pairs within each quarter, or whole quarters. */
#define EACH_QUARTER(F, n) F (n), F (n + 4), F (n + 8), F (n + 12)
#define ZIPPED_LANES(n) n, n + 16, n + 1, n + 17
#define ZIPPED_PAIRS(n) n, n + 1, n + 16, n + 17
#define QUARTER(n) n, n + 1, n + 2, n + 3
#define ZIP_LANES(a, b, upper) \
  __builtin_shufflevector (a, b, EACH_QUARTER (ZIPPED_LANES, 2 * upper))
#define ZIP_PAIRS(a, b, upper) \
  __builtin_shufflevector (a, b, EACH_QUARTER (ZIPPED_PAIRS, 2 * upper))
#define PICK_QUARTERS(a, b, odd) \
  __builtin_shufflevector (a, b, QUARTER (4 * odd), QUARTER (4 * odd + 8), \
      QUARTER (4 * odd + 16), QUARTER (4 * odd + 24))

/* Turns rows into columns. */
INLINE void
transpose (uintN square[LANES])
{
  UNROLL
  for (int i = 0; i < LANES; i += 4) {
    const uintN a = ZIP_LANES (square[i], square[i + 1], 0);
    const uintN b = ZIP_LANES (square[i + 2], square[i + 3], 0);
    const uintN c = ZIP_LANES (square[i], square[i + 1], 1);
    const uintN d = ZIP_LANES (square[i + 2], square[i + 3], 1);

    square[i] = ZIP_PAIRS (a, b, 0);
    square[i + 1] = ZIP_PAIRS (a, b, 1);
    square[i + 2] = ZIP_PAIRS (c, d, 0);
    square[i + 3] = ZIP_PAIRS (c, d, 1);
  }
  UNROLL
  for (int i = 0; i < 4; i++) {
    const uintN a = PICK_QUARTERS (square[i], square[i + 4], 0);
    const uintN b = PICK_QUARTERS (square[i + 8], square[i + 12], 0);
    const uintN c = PICK_QUARTERS (square[i], square[i + 4], 1);
    const uintN d = PICK_QUARTERS (square[i + 8], square[i + 12], 1);

    square[i] = PICK_QUARTERS (a, b, 0);
    square[i + 4] = PICK_QUARTERS (c, d, 0);
    square[i + 8] = PICK_QUARTERS (a, b, 1);
    square[i + 12] = PICK_QUARTERS (c, d, 1);
  }
}
#else
/* A GPU only renames its registers. */
INLINE void
transpose (uintN square[LANES])
{
  Lanes rows[LANES];

  UNROLL
  for (int i = 0; i < LANES; i++)
    rows[i].vector = square[i];
  UNROLL
  for (int i = 0; i < LANES; i++) {
    Lanes column;

    UNROLL
    for (int j = 0; j < LANES; j++)
      column.lane[j] = rows[j].lane[i];
    square[i] = column.vector;
  }
}
#endif

/* A CPU's own prefetcher follows only a few rows at once. */
#if IS_CPU
#define PREFETCH(address) __builtin_prefetch ((const void *) (size_t) (address))
#else
#define PREFETCH(address)
#endif
#define CACHE_LINE 64
/* How far ahead along a row. */
#define PREFETCH_BYTES 128
