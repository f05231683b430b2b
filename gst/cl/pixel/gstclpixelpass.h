/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/cl/core/gstclframe.h>

G_BEGIN_DECLS

/**
 * GST_CL_MAX_PARAMS:
 *
 * The most fields that #GstClParams can have.
 *
 * Since: 0.1
 */
#define GST_CL_MAX_PARAMS 48

/**
 * GstClParams: (skip)
 *
 * Named arguments, which a pixel kernel sees as the fields of `Params`. A `-`
 * in a name becomes `_`. New values never recompile; new names or types do.
 * Setting @count to 0 makes it empty.
 *
 * Since: 0.1
 */
typedef struct {
  guint count;

  /*< private >*/
  const gchar *names[GST_CL_MAX_PARAMS];
  GstClArg args[GST_CL_MAX_PARAMS];
  gpointer padding[GST_PADDING];
} GstClParams;

GST_CL_API void gst_cl_params_set (
    GstClParams *params, const gchar *name, GstClArg arg);

GST_CL_API gboolean gst_cl_params_set_value (
    GstClParams *params, const gchar *name, const GValue *value);

/**
 * GstClPixelTraits: (skip)
 * @reach: how many pixels to the left or right the kernels read. They may read
 *   further, but on a CPU that is slower.
 * @bridges: whether results are in the input's colour model, RGB or Y'CbCr, and
 *   the layer converts them. Otherwise they are in the output's.
 * @gpu_rows: `ROWS` on a GPU, an even number
 * @gpu_lanes: the most `LANES` on a GPU: 2 or 4, for kernels with so many loads
 *   that they would be slow to compile
 * @gathers: whether the kernels make many look-ups in tables for each
 *   lane. They then get at most 4 `LANES` on GPUs other than NVIDIA's, whose
 *   compilers would run out of registers.
 *
 * What a pass must know about its kernels. Leave at 0 what need not be said.
 *
 * Since: 0.3
 */
typedef struct {
  guint reach;
  gboolean bridges;
  guint gpu_rows;
  guint gpu_lanes;
  gboolean gathers;

  /*< private >*/
  gpointer padding[GST_PADDING];
} GstClPixelTraits;

/**
 * GstClPixelPass:
 *
 * Kernels written on the pixel layer (`kernels/pixel/pixel.h`). A pass compiles
 * them for the frames that it is given, and chooses the work shape for the
 * device. One thread at a time uses it.
 *
 * Since: 0.1
 */
typedef struct _GstClPixelPass GstClPixelPass;

GST_CL_API GstClPixelPass *gst_cl_pixel_pass_new (
    const gchar *source, guint reach);

GST_CL_API GstClPixelPass *gst_cl_pixel_pass_new_full (
    const gchar *source, const GstClPixelTraits *traits);

GST_CL_API void gst_cl_pixel_pass_free (GstClPixelPass *pass);

GST_CL_API gboolean gst_cl_pixel_pass_run (GstClPixelPass *pass, GstClJob *job,
    const gchar *kernel, const GstClFrame *in, const GstClFrame *out,
    const GstClParams *params, GError **error);

GST_CL_API gboolean gst_cl_pixel_pass_run_range (GstClPixelPass *pass,
    GstClJob *job, const gchar *kernel, const GstClRange *range,
    const GstClFrame *in, const GstClFrame *out, const GstClParams *params,
    GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClPixelPass, gst_cl_pixel_pass_free)

G_END_DECLS
