/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclgeometry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In degrees: finer than any scan, coarser than angles stored as floats. */
#define SAME_ANGLE 1e-4

GArray *
gst_cl_geometry_even_angles (gdouble start, gdouble range, guint count)
{
  GArray *angles = g_array_sized_new (FALSE, FALSE, sizeof (gdouble), count);

  g_array_set_size (angles, count);
  for (guint i = 0; i < count; i++)
    g_array_index (angles, gdouble, i) = start + range * i / count;
  return angles;
}

void
gst_cl_geometry_clear (GstClGeometry *self)
{
  g_clear_pointer (&self->angles, g_array_unref);
}

gboolean
gst_cl_geometry_equal (const GstClGeometry *a, const GstClGeometry *b)
{
  return a->angles && b->angles && a->bins == b->bins && a->axis == b->axis &&
      a->roi_x == b->roi_x && a->roi_y == b->roi_y &&
      a->angles->len == b->angles->len &&
      memcmp (a->angles->data, b->angles->data,
          a->angles->len * sizeof (gdouble)) == 0;
}

static gint64
to_fixed (gdouble bins)
{
  return llrint (ldexp (bins, GST_CL_GEOMETRY_FRACTION_BITS));
}

GstClGeometryRay *
gst_cl_geometry_get_rays (const GstClGeometry *self)
{
  GstClGeometryRay *rays = g_new (GstClGeometryRay, self->angles->len);
  const gdouble x = self->roi_x + 0.5 - self->bins / 2.0;
  const gdouble y = self->roi_y + 0.5 - self->bins / 2.0;

  for (guint i = 0; i < self->angles->len; i++) {
    const gdouble t =
        fmod (g_array_index (self->angles, gdouble, i), 360) * G_PI / 180;

    rays[i] = (GstClGeometryRay){
      .origin = to_fixed (self->axis - 0.5 + x * cos (t) - y * sin (t)),
      .dx = to_fixed (cos (t)),
      .dy = to_fixed (-sin (t)),
    };
  }
  return rays;
}

static gboolean
is_even (const gdouble *angles, guint count)
{
  for (guint i = 1; i + 1 < count; i++)
    if (fabs (angles[0] + (angles[count - 1] - angles[0]) * i / (count - 1) -
            angles[i]) > SAME_ANGLE)
      return FALSE;
  return TRUE;
}

/* Rays half a turn apart are the same, so a direction is from 0 to 180. */
typedef struct {
  gdouble degrees;
  guint row;
} Direction;

static int
compare_directions (const void *a, const void *b)
{
  const gdouble difference =
      ((const Direction *) a)->degrees - ((const Direction *) b)->degrees;

  return (difference > 0) - (difference < 0);
}

/* The angle after the widest gap in the turn, since an encoder may wrap. */
static gdouble
start_of_scan (const gdouble *angles, guint count)
{
  g_autofree Direction *turn = g_new (Direction, count);
  gdouble widest = 0, start = 0;

  for (guint i = 0; i < count; i++)
    turn[i] = (Direction){ fmod (fmod (angles[i], 360) + 360, 360), i };
  qsort (turn, count, sizeof (Direction), compare_directions);
  for (guint i = 0; i < count; i++) {
    const gdouble gap = turn[i].degrees -
        (i ? turn[i - 1].degrees : turn[count - 1].degrees - 360);

    if (gap > widest + SAME_ANGLE) {
      widest = gap;
      start = angles[turn[i].row];
    }
  }
  return start;
}

/* Counted from the start, so that the ends of the scan stay ends. */
static Direction *
sort_directions (const gdouble *angles, guint count)
{
  Direction *directions = g_new (Direction, count);
  const gdouble start = start_of_scan (angles, count);

  for (guint i = 0; i < count; i++) {
    const gdouble turned = fmod (angles[i], 180) - fmod (start, 180);

    directions[i] = (Direction){ fmod (turned + 360 + SAME_ANGLE, 180), i };
  }
  qsort (directions, count, sizeof (Direction), compare_directions);
  return directions;
}

/* The gap from the last direction round to the first. A scan that leaves out a
 * wedge must not have its end projections stand in for all of it. */
static gdouble
closing_gap (const Direction *directions, guint count)
{
  gdouble widest = SAME_ANGLE;

  for (guint i = 1; i < count; i++)
    widest = MAX (widest, directions[i].degrees - directions[i - 1].degrees);
  return MIN (
      widest, directions[0].degrees + 180 - directions[count - 1].degrees);
}

/* Each direction stands for half the gap on either side, and the projections
 * that repeat it share that. */
static void
weigh_by_spacing (const gdouble *angles, guint count, gfloat *weights)
{
  g_autofree Direction *sorted = sort_directions (angles, count);
  const gdouble closing = closing_gap (sorted, count);
  const gdouble total = sorted[count - 1].degrees - sorted[0].degrees + closing;

  for (guint first = 0, last = 0; first < count; first = ++last) {
    while (last + 1 < count &&
        sorted[last + 1].degrees - sorted[first].degrees < SAME_ANGLE)
      last++;

    const gdouble before =
        first > 0 ? sorted[first].degrees - sorted[first - 1].degrees : closing;
    const gdouble after = last + 1 < count
        ? sorted[last + 1].degrees - sorted[last].degrees
        : closing;
    const gdouble span =
        (before + after) / 2 + sorted[last].degrees - sorted[first].degrees;

    for (guint i = first; i <= last; i++)
      weights[sorted[i].row] = span / total * count / (last - first + 1);
  }
}

gfloat *
gst_cl_geometry_get_weights (const GstClGeometry *self)
{
  const gdouble *angles = &g_array_index (self->angles, gdouble, 0);
  const guint count = self->angles->len;
  gfloat *weights = g_new (gfloat, count);

  for (guint i = 0; i < count; i++)
    weights[i] = 1;
  if (!is_even (angles, count))
    weigh_by_spacing (angles, count, weights);
  return weights;
}
