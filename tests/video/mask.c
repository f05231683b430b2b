/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <math.h>

#include "references.h"

static const MaskSettings cases[] = {
  { "circle", 0.5, 0.5, 1, 1, 0, 0xff000000 },
  { "ellipse", 0.3, 0.6, 0.9, 0.7, 0, 0x80ff4020 },
  { "rectangle", 0.6, 0.4, 0.75, 0.55, 0, 0xff2060c0, TRUE },
  { "circle", 0.4, 0.5, 0.4, 0.6, 5.5, 0xffffffff },
  { "rectangle", 0.5, 0.5, 0.3, 0.3, 7, 0x00000000 },
  { "circle", 0.5, 0.5, 0.7, 0.7, 3, 0xff00ff00, TRUE },
  { "ellipse", 0.45, 0.45, 0, 0, 0, 0xff000000 },
};

GST_START_TEST (matches_reference)
{
  for (const MaskSettings *s = cases; s < cases + G_N_ELEMENTS (cases); s++) {
    g_autofree gchar *launch = g_strdup_printf (
        "clmask shape=%s center-x=%g center-y=%g width=%g height=%g feather=%g "
        "color=%u invert=%d",
        s->shape, s->center_x, s->center_y, s->width, s->height, s->feather,
        s->color, s->invert);

    check_against_reference (
        launch, test_format (__i__), "", mask_reference, s, 0.002);
  }
}
GST_END_TEST

static Picture *
white_picture (gint width, gint height, const gchar *fields)
{
  Picture *picture = picture_new ("GRAY8", width, height, fields);

  for (gint i = 0; i < width * height; i++)
    picture->codes[0][i] = 255;
  return picture;
}

/* Squares of these distances do not fit a float, and one centre is on the edge:
 * 9000^2 + 12000^2 = 15000^2. */
GST_START_TEST (decides_the_edge_of_a_huge_circle)
{
  enum {
    WIDTH = 4096,
    HEIGHT = 2048,
    RADIUS = 15000,
    X = -7000,
    Y = -11000
  };
  g_autoptr (Picture) in = white_picture (WIDTH, HEIGHT, "");
  g_autofree gchar *launch = g_strdup_printf (
      "clmask center-x=%.17g center-y=%.17g width=%.17g height=16",
      (X + 0.5) / WIDTH, (Y + 0.5) / HEIGHT, 2.0 * RADIUS / WIDTH);
  g_autoptr (Picture) out = filter_picture (launch, in, 0);

  for (gint64 y = 0; y < HEIGHT; y++)
    for (gint64 x = 0; x < WIDTH; x++)
      if ((x - X) * (x - X) + (y - Y) * (y - Y) > (gint64) RADIUS * RADIUS)
        *picture_code (in, 0, x, y) = 0;
  fail_unless_equals_float (*picture_code (in, 0, X + 9000, Y + 12000), 255);
  assert_picture_near (out, in, 0);
}
GST_END_TEST

GST_START_TEST (circle_is_round_on_the_screen)
{
  g_autoptr (Picture) in = white_picture (100, 100, "pixel-aspect-ratio=2/1");
  g_autoptr (Picture) out = filter_picture ("clmask", in, 0);
  gdouble across = 0, down = 0;

  for (gint i = 0; i < 100; i++) {
    across += *picture_code (out, 0, i, 50) / 255;
    down += *picture_code (out, 0, 50, i) / 255;
  }
  fail_unless_equals_float (across, 50);
  fail_unless_equals_float (down, 100);
}
GST_END_TEST

GST_START_TEST (keeps_floats_inside_and_replaces_nan_outside)
{
  static const gfloat values[] = { NAN, INFINITY, -1e30f, 1e-30f, 3.14159f };
  g_autoptr (Picture) in = picture_new ("GRAY_F32LE", 67, 35, "");

  for (gint i = 0; i < 67 * 35; i++)
    in->codes[0][i] = values[i % G_N_ELEMENTS (values)];
  g_autoptr (Picture) out = filter_picture ("clmask", in, 0);

  for (gint i = 0; i < 67 * 35; i++)
    if (mask_coverage (in, &cases[0], i % 67, i / 67) == 0)
      in->codes[0][i] = 0;
  assert_picture_near (out, in, 0);
}
GST_END_TEST

static Suite *
clmask_suite (void)
{
  Suite *suite = suite_create ("clmask");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, matches_reference, 0, test_format_count (TRUE));
  tcase_add_test (tests, decides_the_edge_of_a_huge_circle);
  tcase_add_test (tests, circle_is_round_on_the_screen);
  tcase_add_test (tests, keeps_floats_inside_and_replaces_nan_outside);
  return suite;
}

GST_CHECK_MAIN (clmask)
