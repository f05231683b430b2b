/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclscanfields.h"

#include <gst/cl/core/gstclerror.h>
#include <gst/common/gstvaluenumber.h>
#include <math.h>

GArray *
gst_cl_angles_from_value (
    const GValue *list, guint rows, const gchar *source, GError **error)
{
  if (!GST_VALUE_HOLDS_ARRAY (list)) {
    GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "The angles of %s are a %s. Give a GstValueArray of degrees.", source,
        G_VALUE_TYPE_NAME (list));
    return NULL;
  }

  const guint count = gst_value_array_get_size (list);
  if (count != rows) {
    GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "There are %u angles in %s, but the sinogram has %u rows. Give one "
        "angle for each row, or set angle-start and angle-range instead.",
        count, source, rows);
    return NULL;
  }

  g_autoptr (GArray) angles =
      g_array_sized_new (FALSE, FALSE, sizeof (gdouble), count);

  g_array_set_size (angles, count);
  for (guint i = 0; i < count; i++) {
    const gdouble angle =
        gst_value_get_number (gst_value_array_get_value (list, i));

    if (!isfinite (angle)) {
      GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
          "Angle %u (counted from 0) of %s is not a finite number. Correct it, "
          "or set angle-start and angle-range instead.",
          i, source);
      return NULL;
    }
    g_array_index (angles, gdouble, i) = angle;
  }
  return g_steal_pointer (&angles);
}

static const GValue *
get_field (GstBuffer *frame, const gchar *field)
{
  const GstStructure *fields = gst_cl_scan_meta_get (frame);

  return fields ? gst_structure_get_value (fields, field) : NULL;
}

gdouble
gst_cl_scan_meta_get_number (GstBuffer *frame, const gchar *field)
{
  const GValue *value = get_field (frame, field);

  return value ? gst_value_get_number (value) : NAN;
}

guint
gst_cl_scan_meta_get_count (GstBuffer *frame, const gchar *field)
{
  const gdouble count = gst_cl_scan_meta_get_number (frame, field);

  return count > 0 ? MIN (count, G_MAXINT) : 0;
}

const GValue *
gst_cl_scan_meta_get_angles (GstBuffer *sinogram)
{
  return get_field (sinogram, GST_CL_SCAN_META_ANGLES);
}

void
gst_cl_scan_meta_record_settings (
    GstBuffer *frame, GstClFilter *filter, const gchar *const *names)
{
  g_autoptr (GstClSettings) settings = gst_cl_filter_get_settings (filter);
  const GstElementFactory *factory =
      gst_element_get_factory (GST_ELEMENT (filter));

  for (; *names; names++) {
    g_autofree gchar *name =
        g_strconcat (GST_OBJECT_NAME (factory), ".", *names, NULL);

    gst_cl_scan_meta_record (
        frame, name, gst_cl_settings_get (settings, *names));
  }
}
