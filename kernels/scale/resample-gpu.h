/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A group makes a tile. It sums the input downwards into local memory, a chunk
 * of columns at a time, and from there across. The host defines GROUP, RUN,
 * TILE_U, MAIN_TILE_V and CHROMA_TILE_V. */
#include "resample.h"

/* An item sums across for SHARING neighbours, and takes their taps in runs. */
#if RUN == 4
typedef float4 Run;
#define ADD_RUN(sum, a, b) \
  FUSE (a.w, b.w, FUSE (a.z, b.z, FUSE (a.y, b.y, FUSE (a.x, b.x, sum))))
#define SKEWED(column) (column)
#define UNROLL_RUNS KEEP_ROLLED
#else
typedef float Run;
#define ADD_RUN(sum, a, b) FUSE (a, b, sum)
/* Items read columns 2 or 4 apart, which would otherwise share memory banks. */
#define SKEWED(column) ((column) + ((column) >> 5))
#define UNROLL_RUNS UNROLL_TWICE
#endif

#define UNROLL_TWICE _Pragma ("unroll 2")

/* The items side by side: a power of 2. */
#define ITEMS_U ((TILE_U > 64 ? 128 : TILE_U) / SHARING)

/* One chunk holds all that a tile needs at up to half the size. */
#define CHUNK (2 * TILE_U + 24)
#define CHUNK_PITCH (RUN == 1 ? SKEWED (CHUNK) + 1 : CHUNK)

#define TILE_V(is_chroma) ((is_chroma) ? CHROMA_TILE_V : MAIN_TILE_V)
#define TILE_WIDTH(is_chroma) (TRANSPOSES ? TILE_V (is_chroma) : TILE_U)
#define TILE_HEIGHT(is_chroma) (TRANSPOSES ? TILE_U : TILE_V (is_chroma))
#define TILE_PITCH(is_chroma) (TILE_WIDTH (is_chroma) + TRANSPOSES)
#define TILE_FLOATS(is_chroma) \
  (TILE_PITCH (is_chroma) * TILE_HEIGHT (is_chroma))

#define CHUNK_ROWS(is_chroma) \
  (TILE_V (is_chroma) * \
      LARGER (COUNT (ROUTE_CHANNELS (is_chroma, true)), \
          COUNT (ROUTE_CHANNELS (is_chroma, false))))
#define RESULT_FLOATS(is_chroma) \
  (TILE_FLOATS (is_chroma) * COUNT (PART_CHANNELS (is_chroma)))

typedef struct {
  float chunk[LARGER (CHUNK_ROWS (0), CHUNK_ROWS (1)) * CHUNK_PITCH];
  float result[LARGER (RESULT_FLOATS (0), RESULT_FLOATS (1))];
} __attribute__ ((aligned (32))) Workspace;

#define DECLARE_WORKSPACE(name) \
  local Workspace name##_memory; \
  local Workspace *name = &name##_memory
#define WORKSPACE local Workspace *

/* The rows of a tile that an item sums across. */
#define OWN_ROWS(is_chroma) (ITEMS_U * TILE_V (is_chroma) / GROUP)

/* Whether an inner block's samples are whole bytes at fixed places. */
#define IS_PLAIN(channels) \
  (IN_DEPTH < 32 && !IN_IS_V210 && !IN_IS_BIG_ENDIAN && \
      !((channels) &CHROMA_ALPHA))

/* A compiler would shift and then mask, where one instruction can do both. */
INLINE uint
pick_sample (uint word, int bit, int depth)
{
#if HAS_PTX
  if (bit % 8 == 0 && (bit + depth < 32)) {
    uint sample;

    asm("prmt.b32 %0, %1, 0, %2;"
        : "=r"(sample)
        : "r"(word), "r"((depth > 8 ? 0x4410 + bit * 2 : 0x4440) + bit / 8));
    return depth % 8 ? sample & ((1u << depth) - 1) : sample;
  }
#endif
  return word >> bit & ((1u << depth) - 1);
}

INLINE floatN
load_plain (const Planes *at, COMPONENT)
{
  uint raw[MAX_BLOCK_WORDS];
  Lanes lanes;

  read_block (raw, at->in[plane], LANES * bytes);
  UNROLL
  for (int i = 0; i < LANES; i++) {
    const int place = 8 * i * bytes + bit;

    lanes.lane[i] = pick_sample (raw[place / 32], place % 32, depth);
  }
  return code_to_float (lanes.vector);
}

/* Moves the start of each plane, which spares the loop its address arithmetic.
 */
INLINE Planes
advanced (Planes planes, int x, int y)
{
  const uint bytes[] = { IN_PLANE_0_BYTES, IN_PLANE_1_BYTES, IN_PLANE_2_BYTES,
    IN_PLANE_3_BYTES };

  UNROLL
  for (int plane = 0; plane < 4; plane++)
    planes.in[plane] += x * bytes[plane] + y * planes.in_stride[plane];
  return planes;
}

typedef struct {
  Planes at;
  global const float *weights;
  int taps; /* that are left */
} Walk;

#define LOAD_PLAIN(component) load_plain (&walk->at, component)

/* The taps of bicubic at half the size. */
#define LARGEST_BATCH 10

/* An item waits for memory once for each batch of taps. */
INLINE void
add_batches (Sums *sums, Walk *walk, int channels, int batch)
{
  KEEP_ROLLED
  for (; walk->taps >= batch; walk->taps -= batch) {
    UNROLL
    for (int t = 0; t < LARGEST_BATCH; t++) {
      floatN values[MAX_CHANNELS];

      if (t >= batch)
        continue;
      FOR_CHANNELS (c, channels)
        values[c] = WITH_COMPONENT (c, LOAD_PLAIN);
      add_values (sums, values, channels, walk->weights);
      walk->at = advanced (walk->at, 0, 1);
      walk->weights += SHARING;
    }
  }
}

INLINE void
sum_down (Sums *sums, Block frames, Route route, int x, int v)
{
  const int y = first_row (route.down, v);
  global const float *weights = row_weights (route.down, v);

  if (!is_within_row (frames, route.channels & SUBSAMPLED, x, LANES)) {
    KEEP_ROLLED
    for (int t = 0; t < route.down.taps; t++, weights += SHARING)
      add_row (sums, frames, route.channels, x, y + t, true, weights);
  } else if (IS_PLAIN (route.channels)) {
    Walk walk = { advanced (*frames.planes, x, y), weights, route.down.taps };

    if (COUNT (route.channels) <= 2)
      add_batches (sums, &walk, route.channels, LARGEST_BATCH);
    add_batches (sums, &walk, route.channels, 4);
    add_batches (sums, &walk, route.channels, 1);
  } else {
    UNROLL_TWICE
    for (int t = 0; t < route.down.taps; t++, weights += SHARING)
      add_row (sums, frames, route.channels, x, y + t, false, weights);
  }
}

INLINE void
put_floats (local float *to, floatN floats, bool is_aligned)
{
  if (is_aligned)
    *(local floatN *) to = floats;
  else
    VECTOR (vstore) (floats, 0, to);
}

/* For the input's columns from @begin to @end, and the outputs from @top. */
INLINE void
fill_chunk (local float *chunk, Block frames, Route route, bool is_chroma,
    int begin, int end, int top)
{
  const uint blocks = (uint) (end - begin + LANES - 1) / LANES;
  const uint tasks = blocks * (TILE_V (is_chroma) / SHARING);
  /* Divides these small numbers exactly. */
  const uint per_row = 0x1p20f / blocks + 2;

  KEEP_ROLLED
  for (uint task = get_local_id (0); task < tasks; task += GROUP) {
    const uint row = task * per_row >> 20,
               column = (task - row * blocks) * LANES;
    local float *to = chunk + SKEWED (column) + row * (SHARING * CHUNK_PITCH);
    Sums sums = { { { 0.0f } } };

    sum_down (&sums, frames, route, begin + column, top + row * SHARING);
    UNROLL
    for (int i = 0; i < SHARING; i++)
      FOR_CHANNELS (c, route.channels)
        put_floats (to +
                (RANK (c, route.channels) * TILE_V (is_chroma) + i) *
                    CHUNK_PITCH,
            sums.rows[i][c], RUN > 1);
  }
}

/* Those of the first output that shares @entry. The second's are a step on. */
INLINE global const Run *
run_weights (Axis across, uint entry, uint run)
{
  return (global const Run *) (across.words - frame_row (0) + across.step) +
      (run * SHARING * across.step + frame_row (entry));
}

typedef struct {
  float at[MAX_CHANNELS][OWN_ROWS (false)][SHARING];
} OwnSums;

/* Adds one run of taps, whose columns start at @from. */
INLINE void
add_run (OwnSums *sums, local const float *from, global const Run *weights,
    Route route, bool is_chroma)
{
  const Run own[] = { weights[0], weights[(SHARING - 1) * route.across.step] };

  FOR_CHANNELS (c, route.channels) {
    UNROLL
    for (int row = 0; row < OWN_ROWS (false); row++) {
      if (row >= OWN_ROWS (is_chroma))
        continue;

      const Run values = *(local const Run *) (from +
          (RANK (c, route.channels) * TILE_V (is_chroma) + row) * CHUNK_PITCH);
      UNROLL
      for (int i = 0; i < SHARING; i++)
        sums->at[c][row][i] = ADD_RUN (sums->at[c][row][i], values, own[i]);
    }
  }
}

INLINE void
keep_sums (local float *result, const OwnSums *sums, int channels,
    bool is_chroma, int2 own)
{
  FOR_CHANNELS (c, channels) {
    UNROLL
    for (int row = 0; row < OWN_ROWS (false); row++) {
      if (row >= OWN_ROWS (is_chroma))
        continue;

      const int2 at = turned (own + (int2) (0, row));
      const float *sum = sums->at[c][row];
      local float *to = result + at.y * TILE_PITCH (is_chroma) + at.x +
          RANK (c, PART_CHANNELS (is_chroma)) * TILE_FLOATS (is_chroma);

      if (SHARING == 2 && !TRANSPOSES) {
        *(local float2 *) to = (float2) (sum[0], sum[SHARING - 1]);
      } else {
        to[0] = sum[0];
        to[(SHARING - 1) * TILE_PITCH (is_chroma)] = sum[SHARING - 1];
      }
    }
  }
}

/* Puts the route's channels of the tile at @corner into the result. */
INLINE void
follow_route (WORKSPACE space, Block frames, Route route, bool is_chroma,
    int2 corner, bool is_wanted)
{
  const uint item = get_local_id (0);
  const int2 own =
      (int2) (item % ITEMS_U * SHARING, item / ITEMS_U * OWN_ROWS (is_chroma));
  const uint entry = (uint) (corner.x + min (own.x, TILE_U - 1)) / SHARING;
  OwnSums sums = { { { { 0.0f } } } };
  int first = 0, begin = 0, end = 0;

  if (is_wanted) {
    const int left = first_column (route.across, (uint) corner.x / SHARING);
    const int right =
        first_column (route.across, (uint) (corner.x + TILE_U - 1) / SHARING);

    first = first_column (route.across, entry);
    begin = min (left, right) & -8;
    end = max (left, right) + route.across.taps;
  }

  KEEP_ROLLED
  for (; begin < end; begin += CHUNK) {
    const int end_tap = min (route.across.taps, begin + CHUNK - first);

    fill_chunk (space->chunk, frames, route, is_chroma, begin,
        min (end, begin + CHUNK), corner.y);
    barrier (CLK_LOCAL_MEM_FENCE);
    UNROLL_RUNS
    for (int t = max (0, begin - first); t < end_tap; t += RUN)
      add_run (&sums,
          space->chunk + own.y * CHUNK_PITCH + SKEWED (first + t - begin),
          run_weights (route.across, entry, (uint) t / RUN), route, is_chroma);
    barrier (CLK_LOCAL_MEM_FENCE);
  }
  if (is_wanted && own.x < TILE_U)
    keep_sums (space->result, &sums, route.channels, is_chroma, own);
}

INLINE void
store_tile (local const float *result, Block frames, Params params,
    bool is_chroma, int2 corner)
{
  const int2 size = output_grid (frames, is_chroma);
  const uint blocks = TILE_WIDTH (is_chroma) / LANES;

  KEEP_ROLLED
  for (uint task = get_local_id (0); task < blocks * TILE_HEIGHT (is_chroma);
       task += GROUP) {
    const int2 own = (int2) (task % blocks * LANES, task / blocks),
               at = corner + own;
    floatN sums[MAX_CHANNELS];

    FOR_CHANNELS (c, PART_CHANNELS (is_chroma)) {
      local const float *from = result + own.y * TILE_PITCH (is_chroma) +
          own.x + RANK (c, PART_CHANNELS (is_chroma)) * TILE_FLOATS (is_chroma);

      sums[c] =
          TRANSPOSES ? VECTOR (vload) (0, from) : *(local const floatN *) from;
    }
    if (at.x < size.x && at.y < size.y)
      store_sums (
          frames, params, is_chroma, at.x, at.y, at.x + LANES > size.x, sums);
  }
}

/* Every group passes through here for both parts, and @is_wanted for its own.
 * PoCL miscompiles barriers in the two arms of a branch. */
INLINE void
resample_tile (WORKSPACE space, Block frames, Params params, bool is_chroma,
    int2 tile, bool is_wanted)
{
  const int2 corner = tile * (int2) (TILE_U, TILE_V (is_chroma));
  const Route full = find_route (frames, params, is_chroma, false);
  const Route subsampled = find_route (frames, params, is_chroma, true);

  is_wanted &= corner.x < full.outputs.x && corner.y < full.outputs.y;

  const bool is_shown = is_wanted &&
      !is_in_border (params.picture, is_chroma, true, corner.x, TILE_U) &&
      !is_in_border (
          params.picture, is_chroma, false, corner.y, TILE_V (is_chroma));
  if (ROUTE_CHANNELS (is_chroma, false))
    follow_route (space, frames, full, is_chroma, corner, is_shown);
  if (ROUTE_CHANNELS (is_chroma, true))
    follow_route (space, frames, subsampled, is_chroma, corner, is_shown);
  barrier (CLK_LOCAL_MEM_FENCE);
  if (is_wanted)
    store_tile (space->result, frames, params, is_chroma, turned (corner));
}
