/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scales, crops, turns and converts in one pass. The host defines TRANSPOSES,
 * SHARING, WEIGHTS_BY_ALPHA, HAS_BORDERS, MOVES_MAIN, MOVES_CHROMA and the
 * tiles. */
#include "move.h"
#if IS_CPU
#include "resample-cpu.h"
#else
#include "resample-gpu.h"
#endif

#define OWN_ENTRY_POINT

INLINE void
make_tile (WORKSPACE space, Block frames, Params params, bool is_chroma,
    int2 tile, bool is_wanted)
{
  if (!(is_chroma ? MOVES_CHROMA : MOVES_MAIN))
    resample_tile (space, frames, params, is_chroma, tile, is_wanted);
  else if (is_wanted)
    move_tile (frames, params, is_chroma, tile);
}

/* A group for each tile of the chroma, which take longer, then for each of the
 * main part. */
kernel void
scale (KERNEL_ARGUMENTS)
{
  DECLARE_ARGUMENTS (frames, params);
  DECLARE_WORKSPACE (space);
  const uint chroma_tiles = OUT_X_SUB ? params.tiles.z * params.tiles.w : 0;
  const bool is_chroma = get_group_id (0) < chroma_tiles;
  const uint index = (uint) get_group_id (0) - (is_chroma ? 0 : chroma_tiles);
  const uint across = is_chroma ? params.tiles.z : params.tiles.x;
  const int2 tile = (int2) (index % across, index / across);

  make_tile (space, frames, params, false, tile, !is_chroma);
  if (OUT_X_SUB)
    make_tile (space, frames, params, true, tile, is_chroma);
}
