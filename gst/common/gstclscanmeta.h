/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The GstCustomMeta that says what a frame of a tomographic scan is. Header
 * only, so that both plugins share it without sharing a library. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

#define GST_CL_SCAN_META_NAME "GstClScanMeta"

/* Every field is optional. An element keeps the fields that it does not know,
 * so what a source says about a scan reaches the sink. */

/* Darks, flats and projections. */

/* string: one of the three kinds below */
#define GST_CL_SCAN_META_KIND "kind"
/* double: a projection's angle in degrees */
#define GST_CL_SCAN_META_ANGLE "angle"
/* uint: how many projections are sent; the set is whole when all have come */
#define GST_CL_SCAN_META_PROJECTIONS "projections"
/* uint: how many projections the scan was planned with, including those that
 * are skipped or were never written. angle-range spreads over these. */
#define GST_CL_SCAN_META_PLANNED "planned"
/* uint: how many of the planned projections were taken before this frame */
#define GST_CL_SCAN_META_INDEX "index"

/* All frames. */

/* uint: the detector row of a sinogram or slice, or of a projection's first
 * line */
#define GST_CL_SCAN_META_ROW "row"
/* uint: the height of the whole detector, whichever rows are read */
#define GST_CL_SCAN_META_DETECTOR_ROWS "detector-rows"
/* double: the side of a pixel at the sample, and so of a voxel, in metres */
#define GST_CL_SCAN_META_PIXEL_SIZE "pixel-size"
/* double: the beam's energy in keV */
#define GST_CL_SCAN_META_ENERGY "energy"
/* double: from the sample to the detector, in metres */
#define GST_CL_SCAN_META_DISTANCE "distance"
/* GstStructure: what was done to the frame, for a sink to record. See
 * gst_cl_scan_meta_record(). */
#define GST_CL_SCAN_META_SETTINGS "settings"

/* Sinograms and slices. */

/* uint: the volume has this many rows, from FIRST_ROW on. It is whole when each
 * has come, TRIALS times in an axis sweep. */
#define GST_CL_SCAN_META_ROWS "rows"
#define GST_CL_SCAN_META_FIRST_ROW "first-row"
/* GstValueArray of doubles: the angle of each line of the sinogram in degrees
 */
#define GST_CL_SCAN_META_ANGLES "angles"
/* GArray of doubles: the angles that a slice was made with. Frames share it,
 * where a copy of ANGLES can take longer than the slice. */
#define GST_CL_SCAN_META_USED_ANGLES "used-angles"
/* double: where the rotation axis meets the middle of the detector's height, as
 * column index + 0.5. Only a frame whose geometry is settled has it. */
#define GST_CL_SCAN_META_AXIS "axis-pos"
/* double: the axis tilt that was corrected, in degrees; positive if the axis
 * lies further right in later rows */
#define GST_CL_SCAN_META_TILT "axis-tilt"
/* double: in a half-acquisition, how many columns both half turns see */
#define GST_CL_SCAN_META_OVERLAP "overlap"
/* uint: in an axis sweep, which of TRIALS this is. AXIS is its label. */
#define GST_CL_SCAN_META_TRIAL "trial"
#define GST_CL_SCAN_META_TRIALS "trials"
/* double: in integers made from floats, the values that black and white stand
 * for */
#define GST_CL_SCAN_META_VALUE_MIN "value-min"
#define GST_CL_SCAN_META_VALUE_MAX "value-max"

#define GST_CL_SCAN_KIND_DARK "dark"
#define GST_CL_SCAN_KIND_FLAT "flat"
#define GST_CL_SCAN_KIND_PROJECTION "projection"

/* Registers the meta unless the other plugin or the application has. Call it
 * before the functions below. It has no tags, so filters and copies keep it. */
static inline void
gst_cl_scan_meta_register (void)
{
  static const gchar *no_tags[] = { NULL };
  /* Each plugin has its own copy of a static lock; the registry's is shared. */
  GstRegistry *registry = gst_registry_get ();

  GST_OBJECT_LOCK (registry);
  if (!gst_meta_get_info (GST_CL_SCAN_META_NAME))
    gst_meta_register_custom (GST_CL_SCAN_META_NAME, no_tags, NULL, NULL, NULL);
  GST_OBJECT_UNLOCK (registry);
}

/* Returns the buffer's fields, owned by the buffer, or NULL if it has none. */
static inline GstStructure *
gst_cl_scan_meta_get (GstBuffer *buffer)
{
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta (buffer, GST_CL_SCAN_META_NAME);

  return meta ? gst_custom_meta_get_structure (meta) : NULL;
}

/* Returns the fields of a writable buffer, adding the meta if it is missing. */
static inline GstStructure *
gst_cl_scan_meta_ensure (GstBuffer *buffer)
{
  if (!gst_cl_scan_meta_get (buffer))
    gst_buffer_add_custom_meta (buffer, GST_CL_SCAN_META_NAME);
  return gst_cl_scan_meta_get (buffer);
}

static inline void
gst_cl_scan_fields_set_angles (
    GstStructure *fields, const gdouble *degrees, guint count)
{
  GValue list = G_VALUE_INIT;

  gst_value_array_init (&list, count);
  for (guint i = 0; i < count; i++) {
    GValue angle = G_VALUE_INIT;

    g_value_set_double (g_value_init (&angle, G_TYPE_DOUBLE), degrees[i]);
    gst_value_array_append_and_take_value (&list, &angle);
  }
  gst_structure_take_value (fields, GST_CL_SCAN_META_ANGLES, &list);
}

/* Keeps @fields true for a frame that is cut from line @crop_y on and resized.
 * The factors are input pixels for each output pixel. */
static inline void
gst_cl_scan_meta_scale (
    GstStructure *fields, gdouble x_factor, gdouble y_factor, guint crop_y)
{
  /* The lines of a sinogram or slice are no detector rows. */
  const gboolean is_projection =
      !gst_structure_has_field (fields, GST_CL_SCAN_META_ROWS);
  gdouble size;
  guint rows;

  if (gst_structure_get_double (fields, GST_CL_SCAN_META_PIXEL_SIZE, &size))
    gst_structure_set (fields, GST_CL_SCAN_META_PIXEL_SIZE, G_TYPE_DOUBLE,
        size * x_factor, NULL);
  if (is_projection &&
      gst_structure_get_uint (fields, GST_CL_SCAN_META_ROW, &rows))
    gst_structure_set (fields, GST_CL_SCAN_META_ROW, G_TYPE_UINT,
        (guint) ((rows + crop_y) / y_factor + 0.5), NULL);
  if (is_projection &&
      gst_structure_get_uint (fields, GST_CL_SCAN_META_DETECTOR_ROWS, &rows))
    gst_structure_set (fields, GST_CL_SCAN_META_DETECTOR_ROWS, G_TYPE_UINT,
        (guint) (rows / y_factor + 0.5), NULL);
}

/* Notes a setting that shaped the writable @buffer. @name is
 * "element.property", and @value, a number, boolean, enum or string, is copied.
 */
static inline void
gst_cl_scan_meta_record (
    GstBuffer *buffer, const gchar *name, const GValue *value)
{
  GstStructure *fields = gst_cl_scan_meta_ensure (buffer);
  GstStructure *settings = NULL;
  GValue boxed = G_VALUE_INIT;

  if (!gst_structure_get (fields, GST_CL_SCAN_META_SETTINGS, GST_TYPE_STRUCTURE,
          &settings, NULL))
    settings = gst_structure_new_empty (GST_CL_SCAN_META_SETTINGS);
  gst_structure_set_value (settings, name, value);
  g_value_take_boxed (g_value_init (&boxed, GST_TYPE_STRUCTURE), settings);
  gst_structure_take_value (fields, GST_CL_SCAN_META_SETTINGS, &boxed);
}

G_END_DECLS
