/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstvolume.h"

#include <math.h>

#include <gst/common/gstclscanmeta.h>

/* An application may give a number any type. */
static gdouble
to_number (const GValue *value)
{
  g_auto (GValue) number = G_VALUE_INIT;

  g_value_init (&number, G_TYPE_DOUBLE);
  return value && g_value_transform (value, &number)
      ? g_value_get_double (&number)
      : NAN;
}

static gdouble
get_number (const GstStructure *scan, const gchar *name)
{
  return scan ? to_number (gst_structure_get_value (scan, name)) : NAN;
}

/* Gives NAN for what is no count. */
static gdouble
get_count (const GstStructure *scan, const gchar *name)
{
  gdouble number = get_number (scan, name);

  return number >= 0 && number <= G_MAXINT ? floor (number) : NAN;
}

static gint
get_image_key (const GstStructure *scan)
{
  static const gchar *const kinds[] = { GST_CL_SCAN_KIND_PROJECTION,
    GST_CL_SCAN_KIND_FLAT, GST_CL_SCAN_KIND_DARK };

  for (guint key = 0; scan && key < G_N_ELEMENTS (kinds); key++) {
    if (g_strcmp0 (gst_structure_get_string (scan, GST_CL_SCAN_META_KIND),
            kinds[key]) == 0)
      return key;
  }
  return -1;
}

GstVolumeFrame
gst_volume_frame_new (const GstFrameShape *shape, const GstStructure *scan)
{
  GstValueRange range = { get_number (scan, GST_CL_SCAN_META_VALUE_MIN),
    get_number (scan, GST_CL_SCAN_META_VALUE_MAX) };

  return (GstVolumeFrame){
    .shape = *shape,
    .row = get_count (scan, GST_CL_SCAN_META_ROW),
    .angle = get_number (scan, GST_CL_SCAN_META_ANGLE),
    .axis = get_number (scan, GST_CL_SCAN_META_AXIS),
    .image_key = gst_volume_count_planned (scan) ? -1 : get_image_key (scan),
    .range =
        shape->format <= GST_FRAME_GRAY16 && isfinite (range.high - range.low)
        ? range
        : (GstValueRange){ NAN, NAN },
  };
}

guint64
gst_volume_frame_get_size (const GstVolumeFrame *frame)
{
  return gst_frame_shape_row_size (&frame->shape) * frame->shape.height;
}

guint64
gst_volume_count_planned (const GstStructure *scan)
{
  return fmax (get_count (scan, GST_CL_SCAN_META_ROWS), 0) *
      fmax (get_count (scan, GST_CL_SCAN_META_TRIALS), 1);
}

gboolean
gst_volume_is_sweep (const GstVolume *volume)
{
  return get_count (volume->scan, GST_CL_SCAN_META_TRIALS) > 0;
}

gboolean
gst_volume_has_slices (const GstVolume *volume)
{
  return gst_volume_count_planned (volume->scan) > 0;
}

gboolean
gst_volume_has_one_shape (const GstVolume *volume)
{
  for (guint i = 1; i < volume->length; i++) {
    if (memcmp (&volume->frames[i].shape, &volume->frames[0].shape,
            sizeof (GstFrameShape)) != 0)
      return FALSE;
  }
  return TRUE;
}

gdouble
gst_volume_get_detector_rows (const GstVolume *volume)
{
  return get_count (volume->scan, GST_CL_SCAN_META_DETECTOR_ROWS);
}

gdouble
gst_volume_get_pixel_size (const GstVolume *volume)
{
  gdouble size = get_number (volume->scan, GST_CL_SCAN_META_PIXEL_SIZE);

  return isfinite (size) && size > 0 ? size : 0;
}

gdouble
gst_volume_get_scale (const GstVolume *volume)
{
  const GstVolumeFrame *first = &volume->frames[0];

  return (first->range.high - first->range.low) /
      (first->shape.format == GST_FRAME_GRAY8 ? G_MAXUINT8 : G_MAXUINT16);
}

/* A slice is one row of the detector, and a projection as many as it is high.
 */
GstRowRange
gst_volume_find_rows (const GstVolume *volume, gboolean as_planned)
{
  gboolean has_slices = gst_volume_has_slices (volume);
  gdouble first = NAN, end = NAN;

  for (guint i = 0; i < volume->length; i++) {
    const GstVolumeFrame *frame = &volume->frames[i];

    first = fmin (first, frame->row);
    end = fmax (end, frame->row + (has_slices ? 1 : frame->shape.height));
  }
  if (as_planned && has_slices)
    end = first + get_count (volume->scan, GST_CL_SCAN_META_ROWS);
  return isnan (first) ? (GstRowRange){ 0 }
                       : (GstRowRange){ first, end - first };
}

static void
record_number (GstStructure *record, const gchar *name, gdouble number)
{
  if (isfinite (number))
    gst_structure_set (record, name, G_TYPE_DOUBLE, number, NULL);
}

static void
record_value (GstStructure *record, const gchar *field, const GValue *value)
{
  g_autofree gchar *name = g_strcanon (
      g_strdup (field), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  const gchar *text = NULL;

  if (G_VALUE_HOLDS_ENUM (value)) {
    const GEnumValue *choice = g_enum_get_value (
        g_type_class_peek (G_VALUE_TYPE (value)), g_value_get_enum (value));

    text = choice ? choice->value_nick : NULL;
  } else if (G_VALUE_HOLDS_BOOLEAN (value)) {
    text = g_value_get_boolean (value) ? "true" : "false";
  } else if (G_VALUE_HOLDS_STRING (value)) {
    text = g_value_get_string (value);
  } else if (GST_VALUE_HOLDS_ARRAY (value)) {
    if (gst_value_array_get_size (value) > 0 &&
        G_VALUE_HOLDS_DOUBLE (gst_value_array_get_value (value, 0)))
      gst_structure_set_value (record, name, value);
  } else {
    record_number (record, name, to_number (value));
  }
  if (text) {
    g_autofree gchar *valid = g_utf8_make_valid (text, -1);

    gst_structure_set (record, name, G_TYPE_STRING, valid, NULL);
  }
}

static void
record_scan (GstStructure *record, const GstStructure *scan)
{
  static const gchar *const fields[] = { GST_CL_SCAN_META_DETECTOR_ROWS,
    GST_CL_SCAN_META_PIXEL_SIZE, GST_CL_SCAN_META_ENERGY,
    GST_CL_SCAN_META_DISTANCE, GST_CL_SCAN_META_AXIS, GST_CL_SCAN_META_TILT,
    GST_CL_SCAN_META_OVERLAP, GST_CL_SCAN_META_TRIALS,
    GST_CL_SCAN_META_ANGLES };
  g_autoptr (GstStructure) settings = NULL;
  g_autoptr (GArray) used = NULL;

  gst_structure_get (
      scan, GST_CL_SCAN_META_SETTINGS, GST_TYPE_STRUCTURE, &settings, NULL);
  for (gint i = 0; settings && i < gst_structure_n_fields (settings); i++) {
    const gchar *name = gst_structure_nth_field_name (settings, i);

    record_value (record, name, gst_structure_get_value (settings, name));
  }
  for (guint i = 0; i < G_N_ELEMENTS (fields); i++) {
    if (gst_structure_has_field (scan, fields[i]))
      record_value (
          record, fields[i], gst_structure_get_value (scan, fields[i]));
  }
  if (gst_structure_get (
          scan, GST_CL_SCAN_META_USED_ANGLES, G_TYPE_ARRAY, &used, NULL))
    gst_cl_scan_fields_set_angles (
        record, &g_array_index (used, gdouble, 0), used->len);
}

/* Records the double at @offset in each frame, if any frame has it. */
static void
record_each (GstStructure *record, const gchar *name, const GstVolume *volume,
    gsize offset)
{
  g_auto (GValue) list = G_VALUE_INIT;
  GValue item = G_VALUE_INIT;
  gboolean is_known = FALSE;

  gst_value_array_init (&list, volume->length);
  g_value_init (&item, G_TYPE_DOUBLE);
  for (guint i = 0; i < volume->length; i++) {
    gdouble number = G_STRUCT_MEMBER (gdouble, &volume->frames[i], offset);

    is_known |= isfinite (number);
    g_value_set_double (&item, number);
    gst_value_array_append_value (&list, &item);
  }
  if (is_known)
    gst_structure_set_value (record, name, &list);
}

GstStructure *
gst_volume_describe (const GstVolume *volume)
{
  GstStructure *record = gst_structure_new_empty ("record");
  GstRowRange rows = gst_volume_find_rows (volume, FALSE);

  if (volume->raw_file) {
    g_autofree gchar *valid = g_utf8_make_valid (volume->raw_file, -1);

    gst_structure_set (record, GST_VOLUME_RAW_FILE, G_TYPE_STRING, valid, NULL);
  }
  if (!volume->scan)
    return record;
  if (rows.count > 0) {
    record_number (record, GST_VOLUME_FIRST_ROW, rows.first);
    record_number (record, GST_VOLUME_ROWS, rows.count);
  }
  record_number (record, "value_min", volume->frames[0].range.low);
  record_number (record, "value_max", volume->frames[0].range.high);
  record_scan (record, volume->scan);
  /* Slices keep the angles of the sinograms that they were made from. */
  if (gst_structure_has_field (record, GST_VOLUME_ANGLES) &&
      !gst_structure_has_field (record, "clbackproject_method"))
    gst_structure_set (
        record, GST_VOLUME_CONTENT, G_TYPE_STRING, GST_VOLUME_SINOGRAMS, NULL);
  if (gst_volume_is_sweep (volume))
    record_each (
        record, "axis_pos", volume, G_STRUCT_OFFSET (GstVolumeFrame, axis));
  if (!gst_volume_has_slices (volume))
    record_each (record, GST_VOLUME_ANGLES, volume,
        G_STRUCT_OFFSET (GstVolumeFrame, angle));
  return record;
}
