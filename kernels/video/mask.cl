/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps a shape, the regions or a matte, and paints the rest. */

/* A block is placed inside or outside once for all its rows. */
#define CPU_ROWS 4

#include "elementary.h"
#include "sdrcolor.h"

/* Each of the three supplies:
 *
 *   coverage (block, params): how far the pixels of the block's first row are
 *     inside, from 0 to 1;
 *   find_side (block, params): where the whole block is, if that is quick to
 *     tell. */
typedef enum {
  WITHIN,
  BEYOND,
  BOTH,
} Side;

#if defined(BUILDING_mask_regions)
#include "regions.h"

INLINE floatN
coverage (Block block, Params params)
{
  return regions_coverage (block, params, false, params.corner_radius);
}

INLINE Side
find_side (Block block, Params params)
{
  const int2 list = find_region_list (block, params);

  return list.x == list.y ? BEYOND : BOTH;
}
#elif defined(BUILDING_mask_matte)
INLINE floatN
coverage (Block block, Params params)
{
  const size_t line = frame_row (clamp_index (block.y, block.height));
  global const VECTOR (ushort) *levels = (global const VECTOR (
      ushort) *) (params.matte + line * params.matte_stride + block.x);
  const floatN level = small_to_float (CONVERT (VECTOR (uint), *levels), 0.0f);

  return level < USHRT_MAX ? level * (1.0f / USHRT_MAX) : (floatN) 1.0f;
}

#define find_side(block, params) BOTH
#else
#include "maskshape.h"
#endif

/* How much of the picture is kept, from 0 to 1. */
INLINE floatN
kept_part (floatN inside, const Params *params)
{
  return 1.0f - params->opacity * (params->invert ? inside : 1.0f - inside);
}

/* A block's parameters, and how much of each of its rows is kept. */
typedef struct {
  Params params;
  floatN kept[ROWS];
} Masking;

/* Shared chroma follows whichever of its pixels keeps the most, unless one of
 * them is in a region that is to be hidden. */
INLINE floatN
kept_chroma (Block block, const Masking *masking)
{
#ifdef BUILDING_mask_regions
  return kept_part (regions_coverage (block, masking->params, true,
                        masking->params.corner_radius),
      &masking->params);
#else
  const floatN column =
      larger (masking->kept[block.row], masking->kept[block.row ^ IN_Y_SUB]);
  const uintN bits = as_uintN (column);

  return larger (column, as_floatN (interleave (bits.odd, bits.even)));
#endif
}

INLINE Pixels
fill_color (Block block, Params params)
{
  const Pixels rgb = { { params.fill.x, params.fill.y, params.fill.z },
    params.fill.w };
  Pixels fill = from_rgb (from_sdr (rgb, params));

  FOR_COLORS (i)
    fill.c[i] *= params.is_premultiplied ? params.fill.w : 1.0f;
  return fill;
}

/* Each colour counts by its alpha: a transparent one neither darkens the other
 * nor shows. */
INLINE floatN
picture_weight (floatN kept, floatN alpha, const Params *params)
{
  const floatN own = kept * alpha;

  if (!OUT_HAS_ALPHA || params->is_premultiplied)
    return kept;
  return own > SMALLEST ? DIVIDE (own, MAD (1.0f - kept, params->fill.w, own))
                        : (floatN) 0.0f;
}

INLINE floatN
blend (floatN fill, floatN picture, floatN kept, floatN weight)
{
  const floatN mixed =
      weight > 0.0f && picture == picture ? MIX (fill, picture, weight) : fill;

  return kept < 1.0f ? mixed : picture;
}

INLINE Pixels
masked_pixels (Block block, const Masking *masking)
{
  const Pixels fill = fill_color (block, masking->params);
  const floatN kept = masking->kept[block.row];
  const floatN chroma_kept =
      IN_X_SUB && KEEPS_SITES ? kept_chroma (block, masking) : kept;
  Pixels pixels = load_pixels (block, 0, 0);

  FOR_COLORS (i) {
    const floatN part = i ? chroma_kept : kept;

    pixels.c[i] = blend (fill.c[i], pixels.c[i], part,
        picture_weight (part, pixels.alpha, &masking->params));
  }
  pixels.alpha = blend (fill.alpha, pixels.alpha, kept, kept);
  return pixels;
}

/* Most blocks are wholly on one side, and need no arithmetic on pixels. */
INLINE void
mask_block (Block block, Params params)
{
  const Side side = find_side (block, params);

  if (side == (params.invert ? BEYOND : WITHIN)) {
    copy_block (block);
  } else if (side != BOTH && params.opacity == 1.0f) {
    FILTER_BLOCK (fill_color, block, params)
  } else {
    Masking masking = { params };

    UNROLL
    for (int row = 0; row < ROWS; row++)
      masking.kept[row] =
          kept_part (coverage (rows_below (block, row), params), &params);
    FILTER_BLOCK (masked_pixels, block, &masking)
  }
}

BLOCK_KERNEL (mask, mask_block)
BLOCK_KERNEL (mask_regions, mask_block)
BLOCK_KERNEL (mask_matte, mask_block)
