/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:tracer-cltiming
 *
 * Logs the device's own times for every OpenCL kernel and transfer, and the
 * host's for compiles, copies and waits. It prints a table when the pipeline
 * stops, and with `interval=SECONDS` also while it runs.
 *
 * |[
 * GST_TRACERS="cltiming(file=trace.json)" GST_DEBUG=GST_TRACER:7 \
 *     gst-launch-1.0 videotestsrc num-buffers=100 ! clsobel ! fakesink
 * ]|
 */
#include <gst/common/gstvaluenumber.h>

#include "gst/plugin.h"
#include "gstcltimeline.h"
#include "gstcltimingrecords.h"
#include "gstcltimingtable.h"

#define POLL_INTERVAL (10 * G_TIME_SPAN_MILLISECOND)
/* Offsets from the host's clock that differ by less belong to one device. */
#define SAME_CLOCK ((gint64) GST_SECOND / 2)
#define SHORTEST_COMPILE (20 * GST_MSECOND)

G_DECLARE_FINAL_TYPE (
    GstClTimingTracer, gst_cl_timing_tracer, GST, CL_TIMING_TRACER, GstTracer)

/* Streaming threads only append to @incoming. A thread of the tracer's own
 * picks up the commands that have finished. */
struct _GstClTimingTracer {
  GstTracer parent;

  GMutex incoming_lock;
  GCond wake;
  GQueue incoming;
  GThread *poller; /* started by the first command */
  gboolean stopping;

  GMutex report_lock;
  GQueue unfinished;
  GstClTimingTable *table;
  GstClTimeline *timeline;
  GHashTable *running_pipelines;
  GArray *clock_offsets;
  GHashTable *launched; /* each element's kernels that have run */
  guint64 device_end;
  gint64 interval, printed_at; /* in microseconds; no interval is 0 */
};

G_DEFINE_FINAL_TYPE (GstClTimingTracer, gst_cl_timing_tracer, GST_TYPE_TRACER)

/* A device's clock may count from anything, so each has an offset of its own.
 * One offset for all its commands keeps the gaps between them exact. */
static void
move_to_host_clock (GstClTimingTracer *self, GstClTiming *timing)
{
  const gint64 exact = timing->host_queued - timing->queued;
  GArray *offsets = self->clock_offsets;
  guint i = 0;

  while (i < offsets->len &&
      ABS (g_array_index (offsets, gint64, i) - exact) > SAME_CLOCK)
    i++;
  if (i == offsets->len)
    g_array_append_val (offsets, exact);

  const gint64 offset = g_array_index (offsets, gint64, i);
  timing->queued += offset;
  timing->start += offset;
  timing->end += offset;
}

static void
report (GstClTimingTracer *self, const GstClTiming *timing)
{
  gst_cl_timing_table_add (self->table, timing);
  if (self->timeline)
    gst_cl_timeline_add (self->timeline, timing);
}

/* PoCL compiles a kernel's machine code only when it is first due to run. */
static void
report_late_compile (GstClTimingTracer *self, const GstClTiming *timing)
{
  const guint64 due = MAX (timing->queued, self->device_end);

  if (timing->kind == GST_CL_COMMAND_KERNEL &&
      g_hash_table_add (self->launched,
          g_strconcat (timing->element, " ", timing->name, NULL)) &&
      timing->start > due + SHORTEST_COMPILE)
    report (self,
        &(GstClTiming){ GST_CL_COMMAND_COMPILE, timing->element,
            "compile-at-launch", timing->pts, .start = due,
            .end = timing->start });
  self->device_end = MAX (self->device_end, timing->end);
}

static void
print_table (GstClTimingTracer *self)
{
  g_autofree gchar *text = gst_cl_timing_table_finish (self->table);

  g_printerr ("%s", text);
  self->printed_at = g_get_monotonic_time ();
}

/* Reports commands in order, up to the first that still runs or, with @wait,
 * all of them. Needs the report lock. */
static void
collect (GstClTimingTracer *self, gboolean wait)
{
  GList *link;

  g_mutex_lock (&self->incoming_lock);
  while ((link = g_queue_pop_head_link (&self->incoming)))
    g_queue_push_tail_link (&self->unfinished, link);
  g_mutex_unlock (&self->incoming_lock);

  while (self->unfinished.head &&
      (wait || gst_cl_command_is_finished (self->unfinished.head->data))) {
    g_autoptr (GstClCommand) command = g_queue_pop_head (&self->unfinished);
    GstClTiming timing;

    if (!gst_cl_command_get_timing (command, &timing))
      continue;
    gst_cl_timing_records_log (&timing);
    if (!GST_CL_COMMAND_IS_ON_HOST (timing.kind)) {
      move_to_host_clock (self, &timing);
      report_late_compile (self, &timing);
    }
    report (self, &timing);
  }

  g_autoptr (GError) error = NULL;
  if (self->timeline && !gst_cl_timeline_flush (self->timeline, &error)) {
    g_printerr ("cltiming: %s\n", error->message);
    g_clear_pointer (&self->timeline, gst_cl_timeline_free);
  }
}

static gpointer
poll_commands (gpointer data)
{
  GstClTimingTracer *self = data;

  for (gboolean stopping = FALSE; !stopping;) {
    g_mutex_lock (&self->incoming_lock);
    if (!self->stopping)
      g_cond_wait_until (&self->wake, &self->incoming_lock,
          g_get_monotonic_time () + POLL_INTERVAL);
    stopping = self->stopping;
    g_mutex_unlock (&self->incoming_lock);

    g_mutex_lock (&self->report_lock);
    collect (self, FALSE);
    if (self->interval &&
        g_get_monotonic_time () - self->printed_at >= self->interval)
      print_table (self);
    g_mutex_unlock (&self->report_lock);
  }
  return NULL;
}

static void
on_command (GstClCommand *command, gpointer data)
{
  GstClTimingTracer *self = data;

  g_mutex_lock (&self->incoming_lock);
  g_queue_push_tail (&self->incoming, gst_cl_command_ref (command));
  if (!self->poller)
    self->poller = g_thread_new ("cltiming", poll_commands, self);
  g_mutex_unlock (&self->incoming_lock);
}

/* Needs the report lock. */
static void
finish_report (GstClTimingTracer *self)
{
  collect (self, TRUE);
  print_table (self);
}

/* Applications rarely call gst_deinit(), so the table is printed when the last
 * running pipeline stops. */
static void
on_state_changed (GstClTimingTracer *self, GstClockTime now,
    GstElement *element, GstStateChange transition, GstStateChangeReturn result)
{
  g_autoptr (GstObject) parent = gst_element_get_parent (element);
  if (parent)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->report_lock);
  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED &&
      result != GST_STATE_CHANGE_FAILURE)
    g_hash_table_add (self->running_pipelines, element);
  else if (transition == GST_STATE_CHANGE_PAUSED_TO_READY &&
      g_hash_table_remove (self->running_pipelines, element) &&
      g_hash_table_size (self->running_pipelines) == 0)
    finish_report (self);
}

/* Logs a stream's last records before the application hears of its end. */
static void
on_message (GstClTimingTracer *self, GstClockTime now, GstElement *element,
    GstMessage *message)
{
  if (GST_MESSAGE_TYPE (message) != GST_MESSAGE_EOS ||
      !GST_IS_PIPELINE (element))
    return;

  g_mutex_lock (&self->report_lock);
  collect (self, TRUE);
  g_mutex_unlock (&self->report_lock);
}

static gboolean
apply_param (GQuark field, const GValue *value, gpointer data)
{
  GstClTimingTracer *self = data;
  const gchar *name = g_quark_to_string (field);
  const gdouble seconds = gst_value_get_number (value);

  if (g_str_equal (name, "file") && G_VALUE_HOLDS_STRING (value))
    self->timeline = gst_cl_timeline_new (g_value_get_string (value));
  else if (g_str_equal (name, "interval") && seconds > 0 && seconds < G_MAXINT)
    self->interval = MAX (seconds * G_USEC_PER_SEC, 1);
  else
    return g_str_equal (name, "name"); /* GStreamer's own */
  return TRUE;
}

static void
apply_params (GstClTimingTracer *self, const gchar *params)
{
  /* Unquoted, a structure takes only ASCII words, and reads 1 as a number. */
  g_autoptr (GRegex) bare_path =
      g_regex_new (",file=([^\"(,][^\",\\\\]*)(?=,|$)", G_REGEX_RAW, 0, NULL);
  g_autofree gchar *given = g_strconcat ("cltiming,", params, NULL);
  g_autofree gchar *text =
      g_regex_replace (bare_path, given, -1, 0, ",file=\"\\1\"", 0, NULL);
  g_autoptr (GstStructure) fields = gst_structure_new_from_string (text);

  if (!fields || !gst_structure_foreach (fields, apply_param, self))
    g_printerr ("cltiming: cannot use \"%s\". The parameters are "
                "interval=SECONDS and file=PATH, with the path in double "
                "quotes if it has commas.\n",
        params);
}

static void
gst_cl_timing_tracer_constructed (GObject *object)
{
  GstClTimingTracer *self = GST_CL_TIMING_TRACER (object);
  g_autofree gchar *params = NULL;

  G_OBJECT_CLASS (gst_cl_timing_tracer_parent_class)->constructed (object);

  g_object_get (self, "params", &params, NULL);
  if (params && *params)
    apply_params (self, params);

  gst_cl_add_host_observer (on_command, self);
  gst_tracing_register_hook (GST_TRACER (self), "element-change-state-post",
      G_CALLBACK (on_state_changed));
  gst_tracing_register_hook (
      GST_TRACER (self), "element-post-message-pre", G_CALLBACK (on_message));
}

static void
gst_cl_timing_tracer_finalize (GObject *object)
{
  GstClTimingTracer *self = GST_CL_TIMING_TRACER (object);

  gst_cl_remove_command_observer (self);
  g_mutex_lock (&self->incoming_lock);
  self->stopping = TRUE;
  g_cond_signal (&self->wake);
  g_mutex_unlock (&self->incoming_lock);
  g_clear_pointer (&self->poller, g_thread_join);

  finish_report (self);
  g_clear_pointer (&self->timeline, gst_cl_timeline_free);
  gst_cl_timing_table_free (self->table);
  g_hash_table_unref (self->running_pipelines);
  g_hash_table_unref (self->launched);
  g_array_unref (self->clock_offsets);
  g_mutex_clear (&self->report_lock);
  g_mutex_clear (&self->incoming_lock);
  g_cond_clear (&self->wake);

  G_OBJECT_CLASS (gst_cl_timing_tracer_parent_class)->finalize (object);
}

static void
gst_cl_timing_tracer_class_init (GstClTimingTracerClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = gst_cl_timing_tracer_constructed;
  G_OBJECT_CLASS (klass)->finalize = gst_cl_timing_tracer_finalize;
  gst_cl_timing_records_declare ();
}

static void
gst_cl_timing_tracer_init (GstClTimingTracer *self)
{
  g_mutex_init (&self->incoming_lock);
  g_mutex_init (&self->report_lock);
  g_cond_init (&self->wake);
  self->table = gst_cl_timing_table_new ();
  self->running_pipelines = g_hash_table_new (NULL, NULL);
  self->launched =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->clock_offsets = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->printed_at = g_get_monotonic_time ();
}

gboolean
gst_cl_register_tracer_features (GstPlugin *plugin)
{
  return gst_tracer_register (
      plugin, "cltiming", gst_cl_timing_tracer_get_type ());
}
