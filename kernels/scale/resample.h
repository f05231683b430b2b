/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the two forms of the scaler share: tables, loads and stores.
 *
 * The output has two parts, which are made apart: its subsampled chroma, and
 * the rest. A part takes channels from the input's full grid, its subsampled
 * one, or both. Each is summed down the input and then across it. Outputs are
 * counted by u along the input's rows and by v down its columns. */
#include "channels.h"
#include "grid.h"
#include "store.h"

/* The fifth channel is alpha on the subsampled grid. */
#define LUMA 1
#define CHROMA 6
#define ALPHA 8
#define CHROMA_ALPHA 16

#define LARGER(a, b) ((a) > (b) ? (a) : (b))

#define KEEPS_TRANSPARENCY (IN_HAS_ALPHA && OUT_HAS_ALPHA)
#define IS_WEIGHTED (WEIGHTS_BY_ALPHA && KEEPS_TRANSPARENCY)
#define COLOR_CHANNELS \
  (IN_IS_GRAY ? 0 \
              : CHROMA | (IN_IS_RGB ? LUMA : 0) | \
              (!IS_WEIGHTED      ? 0 \
                      : IN_X_SUB ? CHROMA_ALPHA \
                                 : ALPHA))
#define MAIN_CHANNELS \
  (LUMA | (KEEPS_TRANSPARENCY ? ALPHA : 0) | \
      (KEEPS_LUMA && (OUT_X_SUB || OUT_IS_GRAY) ? 0 : COLOR_CHANNELS))
#define PART_CHANNELS(is_chroma) \
  ((is_chroma) ? OUT_X_SUB ? COLOR_CHANNELS : 0 : MAIN_CHANNELS)
#define SUBSAMPLED (IN_X_SUB ? CHROMA | CHROMA_ALPHA : 0)

#define ROUTE_CHANNELS(to_chroma, from_chroma) \
  (PART_CHANNELS (to_chroma) & ((from_chroma) ? SUBSAMPLED : ~SUBSAMPLED))

/* A table as gstcltaps.h describes it, at this field's entries. SHARING outputs
 * have one entry down the input, and on a GPU across it too. */
typedef struct {
  global const int *words;
  int taps, step;
} Axis;

INLINE Axis
find_across (Params params, int4 table)
{
  return (Axis){ params.tables + table.x + frame_row (0), table.y, table.z };
}

/* The shorter field may lack the last tap, whose weight is then 0. */
INLINE Axis
find_down (Params params, int4 table, int rows)
{
  return (Axis){ params.tables + table.x + frame_row (0) * table.z,
    LINE_STEP > 1 ? min (table.y, rows) : table.y, LINE_STEP * table.z };
}

INLINE int
first_column (Axis across, int entry)
{
  return across.words[LINE_STEP * entry];
}

INLINE int
first_row (Axis down, int v)
{
  return down.words[(uint) v / SHARING * down.step];
}

/* For each tap, those of SHARING outputs from @v. */
INLINE global const float *
row_weights (Axis down, int v)
{
  return (global const float *) down.words + (uint) v / SHARING * down.step +
      SHARING;
}

/* The way from one of the input's grids to a part. */
typedef struct {
  int channels;
  int2 outputs;
  Axis across, down;
} Route;

INLINE int2
turned (int2 place)
{
  return TRANSPOSES ? place.yx : place;
}

INLINE Route
find_route (Block frames, Params params, bool to_chroma, bool from_chroma)
{
  const int4 across[] = { params.across_0, params.across_1, params.across_2,
    params.across_3 };
  const int4 down[] = { params.down_0, params.down_1, params.down_2,
    params.down_3 };
  const int index = 2 * to_chroma + from_chroma;

  return (Route){ ROUTE_CHANNELS (to_chroma, from_chroma),
    turned (output_grid (frames, to_chroma)),
    find_across (params, across[index]),
    find_down (params, down[index], input_grid (frames, from_chroma).y) };
}

/* NVIDIA multiplies subnormals at full speed, so there a code's bits serve as a
 * float as they are, and the weight makes up for most of their scale. */
#define USES_SUBNORMALS (HAS_PTX && IN_DEPTH < 32 && !IS_WEIGHTED)
#define WEIGHT_GAIN (USES_SUBNORMALS ? 0x1p120f : 1.0f)
#define CODES_IN_SUM (USES_SUBNORMALS ? 0x1p29f : 1.0f)

INLINE floatN
code_to_float (uintN code)
{
  return IN_DEPTH == 32 || USES_SUBNORMALS ? as_floatN (code)
                                           : small_to_float (code, 0.0f);
}

INLINE floatN
load_sample (Block frames, int x, int y, bool is_edge, COMPONENT)
{
  return code_to_float (
      read_grid_code (frames, x, y, is_edge, plane, bytes, bit, depth));
}

/* The mean alpha of the pixels that share each chroma sample. */
INLINE floatN
load_chroma_alpha (Block frames, int x, int y, bool is_edge)
{
  floatN left = 0.0f, right = 0.0f;

  UNROLL
  for (int i = 0; i <= IN_Y_SUB; i++) {
    const int row = min ((y << IN_Y_SUB) + i, frames.in_height - 1);

    left += load_sample (frames, 2 * x, row, is_edge, IN_COMPONENT_3);
    right += load_sample (frames, 2 * x + LANES, row, is_edge, IN_COMPONENT_3);
  }
  return (floatN) (left.even + left.odd, right.even + right.odd) *
      (0.5f / (1 + IN_Y_SUB));
}

/* The sums down the input for LANES columns. */
typedef struct {
  floatN rows[SHARING][MAX_CHANNELS];
} Sums;

/* Adds one row's @values of @channels, by one tap's @weights. */
INLINE void
add_values (Sums *sums, floatN values[MAX_CHANNELS], int channels,
    global const float *weights)
{
  const int alpha = channels & SUBSAMPLED ? 4 : 3;
  const float2 pair =
      SHARING == 2 ? *(global const float2 *) weights : (float2) *weights;

  if (IS_WEIGHTED) {
    values[alpha] += LEAST_ALPHA;
    FOR_CHANNELS (c, channels & (LUMA | CHROMA))
      values[c] *= values[alpha];
  }
  UNROLL
  for (int row = 0; row < SHARING; row++)
    FOR_CHANNELS (c, channels)
      sums->rows[row][c] = MAD (
          values[c], (row ? pair.y : pair.x) * WEIGHT_GAIN, sums->rows[row][c]);
}

#define LOAD_SAMPLE(component) load_sample (frames, x, y, is_edge, component)

INLINE void
add_row (Sums *sums, Block frames, int channels, int x, int y, bool is_edge,
    global const float *weights)
{
  floatN values[MAX_CHANNELS];

  FOR_CHANNELS (c, channels)
    values[c] = c < 4 ? WITH_COMPONENT (c, LOAD_SAMPLE)
                      : load_chroma_alpha (frames, x, y, is_edge);
  add_values (sums, values, channels, weights);
}

INLINE Pixels
sums_to_pixels (const floatN sums[MAX_CHANNELS], int channels)
{
  Pixels pixels = { { 0.0f, 0.0f, 0.0f }, 1.0f };

  FOR_CHANNELS (c, channels & (LUMA | CHROMA)) {
    const float zero = c ? IN_CHROMA_ZERO : IN_BLACK;
    const float unit = 1.0f / (c ? IN_CHROMA_RANGE : IN_RANGE);
    floatN codes = sums[c];

    if (IS_WEIGHTED) {
      const floatN weight = sums[SUBSAMPLED >> c & 1 ? 4 : 3];

      codes = weight > 0.5f * LEAST_ALPHA ? codes / weight : (floatN) zero;
    }
    pixels.c[c] = MAD (codes, CODES_IN_SUM * unit, -zero * unit);
  }
  if (channels & ALPHA)
    pixels.alpha = IS_WEIGHTED
        ? CLAMP ((sums[3] - LEAST_ALPHA) * (1.0f / IN_ALPHA_RANGE), 0.0f, 1.0f)
        : sums[3] * (CODES_IN_SUM / IN_ALPHA_RANGE);
  return pixels;
}

/* Opaque black outside @picture, which holds the left, top, right and bottom.
 */
INLINE Pixels
with_borders (Pixels pixels, int4 picture, bool is_chroma, int x, int y)
{
  const intN column = (x + lane_numbers ()) << (is_chroma ? OUT_X_SUB : 0);
  const int line = frame_row (y) << (is_chroma ? OUT_Y_SUB : 0);
  const int right = line >= picture.y && line < picture.w ? picture.z : 0;
  const intN is_inside = column >= picture.x && column < right;

  FOR_COLORS (i)
    pixels.c[i] = is_inside ? pixels.c[i] : (floatN) 0.0f;
  pixels.alpha = is_inside ? pixels.alpha : (floatN) 1.0f;
  return pixels;
}

/* Whether borders cover the @count outputs from @first, counted by u or else by
 * v. Such outputs need no sums. */
INLINE bool
is_in_border (int4 picture, bool is_chroma, bool is_u, int first, int count)
{
  const bool is_column = is_u != TRANSPOSES;
  const int last = first + count - 1;
  const int2 span = is_column
      ? (int2) (first, last) << (is_chroma ? OUT_X_SUB : 0)
      : (int2) (frame_row (first), frame_row (last))
          << (is_chroma ? OUT_Y_SUB : 0);
  const int2 shown = is_column ? picture.xz : picture.yw;

  return HAS_BORDERS && (span.y < shown.x || span.x >= shown.y);
}

/* Whether @plane of the output belongs to that part. */
#define IS_IN_PART(plane, is_chroma) \
  ((is_chroma) == (OUT_X_SUB && IS_CHROMA (plane)))

#define FOR_PLANES(plane, bytes, is_chroma) \
  UNROLL \
  for (int plane = 0, bytes; plane < OUT_PLANES; plane++) \
    if (bytes = plane_bytes (plane), IS_IN_PART (plane, is_chroma))

INLINE int
plane_bytes (int plane)
{
  return plane == 0 ? OUT_PLANE_0_BYTES
      : plane == 1  ? OUT_PLANE_1_BYTES
      : plane == 2  ? OUT_PLANE_2_BYTES
                    : OUT_PLANE_3_BYTES;
}

/* Stores LANES samples of a part's row @y. */
INLINE void
store_sums (Block frames, Params params, bool is_chroma, int x, int y,
    bool is_edge, const floatN sums[MAX_CHANNELS])
{
  Pixels pixels = sums_to_pixels (sums, PART_CHANNELS (is_chroma));

  if (HAS_BORDERS)
    pixels = with_borders (pixels, params.picture, is_chroma, x, y);

  const Codes codes = encode_pixels (in_output_model (pixels));
  FOR_PLANES (plane, bytes, is_chroma)
    write_grid (frames, plane, bytes, x, y, is_edge, pack_plane (plane, codes));
}
