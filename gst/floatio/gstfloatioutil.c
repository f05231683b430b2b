/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstfloatioutil.h"

#define MAX_THREADS 16
#define MIN_BYTES_PER_THREAD ((gsize) 256 * 1024)

static void
free_value (gpointer value)
{
  g_value_unset (value);
  g_free (value);
}

static void
store_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GValue *stored = g_value_init (g_new0 (GValue, 1), G_VALUE_TYPE (value));

  g_value_copy (value, stored);
  GST_OBJECT_LOCK (object);
  g_object_set_qdata_full (
      object, g_param_spec_get_name_quark (pspec), stored, free_value);
  GST_OBJECT_UNLOCK (object);
}

static void
load_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GST_OBJECT_LOCK (object);
  const GValue *stored =
      g_object_get_qdata (object, g_param_spec_get_name_quark (pspec));
  g_value_copy (
      stored ? stored : g_param_spec_get_default_value (pspec), value);
  GST_OBJECT_UNLOCK (object);
}

void
gst_floatio_install_property (gpointer klass, GParamSpec *pspec)
{
  GObjectClass *object_class = klass;

  object_class->set_property = store_property;
  object_class->get_property = load_property;
  /* Values are kept by name, so the id only has to be valid. */
  g_object_class_install_property (object_class, 1, pspec);
}

gboolean
gst_floatio_fail (GError **error, GQuark domain, gint code, const gchar *file,
    const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree gchar *cause = g_strdup_vprintf (format, args);
  va_end (args);
  g_set_error (error, domain, code, "%s: %s", file, cause);
  return FALSE;
}

void
gst_floatio_post_error (gpointer element, const GError *error)
{
  gst_element_message_full (element, GST_MESSAGE_ERROR, error->domain,
      error->code, g_utf8_make_valid (error->message, -1), NULL, __FILE__,
      GST_FUNCTION, __LINE__);
}

gchar *
gst_floatio_get_location (gpointer element, GError **error)
{
  g_autofree gchar *location = NULL;

  g_object_get (element, "location", &location, NULL);
  if (location && *location)
    return g_steal_pointer (&location);
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
      "No file is named: set the location property");
  return NULL;
}

typedef struct {
  GstFloatioRangeFunc func;
  gconstpointer data;
  guint first, end;
  GError *error;
} Range;

static void
run_range (gpointer data, gpointer unused)
{
  Range *range = data;

  range->func (range->data, range->first, range->end, &range->error);
}

gboolean
gst_floatio_run_parallel (GstFloatioRangeFunc func, gconstpointer data,
    guint first, guint end, gsize bytes, GError **error)
{
  guint64 items = end - first;
  guint threads = MIN (MAX_THREADS, MIN (items, bytes / MIN_BYTES_PER_THREAD));
  Range ranges[MAX_THREADS];
  gboolean ok = TRUE;

  /* Counting the processors reads a file, which a small frame would feel. */
  if (threads > 1) {
    guint processors = g_get_num_processors ();

    threads = MIN (threads, processors);
  }
  if (threads < 2)
    return func (data, first, end, error);

  GThreadPool *pool = g_thread_pool_new (run_range, NULL, -1, FALSE, NULL);
  for (guint i = 0; i < threads; i++) {
    ranges[i] = (Range){ func, data, first + items * i / threads,
      first + items * (i + 1) / threads };
    if (i > 0)
      g_thread_pool_push (pool, &ranges[i], NULL);
  }
  run_range (&ranges[0], NULL);
  g_thread_pool_free (pool, FALSE, TRUE);

  for (guint i = 0; i < threads; i++) {
    if (ranges[i].error) {
      g_propagate_error (ok ? error : NULL, ranges[i].error);
      ok = FALSE;
    }
  }
  return ok;
}
