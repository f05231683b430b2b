/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclblurrer.h"

#include "gst/video/elements.h"

enum {
  GPU_GROUP = 128,
  ITEM_COST = 8192, /* of the dearest stage, at the widest step */
  GPU_TILE_WIDTH = 256,
  CPU_TILE_WIDTH = 2048,
  LEAST_TILE_WIDTH = 64,
  FULL_GRID_DIRECT_RADIUS = 10,
};

struct _GstClBlurrer {
  GstClContext *context;
  gsize group;
  gint tile_width;
  GstClPixelPass *direct, *reduce, *expand;
  GstClProgram *knots;
  GstClTable table;
  GstMemory *scratch;
};

/* The largest tile of blur-direct.cl is that of A420: two bands of luma and
 * alpha, and one of chroma with its own alpha. */
static gsize
tile_bytes (gsize width)
{
  const gsize halo = (gsize) 2 * BLUR_MAX_DIRECT_RADIUS;

  return (4 * (width + halo) + 3 * (width / 2 + halo)) * BLUR_DIRECT_ROWS *
      sizeof (gfloat);
}

static gint
choose_tile_width (const GstClDeviceInfo *device)
{
  gint width = device->is_cpu ? CPU_TILE_WIDTH : GPU_TILE_WIDTH;

  while (width > LEAST_TILE_WIDTH && tile_bytes (width) > device->local_memory)
    width /= 2;
  return width;
}

/* Wider vectors would meet in the banks of local memory, and with several
 * channels at each pixel would take too many registers. */
static guint
direct_gpu_lanes (const GstVideoFormatInfo *format)
{
  return GST_VIDEO_FORMAT_INFO_HAS_ALPHA (format) ||
          (format->n_components > 1 && !format->w_sub[1])
      ? 2
      : 4;
}

GstClBlurrer *
gst_cl_blurrer_new (GstClContext *context, const GstVideoFormatInfo *format,
    gboolean is_premultiplied)
{
  const GstClDeviceInfo *device = gst_cl_context_get_device (context);
  GstClBlurrer *blurrer = g_new0 (GstClBlurrer, 1);
  const struct {
    GstClPixelPass **pass;
    const gchar *file;
    GstClPixelTraits traits;
  } passes[] = {
    { &blurrer->direct, "direct", { .gpu_lanes = direct_gpu_lanes (format) } },
    { &blurrer->reduce, "reduce" },
    { &blurrer->expand, "expand" },
  };

  blurrer->context = context;
  blurrer->group = MIN (gst_cl_lone_group_size (device), GPU_GROUP);
  blurrer->tile_width = choose_tile_width (device);
  for (guint i = 0; i < G_N_ELEMENTS (passes); i++) {
    g_autofree gchar *source = g_strdup_printf ("#define IS_PREMULTIPLIED %d\n"
                                                "#define TILE_WIDTH %d\n"
                                                "#include \"blur-%s.cl\"",
        is_premultiplied, blurrer->tile_width, passes[i].file);

    *passes[i].pass = gst_cl_pixel_pass_new_full (source, &passes[i].traits);
  }
  return blurrer;
}

void
gst_cl_blurrer_free (GstClBlurrer *blurrer)
{
  gst_cl_pixel_pass_free (blurrer->direct);
  gst_cl_pixel_pass_free (blurrer->reduce);
  gst_cl_pixel_pass_free (blurrer->expand);
  g_clear_pointer (&blurrer->knots, gst_cl_program_unref);
  g_clear_pointer (&blurrer->scratch, gst_memory_unref);
  gst_cl_table_clear (&blurrer->table);
  g_free (blurrer);
}

static GstClRange
range_of (const GstClBlurrer *blurrer, gsize across, gsize down)
{
  return (GstClRange){ { across * blurrer->group, down }, { blurrer->group },
    ITEM_COST };
}

/* Up to where one pass is the faster. Subsampled chroma has half the sigma, and
 * so gains later from knots. */
static gint
direct_radius (const GstClFrame *frame)
{
  return frame->info->finfo->w_sub[1] ? BLUR_MAX_DIRECT_RADIUS
                                      : FULL_GRID_DIRECT_RADIUS;
}

static gboolean
run_direct (GstClBlurrer *blurrer, GstClJob *job, gdouble sigma,
    const GstClFrame *in, const GstClFrame *out, GError **error)
{
  const GstVideoInfo *info = in->info;
  const gint lines = gst_cl_frame_count_fields (in) * BLUR_DIRECT_ROWS
      << info->finfo->h_sub[1];
  const GstClRange range =
      range_of (blurrer, (info->width - 1) / blurrer->tile_width + 1,
          (GST_VIDEO_INFO_FIELD_HEIGHT (info) - 1) / lines + 1);
  GstClParams params = { 0 };

  gst_cl_blur_plan_frame (
      &blurrer->table, in, GST_CL_BLUR_GAUSSIAN, sigma, TRUE);
  GstMemory *table =
      gst_cl_table_upload (&blurrer->table, blurrer->context, error);
  gst_cl_params_set (&params, "table", GST_CL_ARG_IN (int, table));
  return table &&
      gst_cl_pixel_pass_run_range (
          blurrer->direct, job, "blur_direct", &range, in, out, &params, error);
}

/* Regions change from frame to frame, so the memory grows in strides. */
static gboolean
reserve_scratch (GstClBlurrer *blurrer, gsize floats, GError **error)
{
  const GstClDeviceInfo *device = gst_cl_context_get_device (blurrer->context);
  const gsize limit =
      MIN (device->max_allocation, G_MAXINT / 2 * (guint64) sizeof (gfloat));
  const gsize bytes = floats * sizeof (gfloat);
  const gsize held = blurrer->scratch ? blurrer->scratch->size : 0;

  if (held >= bytes)
    return TRUE;
  if (bytes > limit)
    return GST_CL_SET_ERROR (error, GST_RESOURCE_ERROR,
        GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "This blur takes %" G_GSIZE_FORMAT " MiB of working memory, and the "
        "limit on %s is %" G_GSIZE_FORMAT ". Use a smaller frame or a stronger "
        "blur.",
        bytes >> 20, device->name, limit >> 20);

  g_clear_pointer (&blurrer->scratch, gst_memory_unref);
  blurrer->scratch = gst_cl_memory_new (
      blurrer->context, CLAMP (held + held / 2, bytes, limit), error);
  return blurrer->scratch != NULL;
}

static gboolean
run_on_knots (GstClBlurrer *blurrer, GstClJob *job, const gchar *kernel,
    const GstClBlurPlan *plan, guint stage, GstMemory *table, GError **error)
{
  const GstClRange range = range_of (blurrer, plan->tasks[stage], 1);
  const GstClArg args[] = { GST_CL_ARG_IN (int, table),
    GST_CL_ARG_INT (plan->patches),
    GST_CL_ARG_INOUT (float, blurrer->scratch) };

  if (plan->tasks[stage] == 0)
    return TRUE;
  if (!blurrer->knots)
    blurrer->knots = gst_cl_program_get (blurrer->context,
        "#include \"blur-knots.cl\"",
        gst_cl_context_get_device (blurrer->context)->is_cpu ? "-w -DIS_CPU=1"
                                                             : "-w -DIS_CPU=0",
        error);
  return blurrer->knots &&
      gst_cl_job_launch (job, blurrer->knots, kernel, &range, args,
          G_N_ELEMENTS (args), error);
}

/* All the stages but the last. */
static gboolean
make_lines (GstClBlurrer *blurrer, GstClJob *job, GstClBlurMethod method,
    const GstClBlurPlan *plan, GstMemory *table, const GstClFrame *in,
    const GstClFrame *out, GError **error)
{
  const GstClRange range = range_of (blurrer, plan->tasks[BLUR_REDUCE_DOWN], 1);
  GstClParams params = { 0 };

  gst_cl_params_set (&params, "table", GST_CL_ARG_IN (int, table));
  gst_cl_params_set (&params, "patches", GST_CL_ARG_INT (plan->patches));
  gst_cl_params_set (
      &params, "scratch", GST_CL_ARG_OUT (float, blurrer->scratch));
  return gst_cl_pixel_pass_run_range (blurrer->reduce, job, "blur_reduce_down",
             &range, in, out, &params, error) &&
      run_on_knots (blurrer, job, "blur_reduce_across", plan,
          BLUR_REDUCE_ACROSS, table, error) &&
      run_on_knots (blurrer, job,
          method == GST_CL_BLUR_PIXELATE ? "blur_pixelate" : "blur_smooth",
          plan, BLUR_SMOOTH, table, error);
}

gboolean
gst_cl_blurrer_run (GstClBlurrer *blurrer, GstClJob *job,
    GstClBlurRequest *request, const GstClFrame *in, const GstClFrame *out,
    GError **error)
{
  const GstClBlurArea area = request->area;

  /* Its tiles read their neighbours' pixels, so it cannot work in place. */
  if (area == GST_CL_BLUR_FRAME && request->method == GST_CL_BLUR_GAUSSIAN &&
      gst_cl_gaussian_radius (request->strength) <= direct_radius (in) &&
      in != out)
    return run_direct (blurrer, job, request->strength, in, out, error);

  const GstClBlurPlan plan = area == GST_CL_BLUR_ROI
      ? gst_cl_blur_plan_regions (&blurrer->table, in, request->method,
            request->strength, &request->regions)
      : gst_cl_blur_plan_frame (
            &blurrer->table, in, request->method, request->strength, FALSE);
  GstClParams params = { 0 };
  const guint used_tiles = area == GST_CL_BLUR_FRAME
      ? 0
      : gst_cl_params_add_regions (
            &params, &blurrer->table, &request->regions, 0);
  const GstClRange tiles = range_of (blurrer, used_tiles, 1);
  GstMemory *table =
      gst_cl_table_upload (&blurrer->table, blurrer->context, error);

  if (!table || !reserve_scratch (blurrer, plan.scratch_floats, error) ||
      !make_lines (blurrer, job, request->method, &plan, table, in, out, error))
    return FALSE;

  gst_cl_params_set (&params, "table", GST_CL_ARG_IN (int, table));
  gst_cl_params_set (
      &params, "scratch", GST_CL_ARG_IN (float, blurrer->scratch));
  return area == GST_CL_BLUR_ROI
      ? gst_cl_pixel_pass_run_range (blurrer->expand, job, "blur_regions",
            &tiles, out, out, &params, error)
      : gst_cl_pixel_pass_run (blurrer->expand, job,
            area == GST_CL_BLUR_FRAME ? "blur_frame" : "blur_around_regions",
            in, out, &params, error);
}
