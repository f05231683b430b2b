/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Weighted sums down the columns of a frame, with its borders repeated. The
 * includer defines SUM_ROWS: how many sums, each a row lower, share the loads.
 */
#include "blursamples.h"

/* The vectors that are summed side by side. A CPU needs eight separate sums to
 * hide the latency of its additions. */
#define SPAN \
  (!IS_CPU ? 1 : (COLORS (false) == 1 ? 4 : 2) / (SUM_ROWS > 1 ? 2 : 1))

#define SPAN_BYTES (SPAN * LANES * IN_PLANE_0_BYTES)

typedef struct {
  int first, count; /* rows */
  global const float *weights;
  int weight_step;
} Taps;

typedef struct {
  Samples rows[SUM_ROWS];
} Sums;

INLINE void
sum_vectors (Sums *sums, int vectors, Block frames, bool is_chroma, int x,
    bool is_edge, Taps taps)
{
  const int height = input_grid (frames, is_chroma).y;

  UNROLL
  for (int i = 0; i < SPAN * SUM_ROWS; i++)
    FOR_CHANNELS (c, i / SUM_ROWS < vectors ? CHANNELS (is_chroma) : 0)
      sums[i / SUM_ROWS].rows[i % SUM_ROWS].c[c] = 0.0f;

#if IS_CPU
  KEEP_ROLLED
#else
#pragma unroll 4
#endif
  for (int tap = 0; tap < taps.count; tap++) {
    const int y = clamp_index (taps.first + tap, height);

    /* A sum has more rows than a CPU's prefetcher follows. */
    if (!is_chroma) {
      UNROLL
      for (int i = 0; i < SPAN_BYTES; i += CACHE_LINE)
        PREFETCH (grid_row (frames, 0, y) + x * IN_PLANE_0_BYTES +
            2 * SPAN_BYTES + i);
    }
    UNROLL
    for (int v = 0; v < SPAN; v++) {
      if (v >= vectors)
        continue;

      const Samples samples =
          load_samples (frames, is_chroma, x + v * LANES, y, is_edge);
      UNROLL
      for (int row = 0; row < SUM_ROWS; row++)
        FOR_CHANNELS (c, CHANNELS (is_chroma))
          sums[v].rows[row].c[c] =
              MAD (samples.c[c], taps.weights[tap * taps.weight_step - row],
                  sums[v].rows[row].c[c]);
    }
  }
}

#define LANE_BELOW_2 s1
#define LANE_BELOW_4 s3
#define LANE_BELOW_8 s7
#define LANE_BELOW_16 sf
#define LAST_LANE VECTOR (LANE_BELOW_)

/* Beside the frame, a sum repeats that of the first or last column.
 * NVIDIA's compiler got the last one wrong when this went through Lanes and a
 * clamped @x. */
INLINE Sums
sum_at_edge (Block frames, bool is_chroma, int x, Taps taps)
{
  const int width = input_grid (frames, is_chroma).x;
  const int nearest = x < 0 ? 0 : x >= width ? (width - 1) & -LANES : x;
  Sums sums;

  sum_vectors (&sums, 1, frames, is_chroma, nearest,
      !is_within_row (frames, is_chroma, nearest, LANES), taps);
  UNROLL
  for (int row = 0; row < SUM_ROWS; row++)
    FOR_CHANNELS (c, CHANNELS (is_chroma)) {
      const floatN sum = sums.rows[row].c[c];

      sums.rows[row].c[c] = x < 0 ? (floatN) sum.s0
          : x >= width            ? (floatN) sum.LAST_LANE
                                  : sum;
    }
  return sums;
}

/* Sums SPAN vectors from @x, a multiple of LANES, and for each runs
 * the macro STORE (Sums, column). */
#define SUM_SPAN(frames, is_chroma, x, taps, STORE) \
  if (x >= 0 && is_within_row (frames, is_chroma, x, SPAN * LANES)) { \
    Sums sums[SPAN]; \
    sum_vectors (sums, SPAN, frames, is_chroma, x, false, taps); \
    UNROLL \
    for (int v = 0; v < SPAN; v++) \
      STORE (sums[v], x + v * LANES); \
  } else { \
    KEEP_ROLLED \
    for (int at = x; at < x + SPAN * LANES; at += LANES) \
      STORE (sum_at_edge (frames, is_chroma, at, taps), at); \
  }
