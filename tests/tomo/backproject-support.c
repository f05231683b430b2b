/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "backproject-support.h"

#include <math.h>

const Precision precisions[] = {
  { "single", 2e-5 },
  { "half", 1e-3 },
  { "int8", 1e-2 },
};

Scan
scan_new (gint bins, gint rows)
{
  return (Scan){ .bins = bins,
    .rows = rows,
    .axis = bins / 2.0,
    .range = 180,
    .width = bins,
    .height = bins };
}

void
set_scan_caps (GstHarness *h, const Scan *scan, const gchar *format)
{
  g_autofree gchar *text = g_strdup_printf (
      "video/x-raw,format=%s,width=%d,height=%d,framerate=25/1", format,
      scan->bins, scan->rows);

  gst_harness_set_src_caps_str (h, text);
}

GstHarness *
backproject_new (const Scan *scan, const gchar *properties, ...)
{
  va_list args;

  va_start (args, properties);
  g_autofree gchar *settings = g_strdup_vprintf (properties, args);
  va_end (args);

  GstHarness *h = harness_new ("clbackproject %s", settings);
  gst_harness_set_live (h, FALSE);
  if (scan)
    set_scan_caps (h, scan, "GRAY_F32LE");
  return h;
}

GstBuffer *
wrap_sinogram (const Scan *scan, gfloat *values, guint index)
{
  GstBuffer *buffer = gst_buffer_new_wrapped (
      values, sizeof (gfloat) * scan->bins * scan->rows);

  GST_BUFFER_PTS (buffer) = index * SLICE_DURATION;
  GST_BUFFER_DURATION (buffer) = SLICE_DURATION;
  return buffer;
}

GstBuffer *
noise_sinogram (const Scan *scan, guint index)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (index);
  const gint count = scan->bins * scan->rows;
  gfloat *values = g_new (gfloat, count);

  for (gint i = 0; i < count; i++)
    values[i] = g_rand_double_range (random, -1, 1);
  return wrap_sinogram (scan, values, index);
}

gfloat *
copy_floats (GstBuffer *buffer)
{
  gpointer values;
  gsize size;

  gst_buffer_extract_dup (
      buffer, 0, gst_buffer_get_size (buffer), &values, &size);
  return values;
}

void
push_noise (GstHarness *h, const Scan *scan, guint first, guint count)
{
  for (guint i = first; i < first + count; i++)
    ck_assert_int_eq (
        gst_harness_push (h, noise_sinogram (scan, i)), GST_FLOW_OK);
}

void
finish (GstHarness *h, guint slices)
{
  ck_assert (gst_harness_push_event (h, gst_event_new_eos ()));
  ck_assert_uint_eq (gst_harness_buffers_in_queue (h), slices);
}

static gdouble
reference_pixel (const Scan *scan, const gfloat *sinogram, gint i, gint j)
{
  const gdouble x = i + scan->roi_x + 0.5 - scan->bins / 2.0;
  const gdouble y = j + scan->roi_y + 0.5 - scan->bins / 2.0;
  gdouble sum = 0;

  for (gint row = 0; row < scan->rows; row++) {
    const gdouble t = G_PI / 180 *
        (scan->angles ? scan->angles[row]
                      : scan->start + scan->range * row / scan->rows);
    const gdouble position = scan->axis + x * cos (t) - y * sin (t) - 0.5;
    const gint left = floor (position);

    for (gint bin = MAX (left, 0); bin <= left + 1 && bin < scan->bins; bin++)
      sum += (scan->weights ? scan->weights[row] : G_PI / scan->rows) *
          (1 - fabs (position - bin)) * sinogram[row * scan->bins + bin];
  }
  return sum;
}

/* Takes every pixel of a small job, and a spread of them from a large one. */
static gdouble
relative_error (const Scan *scan, const gfloat *sinogram, const gfloat *slice)
{
  const gint pixels = scan->width * scan->height;
  const gint probes = MAX (100000 / scan->rows, 64);
  const gint step =
      g_bit_storage (pixels / probes) > 1 ? (pixels / probes) | 1 : 1;
  gdouble error = 0, norm = G_MINDOUBLE;

  for (gint p = pixels - 1; p >= 0; p -= step) {
    const gdouble expected =
        reference_pixel (scan, sinogram, p % scan->width, p / scan->width);

    error += (slice[p] - expected) * (slice[p] - expected);
    norm += expected * expected;
  }
  return sqrt (error / norm);
}

void
expect_slice (
    GstHarness *h, const Scan *scan, GstBuffer *sinogram, gdouble limit)
{
  g_autoptr (GstBuffer) buffer = gst_harness_try_pull (h);

  ck_assert (buffer != NULL);
  ck_assert_uint_eq (GST_BUFFER_PTS (buffer), GST_BUFFER_PTS (sinogram));
  ck_assert_uint_eq (GST_BUFFER_DURATION (buffer), SLICE_DURATION);
  ck_assert_uint_eq (gst_buffer_get_size (buffer),
      sizeof (gfloat) * scan->width * scan->height);

  g_autofree gfloat *values = copy_floats (sinogram);
  g_autofree gfloat *slice = copy_floats (buffer);
  const gdouble error = relative_error (scan, values, slice);

  ck_assert_msg (error <= limit,
      "slice %d of %d bins and %d angles: error %.2g, limit %.2g",
      (gint) (GST_BUFFER_PTS (buffer) / SLICE_DURATION), scan->bins, scan->rows,
      error, limit);
}

void
expect_noise (
    GstHarness *h, const Scan *scan, guint first, guint count, gdouble limit)
{
  for (guint i = first; i < first + count; i++) {
    g_autoptr (GstBuffer) sinogram = noise_sinogram (scan, i);

    expect_slice (h, scan, sinogram, limit);
  }
}
