/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:tracer-cltiming
 *
 * Logs the device's own times for every OpenCL kernel and transfer, and prints
 * a table when the pipeline stops.
 *
 * |[
 * GST_TRACERS="cltiming(file=trace.json)" GST_DEBUG=GST_TRACER:7 \
 *     gst-launch-1.0 videotestsrc num-buffers=100 ! clsobel ! fakesink
 * ]|
 */
#define GST_USE_UNSTABLE_API

#include "gst/plugin.h"
#include "gstcltimeline.h"
#include "gstcltimingtable.h"

#define POLL_INTERVAL (10 * G_TIME_SPAN_MILLISECOND)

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
};

G_DEFINE_FINAL_TYPE (GstClTimingTracer, gst_cl_timing_tracer, GST_TYPE_TRACER)

static GstTracerRecord *kernel_record, *transfer_record;

#define FIELD(name, type, description) \
  name, GST_TYPE_STRUCTURE, \
      gst_structure_new ("value", "type", G_TYPE_GTYPE, type, "description", \
          G_TYPE_STRING, description, NULL)
#define ELEMENT_FIELD FIELD ("element", G_TYPE_STRING, "the element's name")
#define TIME_FIELDS \
  FIELD ("pts", G_TYPE_UINT64, "the first frame's timestamp"), \
      FIELD ("frames", G_TYPE_UINT, "how many frames"), \
      FIELD ("queued", G_TYPE_UINT64, "when it was enqueued, in ns"), \
      FIELD ( \
          "submit", G_TYPE_UINT64, "when it was sent to the device, in ns"), \
      FIELD ("start", G_TYPE_UINT64, "when the device began, in ns"), \
      FIELD ("end", G_TYPE_UINT64, "when the device finished, in ns"), \
      FIELD ("duration", G_TYPE_UINT64, "from start to end, in ns")
#define TIME_VALUES(t) \
  (t)->pts, (t)->frames, (t)->queued, (t)->submit, (t)->start, (t)->end, \
      (t)->end - (t)->start

static void
declare_records (void)
{
  kernel_record = gst_tracer_record_new ("cl-kernel.class", ELEMENT_FIELD,
      FIELD ("kernel", G_TYPE_STRING, "the kernel's name"), TIME_FIELDS, NULL);
  transfer_record = gst_tracer_record_new ("cl-transfer.class", ELEMENT_FIELD,
      FIELD ("direction", G_TYPE_STRING, "upload or download"),
      FIELD ("bytes", G_TYPE_UINT64, "how much was moved"), TIME_FIELDS, NULL);
  GST_OBJECT_FLAG_SET (kernel_record, GST_OBJECT_FLAG_MAY_BE_LEAKED);
  GST_OBJECT_FLAG_SET (transfer_record, GST_OBJECT_FLAG_MAY_BE_LEAKED);
}

static void
log_record (const GstClTiming *timing)
{
  /* Readers parse a record as a GstStructure. */
  GValue name = G_VALUE_INIT;
  g_value_set_static_string (
      g_value_init (&name, G_TYPE_STRING), timing->element);
  g_autofree gchar *element = gst_value_serialize (&name);

  if (timing->kind == GST_CL_COMMAND_KERNEL)
    gst_tracer_record_log (
        kernel_record, element, timing->name, TIME_VALUES (timing));
  else
    gst_tracer_record_log (transfer_record, element, timing->name,
        timing->bytes, TIME_VALUES (timing));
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
    log_record (&timing);
    gst_cl_timing_table_add (self->table, &timing);
    if (self->timeline)
      gst_cl_timeline_add (self->timeline, &timing);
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
  g_autoptr (GError) error = NULL;

  collect (self, TRUE);
  g_autofree gchar *text = gst_cl_timing_table_finish (self->table);
  if (text)
    g_printerr ("\n%s", text);
  if (self->timeline && !gst_cl_timeline_flush (self->timeline, &error)) {
    g_printerr ("cltiming: %s\n", error->message);
    g_clear_pointer (&self->timeline, gst_cl_timeline_free);
  }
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

/* At the end of a stream, its records are there for whoever gets
 * the message. */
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

static void
apply_params (GstClTimingTracer *self, const gchar *params)
{
  g_autofree gchar *text = g_strconcat ("cltiming,", params, NULL);
  g_autoptr (GstStructure) fields = gst_structure_new_from_string (text);
  const gchar *path = fields ? gst_structure_get_string (fields, "file") : NULL;
  g_autoptr (GError) error = NULL;

  if (!path) {
    g_printerr ("cltiming: cannot use \"%s\". The one parameter is file=PATH, "
                "with the path in double quotes if it has spaces or commas.\n",
        params);
    return;
  }
  self->timeline = gst_cl_timeline_new (path, &error);
  if (error)
    g_printerr ("cltiming: %s\n", error->message);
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

  gst_cl_add_command_observer (on_command, self);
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
  declare_records ();
}

static void
gst_cl_timing_tracer_init (GstClTimingTracer *self)
{
  g_mutex_init (&self->incoming_lock);
  g_mutex_init (&self->report_lock);
  g_cond_init (&self->wake);
  self->table = gst_cl_timing_table_new ();
  self->running_pipelines = g_hash_table_new (NULL, NULL);
}

gboolean
gst_cl_register_tracer_features (GstPlugin *plugin)
{
  return gst_tracer_register (
      plugin, "cltiming", gst_cl_timing_tracer_get_type ());
}
