/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clmask's shape is a rectangle or an ellipse with half-axes params.radius
 * around params.center, in pixels. dx and dy are distances from that centre. */
#include "block.h"
#include "elementary.h"

/* From the inner rectangle whose corners are the centres of the round ones. */
INLINE floatN
squared_corner_distance (Params params, floatN dx, float dy)
{
  const floatN x = AT_LEAST (dx - (params.radius.x - params.corner), 0.0f);
  const float y = fmax (dy - (params.radius.y - params.corner), 0.0f);

  return MAD (x, x, y * y);
}

INLINE intN
is_inside (Params params, floatN dx, float dy)
{
  if (params.is_rectangle)
    return squared_corner_distance (params, dx, dy) <=
        params.corner * params.corner;

  /* dx^2 <= r^2 - dy^2 with the product's rounding error kept, which decides
   * pixels on the edge of even the largest circle. An ellipse's stretch is
   * rounded, so it gets that much slack. */
  const float y = dy * params.stretch;
  const float below = params.radius.x - y, above = params.radius.x + y;
  const float limit = below * above;
  const float slack = params.stretch == 1.0f ? 0.0f : 3e-7f * y * y;

  return MAD (dx, dx, -limit) <= fma (below, above, -limit) + slack;
}

/* Exact for rectangles and circles; to first order for an ellipse. */
INLINE floatN
distance_outside (Params params, floatN dx, float dy)
{
  if (params.is_rectangle)
    return fast_sqrt (squared_corner_distance (params, dx, dy)) - params.corner;

  const float2 inverse = 1.0f / params.radius;
  const floatN x = dx * inverse.x, slope_x = x * inverse.x;
  const float y = dy * inverse.y, slope_y = y * inverse.y;
  const floatN level = fast_sqrt (MAD (x, x, y * y));

  return DIVIDE (level * (level - 1.0f),
      fast_sqrt (MAD (slope_x, slope_x, slope_y * slope_y)));
}

INLINE floatN
column_distance (Block block, Params params, intN x)
{
  const floatN inside_frame = AT_MOST (to_floatN (x), block.width - 1.0f);

  return absolute (inside_frame + 0.5f - params.center.x);
}

INLINE float
row_distance (Block block, Params params, int y)
{
  return fabs (
      frame_row (clamp_index (y, block.height)) + 0.5f - params.center.y);
}

/* 1 on the shape's edge, growing with the square of the distance. */
INLINE float
squared_level (Params params, float dx, float dy)
{
  const float x = dx * params.inverse_radius.x,
              y = dy * params.inverse_radius.y;

  return params.is_rectangle ? (x > y ? x * x : y * y) : x * x + y * y;
}

INLINE floatN
coverage (Block block, Params params)
{
  const floatN dx = column_distance (block, params, columns (block));
  const float dy = row_distance (block, params, block.y);
  floatN part = 0.0f;

  if (params.feather > 0.0f)
    part = CLAMP (
        MAD (distance_outside (params, dx, dy), -1.0f / params.feather, 1.0f),
        0.0f, 1.0f);
  return is_inside (params, dx, dy) ? (floatN) 1.0f : part;
}

INLINE Side
find_side (Block block, Params params)
{
  const float half_width = 0.5f * LANES, half_height = 0.5f * ROWS * LINE_STEP;
  const float dx = fabs (block.x + half_width - params.center.x);
  const float dy = fabs (LINE_STEP * block.y + half_height - params.center.y);
  const bool is_at_corner = dx + half_width > params.radius.x - params.corner &&
      dy + half_height > params.radius.y - params.corner;

  if (squared_level (params, dx + half_width, dy + half_height) < 1.0f)
    return is_at_corner ? BOTH : WITHIN;
  return squared_level (params, dx > half_width ? dx - half_width : 0.0f,
             dy > half_height ? dy - half_height : 0.0f) >
          params.squared_outer_level
      ? BEYOND
      : BOTH;
}
