/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclscanset.h"

#include <gst/cl/core/gstclerror.h>
#include <math.h>

#include "gstclscanfields.h"
#include "projection/gstclunusablequery.h"

void
gst_cl_scan_set_clear (GstClScanSet *self)
{
  g_clear_pointer (&self->angles, g_array_unref);
  g_clear_pointer (&self->indices, g_array_unref);
  g_clear_pointer (&self->serials, g_array_unref);
  g_clear_pointer (&self->usable, g_array_unref);
  gst_clear_structure (&self->shared);
  *self = (GstClScanSet){ 0 };
}

void
gst_cl_scan_set_begin (GstClScanSet *self, GstBuffer *first, guint length)
{
  const GstStructure *fields = gst_cl_scan_meta_get (first);
  const guint announced =
      gst_cl_scan_meta_get_count (first, GST_CL_SCAN_META_PROJECTIONS);

  gst_cl_scan_set_clear (self);
  self->expected = length > 0 ? length : announced;
  if (self->expected == announced)
    self->planned =
        gst_cl_scan_meta_get_count (first, GST_CL_SCAN_META_PLANNED);
  self->start = GST_BUFFER_PTS (first);
  self->indices = g_array_new (FALSE, FALSE, sizeof (guint));
  self->serials = g_array_new (FALSE, FALSE, sizeof (guint));
  if (!isnan (gst_cl_scan_meta_get_number (first, GST_CL_SCAN_META_ANGLE)))
    self->angles = g_array_new (FALSE, FALSE, sizeof (gdouble));

  self->shared = fields ? gst_structure_copy (fields)
                        : gst_structure_new_empty (GST_CL_SCAN_META_NAME);
  gst_structure_remove_fields (self->shared, GST_CL_SCAN_META_KIND,
      GST_CL_SCAN_META_ANGLE, GST_CL_SCAN_META_ANGLES,
      GST_CL_SCAN_META_PROJECTIONS, GST_CL_SCAN_META_PLANNED,
      GST_CL_SCAN_META_INDEX, GST_CL_SCAN_META_SERIAL, NULL);
}

gboolean
gst_cl_scan_set_add (GstClScanSet *self, GstBuffer *projection, GError **error)
{
  const gdouble angle =
      gst_cl_scan_meta_get_number (projection, GST_CL_SCAN_META_ANGLE);
  const gboolean has_angle = !isnan (angle);
  const gdouble place =
      gst_cl_scan_meta_get_number (projection, GST_CL_SCAN_META_INDEX);
  const gboolean has_place = place >= self->count && place < self->planned;
  const guint index = has_place ? place : 0;
  const guint serial =
      gst_cl_scan_meta_get_count (projection, GST_CL_SCAN_META_SERIAL);

  if (has_angle != (self->angles != NULL)) {
    GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "Only one of projections 0 and %u has an angle. Give one to all of "
        "them or to none.",
        self->count);
    return FALSE;
  }

  if (has_angle)
    g_array_append_val (self->angles, angle);
  if (!has_place)
    self->planned = 0;
  g_array_append_val (self->indices, index);
  g_array_append_val (self->serials, serial);
  self->count++;
  self->last = GST_BUFFER_PTS (projection);
  self->last_duration = GST_BUFFER_DURATION (projection);
  return TRUE;
}

gboolean
gst_cl_scan_set_close (GstClScanSet *self, GstPad *pad, GError **error)
{
  g_autofree gboolean *is_unusable = g_new0 (gboolean, self->count);

  gst_cl_unusable_query_ask (pad,
      &(GstClUnusableQuery){
          &g_array_index (self->serials, guint, 0), is_unusable, self->count });
  self->usable = g_array_sized_new (FALSE, FALSE, sizeof (guint), self->count);
  for (guint i = 0; i < self->count; i++)
    if (!is_unusable[i])
      g_array_append_val (self->usable, i);
  if (self->usable->len > 0)
    return TRUE;

  GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "None of the %u projections has any beam. Check the darks and flats.",
      self->count);
  return FALSE;
}

GstClScanLines
gst_cl_scan_set_get_lines (const GstClScanSet *self)
{
  return (GstClScanLines){
    self->count,
    self->angles ? &g_array_index (self->angles, gdouble, 0) : NULL,
    self->planned > 0 ? &g_array_index (self->indices, guint, 0) : NULL,
    self->planned,
  };
}

static gboolean
copy_field (GQuark field, const GValue *value, gpointer to)
{
  gst_structure_id_set_value (to, field, value);
  return TRUE;
}

GstBuffer *
gst_cl_scan_set_describe (const GstClScanSet *self, GstClRowSpan rows)
{
  const GstClScanLines lines = gst_cl_scan_set_get_lines (self);
  const guint planned = lines.indices ? lines.planned : lines.count;
  GstBuffer *metadata = gst_buffer_new ();
  GstStructure *fields = gst_cl_scan_meta_ensure (metadata);
  g_autoptr (GArray) angles = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autoptr (GArray) indices = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < self->usable->len; i++) {
    const guint place = g_array_index (self->usable, guint, i);

    g_array_append_vals (
        indices, lines.indices ? &lines.indices[place] : &place, 1);
    if (lines.angles)
      g_array_append_vals (angles, &lines.angles[place], 1);
  }

  gst_structure_foreach (self->shared, copy_field, fields);
  gst_structure_set (fields, GST_CL_SCAN_META_FIRST_ROW, G_TYPE_UINT,
      rows.first, GST_CL_SCAN_META_ROWS, G_TYPE_UINT, rows.count, NULL);
  if (lines.angles)
    gst_cl_scan_fields_set_angles (
        fields, &g_array_index (angles, gdouble, 0), angles->len);
  if (indices->len < planned)
    gst_structure_set (fields, GST_CL_SCAN_META_INDICES, G_TYPE_ARRAY, indices,
        GST_CL_SCAN_META_PLANNED, G_TYPE_UINT, planned, NULL);
  return metadata;
}

static GstClockTime
find_duration (const GstClScanSet *self)
{
  if (!GST_CLOCK_TIME_IS_VALID (self->start) ||
      !GST_CLOCK_TIME_IS_VALID (self->last) || self->last < self->start)
    return GST_CLOCK_TIME_NONE;
  if (GST_CLOCK_TIME_IS_VALID (self->last_duration))
    return self->last - self->start + self->last_duration;
  return gst_util_uint64_scale (
      self->last - self->start, self->count, MAX (self->count - 1, 1));
}

void
gst_cl_scan_set_stamp (const GstClScanSet *self, GstBuffer *metadata, guint row,
    GstClRowSpan rows, gboolean is_delayed)
{
  const GstClockTime duration = find_duration (self);
  const guint share = row - rows.first;

  gst_structure_set (gst_cl_scan_meta_get (metadata), GST_CL_SCAN_META_ROW,
      G_TYPE_UINT, row, NULL);
  if (GST_CLOCK_TIME_IS_VALID (duration)) {
    const GstClockTime start =
        is_delayed ? self->last + duration / rows.count : self->start;
    const GstClockTime offset =
        gst_util_uint64_scale (duration, share, rows.count);

    GST_BUFFER_PTS (metadata) = start + offset;
    GST_BUFFER_DURATION (metadata) =
        gst_util_uint64_scale (duration, share + 1, rows.count) - offset;
  }
}
