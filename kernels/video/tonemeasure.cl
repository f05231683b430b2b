/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Measures a frame for tone_curve: a Measurement for each group. */
#include "light.h"
#include "tonemeasure.h"

typedef struct {
  Params params;
  floatN most, sum, clipped;
} Tally;

/* 0 in the lanes that are outside the frame. */
INLINE floatN
inside_only (Block block, floatN value)
{
  if (!block.is_edge)
    return value;
  return block.y < block.height && columns (block) < block.width ? value : 0.0f;
}

/* Infinite pixels would decide the picture for all the others. */
INLINE floatN
finite_only (Pixels signal, floatN value)
{
  return !IN_IS_LINEAR || highest (signal) < BRIGHTEST ? value : 0.0f;
}

#if METHOD == TONE_PATTANAIK
/* Sums the luminance, and keeps it for the neighbours. */
INLINE void
tally_block (Block block, Tally *tally)
{
  Planes planes = *block.planes;
  Pixels rows[ROWS];

  planes.out[0] = tally->params.luminance;
  planes.out_stride[0] = tally->params.luminance_stride;
  block.planes = &planes;
  load_signals (block, rows);
  decode_rows (rows);
  UNROLL
  for (int row = 0; row < ROWS; row++) {
    const floatN y = finite_only (rows[row],
        larger (transformed_luminance (rows[row], SOURCE_TO_OUTPUT), 0.0f));

    tally->sum += inside_only (rows_below (block, row), y);
    write_plane (rows_below (block, row), 0, 4, (Words){ { as_uintN (y) } });
  }
}
#else
INLINE floatN
brightest_signal (Block block, int dy)
{
  if (IN_X_SUB)
    return highest (yuv_to_rgb (load_pixels (block, 0, dy), IN_KR, IN_KB));

  const Pixels signal = valid_signal (load_rgb (block, 0, dy));
  return finite_only (signal, highest (signal));
}

/* Takes the darker of each two rows as a PQ code, so that a lone hot pixel is
 * not the peak. */
INLINE void
tally_row (Block block, Tally *tally, int row)
{
  if (row % 2)
    return;

  const floatN signal =
      smaller (brightest_signal (block, 0), brightest_signal (block, 1));
  const floatN code = IN_IS_PQ
      ? saturated (signal)
      : pq_encode (saturated (signal * (tally->params.unit / PQ_NIT)));
  const floatN weight = inside_only (block, 2.0f);

  tally->most = larger (tally->most, code);
  tally->sum = MAD (code, weight, tally->sum);
  tally->clipped += code > tally->params.curve->clipped_code ? weight : 0.0f;
}

INLINE void
tally_block (Block block, Tally *tally)
{
  UNROLL
  for (int row = 0; row < ROWS; row++)
    tally_row (rows_below (block, row), tally, row);
}
#endif

/* A function of its own, since an item outside the frame returns from it. */
INLINE void
tally_blocks (Block frames, Tally *tally)
{
  VISIT_BLOCKS (tally_block, frames, tally);
}

#define OWN_ENTRY_POINT

kernel void
tone_measure (KERNEL_ARGUMENTS)
{
  DECLARE_ARGUMENTS (frames, params);
  Tally tally = { params, 0.0f, 0.0f, 0.0f };
  Measurement own = { 0 };

  tally_blocks (frames, &tally);

  const Lanes most = { as_uintN (tally.most) }, sum = { as_uintN (tally.sum) };
  const Lanes clipped = { as_uintN (tally.clipped) };
  UNROLL
  for (int i = 0; i < LANES; i++)
    own = combine (own,
        (Measurement){ as_float (most.lane[i]), as_float (sum.lane[i]),
            as_float (clipped.lane[i]) });
#if !IS_CPU
  local Measurement all[MAX_GROUP];
  own = combine_group (own, all);
#endif

  const uint group = get_group_id (1) * get_num_groups (0) + get_group_id (0);
  if (get_local_id (0) == 0 && get_local_id (1) == 0) {
    params.measurements[group] = own;
    if (group == 0)
      params.curve->measurement_count = get_num_groups (0) * get_num_groups (1);
  }
}
