/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tells from the statistics of a sinogram which of its columns are wrong. */
#include "ringstatistics.h"
#include "rows.h"

/* Offsets up to this many times the typical one need no further proof. The
 * typical one is the upper quartile of samples along the whole row, since the
 * sample's details hide the stripes in part of it. */
#define PLAUSIBLE 3.0f
#define TYPICAL_SAMPLES 31
#define TYPICAL_RANK 23
/* Details near the axis leave deviations too, but not with a stripe's jumps. So
 * each of those samples counts as at most this many times its proven part. */
#define TYPICAL_PROOF 2.0f

/* The error of a median over the bands, as a part of their scatter. */
#define SCATTER_WEIGHT 0.15f

/* A defective column sticks out with this many times the variance of others,
 * and by more than rounding leaves of its squared offset. */
#define DEFECT_RATIO 5.0f
#define DEFECT_FLOOR 1e-4f
#define DEFECT_REACH 4
#define ROUGHNESS_REACH 7

/* A wall is where the deviations within WALL_REACH columns resemble their
 * mirror image. A sample may stand WALL_PLAY / 2 columns off the axis. */
#define WALL_REACH 10
#define WALL_PLAY 4
#define WALL_LIKENESS 0.6f
/* Sampling makes a sharp wall up to this many times stronger on one side. */
#define WALL_SLACK 1.5f

/* A dead band varies this many times less than the DEAD_BORDER columns on
 * either side of it, and those vary by more than rounding. */
#define DEAD_RATIO 8.0f
#define DEAD_FLOOR 1e-7f
#define DEAD_BORDER 4
#define MAX_DEAD_WIDTH 48

/* A partial stripe strays this many times further than the columns near it. */
#define PARTIAL_RATIO 3.0f
#define PARTIAL_REACH 4

#define ALL_BANDS ((1 << RING_BANDS) - 1)

#define IN_BAND(statistic, band) \
  (statistics + ((band) *RING_STATISTICS + (statistic)) * width)
#define OVERALL(statistic) IN_BAND (statistic, RING_BANDS)

INLINE floatN
median_of_3 (floatN a, floatN b, floatN c)
{
  return AT_LEAST (AT_MOST (a, b), AT_MOST (AT_LEAST (a, b), c));
}

INLINE floatN
median_of_5 (const floatN *v)
{
  return median_of_3 (AT_LEAST (AT_MOST (v[0], v[1]), AT_MOST (v[3], v[4])),
      AT_MOST (AT_LEAST (v[0], v[1]), AT_LEAST (v[3], v[4])), v[2]);
}

/* A larger network would take too long to compile. */
#if SIZE <= 7
#define UNROLL_NETWORK UNROLL
#else
#define UNROLL_NETWORK
#endif

/* Sorts @values with Batcher's odd-even merges. They have no branches, so each
 * lane has its own order, and what the caller does not need compiles away. */
INLINE void
sort (floatN *values, int count)
{
  UNROLL_NETWORK
  for (int merge = 0; 1 << merge < count; merge++)
    UNROLL_NETWORK
  for (int step = merge; step >= 0; step--)
    UNROLL_NETWORK
  for (int i = 0; i < count; i++) {
    const int j = i + (1 << step);

    if (j < count && (i >> step & 1) == (step < merge) &&
        i >> (merge + 1) == j >> (merge + 1)) {
      const floatN least = AT_MOST (values[i], values[j]);

      values[j] = AT_LEAST (values[i], values[j]);
      values[i] = least;
    }
  }
}

INLINE floatN
median (floatN *values, int count)
{
  sort (values, count);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Each lane has its own samples, so the row wraps. */
static floatN
load_round_end (global const float *row, int x, int width)
{
  float lanes[LANES];

  for (int i = 0; i < LANES; i++)
    lanes[i] = row[(x + i) % width];
  return vloadN (0, lanes);
}

INLINE floatN
load_size (global const float *row, int x, int width)
{
  return absolute (LANES == 1 || x + LANES <= width
          ? vloadN (0, row + x)
          : load_round_end (row, x, width));
}

INLINE floatN
typical_deviation (global float *statistics, int x, int width)
{
  floatN sizes[TYPICAL_SAMPLES];

  for (int i = 0; i < TYPICAL_SAMPLES; i++) {
    const int at = (x + i * width / TYPICAL_SAMPLES) % width;
    const floatN certain = load_size (OVERALL (CERTAIN), at, width);
    const floatN proven = load_size (OVERALL (PROVEN), at, width);

    sizes[i] = AT_MOST (certain, TYPICAL_PROOF * proven);
  }
  sort (sizes, TYPICAL_SAMPLES);
  return sizes[TYPICAL_RANK];
}

/* The steps into the columns from STEP_REACH - 1 left to STEP_REACH right. */
#define STEP_REACH (SIZE + 2)

/* The part of a step that the steps around it do not share. */
INLINE floatN
jump (const floatN *step)
{
  return *step - median_of_5 (step - 2);
}

/* A stripe jumps away and back again, where an edge or the cusp of a tube jumps
 * once. Returns as much of @deviation as both jumps bear out. */
INLINE floatN
prove (floatN deviation, const floatN steps[2 * STEP_REACH])
{
  floatN in_up = 0, in_down = 0, out_up = 0, out_down = 0;

  for (int i = 0; i < SIZE; i++) {
    const floatN in = jump (&steps[STEP_REACH - 1 - i]);
    const floatN out = jump (&steps[STEP_REACH + i]);

    in_up = AT_LEAST (in, in_up);
    in_down = AT_LEAST (-in, in_down);
    out_up = AT_LEAST (out, out_up);
    out_down = AT_LEAST (-out, out_down);
  }
  return CLAMP (
      deviation, -AT_MOST (in_down, out_up), AT_MOST (in_up, out_down));
}

/* Where stripes of a @typical size are all around, a deviation is likely to be
 * one, even if the bands are unsure of it. This is a Wiener filter's gain. */
INLINE floatN
discount_scatter (global float *statistics, floatN typical, int x, int width)
{
  const floatN certain = load_floats (OVERALL (CERTAIN), x, width);
  const floatN doubt =
      SCATTER_WEIGHT * load_floats (OVERALL (SCATTER), x, width);

  return certain +
      (load_floats (OVERALL (DEVIATION), x, width) - certain) * typical *
      typical / (typical * typical + doubt * doubt + FLT_MIN);
}

/* A large deviation is only believed as far as it is proven. */
INLINE floatN
find_offset (global float *statistics, int x, int width)
{
  floatN steps[2 * STEP_REACH];

  for (int i = 0; i < 2 * STEP_REACH; i++)
    steps[i] = load_floats (OVERALL (STEP), x + i + 1 - STEP_REACH, width);

  const floatN typical = typical_deviation (statistics, x, width);
  const floatN deviation = discount_scatter (statistics, typical, x, width);
  const floatN proven = prove (deviation, steps);

  return absolute (deviation - proven) <= PLAUSIBLE * typical ? deviation
                                                              : proven;
}

/* Column @mirror - x lies opposite column x. */
INLINE floatN
load_opposite (global const float *row, int x, int width, int mirror)
{
#if LANES == 1
  return load_floats (row, mirror - x, width);
#else
  return load_floats (row, mirror - x - (LANES - 1), width).sfedcba9876543210;
#endif
}

/* Whether column @x has a mirror image, and one that is more than @gap away. */
INLINE intN
has_opposite (int x, int width, int mirror, int gap)
{
  const intN column = x + lane_numbers (), opposite = mirror - column;

  return opposite >= 0 && opposite < width &&
      (opposite - column > gap || column - opposite > gap);
}

/* The largest value of @row near the mirror image of column @x, or 0. */
INLINE floatN
find_opposite_peak (global const float *row, int x, int width, int mirror)
{
  floatN peak = 0;

  for (int i = -WALL_PLAY; i <= WALL_PLAY; i++)
    peak = AT_LEAST (load_opposite (row, x + i, width, mirror), peak);
  return has_opposite (x, width, mirror, SIZE + WALL_PLAY) ? peak : (floatN) 0;
}

/* A thin wall that wobbles looks defective too, but on both sides of the axis.
 */
INLINE intN
is_defective (global float *statistics, int x, int width, int mirror)
{
  const floatN spike = load_floats (OVERALL (SPIKE), x, width);
  floatN roughness[2 * ROUGHNESS_REACH + 1];

  for (int i = 0; i <= 2 * ROUGHNESS_REACH; i++)
    roughness[i] =
        load_floats (OVERALL (ROUGHNESS2), x + i - ROUGHNESS_REACH, width);

  floatN usual = median (roughness, 2 * ROUGHNESS_REACH + 1);
  /* Not the next column, which may be defective too. */
  for (int i = 2; i <= DEFECT_REACH; i++) {
    usual = AT_LEAST (load_floats (OVERALL (SPIKE2), x - i, width), usual);
    usual = AT_LEAST (load_floats (OVERALL (SPIKE2), x + i, width), usual);
  }
  usual =
      AT_LEAST (find_opposite_peak (OVERALL (SPIKE2), x, width, mirror), usual);

  const intN column = x + lane_numbers ();
  return column > 0 && column < width - 1 &&
      load_floats (OVERALL (SPIKE2), x, width) >
      DEFECT_RATIO * usual + DEFECT_FLOOR * spike * spike;
}

/* From -1 to 1, and less swayed by one large stripe than a correlation. */
INLINE floatN
compare (const floatN *a, const floatN *b)
{
  floatN shared = 0, all = FLT_MIN;

  for (int i = 0; i <= 2 * WALL_REACH; i++) {
    shared += absolute (a[i] + b[i]) - absolute (a[i] - b[i]);
    all += absolute (a[i]) + absolute (b[i]);
  }
  return shared / all;
}

/* A wall around the axis leaves the same trace on both sides of it, and stripes
 * do so only by chance. Returns what is left of @offset beyond such a trace. */
INLINE floatN
spare_walls (
    global float *statistics, floatN offset, int x, int width, int mirror)
{
  global const float *deviations = OVERALL (DEVIATION);
  floatN own[2 * WALL_REACH + 1], opposite[2 * (WALL_REACH + WALL_PLAY) + 1];
  floatN best = WALL_LIKENESS, low = 0, high = 0;

  /* Two columns at a time, since a mirror image falls between the columns. */
  for (int i = 0; i <= 2 * WALL_REACH; i++) {
    const int at = x + i - WALL_REACH;

    own[i] = has_opposite (at, width, mirror, SIZE + WALL_PLAY + 2)
        ? load_floats (deviations, at, width) +
            load_floats (deviations, at + 1, width)
        : (floatN) 0;
  }
  for (int i = 0; i <= 2 * (WALL_REACH + WALL_PLAY); i++) {
    const int at = x + i - WALL_REACH - WALL_PLAY;

    opposite[i] = load_opposite (deviations, at, width, mirror) +
        load_opposite (deviations, at + 1, width, mirror);
  }

  for (int play = -WALL_PLAY; play <= WALL_PLAY; play++) {
    const floatN likeness = compare (own, opposite + WALL_PLAY + play);
    const intN is_best = likeness > best;
    floatN least = 0, most = 0;

    for (int i = -1; i <= 1; i++) {
      const floatN trace =
          load_opposite (deviations, x + play + i, width, mirror);

      least = AT_MOST (trace, least);
      most = AT_LEAST (trace, most);
    }
    best = is_best ? likeness : best;
    low = is_best ? least : low;
    high = is_best ? most : high;
  }
  return offset - CLAMP (offset, WALL_SLACK * low, WALL_SLACK * high);
}

/* Whether the columns begin to vary, all at once, in that @direction. One
 * column between may be half dead. */
INLINE intN
has_live_border (global float *statistics, int x, int width, int direction)
{
  const floatN level = load_floats (OVERALL (LEVEL), x, width);
  floatN inside = DEAD_FLOOR * level * level + FLT_MIN, ahead[DEAD_BORDER + 2];
  intN is_found = 0;

  for (int i = 0; i < DEAD_BORDER + 2; i++)
    ahead[i] = load_floats (OVERALL (VARIANCE), x + direction * i, width);
  for (int at = 0; at < MAX_DEAD_WIDTH; at++) {
    floatN border = ahead[2];

    inside = AT_LEAST (ahead[0], inside);
    UNROLL
    for (int i = 0; i < DEAD_BORDER + 1; i++) {
      ahead[i] = ahead[i + 1];
      border = i > 0 ? AT_MOST (ahead[i], border) : border;
    }
    ahead[DEAD_BORDER + 1] = load_floats (
        OVERALL (VARIANCE), x + direction * (at + DEAD_BORDER + 2), width);
    is_found |= border > DEAD_RATIO * inside;
  }
  return is_found;
}

/* A turning feature passes the columns beside its own at other angles, and a
 * wall that wobbles does so on both sides of the axis. A stripe that comes and
 * goes does neither. Returns its bands as bits, with those next to them, in
 * which it begins and ends. */
INLINE intN
find_partial_stripe (
    global float *statistics, int x, int width, int bands, int mirror)
{
  const floatN own = load_floats (OVERALL (EXCURSION), x, width);
  const floatN usual = load_floats (OVERALL (PROVEN), x, width);
  floatN beside = 1e-4f * absolute (load_floats (OVERALL (LEVEL), x, width));
  intN found = 0;

  for (int i = 0; i < 2 * PARTIAL_REACH; i++) {
    const int at = x + (SIZE + i / 2) * (i % 2 ? 1 : -1);

    beside = AT_LEAST (
        PARTIAL_RATIO * load_floats (OVERALL (EXCURSION), at, width), beside);
    beside = AT_LEAST (load_floats (OVERALL (UNREST), at, width), beside);
  }
  beside = AT_LEAST (PARTIAL_RATIO *
          find_opposite_peak (OVERALL (EXCURSION), x, width, mirror),
      beside);
  for (int band = 0; band < bands; band++) {
    const floatN proven = load_floats (IN_BAND (PROVEN, band), x, width);

    found |= absolute (proven - usual) > own / 2 ? (intN) (7 << band >> 1)
                                                 : (intN) 0;
  }
  return own > beside ? found & ALL_BANDS : (intN) 0;
}
