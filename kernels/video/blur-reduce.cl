/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The first stage of blurplan.h: sums the rows of each knot. */
#define SUM_ROWS 1
#include "blurcolumns.h"

#define OWN_ENTRY_POINT

INLINE void
store_sums (
    Sums sums, int x, bool is_chroma, global float *row, int stride, float gain)
{
  FOR_CHANNELS (c, CHANNELS (is_chroma))
    *(global floatN *) (row + RANK (c, CHANNELS (is_chroma)) * stride + x) =
        sums.rows[0].c[c] * gain;
}

#define STORE_SUMS(sums, x) store_sums (sums, x, is_chroma, row, stride, gain)

INLINE void
reduce_grid (
    Block frames, Params params, global const BlurPatch *patch, bool is_chroma)
{
  const BlurAxis down = patch->down;
  const int stride = patch->columns;
  const int2 task = find_task (
      patch, BLUR_REDUCE_DOWN, COUNT_PIECES (stride, BLUR_TASK_SAMPLES));
  const int2 inputs = knot_inputs (
      &patch->down, down.first_knot + task.y, input_grid (frames, is_chroma).y);
  const Taps taps = { inputs.x, inputs.y,
    (global const float *) params.table + down.spline, down.order > 1 };
  /* The weights of any order average a quarter. */
  const float gain = (float) BLUR_SPLINE_ORDER / taps.count;
  const int start = patch->first_column + task.x * BLUR_TASK_SAMPLES;
  const int end =
      LESSER (start + BLUR_TASK_SAMPLES, patch->first_column + stride);
  global float *row = params.scratch + patch->sums +
      (FIELD * down.knots + task.y) * patch->channels * stride -
      patch->first_column;

  for (int x = start + ITEM * SPAN * LANES; x < end; x += ITEMS * SPAN * LANES)
    SUM_SPAN (frames, is_chroma, x, taps, STORE_SUMS)
}

kernel void
blur_reduce_down (KERNEL_ARGUMENTS)
{
  DECLARE_ARGUMENTS (frames, params);
  global const BlurPatch *patch =
      find_patch (params.table, params.patches, BLUR_REDUCE_DOWN);

  /* The patches of the two grids take turns. */
  if (IN_X_SUB && (patch - (global const BlurPatch *) params.table) & 1)
    reduce_grid (frames, params, patch, true);
  else
    reduce_grid (frames, params, patch, false);
}
