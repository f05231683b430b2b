/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcltonemapper.h"

#include <kernels/video/tonecurve.h>
#include <math.h>

#include "gstclcolorchange.h"
#include <gst/video/elements.h>

GST_DEBUG_CATEGORY (gst_cl_tonemap_debug);
#define GST_CAT_DEFAULT gst_cl_tonemap_debug

#define USUAL_FRAME_SECONDS (1.0 / 30)

enum {
  ROW_ALIGNMENT = 64,
  /* In a block on a GPU, which would run out of registers with more. */
  GPU_ROWS = 2,
  GPU_LANES = 4,
  /* A group measures at least this many rows and columns. */
  MEASURED_ROWS = 4,
  NARROWEST_GROUP = 16,
};

struct _GstClToneMapper {
  GstClFilter *owner;
  GstClHdrSource stated; /* by the caps */
  GstClHdrSource source; /* with the metadata of the scene */
  gchar *definitions;

  GstClProgram *curve_program;
  GstMemory *curve;
  GstClSettings *curve_settings; /* what the curve was last made for */
  gdouble curve_peak;            /* likewise; 0 for a measured one */
  gboolean has_history;

  /* These are made for one method. */
  gint method;
  GstClPixelPass *map, *measure;
  GstMemory *measurements;
  GstClRows luminance;
};

/* What kernels/light.h expects. */
static gchar *
describe_colors (const GstClHdrSource *source, const GstVideoInfo *out)
{
  const GstVideoColorPrimaries wide = GST_VIDEO_COLOR_PRIMARIES_BT2020;
  GString *text = g_string_new (NULL);
  GstVideoInfo from = *out, to = *out;

  from.colorimetry = source->color;
  if (to.colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    to.colorimetry.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
  if (to.colorimetry.transfer == GST_VIDEO_TRANSFER_UNKNOWN)
    to.colorimetry.transfer = GST_VIDEO_TRANSFER_BT709;
  gst_cl_define_color_change (text, &from, &to, source->is_premultiplied);
  g_string_append_printf (
      text, "#define IN_IS_BT2020 %d\n", source->color.primaries == wide);
  gst_cl_define_matrix (
      text, "SOURCE_TO_BT2020", source->color.primaries, wide);
  gst_cl_define_matrix (
      text, "BT2020_TO_OUTPUT", wide, to.colorimetry.primaries);
  return g_string_free (text, FALSE);
}

GstClToneMapper *
gst_cl_tone_mapper_new (GstClFilter *owner, const GstClHdrSource *source,
    const GstVideoInfo *out, GError **error)
{
  GstClToneMapper *mapper = g_new0 (GstClToneMapper, 1);
  GstClContext *context = gst_cl_filter_get_context (owner);

  mapper->owner = owner;
  mapper->stated = mapper->source = *source;
  mapper->definitions = describe_colors (source, out);
  if ((mapper->curve_program = gst_cl_program_get (
           context, "#include \"tonecurve.cl\"", "", error)) &&
      (mapper->curve = gst_cl_memory_new (context, sizeof (Curve), error)))
    return mapper;

  gst_cl_tone_mapper_free (mapper);
  return NULL;
}

static void
clear_method (GstClToneMapper *mapper)
{
  g_clear_pointer (&mapper->map, gst_cl_pixel_pass_free);
  g_clear_pointer (&mapper->measure, gst_cl_pixel_pass_free);
  g_clear_pointer (&mapper->measurements, gst_memory_unref);
  g_clear_pointer (&mapper->luminance.memory, gst_memory_unref);
}

void
gst_cl_tone_mapper_free (GstClToneMapper *mapper)
{
  clear_method (mapper);
  g_clear_pointer (&mapper->curve_settings, gst_cl_settings_unref);
  g_clear_pointer (&mapper->curve, gst_memory_unref);
  g_clear_pointer (&mapper->curve_program, gst_cl_program_unref);
  g_free (mapper->definitions);
  g_free (mapper);
}

void
gst_cl_tone_mapper_forget (GstClToneMapper *mapper)
{
  mapper->has_history = FALSE;
  mapper->source = mapper->stated;
  g_clear_pointer (&mapper->curve_settings, gst_cl_settings_unref);
}

static GstClPixelPass *
new_pass (const GstClToneMapper *mapper, const gchar *file, gint method,
    const GstClPixelTraits *traits)
{
  g_autofree gchar *source =
      g_strdup_printf ("%s#define METHOD %d\n#include \"%s\"",
          mapper->definitions, method, file);

  return gst_cl_pixel_pass_new_full (source, traits);
}

static gboolean
use_method (GstClToneMapper *mapper, GstClContext *context, gint method,
    const GstClFrame *in, GError **error)
{
  const gboolean is_local = method == TONE_PATTANAIK;
  /* The rational curves differ only in their coefficients. */
  const gboolean is_rational = method >= TONE_HABLE && method <= TONE_CLIP;

  if (mapper->measurements && mapper->method == method)
    return TRUE;

  clear_method (mapper);
  mapper->method = method;
  mapper->map =
      new_pass (mapper, "tonemap.cl", is_rational ? TONE_HABLE : method,
          &(GstClPixelTraits){ .reach = is_local ? 1 : 0,
              .gpu_rows = GPU_ROWS,
              .gpu_lanes = GPU_LANES });
  mapper->measure =
      new_pass (mapper, "tonemeasure.cl", is_local ? method : TONE_BT2390,
          &(GstClPixelTraits){ .gpu_rows = MEASURED_ROWS });

  if (is_local) {
    mapper->luminance.stride =
        GST_ROUND_UP_N (in->info->width * sizeof (cl_float), ROW_ALIGNMENT);
    mapper->luminance.memory = gst_cl_memory_new (
        context, mapper->luminance.stride * in->info->height, error);
    if (!mapper->luminance.memory)
      return FALSE;
  }

  const gsize most_groups = (gsize) (in->info->width / NARROWEST_GROUP + 1) *
      (in->info->height / MEASURED_ROWS + 1);
  mapper->measurements =
      gst_cl_memory_new (context, most_groups * sizeof (Measurement), error);
  return mapper->measurements != NULL;
}

#define SETTING(name) gst_cl_settings_get_number (settings, name)

/* The nit in 1.0 of the source's light. */
static gdouble
light_unit (const GstClToneMapper *mapper, const GstClSettings *settings)
{
  switch (mapper->source.color.transfer) {
    case GST_VIDEO_TRANSFER_SMPTE2084:
      return PQ_NIT;
    case GST_VIDEO_TRANSFER_ARIB_STD_B67:
      return HLG_NIT;
    default:
      return SETTING ("white");
  }
}

static gdouble
known_peak (const GstClToneMapper *mapper, const GstClSettings *settings)
{
  return SETTING ("peak") > 0 ? SETTING ("peak") : mapper->source.peak;
}

static gboolean
uses_peak (const GstClToneMapper *mapper)
{
  return mapper->method != TONE_PATTANAIK && mapper->method != TONE_CLIP;
}

static gboolean
needs_measuring (const GstClToneMapper *mapper, const GstClSettings *settings)
{
  return mapper->method == TONE_PATTANAIK ||
      (uses_peak (mapper) && known_peak (mapper, settings) == 0);
}

static void
set_luminance (
    const GstClToneMapper *mapper, GstClParams *params, GstClArg plane)
{
  gst_cl_params_set (params, "luminance", plane);
  gst_cl_params_set (
      params, "luminance-stride", GST_CL_ARG_UINT (mapper->luminance.stride));
}

static gboolean
measure (GstClToneMapper *mapper, GstClJob *job, const GstClSettings *settings,
    const GstClFrame *in, GError **error)
{
  GstClParams params = { 0 };

  gst_cl_params_set (&params, "measurements",
      GST_CL_ARG_OUT (Measurement, mapper->measurements));
  gst_cl_params_set (&params, "curve", GST_CL_ARG_INOUT (Curve, mapper->curve));
  gst_cl_params_set (
      &params, "unit", GST_CL_ARG_FLOAT (light_unit (mapper, settings)));
  if (mapper->luminance.memory)
    set_luminance (
        mapper, &params, GST_CL_ARG_OUT (uchar, mapper->luminance.memory));
  return gst_cl_pixel_pass_run (
      mapper->measure, job, "tone_measure", in, NULL, &params, error);
}

static gboolean
make_curve (GstClToneMapper *mapper, GstClJob *job, GstClSettings *settings,
    const GstVideoInfo *info, gdouble seconds, GError **error)
{
  const GstClDeviceInfo *device =
      gst_cl_context_get_device (gst_cl_job_get_context (job));
  const gsize group = gst_cl_lone_group_size (device);
  const gboolean is_measured = needs_measuring (mapper, settings);
  const GstClArg args[] = {
    GST_CL_ARG_INOUT (Curve, mapper->curve),
    GST_CL_ARG_IN (Measurement, mapper->measurements),
    GST_CL_ARG_INT (is_measured),
    GST_CL_ARG_FLOAT ((gdouble) info->width * info->height),
    GST_CL_ARG_FLOAT (mapper->has_history ? seconds : 0),
    GST_CL_ARG_INT (mapper->method),
    GST_CL_ARG_FLOAT (light_unit (mapper, settings)),
    GST_CL_ARG_FLOAT (known_peak (mapper, settings)),
    GST_CL_ARG_FLOAT (SETTING ("white")),
    GST_CL_ARG_FLOAT (SETTING ("knee-offset")),
    GST_CL_ARG_FLOAT (exp2 (SETTING ("exposure"))),
    GST_CL_ARG_FLOAT (SETTING ("average-luminance")),
    GST_CL_ARG_FLOAT (SETTING ("pattanaik-c")),
  };

  g_clear_pointer (&mapper->curve_settings, gst_cl_settings_unref);
  if (!gst_cl_job_launch (job, mapper->curve_program, "tone_curve",
          &(GstClRange){ { group }, { group } }, args, G_N_ELEMENTS (args),
          error))
    return FALSE;
  mapper->curve_settings = gst_cl_settings_ref (settings);
  mapper->curve_peak = known_peak (mapper, settings);
  mapper->has_history = is_measured && mapper->method != TONE_PATTANAIK;
  return TRUE;
}

static gboolean
map (GstClToneMapper *mapper, GstClJob *job, const GstClSettings *settings,
    const GstClFrame *in, const GstClFrame *out, GError **error)
{
  GstClParams params = { 0 };

  gst_cl_params_set (&params, "curve", GST_CL_ARG_IN (Curve, mapper->curve));
  gst_cl_params_set (&params, "dither", GST_CL_ARG_INT (SETTING ("dither")));
  gst_cl_params_set (
      &params, "is-exposed", GST_CL_ARG_INT (SETTING ("exposure") != 0));
  if (mapper->luminance.memory) {
    set_luminance (
        mapper, &params, GST_CL_ARG_IN (uchar, mapper->luminance.memory));
    gst_cl_params_set (
        &params, "gamma", GST_CL_ARG_FLOAT (SETTING ("pattanaik-gamma")));
    gst_cl_params_set (
        &params, "delta", GST_CL_ARG_FLOAT (SETTING ("pattanaik-delta")));
  }
  return gst_cl_pixel_pass_run (
      mapper->map, job, "tonemap", in, out, &params, error);
}

static gdouble
frame_seconds (GstBuffer *buffer, const GstVideoInfo *info)
{
  if (GST_BUFFER_DURATION_IS_VALID (buffer) && GST_BUFFER_DURATION (buffer) > 0)
    return (gdouble) GST_BUFFER_DURATION (buffer) / GST_SECOND;
  return info->fps_n > 0 ? (gdouble) info->fps_d / info->fps_n
                         : USUAL_FRAME_SECONDS;
}

static void
log_choice (const GstClToneMapper *mapper, const GstClSettings *settings)
{
  g_autofree gchar *method =
      gst_value_serialize (gst_cl_settings_get (settings, "method"));

  if (!uses_peak (mapper))
    GST_INFO_OBJECT (mapper->owner, "method %s, which needs no peak", method);
  else if (known_peak (mapper, settings) == 0)
    GST_INFO_OBJECT (mapper->owner, "method %s, with a measured peak", method);
  else
    GST_INFO_OBJECT (mapper->owner, "method %s, with a peak of %g nit from %s",
        method, known_peak (mapper, settings),
        SETTING ("peak") > 0 ? "the property" : mapper->source.peak_origin);
}

gboolean
gst_cl_tone_mapper_run (GstClToneMapper *mapper, GstClJob *job,
    GstClSettings *settings, GstBuffer *input, const GstClFrame *in,
    const GstClFrame *out, GError **error)
{
  /* The kernels go by the source's colorimetry, which may not be the caps'. */
  GstVideoInfo info = *in->info;
  GstClFrame hdr = *in;

  info.colorimetry = mapper->source.color;
  hdr.info = &info;
  gst_cl_hdr_source_update (&mapper->source, input);
  if (!use_method (mapper, gst_cl_job_get_context (job),
          (gint) SETTING ("method"), &hdr, error))
    return FALSE;

  const gboolean is_measured = needs_measuring (mapper, settings);
  const gboolean has_changed = settings != mapper->curve_settings ||
      known_peak (mapper, settings) != mapper->curve_peak;

  if (has_changed)
    log_choice (mapper, settings);
  if (is_measured && !measure (mapper, job, settings, &hdr, error))
    return FALSE;
  if ((is_measured || has_changed) &&
      !make_curve (
          mapper, job, settings, &info, frame_seconds (input, &info), error))
    return FALSE;
  /* Reading the peak waits for the device, and GST_LOG evaluates its arguments
   * whenever any category is that verbose. */
  if (is_measured && uses_peak (mapper) &&
      gst_debug_category_get_threshold (GST_CAT_DEFAULT) >= GST_LEVEL_LOG)
    GST_LOG_OBJECT (mapper->owner, "measured a peak of %.0f nit",
        gst_cl_tone_mapper_get_peak (mapper));
  return map (mapper, job, settings, &hdr, out, error);
}

gdouble
gst_cl_tone_mapper_get_peak (GstClToneMapper *mapper)
{
  GstMapInfo mapped;

  if (!mapper->curve_settings || !uses_peak (mapper) ||
      !gst_memory_map (mapper->curve, &mapped, GST_MAP_READ))
    return 0;

  const gdouble peak = ((const Curve *) mapped.data)->peak_nit;
  gst_memory_unmap (mapper->curve, &mapped);
  return peak;
}
