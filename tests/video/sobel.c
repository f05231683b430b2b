/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <math.h>

#include "tests/support/support.h"

typedef struct {
  gboolean channels;
  gdouble scale, threshold;
} Settings;

static gdouble
level (const Picture *in, gint channel, gint x, gint y)
{
  if (channel < 0 && !GST_VIDEO_INFO_IS_RGB (&in->info))
    return picture_get (in, x, y).c[0];

  const Color rgb = picture_get_rgb (in, x, y);
  return channel >= 0
      ? rgb.c[channel]
      : 0.2126 * rgb.c[0] + 0.7152 * rgb.c[1] + 0.0722 * rgb.c[2];
}

static Color
reference (gint x, gint y, gconstpointer data)
{
  const Picture *in = ((const Reference *) data)->in;
  const Settings *settings = ((const Reference *) data)->settings;
  Color out = picture_get (in, x, y);

  for (gint c = 0; c < 3; c++) {
    gdouble gx = 0, gy = 0;

    for (gint dy = -1; dy <= 1; dy++)
      for (gint dx = -1; dx <= 1; dx++) {
        const gdouble value =
            level (in, settings->channels ? c : -1, x + dx, y + dy);
        gx += dx * (2 - abs (dy)) * value;
        gy += dy * (2 - abs (dx)) * value;
      }
    out.c[c] = settings->scale * hypot (gx, gy);
    if (settings->threshold >= 0)
      out.c[c] = out.c[c] * 255 > settings->threshold;
  }
  return picture_from_rgb (in, out);
}

#define TOLERANCE 0.01

GST_START_TEST (luma_matches_reference)
{
  check_against_reference ("clsobel", test_format (__i__), "", reference,
      &(Settings){ FALSE, 0.5, -1 }, TOLERANCE);
}
GST_END_TEST

GST_START_TEST (channels_match_reference)
{
  check_against_reference ("clsobel mode=channels scale=0.2",
      test_format (__i__), "", reference, &(Settings){ TRUE, 0.2, -1 },
      TOLERANCE);
}
GST_END_TEST

GST_START_TEST (threshold_gives_black_or_white)
{
  check_against_reference ("clsobel threshold=150.3", "I420", "", reference,
      &(Settings){ FALSE, 0.5, 150.3 }, TOLERANCE);
  check_against_reference ("clsobel mode=channels threshold=150.3", "BGRA", "",
      reference, &(Settings){ TRUE, 0.5, 150.3 }, TOLERANCE);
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
