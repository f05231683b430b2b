/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clrampfilter
 *
 * Filters each row of a sinogram, so that clbackproject gives attenuation per
 * pixel.
 *
 * |[
 * gst-launch-1.0 tiffsrc location=sinograms ! clrampfilter window=hann ! \
 *     clbackproject ! tiffsink location=slice-%04d.tif
 * ]|
 */
#include <gst/fft/gstfftf64.h>
#include <math.h>

#include "elements.h"
#include "gstclscanutil.h"

enum {
  MIN_LENGTH = 256,
  /* Rows too long for local memory are filtered in this much at a time. */
  MAX_SCRATCH_BYTES = 32 << 20,
  /* These two follow kernels/convolve.h. */
  CPU_LANES = 16,
  POINTS_A_GPU_ITEM = 16,
  MAX_GPU_GROUP = 256,
};

typedef enum {
  WINDOW_RAMP,
  WINDOW_SHEPP_LOGAN,
  WINDOW_COSINE,
  WINDOW_HAMMING,
  WINDOW_HANN,
} Window;

G_DECLARE_FINAL_TYPE (
    GstClRampfilter, gst_cl_rampfilter, GST, CL_RAMPFILTER, GstClFilter)

struct _GstClRampfilter {
  GstClFilter parent;

  GstClProgram *program;
  guint length; /* of a padded row */
  gsize group;
  guint pairs; /* of rows, in a launch */
  GstMemory *roots, *scratch, *response;
  Window window; /* of the response */
};

G_DEFINE_FINAL_TYPE (GstClRampfilter, gst_cl_rampfilter, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clrampfilter, "clrampfilter", GST_RANK_NONE, gst_cl_rampfilter_get_type ())

static GType
register_window_type (void)
{
  static const GEnumValue values[] = {
    { WINDOW_RAMP, "No window: the sharpest, and the noisiest", "ramp" },
    { WINDOW_SHEPP_LOGAN, "Shepp-Logan", "shepp-logan" },
    { WINDOW_COSINE, "Cosine", "cosine" },
    { WINDOW_HAMMING, "Hamming", "hamming" },
    { WINDOW_HANN, "Hann: the smoothest", "hann" },
    { 0, NULL, NULL },
  };
  const GType type = g_enum_register_static ("GstClRampWindow", values);

  gst_type_mark_as_plugin_api (type, 0);
  return type;
}

/* @frequency is in cycles a pixel, from 0 to 0.5. */
static gdouble
window_gain (Window window, gdouble frequency)
{
  const gdouble angle = G_PI * frequency;

  switch (window) {
    case WINDOW_SHEPP_LOGAN:
      return angle > 0 ? sin (angle) / angle : 1;
    case WINDOW_COSINE:
      return cos (angle);
    case WINDOW_HAMMING:
      return 0.54 + 0.46 * cos (2 * angle);
    case WINDOW_HANN:
      return 0.5 + 0.5 * cos (2 * angle);
    default:
      return 1;
  }
}

static guint
reverse_bits (guint index, guint length)
{
  guint reversed = 0;

  for (guint bit = 1; bit < length; bit *= 2)
    reversed = 2 * reversed + ((index & bit) != 0);
  return reversed;
}

/* Sampling |f| itself would shift the slice's level; the transform of the
 * sampled impulse response does not. It includes the inverse's 1 / length, and
 * is in bit-reversed order. */
static gfloat *
make_response (guint length, Window window)
{
  g_autofree gdouble *impulse = g_new0 (gdouble, length);
  g_autofree GstFFTF64Complex *spectrum =
      g_new (GstFFTF64Complex, length / 2 + 1);
  GstFFTF64 *fft = gst_fft_f64_new (length, FALSE);
  gfloat *response = g_new (gfloat, length);

  impulse[0] = 0.25;
  for (guint n = 1; n < length / 2; n += 2)
    impulse[n] = impulse[length - n] = -1 / pow (G_PI * n, 2);
  gst_fft_f64_fft (fft, impulse, spectrum);
  gst_fft_f64_free (fft);

  for (guint i = 0; i < length; i++) {
    const guint frequency = reverse_bits (i, length);
    const guint k = MIN (frequency, length - frequency);

    response[i] =
        spectrum[k].r * window_gain (window, (gdouble) k / length) / length;
  }
  return response;
}

static gboolean
ensure_response (GstClRampfilter *self, GError **error)
{
  GstClFilter *filter = GST_CL_FILTER (self);
  g_autoptr (GstClSettings) settings = gst_cl_filter_get_settings (filter);
  const Window window = gst_cl_settings_get_number (settings, "window");

  if (self->response && self->window == window)
    return TRUE;

  g_autofree gfloat *response = make_response (self->length, window);
  g_clear_pointer (&self->response, gst_memory_unref);
  self->window = window;
  self->response =
      gst_cl_memory_new_from_data (gst_cl_filter_get_context (filter), response,
          self->length * sizeof (gfloat), error);
  return self->response != NULL;
}

/* As transform_points() expects them, in runs of @lanes real and then @lanes
 * imaginary parts. */
static GstMemory *
make_roots (GstClContext *context, guint length, guint lanes, GError **error)
{
  g_autofree gfloat *roots = g_new0 (gfloat, (gsize) 2 * length);

  for (guint h = 1; h < length; h *= 2)
    for (guint j = 0; j < h; j++) {
      gfloat *root = &roots[2 * (h + j) - (h + j) % lanes];

      root[0] = cos (G_PI * j / h);
      root[lanes] = -sin (G_PI * j / h);
    }
  return gst_cl_memory_new_from_data (
      context, roots, length * sizeof (cl_float2), error);
}

static gboolean
filter_rows (GstClRampfilter *self, GstClJob *job, GstClRows from, GstClRows to,
    gint columns, gint rows, GError **error)
{
  const GstClRange range = { { (rows + 1) / 2 * self->group },
    { self->group } };
  const GstClArg args[] = { GST_CL_ARG_ROWS (IN, from),
    GST_CL_ARG_ROWS (OUT, to), GST_CL_ARG_INT (columns), GST_CL_ARG_INT (rows),
    GST_CL_ARG_IN (Complex, self->roots), GST_CL_ARG_IN (floatN, self->response),
    GST_CL_ARG_OUT (Complex, self->scratch) };

  return gst_cl_job_launch (job, self->program, "ramp_filter", &range, args,
      G_N_ELEMENTS (args), error);
}

static gboolean
gst_cl_rampfilter_filter (GstClFilter *filter, GstClJob *job, GstBuffer *input,
    const GstClFrame *in, const GstClFrame *out, GError **error)
{
  GstClRampfilter *self = GST_CL_RAMPFILTER (filter);
  GstClRows from = in->planes[0], to = out->planes[0];
  const gint step = 2 * self->pairs;

  if (!ensure_response (self, error))
    return FALSE;

  for (gint left = in->info->height; left > 0; left -= step) {
    if (!filter_rows (
            self, job, from, to, in->info->width, MIN (left, step), error))
      return FALSE;
    from.offset += step * from.stride;
    to.offset += step * to.stride;
  }
  return TRUE;
}

static void
gst_cl_rampfilter_release (GstClFilter *filter)
{
  GstClRampfilter *self = GST_CL_RAMPFILTER (filter);

  g_clear_pointer (&self->roots, gst_memory_unref);
  g_clear_pointer (&self->scratch, gst_memory_unref);
  g_clear_pointer (&self->response, gst_memory_unref);
  g_clear_pointer (&self->program, gst_cl_program_unref);
}

static gboolean
gst_cl_rampfilter_configure (
    GstClFilter *filter, GstCaps *in_caps, GstCaps *out_caps, GError **error)
{
  GstClRampfilter *self = GST_CL_RAMPFILTER (filter);
  GstClContext *context = gst_cl_filter_get_context (filter);
  const GstClDeviceInfo *device = gst_cl_context_get_device (context);
  const GstVideoInfo *info = gst_cl_filter_get_info (filter, GST_PAD_SINK);

  gst_cl_rampfilter_release (filter);
  gst_cl_scan_work_ahead (filter);
  self->length = MAX (1U << g_bit_storage (2 * info->width - 1), MIN_LENGTH);
  self->group = device->is_cpu ? 1 : MIN (self->length / POINTS_A_GPU_ITEM,
      MIN (device->max_group_size, MAX_GPU_GROUP));

  /* A complex row with its gaps. */
  const gsize row_floats = 2 * self->length + self->length / 8;
  const gboolean is_local = row_floats * sizeof (gfloat) < device->local_memory;
  g_autofree gchar *options = g_strdup_printf (
      "-DLOG_LENGTH=%u -DGROUP=%" G_GSIZE_FORMAT " -DIN_LOCAL_MEMORY=%d",
      g_bit_storage (self->length - 1), self->group, is_local);

  self->pairs = (info->height + 1) / 2;
  if (!is_local)
    self->pairs =
        MIN (self->pairs, MAX_SCRATCH_BYTES / sizeof (gfloat) / row_floats);
  self->roots = make_roots (
      context, self->length, device->is_cpu ? CPU_LANES : 1, error);
  return self->roots &&
      gst_cl_scan_allocate (filter, &self->scratch,
          is_local ? 1 : self->pairs * row_floats, error) &&
      gst_cl_scan_build (
          filter, "rampfilter.cl", options, &self->program, error);
}

static void
gst_cl_rampfilter_class_init (GstClRampfilterClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  filter_class->configure = gst_cl_rampfilter_configure;
  filter_class->filter = gst_cl_rampfilter_filter;
  filter_class->release = gst_cl_rampfilter_release;

  gst_cl_filter_class_install_setting (filter_class,
      g_param_spec_enum ("window", "Window", "How high frequencies are damped",
          register_window_type (), WINDOW_RAMP, GST_CL_PARAM_LIVE));

  gst_cl_scan_class_init (filter_class);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL ramp filter", GST_CL_TOMO_CLASSIFICATION,
      "Filters sinograms for backprojection", GST_CL_AUTHOR);
}

static void
gst_cl_rampfilter_init (GstClRampfilter *self)
{
}
