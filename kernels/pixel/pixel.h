/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pixel layer: loads and stores every format.
 *
 * A filter is a function from a Block to the Pixels of the block's row y. It is
 * called for each row. PIXEL_KERNEL makes a kernel of it. Its result is in the
 * colour model that from_rgb() gives: the output's or, if it BRIDGES, the
 * input's. Such a filter is written as if both formats were equal, and the
 * layer converts.
 *
 * The host defines the names in gstclpixelsource.c. For each of IN_ and OUT_:
 *
 *   IS_RGB, IS_GRAY, HAS_ALPHA, DEPTH (32 for float), ALIGNMENT
 *   IS_PAIRED, IS_V210, IS_BIG_ENDIAN     see planes.h
 *   X_SUB, Y_SUB, X_COSITED, Y_COSITED    chroma subsampling and siting
 *   BLACK, RANGE, CHROMA_ZERO, CHROMA_RANGE, ALPHA_RANGE    in code values
 *   IS_PQ, IS_HLG, IS_LINEAR              the transfer; all 0 for SDR curves
 *   KR, KB                                the matrix
 *   PLANE_n_BYTES                         a pixel's size, 0 without that plane
 *   COMPONENT_n                           plane, bytes, first bit, depth or 0
 */
#include "gather.h"
#include "store.h"

/* Stores what Pixels filter (Block, Params) gives for each row of a block. With
 * no store between them, the rows share whatever they load in common. */
#define FILTER_BLOCK(filter, block, params) \
  Pixels filtered[ROWS]; \
  UNROLL \
  for (int row = 0; row < ROWS; row++) \
    filtered[row] = filter (rows_below (block, row), params); \
  UNROLL \
  for (int row = 0; row < ROWS; row += STORE_ROWS) \
    store_rows ( \
        rows_below (block, row), filtered[row], filtered[row + OUT_Y_SUB]);

INLINE Pixels
unchanged_pixels (Block block, int unused)
{
  return load_pixels (block, 0, 0);
}

/* Leaves a block as it is: bit for bit between equal formats. Between others,
 * it is for filters that BRIDGE. */
INLINE void
copy_block (Block block)
{
  if (!IS_SAME_ENCODING) {
    FILTER_BLOCK (unchanged_pixels, block, 0)
  } else if (IN_IS_V210) {
    repack_block (block);
  } else {
    if (!IN_IS_PAIRED)
      copy_plane (block, 0, IN_PLANE_0_BYTES);
    if (IN_PLANE_1_BYTES)
      copy_plane (block, 1, IN_PLANE_1_BYTES);
    if (IN_PLANE_2_BYTES)
      copy_plane (block, 2, IN_PLANE_2_BYTES);
    if (IN_PLANE_3_BYTES)
      copy_plane (block, 3, IN_PLANE_3_BYTES);
  }
}

/* Defines kernel @name, which applies Pixels filter (Block, Params). Its
 * @components (KEEP_ALPHA, KEEP_CHROMA) are taken from the input instead, which
 * between equal formats saves decoding and encoding them. */
#define PIXEL_KERNEL_KEEPING(name, filter, components) \
  INLINE void name##_block (Block block, Params params) \
  { \
    block.kept = components; \
    FILTER_BLOCK (filter, block, params) \
  } \
  BLOCK_KERNEL (name, name##_block)

#define PIXEL_KERNEL(name, filter) PIXEL_KERNEL_KEEPING (name, filter, 0)
