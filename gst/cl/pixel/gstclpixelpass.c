/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/cl/core/gstclerror.h>
#include <string.h>

#include "gstclpixelsource-private.h"

enum {
  /* The three of GST_CL_ARG_ROWS for each plane of each side; then the sizes.
   */
  MAX_FRAME_ARGS = 2 * GST_CL_MAX_PLANES * 3 + 1,
  /* Enough for fields, or for a few kernels, that take turns. */
  KEPT_BUILDS = 4,
};

/* A program, and what it was made for. The strings are interned. */
typedef struct {
  GstClProgram *program;
  GstClContext *context;
  GstClPixelVariant variant;
  const gchar *kernel;
  guint n_params;
  const gchar *names[GST_CL_MAX_PARAMS], *types[GST_CL_MAX_PARAMS];
} Build;

struct _GstClPixelPass {
  gchar *source;
  GstClPixelTraits traits;
  Build builds[KEPT_BUILDS];
  guint oldest_build;
};

/**
 * gst_cl_pixel_pass_new_full: (skip)
 * @source: OpenCL C that includes `pixel.h`, or a resource that does
 * @traits: what its kernels need
 *
 * Returns: (transfer full): a new pass; nothing is compiled yet
 *
 * Since: 0.3
 */
GstClPixelPass *
gst_cl_pixel_pass_new_full (const gchar *source, const GstClPixelTraits *traits)
{
  g_return_val_if_fail (traits->gpu_rows % 2 == 0, NULL);
  g_return_val_if_fail (traits->gpu_lanes == 0 || traits->gpu_lanes == 2 ||
          traits->gpu_lanes == 4,
      NULL);

  GstClPixelPass *pass = g_new0 (GstClPixelPass, 1);

  pass->source = g_strdup (source);
  pass->traits = *traits;
  return pass;
}

/**
 * gst_cl_pixel_pass_new: (skip)
 * @source: as for gst_cl_pixel_pass_new_full()
 * @reach: as in #GstClPixelTraits
 *
 * Returns: (transfer full): a new pass; nothing is compiled yet
 *
 * Since: 0.1
 */
GstClPixelPass *
gst_cl_pixel_pass_new (const gchar *source, guint reach)
{
  return gst_cl_pixel_pass_new_full (source, &(GstClPixelTraits){ reach });
}

static void
build_clear (Build *build)
{
  g_clear_pointer (&build->program, gst_cl_program_unref);
  gst_clear_object (&build->context);
}

/**
 * gst_cl_pixel_pass_free: (skip)
 * @pass: (transfer full): a pass
 *
 * Since: 0.1
 */
void
gst_cl_pixel_pass_free (GstClPixelPass *pass)
{
  for (guint i = 0; i < KEPT_BUILDS; i++)
    build_clear (&pass->builds[i]);
  g_free (pass->source);
  g_free (pass);
}

static gboolean
build_fits (const Build *build, GstClContext *context,
    const GstClPixelVariant *variant, const gchar *kernel,
    const GstClParams *params)
{
  if (build->context != context || build->n_params != params->count ||
      memcmp (variant, &build->variant, sizeof (*variant)) != 0 ||
      !g_str_equal (build->kernel, kernel))
    return FALSE;
  for (guint i = 0; i < params->count; i++)
    if (!g_str_equal (build->names[i], params->names[i]) ||
        !g_str_equal (build->types[i], params->args[i].type))
      return FALSE;
  return TRUE;
}

static GstClProgram *
find_program (GstClPixelPass *pass, GstClContext *context,
    const GstClPixelVariant *variant, const gchar *kernel,
    const GstClParams *params, GError **error)
{
  for (guint i = 0; i < KEPT_BUILDS; i++)
    if (build_fits (&pass->builds[i], context, variant, kernel, params))
      return pass->builds[i].program;

  g_autofree gchar *source =
      gst_cl_pixel_source_new (variant, params, pass->source, kernel);
  /* Branches on the format are constant, which compilers warn about. Users of
   * clkernel write 0.5, which must not become a double. */
  GstClProgram *program = gst_cl_program_get (
      context, source, "-w -cl-single-precision-constant", error);
  if (!program)
    return NULL;

  Build *build = &pass->builds[pass->oldest_build++ % KEPT_BUILDS];
  build_clear (build);
  *build = (Build){ program, gst_object_ref (context), *variant,
    g_intern_string (kernel), params->count };
  for (guint i = 0; i < params->count; i++) {
    build->names[i] = g_intern_string (params->names[i]);
    build->types[i] = g_intern_string (params->args[i].type);
  }
  return program;
}

static GstClArg *
add_planes (GstClArg *args, const GstClFrame *frame, gboolean is_written)
{
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (frame->info); p++) {
    const GstClArg read[] = { GST_CL_ARG_ROWS (IN, frame->planes[p]) };
    const GstClArg written[] = { GST_CL_ARG_ROWS (OUT, frame->planes[p]) };

    memcpy (args, is_written ? written : read, sizeof (read));
    args += G_N_ELEMENTS (read);
  }
  return args;
}

/* Without @own_range, a work item has the blocks that block.h gives it. */
static gboolean
launch (GstClPixelPass *pass, GstClJob *job, const gchar *kernel,
    const GstClRange *own_range, const GstClFrame *in, const GstClFrame *out,
    const GstClParams *params, GError **error)
{
  GstClContext *context = gst_cl_job_get_context (job);
  const GstClDeviceInfo *device = gst_cl_context_get_device (context);
  const GstClFrame *target = out ? out : in;
  const GstClPixelVariant variant = gst_cl_pixel_variant_choose (
      &pass->traits, device, in, out, own_range != NULL);
  GstClProgram *program =
      find_program (pass, context, &variant, kernel, params, error);
  GstClRange range = own_range
      ? *own_range
      : gst_cl_pixel_variant_get_range (&variant, device, in->info);
  GstClArg args[MAX_FRAME_ARGS + GST_CL_MAX_PARAMS];

  GstClArg *next = add_planes (args, in, FALSE);
  next = add_planes (next, target, out != NULL);
  *next++ = GST_CL_ARG_INT4 (target->info->width, target->info->height,
      in->info->width, in->info->height);
  memcpy (next, params->args, params->count * sizeof (GstClArg));
  range.items[2] = variant.fields;

  return program &&
      gst_cl_job_launch (job, program, kernel, &range, args,
          next - args + params->count, error);
}

/**
 * gst_cl_pixel_pass_run: (skip)
 * @pass: a pass
 * @job: where to add the launch
 * @kernel: the name given to a `PIXEL_KERNEL` or `BLOCK_KERNEL` of the source
 * @in: the frame to read
 * @out: (nullable): the frame to fill, of the same size; %NULL for a kernel
 *   that only reads
 * @params: the kernel's `Params`
 * @error: return location for an error
 *
 * Returns: whether the kernel was enqueued
 *
 * Since: 0.1
 */
gboolean
gst_cl_pixel_pass_run (GstClPixelPass *pass, GstClJob *job, const gchar *kernel,
    const GstClFrame *in, const GstClFrame *out, const GstClParams *params,
    GError **error)
{
  if (out &&
      (in->info->width != out->info->width ||
          in->info->height != out->info->height)) {
    GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "The kernel \"%s\" keeps the size of a frame, but was to turn %dx%d "
        "into %dx%d. Scale with clscale.",
        kernel, in->info->width, in->info->height, out->info->width,
        out->info->height);
    return FALSE;
  }
  return launch (pass, job, kernel, NULL, in, out, params, error);
}

/**
 * gst_cl_pixel_pass_run_range: (skip)
 * @pass: a pass
 * @job: where to add the launch
 * @kernel: a kernel of the source, which defines `OWN_ENTRY_POINT` and takes
 *   `KERNEL_ARGUMENTS`
 * @range: its work items along the first two axes, for one field
 * @in: the frame to read
 * @out: the frame to fill, of any size
 * @params: the kernel's `Params`
 * @error: return location for an error
 *
 * Runs a kernel that divides the work in its own way, such as into tiles in
 * local memory. The third axis counts gst_cl_frame_count_fields() of @in.
 *
 * Returns: whether the kernel was enqueued
 *
 * Since: 0.3
 */
gboolean
gst_cl_pixel_pass_run_range (GstClPixelPass *pass, GstClJob *job,
    const gchar *kernel, const GstClRange *range, const GstClFrame *in,
    const GstClFrame *out, const GstClParams *params, GError **error)
{
  return launch (pass, job, kernel, range, in, out, params, error);
}
