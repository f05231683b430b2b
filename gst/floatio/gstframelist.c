/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstframelist.h"

#include <math.h>

#include "gstfloatioutil.h"
#include <gst/common/gstclscanmeta.h>

GstFrameList *
gst_frame_list_new (void)
{
  GstFrameList *list = g_new0 (GstFrameList, 1);

  list->entries = g_array_new (FALSE, FALSE, sizeof (GstFrameEntry));
  list->inputs = g_ptr_array_new_with_free_func (g_free);
  list->warnings = g_ptr_array_new_with_free_func (g_free);
  list->line_angles =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  return list;
}

void
gst_frame_list_free (GstFrameList *list)
{
  g_array_unref (list->entries);
  g_ptr_array_unref (list->inputs);
  g_ptr_array_unref (list->warnings);
  g_hash_table_unref (list->line_angles);
  g_free (list->shape_origin);
  g_free (list);
}

gboolean
gst_frame_list_add_shape (GstFrameList *list, const gchar *name,
    const GstFrameShape *shape, GError **error)
{
  GstFrameShape *common = &list->shape;

  if (!gst_frame_check_sides (
          name, "frame", shape->width, shape->height, error))
    return FALSE;
  if (!list->shape_origin) {
    list->shape_origin = g_strdup (name);
    *common = *shape;
  }
  if (shape->width != common->width || shape->height != common->height)
    return gst_floatio_fail_stream (error, FORMAT, name,
        "frames differ in size: this is %ux%u, but %s is %ux%u", shape->width,
        shape->height, list->shape_origin, common->width, common->height);
  common->format = MAX (common->format, shape->format);
  return TRUE;
}

GstFrameEntry *
gst_frame_list_add (
    GstFrameList *list, GstFrameKind kind, guint source, guint index)
{
  GstFrameEntry entry = { kind, source, index, list->planned, NAN };

  g_array_append_val (list->entries, entry);
  list->projections += kind == GST_FRAME_KIND_PROJECTION;
  list->planned += kind == GST_FRAME_KIND_PROJECTION;
  return gst_frame_list_get (list, list->entries->len - 1);
}

void
gst_frame_list_add_input (GstFrameList *list, const gchar *path)
{
  g_ptr_array_add (list->inputs, g_strdup (path));
}

void
gst_frame_list_warn (GstFrameList *list, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_ptr_array_add (list->warnings, g_strdup_vprintf (format, args));
  va_end (args);
}

void
gst_frame_list_set_line_angles (
    GstFrameList *list, guint source, GArray *angles)
{
  g_hash_table_insert (
      list->line_angles, GUINT_TO_POINTER (source), g_array_ref (angles));
}

gboolean
gst_frame_list_check_line_angles (const GstFrameList *list, GstRowRange rows,
    const gchar *name, GError **error)
{
  GHashTableIter iter;
  gpointer value;

  g_hash_table_iter_init (&iter, list->line_angles);
  while (rows.count < list->shape.height &&
      g_hash_table_iter_next (&iter, NULL, &value)) {
    const GArray *angles = value;

    if (angles->len != list->shape.height)
      return gst_floatio_fail_resource (error, SETTINGS, name,
          "records %u angles for sinograms of %u lines, so those of first-row "
          "and rows are unknown; set read-angles=false",
          angles->len, list->shape.height);
  }
  return TRUE;
}

/* Marks the places of a @range such as "7" or "20-29". */
static gboolean
mark_range (const gchar *range, guint8 *is_marked, guint places)
{
  g_auto (GStrv) ends = g_strsplit (range, "-", 2);
  guint64 first, last;

  if (places == 0 ||
      !g_ascii_string_to_unsigned (ends[0], 10, 0, places - 1, &first, NULL) ||
      !g_ascii_string_to_unsigned (
          ends[1] ? ends[1] : ends[0], 10, first, places - 1, &last, NULL))
    return FALSE;
  memset (is_marked + first, TRUE, last + 1 - first);
  return TRUE;
}

gboolean
gst_frame_list_skip (
    GstFrameList *list, const gchar *ranges, const gchar *name, GError **error)
{
  g_autofree guint8 *is_skipped = g_malloc0 (list->planned);
  g_auto (GStrv) items = g_strsplit (ranges, ",", -1);
  guint kept = 0;

  for (gchar **item = items; *item; item++) {
    if (*g_strstrip (*item) && !mark_range (*item, is_skipped, list->planned))
      return gst_floatio_fail_resource (error, SETTINGS, name,
          "skip has \"%s\", but takes numbers and ranges such as 7,20-29, and "
          "the %u projections count from 0",
          *item, list->planned);
  }
  for (guint i = 0; i < list->entries->len; i++) {
    const GstFrameEntry *entry = gst_frame_list_get (list, i);

    if (entry->kind == GST_FRAME_KIND_PROJECTION && is_skipped[entry->place])
      list->projections--;
    else
      *gst_frame_list_get (list, kept++) = *entry;
  }
  g_array_set_size (list->entries, kept);
  return TRUE;
}

static gint
compare_kinds (gconstpointer a, gconstpointer b)
{
  const GstFrameEntry *first = a, *second = b;

  return (gint) first->kind - (gint) second->kind;
}

gboolean
gst_frame_list_finish (GstFrameList *list, const gchar *name, GError **error)
{
  if (list->projections == 0)
    return gst_floatio_fail_stream (
        error, FORMAT, name, "there are no projections");
  if (list->projections < list->entries->len)
    g_array_sort (list->entries, compare_kinds); /* a stable sort */
  return gst_frame_check_count (name, list->entries->len, error);
}

#define DEFINE_FIELD(name, text) \
  static GQuark name##_quark (void) \
  { \
    static gsize quark; \
    if (g_once_init_enter (&quark)) \
      g_once_init_leave (&quark, g_quark_from_static_string (text)); \
    return quark; \
  }

DEFINE_FIELD (kind, GST_CL_SCAN_META_KIND)
DEFINE_FIELD (row, GST_CL_SCAN_META_ROW)
DEFINE_FIELD (projections, GST_CL_SCAN_META_PROJECTIONS)
DEFINE_FIELD (planned, GST_CL_SCAN_META_PLANNED)
DEFINE_FIELD (index, GST_CL_SCAN_META_INDEX)
DEFINE_FIELD (detector_rows, GST_CL_SCAN_META_DETECTOR_ROWS)

static void
set_if_known (GstStructure *fields, const gchar *name, gdouble value)
{
  if (value > 0)
    gst_structure_set (fields, name, G_TYPE_DOUBLE, value, NULL);
}

/* Sinograms that were resized get all their angles, as before they were saved.
 * clbackproject refuses those unless it has its own. */
static void
set_line_angles (
    GstStructure *fields, const GArray *angles, GstRowRange rows, guint height)
{
  if (angles->len != height)
    rows = (GstRowRange){ 0, angles->len };
  gst_cl_scan_fields_set_angles (
      fields, &g_array_index (angles, gdouble, rows.first), rows.count);
}

void
gst_frame_list_add_scan_meta (const GstFrameList *list,
    const GstFrameEntry *entry, GstRowRange rows, GstBuffer *buffer)
{
  static const gchar *const kinds[] = { GST_CL_SCAN_KIND_DARK,
    GST_CL_SCAN_KIND_FLAT, GST_CL_SCAN_KIND_PROJECTION };
  GstStructure *fields = gst_custom_meta_get_structure (
      gst_buffer_add_custom_meta (buffer, GST_CL_SCAN_META_NAME));
  const GArray *line_angles =
      g_hash_table_lookup (list->line_angles, GUINT_TO_POINTER (entry->source));

  /* Looking these names up would take a tenth of a small frame's time. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gst_structure_id_set (fields, kind_quark (), G_TYPE_STRING,
      kinds[entry->kind], row_quark (), G_TYPE_UINT, rows.first,
      projections_quark (), G_TYPE_UINT, list->projections, planned_quark (),
      G_TYPE_UINT, list->planned, index_quark (), G_TYPE_UINT, entry->place,
      detector_rows_quark (), G_TYPE_UINT, list->shape.height, NULL);
  G_GNUC_END_IGNORE_DEPRECATIONS
  set_if_known (fields, GST_CL_SCAN_META_PIXEL_SIZE, list->setup.pixel_size);
  set_if_known (fields, GST_CL_SCAN_META_DISTANCE, list->setup.distance);
  set_if_known (fields, GST_CL_SCAN_META_ENERGY, list->setup.energy);
  if (isfinite (entry->angle))
    gst_structure_set (
        fields, GST_CL_SCAN_META_ANGLE, G_TYPE_DOUBLE, entry->angle, NULL);
  if (line_angles)
    set_line_angles (fields, line_angles, rows, list->shape.height);
}
