/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclconverter.h"

#include <math.h>

#include "elements.h"

enum {
  CPU_ROWS = 4,
};

struct _GstClConverter {
  GstClPixelPass *pass;
  GstMemory *range;
  GstClProgram *range_program; /* only from float to integers */
  gsize range_group;
};

gboolean
gst_cl_same_encoding (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return in->finfo == out->finfo &&
      (gst_cl_video_info_is_float (in) ||
          in->colorimetry.range == out->colorimetry.range) &&
      (!GST_VIDEO_INFO_IS_YUV (in) ||
          in->colorimetry.matrix == out->colorimetry.matrix) &&
      (!in->finfo->w_sub[1] || in->chroma_site == out->chroma_site);
}

static gboolean
prepare_range (GstClConverter *converter, GstClContext *context, GError **error)
{
  converter->range_group =
      gst_cl_lone_group_size (gst_cl_context_get_device (context));

  g_autofree gchar *options =
      g_strdup_printf ("-DGROUP=%" G_GSIZE_FORMAT, converter->range_group);
  converter->range_program =
      gst_cl_program_get (context, "#include \"range.cl\"", options, error);
  return converter->range_program != NULL;
}

GstClConverter *
gst_cl_converter_new (GstClContext *context, const GstVideoInfo *in,
    const GstVideoInfo *out, GError **error)
{
  static const cl_float unit_range[] = { 0, 1 };
  GstClConverter *converter = g_new0 (GstClConverter, 1);
  const gboolean narrows_chroma = out->finfo->w_sub[1] > in->finfo->w_sub[1];
  const gboolean stretches =
      gst_cl_video_info_is_float (in) && !gst_cl_video_info_is_float (out);

  converter->pass = gst_cl_pixel_pass_new ("#include \"convert.cl\"",
      narrows_chroma && !GST_VIDEO_INFO_IS_GRAY (in) ? 1 : 0);
  /* These wait on memory, and a CPU fetches several rows at a time. */
  if (gst_cl_context_get_device (context)->is_cpu &&
      !GST_VIDEO_INFO_IS_YUV (in))
    gst_cl_pixel_pass_set_rows (converter->pass, CPU_ROWS);
  converter->range = gst_cl_memory_new_from_data (
      context, unit_range, sizeof (unit_range), error);
  if (converter->range &&
      (!stretches || prepare_range (converter, context, error)))
    return converter;

  gst_cl_converter_free (converter);
  return NULL;
}

void
gst_cl_converter_free (GstClConverter *converter)
{
  g_clear_pointer (&converter->range_program, gst_cl_program_unref);
  g_clear_pointer (&converter->range, gst_memory_unref);
  gst_cl_pixel_pass_free (converter->pass);
  g_free (converter);
}

static gboolean
find_range (GstClConverter *converter, GstClJob *job, const GstClFrame *in,
    GError **error)
{
  const GstClRange one_group = { { converter->range_group },
    { converter->range_group } };
  const GstClArg args[] = {
    GST_CL_ARG_IN (uchar, in->planes[0].memory),
    GST_CL_ARG_UINT (in->planes[0].offset),
    GST_CL_ARG_UINT (in->planes[0].stride),
    GST_CL_ARG_INT2 (in->info->width, in->info->height),
    GST_CL_ARG_UINT (GST_VIDEO_INFO_IS_GRAY (in->info) ? 1 : 3),
    GST_CL_ARG_OUT (float2, converter->range),
  };

  return gst_cl_job_launch (job, converter->range_program, "find_range",
      &one_group, args, G_N_ELEMENTS (args), error);
}

gboolean
gst_cl_converter_run (GstClConverter *converter, GstClJob *job,
    const GstClFrame *in, const GstClFrame *out, gfloat black, gfloat white,
    GError **error)
{
  GstClParams params = { 0 };

  if (converter->range_program && (isnan (black) || isnan (white)) &&
      !find_range (converter, job, in, error))
    return FALSE;

  gst_cl_params_set (&params, "given", GST_CL_ARG_FLOAT2 (black, white));
  gst_cl_params_set (
      &params, "is-given", GST_CL_ARG_INT2 (!isnan (black), !isnan (white)));
  gst_cl_params_set (
      &params, "measured", GST_CL_ARG_IN (float2, converter->range));
  return gst_cl_pixel_pass_run (
      converter->pass, job, "convert", in, out, &params, error);
}
