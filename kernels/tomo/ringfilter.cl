/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Removes stripes from a sinogram: columns with a wrong offset, and columns
 * that do not follow their neighbours at all.
 *
 * The angles are cut into bands. A stripe shows in most of them and a turning
 * feature in few, so the median over the bands keeps the stripe. What is
 * concentric with the axis shows in all, and is told from a stripe by its shape
 * and its mirror image. SIZE is the width of the widest stripe. */
#include "ringjudge.h"

/* The reach of the line that a column is compared with. */
#define TREND_REACH (2 * SIZE + 1)

/* @v is a column and two neighbours on each side. Values count from @origin,
 * which keeps the variance of a stuck column at 0. */
INLINE void
add_row (floatN *sums, const floatN *v, floatN origin)
{
  const floatN spike = v[2] - median_of_5 (v);
  const floatN roughness = v[2] - (v[1] + v[3]) / 2;

  sums[LEVEL] += v[2] - origin;
  sums[VARIANCE] += (v[2] - origin) * (v[2] - origin);
  sums[SPIKE] += spike;
  sums[SPIKE2] += spike * spike;
  sums[ROUGHNESS] += roughness;
  sums[ROUGHNESS2] += roughness * roughness;
}

/* A GPU has few work items here, so each waits for several rows at once. */
#define ROWS_AT_ONCE (IS_CPU ? 1 : 8)

/* With HAS_ORDER, @order lists the rows by angle. */
kernel ALREADY_IN_VECTORS void
ring_measure (ROWS (in), global const uint *order, global float *statistics,
    int width, int rows)
{
  const int band = get_global_id (1), bands = get_global_size (1);
  const int first = rows * band / bands, end = rows * (band + 1) / bands;

  FOR_COLUMNS (x, width)
  {
    const floatN origin = load_samples (
        ROW (SAMPLE, in, HAS_ORDER ? (int) order[first] : first), x, width);
    floatN sums[VARIANCE + 1] = { 0 };

    for (int y = first; y < end; y += ROWS_AT_ONCE) {
      floatN v[ROWS_AT_ONCE][5];

      UNROLL
      for (int i = 0; i < ROWS_AT_ONCE * 5; i++) {
        const int row = y + i / 5 < end ? y + i / 5 : y;

        v[i / 5][i % 5] =
            load_samples (ROW (SAMPLE, in, HAS_ORDER ? (int) order[row] : row),
                x + i % 5 - 2, width);
      }
      UNROLL
      for (int i = 0; i < ROWS_AT_ONCE; i++)
        if (y + i < end)
          add_row (sums, v[i], origin);
    }
    UNROLL
    for (int i = 0; i <= VARIANCE; i++)
      sums[i] /= (float) (end - first);
    sums[VARIANCE] -= sums[LEVEL] * sums[LEVEL];
    sums[LEVEL] += origin;
    UNROLL
    for (int i = 0; i <= VARIANCE; i++)
      store_floats (sums[i], IN_BAND (i, band), x, width);
  }
}

/* A plain median would see no stripe on a slope, so the slope comes off. */
kernel ALREADY_IN_VECTORS void
ring_detrend (global float *statistics, int width)
{
  const int band = get_global_id (1);

  FOR_COLUMNS (x, width)
  {
    floatN levels[2 * TREND_REACH + 1], rises[TREND_REACH + 1];
    floatN steps[2 * STEP_REACH];

    for (int i = 0; i <= 2 * TREND_REACH; i++)
      levels[i] =
          load_floats (IN_BAND (LEVEL, band), x + i - TREND_REACH, width);
    for (int i = 0; i <= TREND_REACH; i++)
      rises[i] = levels[i + TREND_REACH] - levels[i];

    const floatN own = levels[TREND_REACH];
    const floatN slope = median (rises, TREND_REACH + 1) / TREND_REACH;

    for (int i = 0; i < 2 * STEP_REACH; i++)
      steps[i] = levels[TREND_REACH - STEP_REACH + i + 1] -
          levels[TREND_REACH - STEP_REACH + i];
    for (int i = 0; i <= 2 * TREND_REACH; i++)
      levels[i] -= slope * (float) (i - TREND_REACH);

    const floatN deviation = own - median (levels, 2 * TREND_REACH + 1);
    store_floats (steps[STEP_REACH - 1], IN_BAND (STEP, band), x, width);
    store_floats (deviation, IN_BAND (DEVIATION, band), x, width);
    store_floats (prove (deviation, steps), IN_BAND (PROVEN, band), x, width);
  }
}

INLINE floatN
mean_of_bands (
    global float *statistics, int statistic, int bands, int x, int width)
{
  floatN sum = 0;

  for (int band = 0; band < bands; band++)
    sum += load_floats (IN_BAND (statistic, band), x, width);
  return sum / (float) bands;
}

INLINE floatN
median_of_bands (
    global float *statistics, int statistic, int bands, int x, int width)
{
  floatN values[RING_BANDS];

  for (int i = 0; i < RING_BANDS; i++)
    values[i] =
        load_floats (IN_BAND (statistic, i * bands / RING_BANDS), x, width);
  return median (values, RING_BANDS);
}

/* Details of the sample leave a median @deviation too, but one that the bands
 * disagree about. */
INLINE void
store_scatter (
    global float *statistics, floatN deviation, int bands, int x, int width)
{
  floatN distances[RING_BANDS];

  for (int i = 0; i < RING_BANDS; i++)
    distances[i] = absolute (deviation -
        load_floats (IN_BAND (DEVIATION, i * bands / RING_BANDS), x, width));

  const floatN scatter = median (distances, RING_BANDS);
  const floatN certain = absolute (deviation) > scatter
      ? deviation - scatter * (scatter / deviation)
      : (floatN) 0;

  store_floats (scatter, OVERALL (SCATTER), x, width);
  store_floats (certain, OVERALL (CERTAIN), x, width);
}

INLINE floatN
variance_of_levels (global float *statistics, int bands, int x, int width)
{
  const floatN mean = mean_of_bands (statistics, LEVEL, bands, x, width);
  floatN sum = 0;

  for (int band = 0; band < bands; band++) {
    const floatN away = load_floats (IN_BAND (LEVEL, band), x, width) - mean;

    sum += away * away;
  }
  return sum / (float) bands;
}

/* The largest distance of a band's @statistic from the @usual one, or the
 * second largest. */
INLINE floatN
find_stray (global float *statistics, int statistic, floatN usual,
    bool is_second, int bands, int x, int width)
{
  floatN largest = 0, second = 0;

  for (int band = 0; band < bands; band++) {
    const floatN away =
        absolute (load_floats (IN_BAND (statistic, band), x, width) - usual);

    second = AT_LEAST (AT_MOST (away, largest), second);
    largest = AT_LEAST (away, largest);
  }
  return is_second ? second : largest;
}

/* One row of work items for each statistic that the bands have. */
kernel ALREADY_IN_VECTORS void
ring_combine (global float *statistics, int width, int bands)
{
  const int statistic = get_global_id (1);

  FOR_COLUMNS (x, width)
  {
    floatN result = statistic >= DEVIATION
        ? median_of_bands (statistics, statistic, bands, x, width)
        : mean_of_bands (statistics, statistic, bands, x, width);

    if (statistic == DEVIATION || statistic == PROVEN) {
      const bool is_proven = statistic == PROVEN;
      const floatN stray = find_stray (
          statistics, statistic, result, is_proven, bands, x, width);

      store_floats (stray, OVERALL (is_proven ? EXCURSION : UNREST), x, width);
    }
    if (statistic == DEVIATION)
      store_scatter (statistics, result, bands, x, width);
    if (statistic == VARIANCE)
      result += variance_of_levels (statistics, bands, x, width);
    if (statistic == SPIKE2 || statistic == ROUGHNESS2) {
      const floatN mean =
          mean_of_bands (statistics, statistic - 1, bands, x, width);

      result = AT_LEAST (result - mean * mean, 0.0f);
    }
    store_floats (result, OVERALL (statistic), x, width);
  }
}

/* Writes a row of @verdicts for each test, so that a GPU runs them side by
 * side.
 */
kernel ALREADY_IN_VECTORS void
ring_judge (global float *statistics, global float *verdicts, int width,
    int bands, int mirror)
{
  const int test = get_global_id (1);

  FOR_COLUMNS (x, width)
  {
    floatN verdict;

    if (test == OFFSET) {
      verdict = spare_walls (
          statistics, find_offset (statistics, x, width), x, width, mirror);
      verdict = absolute (verdict) < INFINITY ? verdict : (floatN) 0;
    } else if (test == DEAD_BANDS) {
      verdict = has_live_border (statistics, x, width, -1) &&
              has_live_border (statistics, x, width, 1)
          ? (floatN) ALL_BANDS
          : (floatN) 0;
    } else {
      verdict = to_floatN (is_defective (statistics, x, width, mirror)
              ? (intN) ALL_BANDS
              : find_partial_stripe (statistics, x, width, bands, mirror));
    }
    store_floats (verdict, verdicts + test * width, x, width);
  }
}

INLINE bool
is_lost (global const float *verdicts, int width, int x, int band)
{
  return verdicts[DEAD_BANDS * width + x] != 0 ||
      (int) verdicts[UNSTEADY_BANDS * width + x] >> band & 1;
}

/* From the nearest good columns on either side, or on one at the row's end. */
static float
interpolate (global const SAMPLE *row, global const float *verdicts, int width,
    int x, int band)
{
  global const float *offsets = verdicts + OFFSET * width;
  int left = x, right = x;

  while (left >= 0 && is_lost (verdicts, width, left, band))
    left--;
  while (right < width && is_lost (verdicts, width, right, band))
    right++;
  if (left < 0 || right == width) {
    const int good = left >= 0 ? left : right < width ? right : x;

    return row[good] - offsets[good];
  }
  return mix (row[left] - offsets[left], row[right] - offsets[right],
      (float) (x - left) / (right - left));
}

static void
repair (global const SAMPLE *from, global float *to,
    global const float *verdicts, int width, int x, int band)
{
  for (int at = x; at < min (x + LANES, width); at++)
    if (is_lost (verdicts, width, at, band))
      to[at] = interpolate (from, verdicts, width, at, band);
}

kernel ALREADY_IN_VECTORS void
ring_remove (ROWS (in), ROWS (out), global const uint *order,
    global const float *verdicts, int width, int rows, int bands)
{
  int places[RING_ROWS_AN_ITEM], ys[RING_ROWS_AN_ITEM];

  /* The last row is repeated. */
  UNROLL
  for (int i = 0; i < RING_ROWS_AN_ITEM; i++) {
    places[i] = min ((int) get_global_id (1) * RING_ROWS_AN_ITEM + i, rows - 1);
    ys[i] = HAS_ORDER ? (int) order[places[i]] : places[i];
  }

  FOR_COLUMNS (x, width)
  {
    const floatN offset = load_floats (verdicts + OFFSET * width, x, width);
    const floatN lost = load_floats (verdicts + DEAD_BANDS * width, x, width) +
        load_floats (verdicts + UNSTEADY_BANDS * width, x, width);
    floatN values[RING_ROWS_AN_ITEM];

    UNROLL
    for (int i = 0; i < RING_ROWS_AN_ITEM; i++)
      values[i] = load_samples (ROW (SAMPLE, in, ys[i]), x, width);
    UNROLL
    for (int i = 0; i < RING_ROWS_AN_ITEM; i++)
      store_floats (values[i] - offset, ROW (float, out, ys[i]), x, width);
    if (!in_any_lane (lost != 0))
      continue;

    UNROLL
    for (int i = 0; i < RING_ROWS_AN_ITEM; i++)
      repair (ROW (SAMPLE, in, ys[i]), ROW (float, out, ys[i]), verdicts, width,
          x, ((places[i] + 1) * bands - 1) / rows);
  }
}
