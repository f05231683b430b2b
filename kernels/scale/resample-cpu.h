/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A work item makes a band of LANES outputs down, all the way across. Sums down
 * the input are transposed, so that a vector holds one column of the band. The
 * sums across are then plain arithmetic on vectors, at any ratio. */
#include "resample.h"

#if MAIN_TILE_V != LANES
#error "The host must give a work item one band"
#endif

/* The columns that are kept. With one channel they stay in the first cache. */
#define WINDOW 256
/* The most that are asked for at once, which leaves room for a strip. */
#define WINDOW_REACH 160
/* Outputs that are summed together, to share the loop and hide latency. */
#define BUNCH(channels) (COUNT (channels) > 2 ? 4 : 8)

/* The vectors of a row that are summed down together. */
#define STRIP_VECTORS(channels) \
  (COUNT (channels) > 2 ? 1 : 4 / COUNT (channels))

/* The input's columns from @begin to @end, summed down. */
typedef struct {
  int begin, end;
} Window;

typedef struct {
  floatN columns[MAX_CHANNELS][WINDOW];
} Workspace;

#define DECLARE_WORKSPACE(name) Workspace name##_memory, *name = &name##_memory
#define WORKSPACE Workspace *

INLINE void
prefetch_component (Block frames, int x, int y, COMPONENT)
{
  const int offset = IN_IS_V210 ? (plane ? 2 * x : x) * 8 / 3 : x * bytes;

  PREFETCH (grid_row (frames, plane, y) + offset + PREFETCH_BYTES);
}

INLINE void
prefetch_row (Block frames, int channels, int x, int y)
{
  if (channels & LUMA)
    prefetch_component (frames, x, y, IN_COMPONENT_0);
  if (channels & CHROMA) {
    prefetch_component (frames, x, y, IN_COMPONENT_1);
    prefetch_component (frames, x, y, IN_COMPONENT_2);
  }
}

/* Sums @vectors from column @x down, into the columns from @slot. */
INLINE void
sum_strip (WORKSPACE space, Block frames, Route route, int top, int x, int slot,
    int vectors, bool is_edge)
{
  KEEP_ROLLED
  for (int row = 0; row < LANES; row += SHARING) {
    const int y = first_row (route.down, top + row);
    global const float *weights = row_weights (route.down, top + row);
    Sums sums[4] = { { { { 0.0f } } } };

    KEEP_ROLLED
    for (int t = 0; t < route.down.taps; t++, weights += SHARING) {
      prefetch_row (frames, route.channels, x, y + t);
      UNROLL
      for (int i = 0; i < 4; i++)
        if (i < vectors)
          add_row (&sums[i], frames, route.channels, x + i * LANES, y + t,
              is_edge, weights);
    }
    UNROLL
    for (int i = 0; i < 4 * SHARING; i++)
      FOR_CHANNELS (c, i % 4 < vectors ? route.channels : 0)
        space->columns[c][slot + i % 4 * LANES + row + i / 4] =
            sums[i % 4].rows[i / 4][c];
  }
}

/* One copy keeps the compile short. */
static __attribute__ ((noinline)) void
transpose_floats (floatN *rows)
{
  uintN square[LANES];

  UNROLL
  for (int i = 0; i < LANES; i++)
    square[i] = as_uintN (rows[i]);
  transpose (square);
  UNROLL
  for (int i = 0; i < LANES; i++)
    rows[i] = as_floatN (square[i]);
}

/* Makes the window hold the columns from @from to @to. */
INLINE void
slide_window (WORKSPACE space, Window *window, Block frames, Route route,
    int top, int from, int to)
{
  if (from < window->begin || from > window->end)
    window->begin = window->end = from & -LANES;

  while (window->end < to) {
    const int widest = STRIP_VECTORS (route.channels);
    const bool is_inner = is_within_row (
        frames, route.channels & SUBSAMPLED, window->end, widest * LANES);
    const int vectors = is_inner ? widest : 1;

    if (window->end + vectors * LANES > window->begin + WINDOW) {
      for (int x = from; x < window->end; x++)
        FOR_CHANNELS (c, route.channels)
          space->columns[c][x - from] = space->columns[c][x - window->begin];
      window->begin = from;
    }

    const int slot = window->end - window->begin;
    if (is_inner)
      sum_strip (space, frames, route, top, window->end, slot, widest, false);
    else
      sum_strip (space, frames, route, top, window->end, slot, 1, true);
    for (int i = 0; i < vectors; i++)
      FOR_CHANNELS (c, route.channels)
        transpose_floats (&space->columns[c][slot + i * LANES]);
    window->end += vectors * LANES;
  }
}

/* The weight of tap t is t steps further. */
INLINE global const float *
column_weights (Axis across, int u)
{
  return (global const float *) across.words + LINE_STEP * u + across.step;
}

/* For a tile whose inputs are all in the window. */
INLINE void
sum_tile (floatN tile[MAX_CHANNELS][LANES], WORKSPACE space, int begin,
    Route route, int left)
{
  const int bunch = BUNCH (route.channels);

  KEEP_ROLLED
  for (int slot = 0; slot < LANES; slot += bunch) {
    global const float *weights = column_weights (route.across, left + slot);
    const floatN *columns = space->columns[0] - begin;
    floatN sums[8][MAX_CHANNELS] = { { 0.0f } };
    size_t first[8];

    UNROLL
    for (int i = 0; i < 8; i++)
      first[i] = i < bunch
          ? first_column (route.across, left + slot + i) * sizeof (floatN)
          : 0;
    KEEP_ROLLED
    for (int t = 0; t < route.across.taps;
         t++, columns++, weights += route.across.step) {
      UNROLL
      for (int i = 0; i < 8; i++)
        FOR_CHANNELS (c, i < bunch ? route.channels : 0)
          sums[i][c] = MAD (((const floatN *) ((const char *) columns +
                                first[i]))[c * WINDOW],
              weights[LINE_STEP * i], sums[i][c]);
    }
    UNROLL
    for (int i = 0; i < 8; i++)
      FOR_CHANNELS (c, i < bunch ? route.channels : 0)
        tile[c][slot + i] = sums[i][c];
  }
}

/* Adds the columns from @from to @to into output @u, which is in @slot. */
INLINE void
sum_piece (floatN tile[MAX_CHANNELS][LANES], int slot, WORKSPACE space,
    int begin, Route route, int u, int from, int to)
{
  const int first = first_column (route.across, u);
  global const float *weights = column_weights (route.across, u);

  FOR_CHANNELS (c, route.channels) {
    floatN sum = from == first ? (floatN) 0.0f : tile[c][slot];

    KEEP_ROLLED
    for (int x = from; x < to; x++)
      sum = MAD (space->columns[c][x - begin],
          weights[(x - first) * route.across.step], sum);
    tile[c][slot] = sum;
  }
}

/* Sums the LANES outputs from @left. Where they take too many inputs for the
 * window, they are made one by one and in pieces. */
INLINE void
sum_across (floatN tile[MAX_CHANNELS][LANES], WORKSPACE space, Window *window,
    Block frames, Route route, int left, int top, bool is_mirrored)
{
  const int spread = first_column (route.across, left + LANES - 1) -
      first_column (route.across, left);
  const int span = (is_mirrored ? -spread : spread) + route.across.taps;
  const bool fits = span <= WINDOW_REACH;

  KEEP_ROLLED
  for (int i = 0; i < (fits ? 1 : LANES); i++) {
    const int slot = is_mirrored ? LANES - 1 - i : i;
    const int begin = first_column (route.across, left + slot);
    const int end = begin + (fits ? span : route.across.taps);

    if (!fits && left + slot >= route.outputs.x)
      continue;
    for (int from = begin; from < end; from += WINDOW_REACH) {
      const int to = min (end, from + WINDOW_REACH);

      slide_window (space, window, frames, route, top, from, to);
      if (fits)
        sum_tile (tile, space, window->begin, route, left);
      else
        sum_piece (
            tile, slot, space, window->begin, route, left + slot, from, to);
    }
  }
}

INLINE void
store_tile (floatN tile[MAX_CHANNELS][LANES], Block frames, Params params,
    bool is_chroma, int2 corner)
{
  const int2 size = output_grid (frames, is_chroma);
  const int rows = min (LANES, size.y - corner.y);

  if (!TRANSPOSES)
    FOR_CHANNELS (c, PART_CHANNELS (is_chroma))
      transpose_floats (tile[c]);
  KEEP_ROLLED
  for (int row = 0; row < rows; row++) {
    floatN sums[MAX_CHANNELS];

    FOR_CHANNELS (c, PART_CHANNELS (is_chroma))
      sums[c] = tile[c][row];
    /* The next tile is to the right or, turned, below or above. */
    FOR_PLANES (plane, bytes, is_chroma)
      PREFETCH (frames.planes->out[plane] +
          (corner.y + row + (TRANSPOSES ? 2 * LANES * params.steps.x : 0)) *
              (long) frames.planes->out_stride[plane] +
          corner.x * bytes + (TRANSPOSES ? 0 : PREFETCH_BYTES));
    store_sums (frames, params, is_chroma, corner.x, corner.y + row,
        corner.x + LANES > size.x, sums);
  }
}

INLINE void
resample_tile (WORKSPACE space, Block frames, Params params, bool is_chroma,
    int2 band, bool is_wanted)
{
  const Route full = find_route (frames, params, is_chroma, false);
  const Route subsampled = find_route (frames, params, is_chroma, true);
  const int top = band.y * LANES, end = (full.outputs.x + LANES - 1) & -LANES;
  Window windows[2] = { { 0, 0 }, { 0, 0 } };
  floatN tile[MAX_CHANNELS][LANES] = { { 0.0f } };

  if (!is_wanted || top >= full.outputs.y)
    return;
  /* The input is read from left to right, also for a mirror image. */
  for (int done = 0; done < end; done += LANES) {
    const bool is_mirrored = params.steps.x < 0;
    const int left = is_mirrored ? end - LANES - done : done;
    const bool is_shown =
        !is_in_border (params.picture, is_chroma, true, left, LANES) &&
        !is_in_border (params.picture, is_chroma, false, top, LANES);

    if (is_shown && full.channels)
      sum_across (
          tile, space, &windows[0], frames, full, left, top, is_mirrored);
    if (is_shown && subsampled.channels)
      sum_across (
          tile, space, &windows[1], frames, subsampled, left, top, is_mirrored);
    store_tile (tile, frames, params, is_chroma, turned ((int2) (left, top)));
  }
}
