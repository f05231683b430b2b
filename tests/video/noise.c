/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/app/gstappsink.h>
#include <math.h>

#include "references.h"

GST_START_TEST (matches_reference)
{
  check_against_reference ("clnoise temporal=false", test_format (__i__), "",
      noise_reference, &(NoiseSettings){ FALSE, 0, 10 }, 0.01);
  check_against_reference (
      "clnoise temporal=false mode=channels seed=4000000000 sigma=100",
      test_format (__i__), "", noise_reference,
      &(NoiseSettings){ TRUE, 4000000000u, 100 }, 0.1);
}
GST_END_TEST

enum {
  SIDE = 1024,
  COUNT = SIDE * SIDE,
};

/* Unit noise on black, in floats. */
static Picture *
pure_noise (GstHarness *harness, const gchar *format)
{
  g_autoptr (Picture) black = picture_new (format, SIDE, SIDE, "");

  return harness_filter (harness, black, 0);
}

static void
assert_independent (const gdouble *a, const gdouble *b, gsize count)
{
  gdouble product = 0, squares = 0;

  for (gsize i = 0; i < count; i++) {
    product += a[i] * b[i];
    squares += (a[i] * a[i] - 1) * (b[i] * b[i] - 1) / 2;
  }
  fail_unless (
      fabs (product) < 4.5 * sqrt (count), "correlation %g", product / count);
  fail_unless (
      fabs (squares) < 4.5 * sqrt (count), "of squares %g", squares / count);
}

GST_START_TEST (is_gaussian_into_the_tails)
{
  static const gdouble limits[] = { 0.25, 1, 2, 3, 4, 4.5 };
  enum {
    FRAMES = 16
  };
  g_autoptr (GstHarness) harness = harness_new ("clnoise sigma=255");
  gdouble beyond[2][G_N_ELEMENTS (limits)] = { { 0 } };

  for (guint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) noise = pure_noise (harness, "GRAY_F32LE");
    for (const gdouble *z = noise->codes[0]; z < noise->codes[0] + COUNT; z++)
      for (guint l = 0; l < G_N_ELEMENTS (limits); l++)
        beyond[*z < 0][l] += fabs (*z) > limits[l];
  }
  for (guint i = 0; i < 2 * G_N_ELEMENTS (limits); i++) {
    const gdouble expected =
        erfc (limits[i / 2] / G_SQRT2) / 2 * FRAMES * COUNT;
    fail_unless (fabs (beyond[i % 2][i / 2] - expected) <
            4 * sqrt (expected) + 2e-3 * expected,
        "%g beyond %g, not %g", beyond[i % 2][i / 2], limits[i / 2], expected);
  }
}
GST_END_TEST

GST_START_TEST (samples_are_independent)
{
  static const gsize lags[] = { 1, 2, 3, 4, 8, 16, 256, SIDE - 1, SIDE,
    SIDE + 1, 2 * (gsize) SIDE, COUNT / 2 };
  g_autoptr (GstHarness) harness =
      harness_new ("clnoise sigma=255 mode=channels");
  g_autoptr (GstHarness) reseeded =
      harness_new ("clnoise sigma=255 mode=channels seed=1");
  g_autoptr (Picture) first = pure_noise (harness, "RGBA_F32LE");
  g_autoptr (Picture) second = pure_noise (harness, "RGBA_F32LE");
  g_autoptr (Picture) other = pure_noise (reseeded, "RGBA_F32LE");

  for (guint i = 0; i < G_N_ELEMENTS (lags); i++)
    assert_independent (
        first->codes[0], first->codes[0] + lags[i], COUNT - lags[i]);
  for (guint c = 0; c < 3; c++) {
    assert_independent (first->codes[c], first->codes[(c + 1) % 3], COUNT);
    assert_independent (first->codes[c], second->codes[c], COUNT);
    assert_independent (first->codes[c], other->codes[c], COUNT);
    assert_independent (second->codes[c], other->codes[c], COUNT);
  }
}
GST_END_TEST

static gchar *
checksum (GstBuffer *buffer)
{
  g_autofree gpointer data = NULL;
  gsize size;

  gst_buffer_extract_dup (buffer, 0, -1, &data, &size);
  return g_compute_checksum_for_data (G_CHECKSUM_MD5, data, size);
}

static gchar *
next_checksum (GstElement *sink)
{
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (GST_APP_SINK (sink));

  fail_unless (sample != NULL);
  return checksum (gst_sample_get_buffer (sample));
}

GST_START_TEST (repeats_after_a_seek)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "videotestsrc pattern=black ! video/x-raw,format=I420,framerate=25/1 ! "
      "clnoise ! appsink name=sink sync=false max-buffers=1");
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_auto (GStrv) played = g_new0 (gchar *, 9);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 8; i++)
    played[i] = next_checksum (sink);
  fail_if (g_str_equal (played[5], played[6]));

  fail_unless (gst_element_seek_simple (
      pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 5 * GST_SECOND / 25));
  for (guint i = 5; i < 8; i++) {
    g_autofree gchar *again = next_checksum (sink);
    fail_unless_equals_string (again, played[i]);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

/* The reference allows for rounding. These pin every bit, on every device. */
static const struct {
  const gchar *format, *checksum;
} pinned[] = {
  { "BGRA", "42d6850e44de7fdbb23bb938fdc5bb03" },
  { "I420", "3b9669b95cc8ede8c8c6a287f770b881" },
  { "GRAY_F32LE", "07f1a0c45b1e3bb30afe4cc8fd818073" },
};

GST_START_TEST (is_the_same_on_any_device)
{
  g_autoptr (Picture) in = picture_new (pinned[__i__].format, 1280, 720, "");

  picture_randomize (in, 1);
  g_autoptr (Picture) out = filter_picture ("clnoise mode=channels", in, 0);
  g_autoptr (GstBuffer) buffer = picture_to_buffer (out, 0);
  g_autofree gchar *sum = checksum (buffer);
  fail_unless_equals_string (sum, pinned[__i__].checksum);
}
GST_END_TEST

static Suite *
clnoise_suite (void)
{
  Suite *suite = suite_create ("clnoise");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, matches_reference, 0, test_format_count (TRUE));
  tcase_add_test (tests, is_gaussian_into_the_tails);
  tcase_add_test (tests, samples_are_independent);
  tcase_add_test (tests, repeats_after_a_seek);
  tcase_add_loop_test (
      tests, is_the_same_on_any_device, 0, G_N_ELEMENTS (pinned));
  return suite;
}

GST_CHECK_MAIN (clnoise)
