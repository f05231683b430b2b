/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "scan-support.h"

GST_START_TEST (matches_convolution)
{
  static const struct {
    const gchar *format;
    TestShape shape;
  } cases[] = {
    { "GRAY_F32LE", { 1, 1, 0 } },
    { "GRAY8", { 31, 5, 13 } },
    { "GRAY8", { 60, 2, 0 } },
    { "GRAY16_LE", { 129, 8, 13 } },
    { "GRAY16_LE", { 500, 2, 0 } },
    { "GRAY_F32LE", { 1001, 3, 0 } },
    { "GRAY_F32LE", { 2048, 3, 4 } },
    { "GRAY_F32LE", { 2560, 4, 0 } },
    { "GRAY_F32LE", { 9000, 2, 0 } },
    { "GRAY_F32LE", { 16385, 1, 0 } },
  };
  const TestShape *shape = &cases[__i__].shape;
  g_autoptr (Picture) in =
      picture_new (cases[__i__].format, shape->width, shape->height, "");

  picture_randomize (in, 1);
  g_autoptr (Picture) out = filter_picture ("clrampfilter", in, shape->padding);
  g_autoptr (Picture) expected = reference_ramp (in);
  assert_below (distance (out, expected), 1e-5 * distance (in, NULL));
}
GST_END_TEST

GST_START_TEST (values_that_are_not_finite_do_not_spread)
{
  const gint width = __i__ ? 4100 : 70, last = width - 1;
  g_autoptr (Picture) in = floats_new (width, 3);

  picture_randomize (in, 3);
  AT (in, 0, 0) = AT (in, 1, 0);
  AT (in, 31, 0) = AT (in, 30, 0);
  AT (in, 32, 0) = AT (in, 33, 0);
  AT (in, last, 1) = AT (in, last - 1, 1);
  for (gint x = 0; x < width; x++)
    AT (in, x, 2) = 0;

  g_autoptr (Picture) expected = reference_ramp (in);
  AT (in, 0, 0) = AT (in, 31, 0) = NAN;
  AT (in, 32, 0) = INFINITY;
  AT (in, last, 1) = -INFINITY;
  for (gint x = 0; x < width; x++)
    AT (in, x, 2) = NAN;

  g_autoptr (Picture) out = filter_picture ("clrampfilter", in, 0);
  assert_all_near (out, expected, 1e-5);
}
GST_END_TEST

/* A wave of a third of a cycle a pixel keeps a third of its height. */
GST_START_TEST (windows_have_their_gains)
{
  static const struct {
    const gchar *name;
    gdouble gain;
  } windows[] = { { "ramp", 1 }, { "shepp-logan", 0.82699 }, { "cosine", 0.5 },
    { "hamming", 0.31 }, { "hann", 0.25 } };
  g_autoptr (GstHarness) h = harness_new ("clrampfilter");
  g_autoptr (Picture) in = floats_new (256, 8);

  FOR_PIXELS (in, x, y)
  AT (in, x, y) = cos (2 * G_PI * x / 3);
  for (guint i = 0; i < G_N_ELEMENTS (windows); i++) {
    gst_util_set_object_arg (G_OBJECT (h->element), "window", windows[i].name);

    g_autoptr (Picture) out = harness_filter (h, in, 0);
    assert_near (AT (out, 129, 0), windows[i].gain / 3, 2e-3);
  }
}
GST_END_TEST

static Suite *
clrampfilter_suite (void)
{
  Suite *suite = suite_create ("clrampfilter");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, matches_convolution, 0, 10);
  tcase_add_loop_test (tests, values_that_are_not_finite_do_not_spread, 0, 2);
  tcase_add_test (tests, windows_have_their_gains);
  return suite;
}

GST_CHECK_MAIN (clrampfilter)
