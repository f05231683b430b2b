/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads and writes a block's code values, wherever a format keeps them.
 *
 * Packed 4:2:2 is seen as two planes in the same bytes: the first has a luma
 * sample in each pixel, and the second both chroma samples in each pair. */
#include "block.h"
#include "v210.h"

#define COMPONENT int plane, int bytes, int bit, int depth

/* The four components of LANES pixels. */
typedef struct {
  uintN c[4];
} Codes;

#define IS_CHROMA(plane) ((plane) == 1 || (plane) == 2)
#define X_SUB(side, plane) (IS_CHROMA (plane) ? side##_X_SUB : 0)
#define Y_SUB(side, plane) (IS_CHROMA (plane) ? side##_Y_SUB : 0)

/* The rows of 4:2:0 chroma in this field. With 486 lines and the like, the
 * bottom field has none for its last line. */
INLINE int
field_chroma_rows (int frame_height)
{
  return field_rows ((frame_height + 1) >> 1);
}

/* The samples across and down the chroma planes, or the others, in this field.
 */
INLINE int2
input_grid (Block frames, bool is_chroma)
{
  return (int2) (is_chroma ? (frames.in_width + IN_X_SUB) >> IN_X_SUB
                           : frames.in_width,
      is_chroma && IN_Y_SUB ? field_chroma_rows (frames.in_frame_height)
                            : frames.in_height);
}

INLINE global const uchar *
input_row (Block block, int plane, int dy)
{
  const int y_sub = Y_SUB (IN, plane);
  /* Rows that share their chroma get the same index, and so share the load. */
  const int below_top = (block.row + dy) & ~y_sub;
  uint y = clamp_index (block.top + below_top, block.in_height) >> y_sub;

  if (FIELDS > 1 && IS_RAGGED && y_sub)
    y = clamp_index (y, field_chroma_rows (block.in_frame_height));
  return block.planes->in[plane] + (size_t) y * block.planes->in_stride[plane];
}

/* Whether the pixels @dx away may be outside the frame. That holds beyond REACH
 * too, so a filter that reads further than it said is only slower. */
INLINE bool
needs_clamping (Block block, int dx, int x_sub)
{
  const int margin = (LOAD_MARGIN + x_sub) & ~x_sub;

  return block.is_edge || (IS_CPU && (dx < -margin || dx > margin));
}

/* A source whose offsets are not constants defines this as 1, since on a GPU
 * they would index registers. */
#ifndef HAS_UNKNOWN_OFFSETS
#define HAS_UNKNOWN_OFFSETS 0
#endif

/* One word of the pixels @dx and @dy away, with the frame's border repeated. */
INLINE uintN
read_plane (Block block, int plane, int bytes, int word, int dx, int dy)
{
  const int x_sub = X_SUB (IN, plane);
  global const uchar *row = input_row (block, plane, dy);

  if (IS_CPU || RESIZES ? needs_clamping (block, dx, x_sub)
                        : HAS_UNKNOWN_OFFSETS)
    return read_edge_word (
        row, block.x + dx, block.in_width, bytes, word, x_sub);
  return read_word (row, block.x, dx, block.in_width, bytes, word, x_sub,
      IS_RAGGED && block.is_edge);
}

INLINE uintN
swap_bytes (uintN codes)
{
  return (codes >> 8 | codes << 8) & 0xffff;
}

INLINE uintN
read_v210_plane (Block block, int plane, int dx, int dy)
{
  global const uchar *row = input_row (block, plane, dy);
  const int x = block.x + (dx & ~1), width = block.in_width;

#if ITEM_BLOCKS == 3
  if (!block.is_edge)
    return read_v210_group (row, block.x, block.phase, dx, width, plane);
#endif
  if (needs_clamping (block, dx, plane > 0) || (!IS_CPU && dx))
    return gather_v210 (row, block.x + dx, width, plane);

  const uintN even = read_v210 (row, x, width, plane);
  return dx & 1
      ? interleave (even.odd, read_v210 (row, x + 2, width, plane).even)
      : even;
}

/* Like read_plane(), with v210 and big-endian samples made plain. */
INLINE uintN
read_pixels (Block block, int plane, int bytes, int word, int dx, int dy)
{
  if (IN_IS_V210)
    return read_v210_plane (block, plane, dx, dy);

  const uintN words = read_plane (block, plane, bytes, word, dx, dy);
  return IN_IS_BIG_ENDIAN ? swap_bytes (words) : words;
}

#define EXTRACT_CODE(words) \
  (depth == 32 ? (words) : (words) >> (bit % 32) & ((1u << (depth % 32)) - 1))

INLINE uintN
read_code (Block block, int dx, int dy, COMPONENT)
{
  return EXTRACT_CODE (read_pixels (block, plane, bytes, bit / 32, dx, dy));
}

INLINE global uchar *
output_row (Block block, int plane)
{
  const uint y = block.y >> Y_SUB (OUT, plane);

  return block.planes->out[plane] +
      (size_t) y * block.planes->out_stride[plane];
}

INLINE bool
is_row_missing (Block block, int plane)
{
  if (!block.is_edge)
    return false;
  return block.y >= block.height ||
      (FIELDS > 1 && Y_SUB (OUT, plane) && !HAS_SPARE_CHROMA_ROW &&
          block.y >> 1 >= field_chroma_rows (block.frame_height));
}

INLINE bool
overhangs (Block block)
{
  return block.is_edge && block.x + LANES > block.width;
}

INLINE void
write_plane (Block block, int plane, int bytes, Words words)
{
  global uchar *row = output_row (block, plane);

  if (IS_RAGGED && is_row_missing (block, plane))
    return;
  if (IS_RAGGED && overhangs (block))
    scatter_words (row, block.x, block.width, bytes, X_SUB (OUT, plane), words);
  else
    write_words (row, block.x, bytes, X_SUB (OUT, plane), words);
}

/* Adds a component to the words of @to_plane, if that is where it belongs. */
INLINE void
place_code (Words *words, int to_plane, uintN code, COMPONENT)
{
  if (depth && plane == to_plane)
    words->word[bit / 32] += (OUT_IS_BIG_ENDIAN ? swap_bytes (code) : code)
        << (bit % 32);
}

INLINE Words
pack_plane (int plane, Codes codes)
{
  Words words = { { 0, 0, 0, 0 } };

  place_code (&words, plane, codes.c[0], OUT_COMPONENT_0);
  place_code (&words, plane, codes.c[1], OUT_COMPONENT_1);
  place_code (&words, plane, codes.c[2], OUT_COMPONENT_2);
  place_code (&words, plane, codes.c[3], OUT_COMPONENT_3);
  return words;
}

/* The pairs of packed 4:2:2, in the even lanes. */
INLINE Words
pack_pairs (Codes codes)
{
  const uintN luma = pack_plane (0, codes).word[0];
  const uintN second = interleave (luma.odd, luma.odd);
  const int bit = 8 * OUT_PLANE_0_BYTES;
  Words words = pack_plane (1, codes);

  words.word[0] += luma;
  words.word[bit / 32] += second << (bit % 32);
  return words;
}

INLINE void
write_v210_row (Block block, uintN luma, uintN chroma)
{
  global uchar *row = output_row (block, 0);

#if ITEM_BLOCKS == 3
  if (!block.is_edge) {
    write_v210_group (
        row, block.held + 4 * block.row, block.phase, luma, chroma);
    return;
  }
#endif
  if (!is_row_missing (block, 0))
    write_v210 (row, block.x, block.phase,
        overhangs (block) ? block.width - block.x : LANES, luma, chroma);
}

/* Stores a row. Subsampled chroma comes from the even lanes, if the row
 * @has_chroma. Conditions on the format's names, here and elsewhere, drop code
 * before it is inlined, which is where a compile spends its time. */
INLINE void
write_codes (Block block, Codes codes, bool has_chroma)
{
  if (OUT_IS_V210) {
    write_v210_row (
        block, codes.c[0], interleave (codes.c[1].even, codes.c[2].even));
  } else if (OUT_IS_PAIRED) {
    write_plane (block, 1, OUT_PLANE_1_BYTES, pack_pairs (codes));
  } else {
    write_plane (block, 0, OUT_PLANE_0_BYTES, pack_plane (0, codes));
    if (OUT_PLANE_1_BYTES && has_chroma)
      write_plane (block, 1, OUT_PLANE_1_BYTES, pack_plane (1, codes));
    if (OUT_PLANE_2_BYTES && has_chroma)
      write_plane (block, 2, OUT_PLANE_2_BYTES, pack_plane (2, codes));
    if (OUT_PLANE_3_BYTES)
      write_plane (block, 3, OUT_PLANE_3_BYTES, pack_plane (3, codes));
  }
}

/* The rows that share their chroma, and so are stored together. */
#define STORE_ROWS (1 << OUT_Y_SUB)

/* Moves a block's codes unchanged to where the output keeps them. */
INLINE void
repack_block (Block block)
{
  UNROLL
  for (int row = 0; row < ROWS; row++)
    write_codes (rows_below (block, row),
        (Codes){ { read_code (block, 0, row, IN_COMPONENT_0),
            read_code (block, 0, row, IN_COMPONENT_1),
            read_code (block, 0, row, IN_COMPONENT_2),
            IN_HAS_ALPHA ? read_code (block, 0, row, IN_COMPONENT_3)
                         : (uintN) (uint) OUT_ALPHA_RANGE } },
        row % STORE_ROWS == 0);
}

INLINE void
copy_plane (Block block, int plane, int bytes)
{
  UNROLL
  for (int row = 0; row < ROWS; row += 1 << Y_SUB (IN, plane)) {
    Words words;

    UNROLL
    for (int word = 0; word < (bytes + 3) / 4; word++)
      words.word[word] = read_plane (block, plane, bytes, word, 0, row);
    write_plane (rows_below (block, row), plane, bytes, words);
  }
}
