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
  MAX_PART = 8192, /* stays in a CPU's cache */
  /* These follow kernels/convolve.h. */
  BYTES_A_POINT = 9, /* with the gaps */
  POINTS_A_GPU_ITEM = 16,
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
  guint part;   /* the length of its parts, as in rampfilter.cl */
  gsize group;
  GstMemory *roots, *response;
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
 * is given part by part, in bit-reversed order. */
static gfloat *
make_response (guint length, guint part, Window window)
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
    const guint frequency =
        i / part + length / part * reverse_bits (i % part, part);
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

  g_autofree gfloat *response =
      make_response (self->length, self->part, window);
  g_clear_pointer (&self->response, gst_memory_unref);
  self->window = window;
  self->response =
      gst_cl_memory_new_from_data (gst_cl_filter_get_context (filter), response,
          self->length * sizeof (gfloat), error);
  return self->response != NULL;
}

/* Tables have runs of @lanes real and then @lanes imaginary parts. */
static void
set_root (gfloat *table, guint lanes, guint index, gdouble turns)
{
  gfloat *root = &table[2 * index - index % lanes];

  root[0] = cos (2 * G_PI * turns);
  root[lanes] = -sin (2 * G_PI * turns);
}

static GstMemory *
make_roots (GstClRampfilter *self, guint lanes, GError **error)
{
  const gsize count = self->part + self->length;
  g_autofree gfloat *table = g_new0 (gfloat, 2 * count);

  for (guint h = 1; h < self->part; h *= 2)
    for (guint j = 0; j < h; j++)
      set_root (table, lanes, h + j, 0.5 * j / h);
  for (guint i = 0; i < self->length; i++) {
    const guint shift = (i / self->part) * (i % self->part);

    set_root (table, lanes, self->part + i, (gdouble) shift / self->length);
  }
  return gst_cl_memory_new_from_data (
      gst_cl_filter_get_context (GST_CL_FILTER (self)), table,
      count * sizeof (cl_float2), error);
}

static gboolean
gst_cl_rampfilter_filter (GstClFilter *filter, GstClJob *job, GstBuffer *input,
    const GstClFrame *in, const GstClFrame *out, GError **error)
{
  GstClRampfilter *self = GST_CL_RAMPFILTER (filter);

  if (!ensure_response (self, error))
    return FALSE;

  const gsize pairs = (in->info->height + 1) / 2;
  const GstClRange range = { { pairs * self->group }, { self->group } };
  const GstClArg args[] = { GST_CL_ARG_ROWS (IN, in->planes[0]),
    GST_CL_ARG_ROWS (OUT, out->planes[0]), GST_CL_ARG_INT (in->info->width),
    GST_CL_ARG_INT (in->info->height), GST_CL_ARG_IN (Complex, self->roots),
    GST_CL_ARG_IN (floatN, self->response) };

  return gst_cl_job_launch (job, self->program, "ramp_filter", &range, args,
      G_N_ELEMENTS (args), error);
}

static void
gst_cl_rampfilter_release (GstClFilter *filter)
{
  GstClRampfilter *self = GST_CL_RAMPFILTER (filter);

  g_clear_pointer (&self->roots, gst_memory_unref);
  g_clear_pointer (&self->response, gst_memory_unref);
  g_clear_pointer (&self->program, gst_cl_program_unref);
}

static gboolean
gst_cl_rampfilter_configure (
    GstClFilter *filter, GstCaps *in_caps, GstCaps *out_caps, GError **error)
{
  GstClRampfilter *self = GST_CL_RAMPFILTER (filter);
  const GstClDeviceInfo *device =
      gst_cl_context_get_device (gst_cl_filter_get_context (filter));
  const gint width = gst_cl_filter_get_info (filter, GST_PAD_SINK)->width;
  const guint fitting =
      1U << (g_bit_storage (device->local_memory / BYTES_A_POINT) - 1);

  gst_cl_rampfilter_release (filter);
  gst_cl_scan_work_ahead (filter);
  self->length = MAX (1U << g_bit_storage (2 * width - 1), MIN_LENGTH);
  self->part = MIN (self->length, MIN (fitting, MAX_PART));
  self->group =
      MIN (self->part / POINTS_A_GPU_ITEM, gst_cl_scan_group_size (device));
  self->roots = make_roots (self, gst_cl_scan_lanes (device), error);

  g_autofree gchar *options = g_strdup_printf (
      "-DLOG_LENGTH=%u -DPARTS=%u -DGROUP=%" G_GSIZE_FORMAT,
      g_bit_storage (self->part - 1), self->length / self->part, self->group);
  return self->roots &&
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
