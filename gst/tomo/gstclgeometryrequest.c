/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclgeometryrequest.h"

#include <gst/cl/core/gstclerror.h>
#include <gst/common/gstpointerquery.h>

#include "gstclangles.h"

#define QUERY_NAME "GstClGeometryRequest"

void
gst_cl_geometry_request_clear (GstClGeometryRequest *self)
{
  g_clear_pointer (&self->angles, g_array_unref);
  *self = (GstClGeometryRequest){ 0 };
}

void
gst_cl_geometry_request_ask (GstClGeometryRequest *self, GstPad *pad)
{
  gst_pointer_query_ask (pad, GST_QUERY_CUSTOM, QUERY_NAME, self);
}

GstClGeometryRequest *
gst_cl_geometry_request_parse (GstQuery *query)
{
  return gst_pointer_query_parse (query, QUERY_NAME);
}

gdouble
gst_cl_geometry_request_get_axis (
    const GstClGeometryRequest *self, guint columns)
{
  return self->has_axis ? self->axis : columns / 2.0;
}

gdouble
gst_cl_geometry_request_get_trial (
    const GstClGeometryRequest *self, guint trial)
{
  return self->axis + self->trial_step * (trial - (self->trials - 1) / 2.0);
}

gboolean
gst_cl_geometry_request_has_angles (const GstClGeometryRequest *self)
{
  return self->angles || self->has_range;
}

/* Takes one of @planned for each line. */
static GArray *
pick (const gdouble *planned, const guint *indices, guint count)
{
  GArray *angles = g_array_sized_new (FALSE, FALSE, sizeof (gdouble), count);

  g_array_set_size (angles, count);
  for (guint i = 0; i < count; i++)
    g_array_index (angles, gdouble, i) = planned[indices ? indices[i] : i];
  return angles;
}

GArray *
gst_cl_geometry_request_get_angles (const GstClGeometryRequest *self,
    const GstClScanLines *lines, GError **error)
{
  const guint planned = lines->indices ? lines->planned : lines->count;

  if (self->angles && self->angles->len == lines->count)
    return g_array_ref (self->angles);
  if (self->angles && self->angles->len != planned) {
    GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "There are %u angles in the property \"angles\", but the sinogram has "
        "%u rows. Give one angle for each row, or set angle-start and "
        "angle-range instead.",
        self->angles->len, planned);
    return NULL;
  }
  if (lines->angles && !gst_cl_geometry_request_has_angles (self))
    return pick (lines->angles, NULL, lines->count);

  g_autoptr (GArray) all = self->angles
      ? g_array_ref (self->angles)
      : gst_cl_angles_new_even (
            self->start, self->has_range ? self->range : 180, planned);
  return lines->indices
      ? pick (&g_array_index (all, gdouble, 0), lines->indices, lines->count)
      : g_steal_pointer (&all);
}
