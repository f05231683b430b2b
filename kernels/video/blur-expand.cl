/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The last stage of blurplan.h: expands the lines down the frame, and puts the
 * result in the whole frame, in its regions, or around them. */
#include "blursamples.h"

INLINE floatN
load_line (global const float *line, int x, bool is_chroma)
{
  if (!is_chroma)
    return *(global const floatN *) (line + x);

  const uintH samples = *(global const uintH *) (line + (x >> 1));
  return as_floatN ((uintN) (samples, samples));
}

/* The blur of the block's first row. @index is the patch of the full grid. */
INLINE Samples
expand (Block block, Params params, int index, bool is_chroma)
{
  global const BlurPatch *patch =
      (global const BlurPatch *) params.table + index + is_chroma;
  const BlurAxis down = patch->down;
  const int y = block.y >> (is_chroma ? IN_Y_SUB : 0);
  const int knot = (uint) y * down.scale / down.cell - down.first_out;
  const int stride = patch->across.outs;
  const int row_stride = COUNT (CHANNELS (is_chroma)) * stride;
  global const float *weights =
      (global const float *) params.table + down.spline + (y & (down.step - 1));
  global const float *line = params.scratch + patch->lines +
      (FIELD * down.outs + WITHIN (knot, 0, down.outs - down.order)) *
          row_stride -
      patch->across.first_out;
  Samples sum;

  FOR_CHANNELS (c, CHANNELS (is_chroma)) {
    sum.c[c] = 0.0f;
    UNROLL
    for (int i = 0; i < BLUR_SPLINE_ORDER; i++)
      sum.c[c] =
          MAD (load_line (line + RANK (c, CHANNELS (is_chroma)) * stride +
                       (down.order > 1 ? i * row_stride : 0),
                   block.x, is_chroma),
              weights[(BLUR_SPLINE_ORDER - 1 - i) * down.step], sum.c[c]);
    if (is_chroma)
      sum.c[c] = for_both_pixels (as_uintN (sum.c[c]).lo);
  }
  return sum;
}

/* Stores what Codes make (Block, Params, is_chroma) gives for STORE_ROWS rows.
 * All is read before anything is written. */
#define STORE_BLURRED(make, block, params) \
  { \
    const Codes upper = make (block, params, false); \
    const Codes lower = \
        IN_Y_SUB ? make (rows_below (block, 1), params, false) : upper; \
    const Codes chroma = IN_X_SUB ? make (block, params, true) : upper; \
    store_codes (block, 0, upper, chroma); \
    if (IN_Y_SUB) \
      store_codes (block, 1, lower, chroma); \
  }

#define BLURRED_KERNEL(name, make) \
  INLINE void name##_block (Block block, Params params) \
  { \
    UNROLL \
    for (int row = 0; row < ROWS; row += STORE_ROWS) \
      STORE_BLURRED (make, rows_below (block, row), params) \
  } \
  BLOCK_KERNEL (name, name##_block)

#ifdef BUILDING_blur_frame
INLINE Codes
blurred_codes (Block block, Params params, bool is_chroma)
{
  return encode_samples (expand (block, params, 0, is_chroma), is_chroma);
}

BLURRED_KERNEL (blur_frame, blurred_codes)
#else
#include "regions.h"

/* Adds @part of @samples. What has no part cannot spread a NaN. */
INLINE void
add_part (Samples *sum, Samples samples, floatN part, bool is_chroma)
{
  FOR_CHANNELS (c, CHANNELS (is_chroma))
    sum->c[c] = part > 0.0f ? MAD (samples.c[c], part, sum->c[c]) : sum->c[c];
}

#define READ_OWN(component) read_code (block, 0, 0, component)

/* Completes @blurred with the @sharp part of the input, which stays bit for bit
 * where that is all. */
INLINE Codes
add_input (Block block, bool is_chroma, Samples blurred, floatN sharp)
{
  Codes given;
  Samples samples;

  FOR_CHANNELS (c, 15) {
    given.c[c] = WITH_COMPONENT (c, READ_OWN);
    samples.c[c] = decode (given.c[c]);
  }
  if (is_chroma && IN_HAS_ALPHA) {
    const uintN both =
        given.c[3] + read_code (block, 0, IN_Y_SUB, IN_COMPONENT_3);

    samples.c[3] =
        decode (as_uintN (for_both_pixels (both.even + both.odd))) * 0.25f;
  }
  add_part (&blurred, weigh (samples, is_chroma), sharp, is_chroma);

  const Codes mixed = encode_samples (blurred, is_chroma);
  FOR_CHANNELS (c, CHANNELS (is_chroma))
    given.c[c] = sharp < 1.0f ? mixed.c[c] : given.c[c];
  return given;
}

INLINE Codes
codes_around_regions (Block block, Params params, bool is_chroma)
{
  const floatN sharp = regions_coverage (block, params, is_chroma, 0.0f);
  Samples sum = { { 0.0f, 0.0f, 0.0f, 0.0f } };

  add_part (
      &sum, expand (block, params, 0, is_chroma), 1.0f - sharp, is_chroma);
  return add_input (block, is_chroma, sum, sharp);
}

BLURRED_KERNEL (blur_around_regions, codes_around_regions)

/* The strongest blur comes first, and lies on top. */
INLINE Codes
codes_in_regions (Block block, Params params, bool is_chroma)
{
  Samples sum = { { 0.0f, 0.0f, 0.0f, 0.0f } };
  const int2 list = find_region_list (block, params);
  floatN sharp = 1.0f;

  KEEP_ROLLED
  for (int entry = list.x; entry < list.y; entry++) {
    global const Region *region = listed_region (params, entry);

    /* A region's lines go no further than its feather. */
    if (block.x >= region->right + params.reach ||
        block.x + LANES <= region->left - params.reach ||
        frame_row (block.y & ~IN_Y_SUB) >= region->bottom + params.reach ||
        frame_row (block.y | IN_Y_SUB) < region->top - params.reach)
      continue;

    const floatN part = sharp *
        region_coverage (region, block, is_chroma, params.feather, 0.0f);
    add_part (&sum, expand (block, params, region->patch, is_chroma), part,
        is_chroma);
    sharp -= part;
  }
  return add_input (block, is_chroma, sum, sharp);
}

#ifdef BUILDING_blur_regions
#define OWN_ENTRY_POINT

/* Changes the output in place, with a group for each tile that has regions. */
kernel void
blur_regions (KERNEL_ARGUMENTS)
{
  DECLARE_ARGUMENTS (frames, params);
  const int2 tile = vload2 (get_group_id (0), params.table + params.used_tiles);
  const int across = REGION_TILE_WIDTH / LANES;
  const int rows = REGION_TILE_HEIGHT / LINE_STEP;
  Planes planes = *frames.planes;
  Block own = frames;

  /* The planes are declared not to overlap, so one set must do both jobs. */
  UNROLL
  for (int plane = 0; plane < 4; plane++)
    planes.in[plane] = planes.out[plane];
  own.planes = &planes;

  for (int i = ITEM; i < across * rows / STORE_ROWS; i += ITEMS) {
    const int x = tile.x * REGION_TILE_WIDTH + i % across * LANES;
    const int y = tile.y * rows + i / across * STORE_ROWS;
    const Block block = placed (
        own, x, y, 0, x + LANES > own.width || y + STORE_ROWS > own.height);

    if (x < own.width && y < own.height)
      STORE_BLURRED (codes_in_regions, block, params)
  }
}
#endif
#endif
