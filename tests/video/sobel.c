/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "references.h"

#define TOLERANCE 0.01

GST_START_TEST (luma_matches_reference)
{
  check_against_reference ("clsobel", test_format (__i__), "", sobel_reference,
      &(SobelSettings){ FALSE, 0.5, -1 }, TOLERANCE);
}
GST_END_TEST

GST_START_TEST (channels_match_reference)
{
  check_against_reference ("clsobel mode=channels scale=0.2",
      test_format (__i__), "", sobel_reference,
      &(SobelSettings){ TRUE, 0.2, -1 }, TOLERANCE);
}
GST_END_TEST

GST_START_TEST (threshold_gives_black_or_white)
{
  check_against_reference ("clsobel threshold=150.3", "I420", "",
      sobel_reference, &(SobelSettings){ FALSE, 0.5, 150.3 }, TOLERANCE);
  check_against_reference ("clsobel mode=channels threshold=150.3", "BGRA", "",
      sobel_reference, &(SobelSettings){ TRUE, 0.5, 150.3 }, TOLERANCE);
}
GST_END_TEST

GST_START_TEST (finds_a_step_above_black)
{
  static const gdouble expected[] = { 16, 16, 16, 56, 56, 16, 16, 16 };
  g_autoptr (Picture) in = picture_new ("I420", 8, 2, "");

  for (gint i = 0; i < 16; i++)
    in->codes[0][i] = i % 8 < 4 ? 100 : 120;
  g_autoptr (Picture) out = filter_picture ("clsobel", in, 0);

  for (gint x = 0; x < 8; x++) {
    fail_unless_equals_float (*picture_code (out, 0, x, 1), expected[x]);
    fail_unless_equals_float (*picture_code (out, 1, x, 1), 128);
  }
}
GST_END_TEST

static Suite *
clsobel_suite (void)
{
  Suite *suite = suite_create ("clsobel");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (
      tests, luma_matches_reference, 0, test_format_count (TRUE));
  tcase_add_loop_test (
      tests, channels_match_reference, 0, test_format_count (TRUE));
  tcase_add_test (tests, threshold_gives_black_or_white);
  tcase_add_test (tests, finds_a_step_above_black);
  return suite;
}

GST_CHECK_MAIN (clsobel)
