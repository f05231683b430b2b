/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/cl/element/gstclfilter.h>

G_BEGIN_DECLS

/**
 * GstClBatchFilter:
 *
 * A filter that takes many frames before it gives any. It collects them in the
 * `process` method of #GstClFilterClass, gives frames with
 * gst_cl_batch_filter_push(), and drops what it holds in `reset`.
 *
 * QoS events end here unless #GstBaseTransform:qos is on, so that no element
 * upstream drops its input.
 *
 * Since: 0.1
 */
#define GST_TYPE_CL_BATCH_FILTER \
  (GST_CL_UNSTABLE (gst_cl_batch_filter_get_type ()))
GST_CL_API
G_DECLARE_DERIVABLE_TYPE (
    GstClBatchFilter, gst_cl_batch_filter, GST, CL_BATCH_FILTER, GstClFilter)

/**
 * GstClBatchFilterClass:
 * @drain: Optional. Pushes all that is due for the frames collected so far. It
 *   runs before the end of the stream, a new stream or segment, and different
 *   caps.
 * @drains_early: Whether @drain also runs before a gap, which would otherwise
 *   overtake the collected frames, for a drain query, and, on another thread
 *   with the stream lock, when no frame has come for up to a second after its
 *   jobs have finished.
 *
 * Since: 0.1
 */
struct _GstClBatchFilterClass {
  GstClFilterClass parent_class;

  GstFlowReturn (*drain) (
      GstClBatchFilter *self, GstClJob *job, GError **error);

  gboolean drains_early;

  /*< private >*/
  gpointer padding[GST_PADDING];
};

GST_CL_API GstBuffer *gst_cl_batch_filter_keep_metadata (
    GstClBatchFilter *self, GstBuffer *input);

GST_CL_API GstBuffer *gst_cl_batch_filter_keep_frame (GstClBatchFilter *self,
    GstBuffer *input, const GstClFrame *in, GstClFrame *kept, GError **error);

GST_CL_API GstBuffer *gst_cl_batch_filter_finish (GstClBatchFilter *self,
    GstClFrame *out, GstBuffer *metadata, GError **error);

GST_CL_API GstFlowReturn gst_cl_batch_filter_push (GstClBatchFilter *self,
    GstClFrame *out, GstBuffer *metadata, GError **error);

GST_CL_API void gst_cl_batch_filter_set_latency (
    GstClBatchFilter *self, guint frames);

G_END_DECLS
