/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clflatfield
 *
 * Turns a detector's counts into attenuation, with averaged darks and flats.
 *
 * |[
 * gst-launch-1.0 hdf5src location=scan.h5 ! clflatfield ! \
 *     tiffsink location=corrected.tif
 * ]|
 */
#include <gst/cl/core/gstclerror.h>
#include <gst/common/gstraise.h>
#include <gst/tomo/gstclscanfields.h>
#include <math.h>

#include "gstclbeamlog.h"
#include "gstclframecount.h"
#include "gstclreferences.h"
#include "gstclunusablequery.h"
#include "projection.h"

G_DECLARE_FINAL_TYPE (
    GstClFlatfield, gst_cl_flatfield, GST, CL_FLATFIELD, GstClBatchFilter)

enum {
  /* On a GPU they share the work of finding five rows. */
  COLUMNS_AN_ITEM = 4,
};

struct _GstClFlatfield {
  GstClBatchFilter parent;

  GstClProgram *program;
  gint width, height;
  GstClFrameCount count;
  GstClReferences *references;
  gboolean are_checked; /* the references, against a projection */
  guint next_index;     /* for a projection that has none */
  gboolean has_projections;

  /* With a queue before it, clsinogram asks from another thread. */
  GMutex lock;
  GstClBeamLog *log;
  GstClWarnings warnings;
};

G_DEFINE_FINAL_TYPE (GstClFlatfield, gst_cl_flatfield, GST_TYPE_CL_BATCH_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clflatfield, "clflatfield", GST_RANK_NONE, gst_cl_flatfield_get_type ())

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_cl_flatfield_parent_class)

#define LOCK_IN_SCOPE(self) \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = \
      g_mutex_locker_new (&(self)->lock)

/* Refuses flats that are no brighter than the darks, since every slice would be
 * noise. A good scan has such rows outside the beam, where its projections are
 * dark too. So a part of the detector is refused only if they show beam. */
static gboolean
check_references (GstClFlatfield *self, GstBuffer *input,
    const GstClCorrection *correction, GError **error)
{
  const gboolean is_part = (guint) self->height <
      gst_cl_scan_meta_get_count (input, GST_CL_SCAN_META_DETECTOR_ROWS);
  GstClBeamLevels levels;
  gboolean has_beam;

  if (!gst_cl_correction_has_beam (correction, &has_beam, error) ||
      !gst_cl_beam_log_peek (self->log, &levels, error))
    return FALSE;
  if (has_beam
          ? levels.below_dark <= 10 * levels.response || levels.response == 0
          : is_part && levels.signal <= 30 * levels.response &&
              levels.swapped <= 0.5) {
    if (!has_beam)
      gst_cl_warnings_post (&self->warnings,
          "Some of the rows that are read lie outside the beam: their flats "
          "are no brighter than their darks.");
    return TRUE;
  }
  return GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "No pixel is brighter in the flats than in the darks, beyond noise and "
      "drift. Check that the darks were taken with the shutter shut, and that "
      "the flats are not empty or swapped with them, or set flat-level to the "
      "counts of the open beam.");
}

static GstBuffer *
correct (GstClFlatfield *self, const GstClFlatfieldRun *run,
    const GstClSettings *settings, GstBuffer *input, const GstClFrame *in,
    GError **error)
{
  static const gchar *const recorded[] = { "flat-level", "log", NULL };
  GstClFilter *filter = GST_CL_FILTER (self);
  g_autoptr (GstBuffer) metadata =
      gst_cl_batch_filter_keep_metadata (GST_CL_BATCH_FILTER (self), input);
  g_auto (GstClFrame) out = { 0 };
  GstClCorrection correction;
  guint serial;

  gst_cl_frame_count_renumber (&self->count, metadata);
  if (!isnan (gst_cl_scan_meta_get_number (metadata, GST_CL_SCAN_META_INDEX)))
    self->next_index =
        gst_cl_scan_meta_get_count (metadata, GST_CL_SCAN_META_INDEX);
  if (!gst_cl_filter_acquire_output (filter, &out, error))
    return NULL;

  LOCK_IN_SCOPE (self);
  if (!gst_cl_references_get (self->references, run, self->next_index,
          gst_cl_settings_get_number (settings, "flat-level"), &correction,
          error) ||
      !GST_CL_LAUNCH_ROWS (run->job, run->program, "flatfield",
          (run->width - 1) / COLUMNS_AN_ITEM + 1, run->height, error,
          GST_CL_ARG_ROWS (IN, in->planes[0]),
          GST_CL_ARG_ROWS (OUT, out.planes[0]),
          GST_CL_ARG_IN (float, correction.darks),
          GST_CL_ARG_IN (float, correction.before),
          GST_CL_ARG_IN (float, correction.after),
          GST_CL_ARG_FLOAT (correction.part), GST_CL_ARG_INT (run->width),
          GST_CL_ARG_INT (gst_cl_settings_get_number (settings, "log")),
          GST_CL_ARG_INOUT (float4, gst_cl_beam_log_get_probes (self->log)),
          GST_CL_ARG_INT (gst_cl_beam_log_get_slot (self->log))) ||
      (!self->are_checked &&
          !check_references (self, input, &correction, error)) ||
      !gst_cl_beam_log_add (self->log, self->next_index++, &serial, error))
    return NULL;

  self->are_checked = TRUE;
  gst_structure_set (gst_cl_scan_meta_ensure (metadata),
      GST_CL_SCAN_META_SERIAL, G_TYPE_UINT, serial, NULL);
  if (gst_cl_scan_meta_get (input))
    gst_cl_scan_meta_record_settings (metadata, filter, recorded);
  gst_cl_job_add_timings (run->job, metadata);
  return gst_cl_batch_filter_finish (
      GST_CL_BATCH_FILTER (self), &out, metadata, error);
}

static gboolean
add_reference (GstClFlatfield *self, const GstClFlatfieldRun *run,
    GstClFrameKind kind, guint index, const GstClFrame *in, GError **error)
{
  LOCK_IN_SCOPE (self);

  self->are_checked = FALSE;
  return kind == GST_CL_FRAME_DARK
      ? gst_cl_references_add_dark (self->references, run, in, error)
      : gst_cl_references_add_flat (self->references, run, in, index, error);
}

static GstFlowReturn
gst_cl_flatfield_process (GstClFilter *filter, GstClJob *job, GstBuffer *input,
    const GstClFrame *in, GstBuffer **output, GError **error)
{
  GstClFlatfield *self = GST_CL_FLATFIELD (filter);
  g_autoptr (GstClSettings) settings = gst_cl_filter_get_settings (filter);
  const GstClFlatfieldRun run = { job, self->program, self->width,
    self->height };
  GstClFrameKind tagged;

  if (!gst_cl_scan_get_kind (input, &tagged, error))
    return GST_FLOW_ERROR;

  const GstClSeekResult seek =
      gst_cl_frame_count_follow_seek (&self->count, GST_BUFFER_PTS (input));
  if (seek == GST_CL_SEEK_INTO_COUNTED)
    return GST_FLOW_OK;
  if (seek == GST_CL_SEEK_TO_START) {
    gst_cl_references_close (self->references);
    self->next_index = 0;
  }

  const GstClFrameKind kind = gst_cl_frame_count_take (&self->count,
      gst_cl_settings_get_number (settings, "darks"),
      gst_cl_settings_get_number (settings, "flats"), tagged,
      GST_BUFFER_PTS (input));
  /* A counted frame's index is only its place among the counted. */
  const guint index = kind == tagged
      ? gst_cl_scan_meta_get_count (input, GST_CL_SCAN_META_INDEX)
      : 0;

  self->has_projections |= kind == GST_CL_FRAME_PROJECTION;
  if (kind == GST_CL_FRAME_PROJECTION
          ? (*output = correct (self, &run, settings, input, in, error)) != NULL
          : add_reference (self, &run, kind, index, in, error))
    return GST_FLOW_OK;
  gst_cl_scan_name_file (filter, error);
  return GST_FLOW_ERROR;
}

/* Also answers @asked, unless that is NULL. */
static gboolean
close_log (GstClFlatfield *self, GstClUnusableQuery *asked, GError **error)
{
  LOCK_IN_SCOPE (self);

  if (!self->log)
    return TRUE;
  if (!gst_cl_beam_log_close (self->log, error))
    return FALSE;
  for (guint i = 0; asked && i < asked->count; i++)
    asked->is_unusable[i] |=
        gst_cl_beam_log_is_unusable (self->log, asked->serials[i]);
  return TRUE;
}

static GstFlowReturn
gst_cl_flatfield_drain (GstClBatchFilter *filter, GstClJob *job, GError **error)
{
  return close_log (GST_CL_FLATFIELD (filter), NULL, error) ? GST_FLOW_OK
                                                            : GST_FLOW_ERROR;
}

static void
check_for_projections (GstClFlatfield *self)
{
  g_autoptr (GError) error = NULL;

  if (self->count.place.taken == 0 || self->has_projections ||
      self->count.was_flushed)
    return;
  GST_CL_SET_ERROR (&error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "All %" G_GUINT64_FORMAT " frames were taken as darks and flats, which "
      "leaves no projections. Lower darks or flats.",
      self->count.place.position);
  gst_cl_scan_name_file (GST_CL_FILTER (self), &error);
  GST_POST_ERROR (self, error);
}

static void
restart_warnings (GstClFlatfield *self, gboolean has_passes)
{
  LOCK_IN_SCOPE (self);
  gst_cl_warnings_restart (&self->warnings, has_passes);
}

static gboolean
gst_cl_flatfield_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstClFlatfield *self = GST_CL_FLATFIELD (transform);

  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS) {
    check_for_projections (self);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP) {
    self->count.was_flushed = TRUE;
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START &&
      gst_cl_frame_count_begin_source (&self->count)) {
    self->next_index = 0;
    if (self->references)
      gst_cl_references_close (self->references);
  }
  return PARENT_CLASS->sink_event (transform, event);
}

static void
forget_references (GstClFlatfield *self)
{
  g_clear_pointer (&self->references, gst_cl_references_free);
  self->references = gst_cl_references_new (&self->warnings);
  self->are_checked = FALSE;
  self->count = (GstClFrameCount){ 0 };
  self->next_index = 0;
}

/* Darks and flats that an earlier source gave cannot be read again for other
 * rows, so the scan is then read as it was selected. */
static gboolean
begin_pass (GstClFlatfield *self, GstClScanPass *pass)
{
  g_autoptr (GstClSettings) settings =
      gst_cl_filter_get_settings (GST_CL_FILTER (self));
  const gdouble counted = gst_cl_settings_get_number (settings, "darks") +
      gst_cl_settings_get_number (settings, "flats");

  if (self->count.is_joined)
    return FALSE;
  if (pass->number == 0)
    restart_warnings (self, TRUE);
  else
    forget_references (self);
  return gst_cl_frame_count_forward_pass (GST_BASE_TRANSFORM_SRC_PAD (self),
      pass, MAX (counted - pass->references, 0));
}

static gboolean
gst_cl_flatfield_query (
    GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  GstClFlatfield *self = GST_CL_FLATFIELD (transform);
  GstClScanPass *pass = gst_cl_scan_pass_parse (query);
  GstClUnusableQuery *unusable = gst_cl_unusable_query_parse (query);
  g_autoptr (GError) error = NULL;

  if (!pass && !unusable)
    return PARENT_CLASS->query (transform, direction, query);
  if (close_log (self, unusable, &error))
    return !pass || begin_pass (self, pass);
  GST_POST_ERROR (self, error);
  return FALSE;
}

static void
gst_cl_flatfield_release (GstClFilter *filter)
{
  GstClFlatfield *self = GST_CL_FLATFIELD (filter);
  LOCK_IN_SCOPE (self);

  g_clear_pointer (&self->references, gst_cl_references_free);
  g_clear_pointer (&self->log, gst_cl_beam_log_free);
  g_clear_pointer (&self->program, gst_cl_program_unref);
  gst_cl_warnings_restart (&self->warnings, FALSE);
  self->count = (GstClFrameCount){ 0 };
  self->has_projections = FALSE;
  self->width = self->height = 0;
}

/* Darks and flats hold for as long as the size does. */
static gboolean
gst_cl_flatfield_configure (
    GstClFilter *filter, GstCaps *in_caps, GstCaps *out_caps, GError **error)
{
  GstClFlatfield *self = GST_CL_FLATFIELD (filter);
  const GstVideoInfo *info = gst_cl_filter_get_info (filter, GST_PAD_SINK);
  LOCK_IN_SCOPE (self);

  if (info->width != self->width || info->height != self->height) {
    if (self->count.is_joined && self->count.last_projection.position == 0)
      return GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
          "These frames are %dx%d, but the darks or flats before them are "
          "%dx%d. Select the same rows in each source.",
          info->width, info->height, self->width, self->height);
    forget_references (self);
    self->has_projections = FALSE;
    self->width = info->width;
    self->height = info->height;
  }
  return (self->log ||
             (self->log =
                     gst_cl_beam_log_new (gst_cl_filter_get_context (filter),
                         &self->warnings, error))) &&
      gst_cl_scan_build (filter, "flatfield.cl",
          "-DPROBES=" G_STRINGIFY (GST_CL_BEAM_LOG_PROBES), &self->program,
          error);
}

static void
gst_cl_flatfield_finalize (GObject *object)
{
  g_mutex_clear (&GST_CL_FLATFIELD (object)->lock);
  G_OBJECT_CLASS (gst_cl_flatfield_parent_class)->finalize (object);
}

static void
gst_cl_flatfield_class_init (GstClFlatfieldClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  GST_BASE_TRANSFORM_CLASS (klass)->sink_event = gst_cl_flatfield_sink_event;
  GST_BASE_TRANSFORM_CLASS (klass)->query = gst_cl_flatfield_query;
  G_OBJECT_CLASS (klass)->finalize = gst_cl_flatfield_finalize;
  filter_class->configure = gst_cl_flatfield_configure;
  filter_class->process = gst_cl_flatfield_process;
  filter_class->release = gst_cl_flatfield_release;
  GST_CL_BATCH_FILTER_CLASS (klass)->drain = gst_cl_flatfield_drain;

  gst_cl_filter_class_install_setting (filter_class,
      g_param_spec_uint ("darks", "Darks",
          "How many frames at the start are darks, without saying so", 0,
          G_MAXINT, 0, GST_CL_PARAM_READY));
  gst_cl_filter_class_install_setting (filter_class,
      g_param_spec_uint ("flats", "Flats",
          "How many frames after those darks are flats, without saying so", 0,
          G_MAXINT, 0, GST_CL_PARAM_READY));
  gst_cl_filter_class_install_setting (filter_class,
      g_param_spec_double ("flat-level", "Flat level",
          "The counts of the open beam, in place of flats (0: use the flats)",
          0, G_MAXFLOAT, 0, GST_CL_PARAM_LIVE));
  gst_cl_filter_class_install_setting (filter_class,
      g_param_spec_boolean ("log", "Logarithm",
          "Give attenuation, the negative logarithm of the transmission", TRUE,
          GST_CL_PARAM_LIVE));

  gst_cl_scan_class_init (filter_class);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL flat-field correction", GST_CL_TOMO_CLASSIFICATION,
      "Turns counts into attenuation with darks and flats", GST_CL_AUTHOR);
}

static void
gst_cl_flatfield_init (GstClFlatfield *self)
{
  g_mutex_init (&self->lock);
  self->warnings.element = GST_ELEMENT (self);
}
