/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclwarmup-private.h"

#include <gst/common/gstpadneighbours.h>

/* Returns its job. The first frame meets any failure again, and reports it. */
static gpointer
warm_up (gpointer data)
{
  GstClFilterPrivate *priv = data;
  GstClFilter *self = (GstClFilter *) priv->worker.element;
  GstClContext *context = priv->worker.context;
  GstBufferPool *scratch =
      gst_cl_buffer_pool_new (context, priv->in.port->frames, 0, TRUE);
  GstClJob *job = gst_cl_worker_begin_job (&priv->worker, GST_CLOCK_TIME_NONE);
  g_auto (GstClFrame) in = { 0 };
  g_auto (GstClFrame) out = { 0 };
  g_autoptr (GError) error = NULL;

  job->origin.is_hidden = TRUE;
  /* A CPU's driver finishes compiling when the kernel runs. On a GPU, a wait
   * could stand behind work that an application holds back for this frame. */
  if (!gst_cl_buffer_pool_acquire_frame (
          scratch, &priv->in.info, &in, &error) ||
      !gst_cl_dataflow_acquire (priv, &out, &error) ||
      !GST_CL_FILTER_GET_CLASS (self)->warm_up (self, job, &in, &out, &error) ||
      (context->device.is_cpu && !gst_cl_job_wait (job, &error)))
    GST_INFO_OBJECT (self, "no warm-up: %s", error->message);
  /* Freeing a frame can wait for the device, so that is left to the worker. */
  for (guint i = 0; in.buffer && i < gst_buffer_n_memory (in.buffer); i++)
    gst_cl_job_borrow (job, gst_buffer_peek_memory (in.buffer, i));
  gst_cl_clear_pool (&scratch);
  gst_cl_worker_leave_job (job);
  return job;
}

static void
end_warm_up (GstClFilterPrivate *priv, GstClJob *job)
{
  g_autoptr (GError) error = NULL;

  if (!gst_cl_worker_add_job (&priv->worker, job, &error))
    GST_POST_ERROR (priv->worker.element, error);
}

/* While the first filter of a chain compiles for its first frame, the others do
 * so beside it. A CPU's driver compiles one program at a time. */
static gboolean
can_overlap (GstClFilterPrivate *priv)
{
  return !GST_CL_FILTER_GET_CLASS (priv->worker.element)->process &&
      GST_CL_SIDE_CLASS (&priv->in)->kind == GST_CL_MEMORY_OPENCL &&
      !priv->worker.context->device.is_cpu;
}

void
gst_cl_warm_up_start (GstClFilterPrivate *priv)
{
  const gboolean is_due = priv->needs_warm_up && !priv->bypass;

  priv->needs_warm_up = FALSE;
  if (is_due && can_overlap (priv))
    priv->warm_up = g_thread_new ("cl-warm-up", warm_up, priv);
  else if (is_due && gst_cl_pad_peer_is_live (priv->in.pad))
    end_warm_up (priv, warm_up (priv));
}

void
gst_cl_warm_up_join (GstClFilterPrivate *priv)
{
  if (priv->warm_up)
    end_warm_up (priv, g_thread_join (g_steal_pointer (&priv->warm_up)));
}
