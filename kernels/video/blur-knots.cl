/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The middle stages of blurplan.h, which see only rows of floats and so serve
 * every format. The host defines IS_CPU. */
#define LANES 16
#define HALF_LANES 8
#include "blurtasks.h"

/* An item works on a Run of neighbouring floats, and sums SPAN of them side by
 * side. Runs may overhang a row, and those lanes are never used. */
#if IS_CPU
#define RUN BLUR_VECTOR
#define SPAN 4
typedef float16 __attribute__ ((aligned (4))) Run;
#else
#define RUN 1
#define SPAN 1
typedef float Run;
#endif

#define RUN_AT(space, pointer) (*(space Run *) (pointer))

typedef union {
  Run vector;
  float lane[RUN];
} Floats;

/* Expands the macro F with @step, as a constant where that turns indices into
 * shuffles. */
#if IS_CPU
#define WITH_STEP(step, F) \
  (step == 1          ? F (1) \
          : step == 2 ? F (2) \
          : step == 4 ? F (4) \
          : step == 8 ? F (8) \
                      : F (BLUR_MAX_STEP))
#else
#define WITH_STEP(step, F) F (step)
#endif

/* One @piece of the spline, for the samples from @x. */
INLINE Run
spline_weights (int step, global const float *spline, int piece, int x)
{
  Floats weights;

  UNROLL
  for (int i = 0; i < RUN; i++)
    weights.lane[i] = spline[piece * step + ((x + i) & (step - 1))];
  return weights.vector;
}

#if IS_CPU
/* Each lane weighs one sample of four cells. Pairs of lanes are then added
 * until there is one for each knot. */
INLINE void
reduce_row (int step, global const float *spline, global const float *samples,
    global float *knots, int count)
{
  Run weights[BLUR_SPLINE_ORDER], parts[BLUR_MAX_STEP];

  UNROLL
  for (int piece = 0; piece < BLUR_SPLINE_ORDER; piece++)
    weights[piece] = spline_weights (step, spline, piece, 0) / step;
  for (int k = 0; k < count; k += RUN) {
    UNROLL
    for (int i = 0; i < BLUR_MAX_STEP; i++) {
      parts[i] = 0.0f;
      UNROLL
      for (int piece = 0; piece < BLUR_SPLINE_ORDER; piece++)
        if (i < step)
          parts[i] += weights[piece] *
              RUN_AT (global, samples + (k + piece) * step + i * RUN);
    }
    /* The array is a ring, in which each sum replaces a part already used. */
    UNROLL
    for (int i = 0; i < BLUR_MAX_STEP - 1; i++)
      if (i < step - 1) {
        const Run a = parts[2 * i % step], b = parts[(2 * i + 1) % step];

        parts[i] = (Run) (a.even, b.even) + (Run) (a.odd, b.odd);
      }
    RUN_AT (global, knots + k) = parts[GREATER (step - 2, 0)];
  }
}
#else
INLINE void
reduce_row (int step, global const float *spline, global const float *samples,
    global float *knots, int count)
{
  for (int k = ITEM; k < count; k += ITEMS) {
    global const float2 *pairs = (global const float2 *) (samples + k * step);
    float2 sum = 0.0f;

#pragma unroll 4
    for (int i = 0; i < BLUR_SPLINE_ORDER / 2 * step; i++)
      sum += pairs[i] * vload2 (i, spline);
    knots[k] = (sum.x + sum.y) / step;
  }
}
#endif

kernel void
blur_reduce_across (global const int *table, int patches, global float *scratch)
{
  global const BlurPatch *patch =
      find_patch (table, patches, BLUR_REDUCE_ACROSS);
  const BlurAxis across = patch->across;
  const int2 task = find_task (
      patch, BLUR_REDUCE_ACROSS, COUNT_PIECES (across.knots, BLUR_TASK_KNOTS));
  const int first = task.x * BLUR_TASK_KNOTS;
  const int x =
      knot_inputs (&patch->across, across.first_knot + first, across.size).x;

#define REDUCE_ROW(step) \
  reduce_row (step, (global const float *) table + across.spline, \
      scratch + patch->sums + task.y * patch->columns + x - \
          patch->first_column, \
      scratch + patch->knots + task.y * patch->knot_stride + first, \
      LESSER (across.knots - first, BLUR_TASK_KNOTS))
  WITH_STEP (across.step, REDUCE_ROW);
}

/* The Gaussian around @row of the @rows that lie @stride apart. */
INLINE void
smooth_down (global const float *weights, int radius, global const float *knots,
    int stride, int row, int rows, local float *smooth, int count)
{
  for (int k = ITEM * SPAN * RUN; k < count; k += ITEMS * SPAN * RUN) {
    Run sums[SPAN];

    UNROLL
    for (int v = 0; v < SPAN; v++)
      sums[v] =
          weights[0] * RUN_AT (global, knots + row * stride + k + v * RUN);
#pragma unroll(IS_CPU ? 1 : 4)
    for (int tap = 1; tap <= radius; tap++) {
      global const float *above = knots + GREATER (row - tap, 0) * stride + k;
      global const float *below =
          knots + LESSER (row + tap, rows - 1) * stride + k;

      UNROLL
      for (int v = 0; v < SPAN; v++)
        sums[v] += weights[tap] *
            (RUN_AT (global, above + v * RUN) +
                RUN_AT (global, below + v * RUN));
    }
    UNROLL
    for (int v = 0; v < SPAN; v++)
      RUN_AT (local, smooth + k + v * RUN) = sums[v];
  }
}

INLINE void
smooth_across (global const float *weights, int radius,
    local const float *knots, local float *smooth, int count)
{
  for (int k = ITEM * SPAN * RUN; k < count; k += ITEMS * SPAN * RUN) {
    Run sums[SPAN];

    UNROLL
    for (int v = 0; v < SPAN; v++)
      sums[v] = weights[0] * RUN_AT (local, knots + k + v * RUN);
    for (int tap = 1; tap <= radius; tap++) {
      UNROLL
      for (int v = 0; v < SPAN; v++)
        sums[v] += weights[tap] *
            (RUN_AT (local, knots + k + v * RUN - tap) +
                RUN_AT (local, knots + k + v * RUN + tap));
    }
    UNROLL
    for (int v = 0; v < SPAN; v++)
      RUN_AT (local, smooth + k + v * RUN) = sums[v];
  }
}

/* The knot of each sample in a run that starts in the cell of @knots. */
INLINE Run
repeat_knots (int step, local const float *knots)
{
  const Floats all = { RUN_AT (local, knots) };
  Floats repeated;

  UNROLL
  for (int i = 0; i < RUN; i++)
    repeated.lane[i] = all.lane[i / step];
  return repeated.vector;
}

INLINE void
expand_row (int step, global const float *restrict spline,
    local const float *knots, global float *restrict samples, int count)
{
  const int shift = 31 - clz (step);

  for (int x = ITEM * RUN; x < count; x += ITEMS * RUN) {
    Run sum = 0.0f;

    UNROLL
    for (int piece = 0; piece < BLUR_SPLINE_ORDER; piece++)
      sum += spline_weights (
                 step, spline, BLUR_SPLINE_ORDER - 1 - piece, x & -RUN) *
          repeat_knots (step, knots + (x >> shift) + (step > 1 ? piece : 0));
    RUN_AT (global, samples + x) = sum;
  }
}

#define TASK_ROOM (BLUR_TASK_KNOTS + BLUR_SPLINE_ORDER + 2 * SPAN * RUN)

kernel void
blur_smooth (global const int *table, int patches, global float *scratch)
{
  local float window[TASK_ROOM + 2 * BLUR_MAX_RADIUS], smooth[TASK_ROOM];
  global const float *weights = (global const float *) table;
  global const BlurPatch *patch = find_patch (table, patches, BLUR_SMOOTH);
  const BlurAxis across = patch->across, down = patch->down;
  const int piece = BLUR_TASK_KNOTS * across.step;
  const int2 task =
      find_task (patch, BLUR_SMOOTH, COUNT_PIECES (across.outs, piece));
  const int samples = LESSER (across.outs - task.x * piece, piece);
  const int count = samples / across.step + across.order - 1;
  const int channel = task.y % patch->channels, row = task.y / patch->channels;
  const int field = row >= down.outs,
            stride = patch->channels * patch->knot_stride;

  /* The window's knots from @low to @high exist, and the others repeat them. */
  const int start = (across.first_out + task.x * piece) / across.step -
      across.radius - across.first_knot;
  const int length = count + 2 * across.radius;
  const int low = GREATER (-start, 0);
  const int high = LESSER (across.knots - start, length);

  smooth_down (weights + down.gaussian, down.radius,
      scratch + patch->knots + field * down.knots * stride +
          channel * patch->knot_stride + start + low,
      stride, row - field * down.outs + down.first_out - down.first_knot,
      down.knots, window + low, high - low);
  WAIT_FOR_GROUP ();
  for (int k = ITEM; k < low; k += ITEMS)
    window[k] = window[low];
  for (int k = high + ITEM; k < length; k += ITEMS)
    window[k] = window[high - 1];
  WAIT_FOR_GROUP ();
  smooth_across (weights + across.gaussian, across.radius,
      window + across.radius, smooth, count);
  WAIT_FOR_GROUP ();
#define EXPAND_ROW(step) \
  expand_row (step, weights + across.spline, smooth, \
      scratch + patch->lines + task.y * across.outs + task.x * piece, samples)
  WITH_STEP (across.step, EXPAND_ROW);
}

/* Takes the place of both kernels above. An item averages and fills a cell. */
kernel void
blur_pixelate (global const int *table, int patches, global float *scratch)
{
  global const BlurPatch *patch = find_patch (table, patches, BLUR_SMOOTH);
  const BlurAxis across = patch->across;
  const int2 task = find_task (
      patch, BLUR_SMOOTH, COUNT_PIECES (across.knots, BLUR_TASK_KNOTS));
  const int first = task.x * BLUR_TASK_KNOTS;
  global const float *sums =
      scratch + patch->sums + task.y * patch->columns - patch->first_column;
  global float *line =
      scratch + patch->lines + task.y * across.outs - across.first_out;

  for (int k = first + ITEM; k < LESSER (first + BLUR_TASK_KNOTS, across.knots);
       k += ITEMS) {
    const int cell = across.first_knot + k;
    const int2 inputs = knot_inputs (&patch->across, cell, across.size);
    const int start = cell_start (&patch->across, cell);
    const int end = LESSER (
        cell_start (&patch->across, cell + 1), across.first_out + across.outs);
    float sum = 0.0f;

    for (int i = 0; i < inputs.y; i++)
      sum += sums[inputs.x + i];
    sum /= inputs.y;
    for (int x = GREATER (start, across.first_out); x < end; x++)
      line[x] = sum;
  }
}
