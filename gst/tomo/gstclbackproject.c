/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clbackproject
 *
 * Reconstructs a slice from each parallel-beam sinogram.
 *
 * |[
 * gst-launch-1.0 tiffsrc location=sinograms ! clrampfilter ! \
 *     clbackproject axis-pos=1023.5 ! tiffsink location=slice-%04d.tif
 * ]|
 */
#include <gst/common/gstpadneighbours.h>
#include <math.h>

#include "elements.h"
#include "gstclbackprojectcaps.h"
#include "gstclbackprojector.h"
#include "gstclbackprojectsettings.h"
#include "gstclbatchplan.h"
#include "gstclfieldofview.h"
#include "gstclscanfields.h"
#include "gstclscangeometry.h"
#include "gstclscanutil.h"
#include "gstclslicequeue.h"

#define GST_CAT_DEFAULT gst_cl_tomo_debug

enum {
  MAX_BATCH = GST_CL_BACKPROJECTOR_MAX_BATCH,
};

G_DECLARE_FINAL_TYPE (
    GstClBackproject, gst_cl_backproject, GST, CL_BACKPROJECT, GstClBatchFilter)

struct _GstClBackproject {
  GstClBatchFilter parent;

  GstClBackprojector *backprojector;
  GstClBatchPlan plan;
  gboolean prerolled;
  GstClGeometry geometry; /* of the batch being collected */
  gint side;              /* of the slice that the region lies in */
  GstClAxisFinder finder;
  gdouble posted_axis, posted_uncertainty;
  GstClSliceQueue queue;
};

G_DEFINE_FINAL_TYPE (
    GstClBackproject, gst_cl_backproject, GST_TYPE_CL_BATCH_FILTER)
GST_ELEMENT_REGISTER_DEFINE (clbackproject, "clbackproject", GST_RANK_NONE,
    gst_cl_backproject_get_type ())

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_cl_backproject_parent_class)

static gboolean
launch_collected (GstClBackproject *self, GstClJob *job, GError **error)
{
  return gst_cl_slice_queue_launch (
      &self->queue, &self->parent, self->backprojector, job, error);
}

static void
post_axis (GstClBackproject *self, const GstClScanGeometry *scan)
{
  if (scan->axis == self->posted_axis &&
      scan->uncertainty == self->posted_uncertainty)
    return;

  self->posted_axis = scan->axis;
  self->posted_uncertainty = scan->uncertainty;
  if (isfinite (scan->uncertainty))
    gst_element_post_message (GST_ELEMENT (self),
        gst_message_new_element (GST_OBJECT (self),
            gst_structure_new ("cl-axis", "axis-pos", G_TYPE_DOUBLE, scan->axis,
                "uncertainty", G_TYPE_DOUBLE, scan->uncertainty, "axis-tilt",
                G_TYPE_DOUBLE, scan->tilt, NULL)));
}

/* A batch has one geometry, so a sinogram with another starts the next. */
static gboolean
follow_geometry (GstClBackproject *self, GstClJob *job,
    const GstClSettings *settings, const GstClScanGeometry *scan,
    GstBuffer *input, GError **error)
{
  const gint bins =
      gst_cl_filter_get_info (GST_CL_FILTER (self), GST_PAD_SINK)->width;
  const gint margin = (bins - self->side) / 2;
  const GstClGeometry geometry = {
    .bins = bins,
    .angles = scan->angles,
    .axis = scan->axis - scan->first_column,
    .roi_x = gst_cl_settings_get_number (settings, "roi-x") + margin,
    .roi_y = gst_cl_settings_get_number (settings, "roi-y") + margin,
    .has_overlap_weights =
        gst_cl_scan_meta_get_number (input, GST_CL_SCAN_META_OVERLAP) > 0,
  };

  if (gst_cl_geometry_equal (&geometry, &self->geometry))
    return TRUE;
  if (!launch_collected (self, job, error))
    return FALSE;

  gst_cl_geometry_clear (&self->geometry);
  if (!gst_cl_backprojector_set_geometry (
          self->backprojector, &geometry, error))
    return FALSE;
  self->geometry = geometry;
  g_array_ref (geometry.angles);
  return TRUE;
}

/* Leaves in the scan meta what a sink should record of the slice. */
static void
describe_slice (
    GstClBackproject *self, const GstClScanGeometry *scan, GstBuffer *metadata)
{
  static const gchar *const recorded[] = { "method", "precision", "roi-x",
    "roi-y", NULL };
  GstStructure *fields = gst_cl_scan_meta_ensure (metadata);

  gst_cl_scan_geometry_write (scan, metadata);
  gst_cl_scan_meta_record_settings (metadata, GST_CL_FILTER (self), recorded);
  gst_structure_set (fields, GST_CL_SCAN_META_USED_ANGLES, G_TYPE_ARRAY,
      self->geometry.angles, NULL);
  if (gst_cl_geometry_request_has_angles (&scan->request))
    gst_structure_remove_field (fields, GST_CL_SCAN_META_ANGLES);
  if (!isfinite (scan->uncertainty))
    gst_structure_remove_field (fields, GST_CL_SCAN_META_UNCERTAINTY);
  gst_structure_remove_fields (fields, GST_CL_SCAN_META_INDICES,
      GST_CL_SCAN_META_HELD_ROWS, GST_CL_SCAN_META_FIRST_COLUMN,
      GST_CL_SCAN_META_DETECTOR_COLUMNS, NULL);
}

/* Launches the batch if it is full, and pushes the slices that are due. */
static GstFlowReturn
advance (
    GstClBackproject *self, GstClJob *job, GstBuffer *input, GError **error)
{
  /* The first slice goes alone. Until the sink has it, another branch of a tee
   * can fill its queue and keep the rest of a batch from us. */
  const gboolean preroll = self->plan.is_automatic && !self->prerolled;
  const guint batch = gst_cl_batch_plan_get_batch (&self->plan,
      gst_cl_scan_meta_get_count (input, GST_CL_SCAN_META_HELD_ROWS));
  const guint lag =
      preroll ? 0 : gst_cl_batch_plan_get_lag (&self->plan, batch);

  self->prerolled = TRUE;
  if ((preroll || self->queue.collected >= batch) &&
      !launch_collected (self, job, error))
    return GST_FLOW_ERROR;
  return gst_cl_slice_queue_push (
      &self->queue, &self->parent, lag - MIN (self->queue.collected, lag));
}

static GstFlowReturn
gst_cl_backproject_process (GstClFilter *filter, GstClJob *job,
    GstBuffer *input, const GstClFrame *in, GstBuffer **output, GError **error)
{
  GstClBackproject *self = GST_CL_BACKPROJECT (filter);
  g_autoptr (GstClSettings) settings = gst_cl_filter_get_settings (filter);
  g_auto (GstClScanGeometry) scan = { 0 };
  GstFlowReturn flow = GST_FLOW_OK;

  if (!gst_cl_backproject_read_request (settings, &scan.request, error) ||
      !gst_cl_scan_geometry_settle (&scan, &self->finder, input, in, error))
    return GST_FLOW_ERROR;
  post_axis (self, &scan);

  const guint trials = gst_cl_scan_geometry_count_trials (&scan, input);
  for (guint i = 0; flow == GST_FLOW_OK && i < MAX (trials, 1); i++) {
    if (trials > 0)
      scan.axis = gst_cl_geometry_request_get_trial (&scan.request, i);
    if (!follow_geometry (self, job, settings, &scan, input, error))
      return GST_FLOW_ERROR;

    GstBuffer *metadata = gst_cl_slice_queue_collect (
        &self->queue, &self->parent, input, in, error);
    if (!metadata)
      return GST_FLOW_ERROR;

    describe_slice (self, &scan, metadata);
    if (trials > 0)
      gst_cl_scan_geometry_write_trial (&scan, metadata, i);
    flow = advance (self, job, input, error);
  }
  return flow;
}

static GstFlowReturn
gst_cl_backproject_drain (
    GstClBatchFilter *filter, GstClJob *job, GError **error)
{
  GstClBackproject *self = GST_CL_BACKPROJECT (filter);

  return launch_collected (self, job, error)
      ? gst_cl_slice_queue_push (&self->queue, &self->parent, 0)
      : GST_FLOW_ERROR;
}

static void
gst_cl_backproject_reset (GstClFilter *filter)
{
  GstClBackproject *self = GST_CL_BACKPROJECT (filter);

  self->prerolled = FALSE;
  gst_cl_slice_queue_clear (&self->queue);
}

static void
gst_cl_backproject_release (GstClFilter *filter)
{
  GstClBackproject *self = GST_CL_BACKPROJECT (filter);

  g_clear_pointer (&self->backprojector, gst_cl_backprojector_free);
  gst_cl_geometry_clear (&self->geometry);
  gst_cl_axis_finder_forget (&self->finder);
}

static gboolean
gst_cl_backproject_configure (
    GstClFilter *filter, GstCaps *in_caps, GstCaps *out_caps, GError **error)
{
  GstClBackproject *self = GST_CL_BACKPROJECT (filter);
  g_autoptr (GstClSettings) settings = gst_cl_filter_get_settings (filter);
  GstClContext *context = gst_cl_filter_get_context (filter);
  const GstVideoInfo *in = gst_cl_filter_get_info (filter, GST_PAD_SINK);
  const GstVideoInfo *out = gst_cl_filter_get_info (filter, GST_PAD_SRC);
  guint batch = gst_cl_settings_get_number (settings, "batch");
  const GstClMethod method = gst_cl_settings_get_number (settings, "method");
  g_auto (GstClGeometryRequest) request = { 0 };

  /* Bad settings are refused before a scan is read for them. */
  if (!gst_cl_backproject_read_request (settings, &request, error))
    return FALSE;
  if (!gst_structure_get_int (gst_caps_get_structure (in_caps, 0),
          GST_CL_CAPS_SLICE_SIDE, &self->side))
    self->side = in->width;

  self->plan = (GstClBatchPlan){
    .is_automatic = batch == 0,
    .is_live = gst_cl_pad_peer_is_live (GST_BASE_TRANSFORM_SINK_PAD (self)),
    .needs_largest = method == GST_CL_METHOD_FOURIER,
    .shares_host_memory =
        gst_cl_context_get_device (context)->shares_host_memory,
    .sinogram_bytes = in->size,
    .slice_bytes = out->size,
  };
  if (self->plan.is_automatic)
    batch = self->plan.is_live ? 1 : MAX_BATCH;

  /* Frames are still here if the region changed size. Launched ones must leave
   * before the new caps; a failure shows again at the next push. */
  gst_cl_slice_queue_push (&self->queue, &self->parent, 0);
  if (self->queue.collected == 0)
    gst_cl_geometry_clear (&self->geometry);

  g_clear_pointer (&self->backprojector, gst_cl_backprojector_free);
  self->backprojector = gst_cl_backprojector_new (context, in, out, method,
      gst_cl_settings_get_number (settings, "precision"), batch, error);
  if (!self->backprojector)
    return FALSE;

  self->plan.largest = gst_cl_backprojector_get_batch (self->backprojector);
  return self->queue.collected == 0 ||
      gst_cl_backprojector_set_geometry (
          self->backprojector, &self->geometry, error);
}

static gboolean
gst_cl_backproject_warm_up (GstClFilter *filter, GstClJob *job,
    const GstClFrame *in, const GstClFrame *out, GError **error)
{
  GstClBackproject *self = GST_CL_BACKPROJECT (filter);
  g_auto (GstClGeometry) any = { in->info->width,
    gst_cl_angles_new_even (0, 180, in->info->height) };
  GstClFrame sinograms[MAX_BATCH], slices[MAX_BATCH];

  for (guint i = 0; i < self->plan.largest; i++) {
    sinograms[i] = *in;
    slices[i] = *out;
  }
  return (self->geometry.angles ||
             gst_cl_backprojector_set_geometry (
                 self->backprojector, &any, error)) &&
      gst_cl_backprojector_run (self->backprojector, job, sinograms, slices,
          self->plan.largest, error);
}

static gboolean
needs_transfers (const GstClBatchPlan *plan, const GstCaps *caps)
{
  return !plan->shares_host_memory &&
      gst_caps_features_contains (gst_caps_get_features (caps, 0),
          GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
}

/* Only here do the caps say which memory the frames are in. */
static gboolean
gst_cl_backproject_set_caps (
    GstBaseTransform *transform, GstCaps *in_caps, GstCaps *out_caps)
{
  GstClBackproject *self = GST_CL_BACKPROJECT (transform);
  GstClFilter *filter = GST_CL_FILTER (transform);
  GstClBatchPlan *plan = &self->plan;

  if (!PARENT_CLASS->set_caps (transform, in_caps, out_caps)) {
    gst_cl_backproject_reset (filter);
    return FALSE;
  }

  plan->downloads = needs_transfers (plan, out_caps);
  gst_cl_batch_filter_set_latency (
      GST_CL_BATCH_FILTER (self), gst_cl_batch_plan_get_latency (plan));
  GST_INFO_OBJECT (self, "batches of up to %u", plan->largest);
  return TRUE;
}

static gboolean
gst_cl_backproject_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstClBackproject *self = GST_CL_BACKPROJECT (transform);

  /* The next scan's axis is posted even if it is the same. */
  if (gst_cl_axis_finder_watch (&self->finder, GST_ELEMENT (self), event))
    self->posted_axis = NAN;
  return PARENT_CLASS->sink_event (transform, event);
}

static gboolean
gst_cl_backproject_query (
    GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  GstClGeometryRequest *request = gst_cl_geometry_request_parse (query);

  if (!request)
    return gst_cl_scan_forward_position (transform, direction, query) ||
        PARENT_CLASS->query (transform, direction, query);

  g_autoptr (GstClSettings) settings =
      gst_cl_filter_get_settings (GST_CL_FILTER (transform));

  /* The error comes with the sinogram that these settings are for. */
  if (!gst_cl_backproject_read_request (settings, request, NULL))
    gst_cl_geometry_request_clear (request);
  return TRUE;
}

static void
gst_cl_backproject_class_init (GstClBackprojectClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  GST_BASE_TRANSFORM_CLASS (klass)->query = gst_cl_backproject_query;
  GST_BASE_TRANSFORM_CLASS (klass)->sink_event = gst_cl_backproject_sink_event;
  GST_BASE_TRANSFORM_CLASS (klass)->set_caps = gst_cl_backproject_set_caps;
  filter_class->configure = gst_cl_backproject_configure;
  filter_class->process = gst_cl_backproject_process;
  filter_class->warm_up = gst_cl_backproject_warm_up;
  filter_class->reset = gst_cl_backproject_reset;
  filter_class->release = gst_cl_backproject_release;
  GST_CL_BATCH_FILTER_CLASS (klass)->drain = gst_cl_backproject_drain;
  GST_CL_BATCH_FILTER_CLASS (klass)->drains_early = TRUE;

  gst_cl_backproject_class_init_caps (filter_class);
  gst_cl_backproject_install_settings (filter_class);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL backprojection", GST_CL_TOMO_CLASSIFICATION,
      "Reconstructs a slice from each parallel-beam sinogram", GST_CL_AUTHOR);
}

static void
gst_cl_backproject_init (GstClBackproject *self)
{
  self->finder.is_filtered = TRUE;
}
