/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclbatchfilter.h"

#include <gst/cl/port/gstclframecopy.h>
#include <gst/cl/port/gstclhostport.h>

#include "gstclfilter-private.h"

typedef struct {
  GstClockTime latency; /* guarded by the object lock */

  /* Guarded by the stream lock. */
  GThread *idle_watch;
  GAsyncQueue *stop_requests;
  guint idle_ticks;
} GstClBatchFilterPrivate;

#define TICK (G_USEC_PER_SEC / 2)

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (
    GstClBatchFilter, gst_cl_batch_filter, GST_TYPE_CL_FILTER)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_cl_batch_filter_parent_class)

/**
 * gst_cl_batch_filter_keep_metadata:
 * @self: a batch filter
 * @input: a frame that it collects
 *
 * Lets go of a frame's memory and keeps the rest. gst_cl_job_add_timings() can
 * add to the result.
 *
 * Returns: (transfer full): an empty buffer with the timestamps, flags and
 *   metas of @input
 *
 * Since: 0.1
 */
GstBuffer *
gst_cl_batch_filter_keep_metadata (GstClBatchFilter *self, GstBuffer *input)
{
  GstBuffer *metadata = gst_buffer_new ();

  GST_BASE_TRANSFORM_GET_CLASS (self)->copy_metadata (
      GST_BASE_TRANSFORM (self), input, metadata);
  return metadata;
}

/* Upstream's own memory may come from a small pool, so it is copied. */
static gboolean
hold (GstClFilter *filter, GstClJob *job, const GstClFrame *in,
    GstClFrame *kept, GError **error)
{
  GstClFilterPrivate *priv = gst_cl_filter_private (filter);

  if (!gst_cl_memory_get_storage (in->planes[0].memory)->borrowed) {
    *kept = *in;
    gst_buffer_ref (kept->buffer);
    return gst_cl_job_transfer (job, in->buffer, GST_CL_COMMAND_UPLOAD, error);
  }

  if (!gst_cl_host_port_acquire (priv->in.port, kept, error))
    return FALSE;
  kept->info = in->info;
  return gst_cl_frame_copy (job, in, kept, error);
}

/**
 * gst_cl_batch_filter_keep_frame: (skip)
 * @self: a batch filter, in `process`
 * @input: the buffer that it was given
 * @in: the frame that it was given
 * @kept: a cleared frame, to hold @in for a later job. Its upload starts now.
 * @error: return location for an error, not %NULL
 *
 * Returns: (transfer full) (nullable): as gst_cl_batch_filter_keep_metadata()
 *
 * Since: 0.1
 */
GstBuffer *
gst_cl_batch_filter_keep_frame (GstClBatchFilter *self, GstBuffer *input,
    const GstClFrame *in, GstClFrame *kept, GError **error)
{
  GstClWorker *worker = &gst_cl_filter_private (self)->worker;
  GstClJob *job = gst_cl_worker_begin_job (worker, GST_BUFFER_PTS (input));
  g_autoptr (GstBuffer) metadata =
      gst_cl_batch_filter_keep_metadata (self, input);

  if (hold (GST_CL_FILTER (self), job, in, kept, error))
    gst_cl_job_add_timings (job, metadata);
  if (gst_cl_worker_end_job (worker, job, error))
    return g_steal_pointer (&metadata);
  gst_cl_frame_clear (kept);
  return NULL;
}

/**
 * gst_cl_batch_filter_finish: (skip)
 * @self: a batch filter, in `process` or `drain`
 * @out: as for gst_cl_batch_filter_push()
 * @metadata: has the timestamps, flags and metas for the frame
 * @error: return location for an error, not %NULL
 *
 * Starts a frame's download, for a filter that pushes it later itself.
 *
 * Returns: (transfer full) (nullable): the buffer to push
 *
 * Since: 0.1
 */
GstBuffer *
gst_cl_batch_filter_finish (GstClBatchFilter *self, GstClFrame *out,
    GstBuffer *metadata, GError **error)
{
  GstClWorker *worker = &gst_cl_filter_private (self)->worker;
  GstClJob *job = gst_cl_worker_begin_job (worker, GST_BUFFER_PTS (metadata));
  g_autoptr (GstBuffer) buffer = gst_cl_dataflow_export (
      gst_cl_filter_private (self), job, out, metadata, error);

  if (buffer)
    gst_cl_job_add_timings (job, buffer);
  return gst_cl_worker_end_job (worker, job, error) ? g_steal_pointer (&buffer)
                                                    : NULL;
}

/**
 * gst_cl_batch_filter_push: (skip)
 * @self: a batch filter, in `process` or `drain`
 * @out: from gst_cl_filter_acquire_output(), with its kernels enqueued. It is
 *   cleared.
 * @metadata: has the timestamps, flags and metas for the frame
 * @error: return location for an error, not %NULL
 *
 * Returns: the result of the push, or %GST_FLOW_ERROR with @error set
 *
 * Since: 0.1
 */
GstFlowReturn
gst_cl_batch_filter_push (GstClBatchFilter *self, GstClFrame *out,
    GstBuffer *metadata, GError **error)
{
  GstBuffer *buffer = gst_cl_batch_filter_finish (self, out, metadata, error);

  return buffer ? gst_pad_push (GST_BASE_TRANSFORM_SRC_PAD (self), buffer)
                : GST_FLOW_ERROR;
}

/**
 * gst_cl_batch_filter_set_latency:
 * @self: a batch filter, on its streaming thread
 * @frames: for how many input frames it can hold one back
 *
 * Since: 0.1
 */
void
gst_cl_batch_filter_set_latency (GstClBatchFilter *self, guint frames)
{
  GstClBatchFilterPrivate *priv =
      gst_cl_batch_filter_get_instance_private (self);
  const GstVideoInfo *in = &gst_cl_filter_private (self)->in.info;
  const GstClockTime latency = in->fps_n > 0
      ? gst_util_uint64_scale_int_ceil (
            frames * GST_SECOND, in->fps_d, in->fps_n)
      : 0;

  GST_OBJECT_LOCK (self);
  const gboolean changed = priv->latency != latency;
  priv->latency = latency;
  GST_OBJECT_UNLOCK (self);
  if (changed)
    gst_element_post_message (
        GST_ELEMENT (self), gst_message_new_latency (GST_OBJECT (self)));
}

static void
add_latency (GstClBatchFilter *self, GstQuery *query)
{
  GstClBatchFilterPrivate *priv =
      gst_cl_batch_filter_get_instance_private (self);
  GstClockTime min, max;
  gboolean live;

  GST_OBJECT_LOCK (self);
  const GstClockTime latency = priv->latency;
  GST_OBJECT_UNLOCK (self);
  gst_query_parse_latency (query, &live, &min, &max);
  gst_query_set_latency (query, live, min + latency,
      GST_CLOCK_TIME_IS_VALID (max) ? max + latency : max);
}

static gboolean
ends_batch (GstBaseTransform *transform, GstEvent *event)
{
  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS: {
      g_autoptr (GstCaps) old = gst_pad_get_current_caps (transform->sinkpad);
      GstCaps *caps;
      gst_event_parse_caps (event, &caps);
      return old && !gst_caps_is_equal (old, caps);
    }
    case GST_EVENT_EOS:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_STREAM_START:
      return TRUE;
    case GST_EVENT_GAP:
      return GST_CL_BATCH_FILTER_GET_CLASS (transform)->drains_early;
    default:
      return FALSE;
  }
}

static void
drain (GstClBatchFilter *self)
{
  GstClWorker *worker = &gst_cl_filter_private (self)->worker;
  GstClJob *job = gst_cl_worker_begin_job (worker, GST_CLOCK_TIME_NONE);
  g_autoptr (GError) error = NULL;

  const GstFlowReturn flow =
      GST_CL_BATCH_FILTER_GET_CLASS (self)->drain (self, job, &error);

  /* An event cannot carry the flow back to the source, which would report it.
   */
  if (!gst_cl_worker_end_job (worker, job, &error))
    GST_POST_ERROR (self, error);
  else if (flow == GST_FLOW_NOT_LINKED || flow == GST_FLOW_NOT_NEGOTIATED)
    GST_ELEMENT_FLOW_ERROR (self, flow);
}

static gboolean
gst_cl_batch_filter_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstClBatchFilter *self = GST_CL_BATCH_FILTER (transform);

  if (GST_CL_BATCH_FILTER_GET_CLASS (self)->drain &&
      gst_cl_filter_private (transform)->in.port &&
      ends_batch (transform, event))
    drain (self);

  return PARENT_CLASS->sink_event (transform, event);
}

/* A frame that upstream skipped to catch up would be missing from a result. */
static gboolean
gst_cl_batch_filter_src_event (GstBaseTransform *transform, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) != GST_EVENT_QOS ||
      gst_base_transform_is_qos_enabled (transform))
    return PARENT_CLASS->src_event (transform, event);

  gst_event_unref (event);
  return TRUE;
}

static void
drain_early (GstBaseTransform *transform)
{
  if (gst_cl_filter_private (transform)->in.port &&
      GST_CL_BATCH_FILTER_GET_CLASS (transform)->drains_early)
    drain (GST_CL_BATCH_FILTER (transform));
}

/* Upstream may be waiting for what we hold: an application for its result, or a
 * tee for a mixer that needs both of its branches. While our jobs run, it is
 * more likely waiting behind them, and a part of a batch takes as long as a
 * whole one. */
static void
drain_if_idle (GstElement *element)
{
  GstClBatchFilterPrivate *priv =
      gst_cl_batch_filter_get_instance_private (GST_CL_BATCH_FILTER (element));
  GstPad *pad = GST_BASE_TRANSFORM_SINK_PAD (element);

  if (!GST_PAD_STREAM_TRYLOCK (pad))
    return;
  if (!gst_cl_pad_is_flushing (pad) &&
      !gst_cl_worker_is_busy (&gst_cl_filter_private (element)->worker) &&
      ++priv->idle_ticks == 2)
    drain_early (GST_BASE_TRANSFORM (element));
  GST_PAD_STREAM_UNLOCK (pad);
}

/* A thread rather than a clock callback, which could not be waited for and
 * would hold the element past its stop. */
static gpointer
watch_idleness (gpointer data)
{
  g_autoptr (GstElement) element = data;
  GstClBatchFilterPrivate *priv =
      gst_cl_batch_filter_get_instance_private (data);
  g_autoptr (GAsyncQueue) requests = g_async_queue_ref (priv->stop_requests);

  while (!g_async_queue_timeout_pop (requests, TICK))
    drain_if_idle (element);
  return NULL;
}

static void
end_idle_watch (GstClBatchFilterPrivate *priv)
{
  GThread *thread = g_steal_pointer (&priv->idle_watch);

  g_async_queue_push (priv->stop_requests, priv);
  /* An application may stop us from a callback of the drain itself. */
  if (thread == g_thread_self ())
    g_thread_unref (thread);
  else
    g_thread_join (thread);
  g_clear_pointer (&priv->stop_requests, g_async_queue_unref);
}

static void
note_input (GstClBatchFilter *self)
{
  GstClBatchFilterPrivate *priv =
      gst_cl_batch_filter_get_instance_private (self);

  priv->idle_ticks = 0;
  if (priv->idle_watch || !GST_CL_BATCH_FILTER_GET_CLASS (self)->drains_early)
    return;

  priv->stop_requests = g_async_queue_new ();
  priv->idle_watch =
      g_thread_new ("cl-idle-watch", watch_idleness, gst_object_ref (self));
}

static gboolean
gst_cl_batch_filter_stop (GstBaseTransform *transform)
{
  GstClBatchFilterPrivate *priv = gst_cl_batch_filter_get_instance_private (
      GST_CL_BATCH_FILTER (transform));

  if (priv->idle_watch)
    end_idle_watch (priv);
  return PARENT_CLASS->stop (transform);
}

static GstFlowReturn
gst_cl_batch_filter_generate_output (
    GstBaseTransform *transform, GstBuffer **output)
{
  const GstFlowReturn flow = PARENT_CLASS->generate_output (transform, output);

  note_input (GST_CL_BATCH_FILTER (transform));
  if (*output && GST_BUFFER_FLAG_IS_SET (*output, GST_BUFFER_FLAG_GAP))
    drain_early (transform);
  return flow;
}

static gboolean
gst_cl_batch_filter_query (
    GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN &&
      !gst_cl_pad_is_flushing (transform->sinkpad))
    drain_early (transform);
  if (!PARENT_CLASS->query (transform, direction, query))
    return FALSE;
  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY)
    add_latency (GST_CL_BATCH_FILTER (transform), query);
  return TRUE;
}

static void
gst_cl_batch_filter_class_init (GstClBatchFilterClass *klass)
{
  GST_BASE_TRANSFORM_CLASS (klass)->generate_output =
      gst_cl_batch_filter_generate_output;
  GST_BASE_TRANSFORM_CLASS (klass)->stop = gst_cl_batch_filter_stop;
  GST_BASE_TRANSFORM_CLASS (klass)->query = gst_cl_batch_filter_query;
  GST_BASE_TRANSFORM_CLASS (klass)->sink_event = gst_cl_batch_filter_sink_event;
  GST_BASE_TRANSFORM_CLASS (klass)->src_event = gst_cl_batch_filter_src_event;

  gst_type_mark_as_plugin_api (GST_TYPE_CL_BATCH_FILTER, 0);
}

static void
gst_cl_batch_filter_init (GstClBatchFilter *self)
{
}
