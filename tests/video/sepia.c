/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <math.h>

#include "references.h"

static const SepiaSettings defaults = { 1, { 1, 0.99, 0.92 } };

/* The curves have steps of up to 0.3 code, at which rounding picks the side. */
#define TOLERANCE 0.35

GST_START_TEST (matches_reference)
{
  const SepiaSettings custom = { 0.6, { 1.2, 0.5, 0.8 } };

  check_against_reference ("clsepia", test_format (__i__), "", sepia_reference,
      &defaults, TOLERANCE);
  check_against_reference ("clsepia intensity=0.6 tint=\"<1.2,0.5,0.8>\"",
      test_format (__i__), "", sepia_reference, &custom, TOLERANCE);
}
GST_END_TEST

static const gchar *const colorimetries[] = {
  "colorimetry=bt709,chroma-site=mpeg2",
  "colorimetry=1:4:0:0,chroma-site=jpeg",
  "colorimetry=bt2020,chroma-site=cosited",
};

GST_START_TEST (follows_colorimetry)
{
  check_against_reference ("clsepia", "NV12", colorimetries[__i__],
      sepia_reference, &defaults, TOLERANCE);
}
GST_END_TEST

GST_START_TEST (zero_intensity_changes_nothing)
{
  g_autoptr (Picture) in = picture_new (test_format (__i__), 67, 35, "");

  picture_randomize (in, 1);
  g_autoptr (Picture) out = filter_picture ("clsepia intensity=0", in, 0);
  assert_picture_near (out, in, 0);
}
GST_END_TEST

GST_START_TEST (gives_known_answers)
{
  static const gdouble from_gray[] = { 149, 119, 63 };
  static const gdouble means[] = { 145.72, 120.04, 72.62 };
  enum {
    SIDE = 1024
  };
  g_autoptr (Picture) in = picture_new ("RGB", SIDE, SIDE, "");

  picture_randomize (in, 1);
  for (guint c = 0; c < 3; c++)
    *picture_code (in, c, 0, 0) = 128;
  g_autoptr (Picture) out = filter_picture ("clsepia", in, 0);

  for (guint c = 0; c < 3; c++) {
    gdouble sum = 0;
    for (guint i = 0; i < SIDE * SIDE; i++)
      sum += out->codes[c][i];
    fail_unless_equals_float (*picture_code (out, c, 0, 0), from_gray[c]);
    fail_unless (fabs (sum / (SIDE * SIDE) - means[c]) < 0.15, "mean %g",
        sum / (SIDE * SIDE));
  }
}
GST_END_TEST

GST_START_TEST (refuses_a_short_tint)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc ! clsepia tint=\"<1.0,1.0>\" ! fakesink");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  assert_bus_error (pipeline, "The tint has 2 numbers. Give three*");
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

static Suite *
clsepia_suite (void)
{
  Suite *suite = suite_create ("clsepia");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, matches_reference, 0, test_format_count (FALSE));
  tcase_add_loop_test (
      tests, follows_colorimetry, 0, G_N_ELEMENTS (colorimetries));
  tcase_add_loop_test (
      tests, zero_intensity_changes_nothing, 0, test_format_count (FALSE));
  tcase_add_test (tests, gives_known_answers);
  tcase_add_test (tests, refuses_a_short_tint);
  return suite;
}

GST_CHECK_MAIN (clsepia)
