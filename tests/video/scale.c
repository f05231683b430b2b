/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pictures that clscale gives, against float64. */
#include <math.h>

#include "scale-reference.h"

#define TOLERANCE 0.01
#define ANY_DIRECTION (GST_VIDEO_ORIENTATION_UR_LL + 1)

static const gchar *const methods[] = { "nearest", "bilinear", "bicubic",
  "lanczos", "area" };

/* Alpha stays away from 0, where colour is a quotient of two tiny sums. */
static Picture *
random_picture (
    const gchar *format, gint width, gint height, const gchar *fields)
{
  Picture *picture = picture_new (format, width, height, fields);
  const gdouble opaque = gst_cl_video_info_is_float (&picture->info)
      ? 1
      : (1 << picture->info.finfo->depth[0]) - 1;

  picture_randomize (picture, width);
  for (gint i = 0;
       GST_VIDEO_INFO_HAS_ALPHA (&picture->info) && i < width * height; i++) {
    const gdouble alpha = (opaque + picture->codes[3][i]) / 2;

    picture->codes[3][i] = opaque > 1 ? floor (alpha) : (gfloat) alpha;
  }
  return picture;
}

static void
check (const Picture *in, const gchar *fields, gint width, gint height,
    const ScaleSettings *settings)
{
  g_autoptr (GstHarness) harness =
      harness_new ("clscale method=%s video-direction=%d add-borders=%d ! "
                   "video/x-raw,width=%d,height=%d%s",
          settings->method, settings->direction, settings->picture.w > 0, width,
          height, fields);
  GstBuffer *buffer = picture_to_buffer (in, in->info.width % 2 ? 13 : 0);

  if (settings->crop.w) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

    crop->x = settings->crop.x;
    crop->y = settings->crop.y;
    crop->width = settings->crop.w;
    crop->height = settings->crop.h;
  }
  g_autoptr (Picture) out = harness_filter_buffer (harness, in->caps, buffer);
  assert_scaled (out, in, settings, TOLERANCE);
}

static const struct {
  gint from[2], to[2];
} sizes[] = {
  { { 320, 72 }, { 160, 36 } },
  { { 301, 67 }, { 131, 45 } },
  { { 45, 19 }, { 203, 50 } },
  { { 96, 48 }, { 96, 20 } },
  { { 1203, 9 }, { 21, 33 } },
  { { 700, 90 }, { 1, 1 } },
  { { 1, 1 }, { 35, 3 } },
};

GST_START_TEST (every_method_up_and_down)
{
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) in = random_picture ("I420", sizes[i].from[0],
        sizes[i].from[1], i % 2 ? "chroma-site=jpeg" : "chroma-site=mpeg2");

    check (in, "", sizes[i].to[0], sizes[i].to[1],
        &(ScaleSettings){ methods[__i__] });
  }
}
GST_END_TEST

GST_START_TEST (every_format)
{
  g_autoptr (Picture) in = random_picture (test_format (__i__), 150, 41, "");

  check (in, "", 67, 35, &(ScaleSettings){ "bicubic" });
  check (in, "", 200, 18, &(ScaleSettings){ "lanczos" });
}
GST_END_TEST

static const gchar *const conversions[][3] = {
  { "NV12", "chroma-site=mpeg2", ",format=BGRx" },
  { "RGB", "", ",format=I420,chroma-site=cosited" },
  { "P010_10LE", "colorimetry=bt709", ",format=I420,colorimetry=1:4:5:1" },
  { "UYVY", "", ",format=GRAY8" },
  { "GRAY16_LE", "", ",format=NV12" },
  { "A420", "", ",format=RGBA_F32LE" },
  { "RGBA", "", ",format=A420" },
  { "Y444", "", ",format=v210" },
  { "RGBA_F32LE", "", ",format=GRAY_F32LE" },
};

GST_START_TEST (converts_as_it_scales)
{
  const gchar *const *test = conversions[__i__];
  g_autoptr (Picture) in = random_picture (test[0], 150, 42, test[1]);

  check (in, test[2], 67, 35, &(ScaleSettings){ "bicubic" });
}
GST_END_TEST

static gboolean
transposes (GstVideoOrientationMethod direction)
{
  return direction == GST_VIDEO_ORIENTATION_90R ||
      direction == GST_VIDEO_ORIENTATION_90L ||
      direction >= GST_VIDEO_ORIENTATION_UL_LR;
}

/* Luma is only moved. Cosited chroma has to be resampled. */
GST_START_TEST (turns)
{
  static const gchar *const frames[][2] = { { "RGB", "" },
    { "I420", "chroma-site=jpeg" }, { "NV12", "chroma-site=mpeg2" },
    { "RGBA_F32LE", "" }, { "NV12", "chroma-site=jpeg" }, { "GRAY16_LE", "" },
    { "RGBA64_LE", "" }, { "NV24", "" } };

  for (gint width = 144; width <= 150; width += 6) {
    g_autoptr (Picture) in =
        random_picture (frames[__i__][0], width, 70, frames[__i__][1]);

    for (gint direction = 0; direction < ANY_DIRECTION; direction++)
      check (in, "", transposes (direction) ? 70 : width,
          transposes (direction) ? width : 70,
          &(ScaleSettings){ "bicubic", direction });
  }
}
GST_END_TEST

GST_START_TEST (random_placement)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (__i__);
  const gint width = g_rand_int_range (random, 8, 200),
             height = g_rand_int_range (random, 16, 90);
  const gint x = g_rand_int_range (random, 0, width / 2),
             y = g_rand_int_range (random, 0, height / 2);
  const ScaleSettings settings = { methods[__i__ % G_N_ELEMENTS (methods)],
    __i__ % ANY_DIRECTION,
    { x, y, g_rand_int_range (random, 2, width - x),
        g_rand_int_range (random, 6, height - y) } };
  g_autoptr (Picture) in = random_picture ("NV12", width, height,
      __i__ % 3 ? "chroma-site=mpeg2"
                : "chroma-site=mpeg2,interlace-mode=interleaved");
  const gint out_width = g_rand_int_range (random, 1, 150);

  check (in, "", out_width, g_rand_int_range (random, 3, 90), &settings);
}
GST_END_TEST

GST_START_TEST (crops)
{
  g_autoptr (Picture) in =
      random_picture ("I420", 160, 60, "chroma-site=mpeg2");

  for (gint x = 0; x < 20; x += 5)
    check (in, "", 100, 40,
        &(ScaleSettings){ "bicubic", .crop = { x, x, 100, 40 } });
  check (
      in, "", 160, 60, &(ScaleSettings){ "bicubic", .crop = { 9, 4, 80, 30 } });
}
GST_END_TEST

/* A field of these may have no row of chroma, or no row at all. */
GST_START_TEST (scales_to_few_interlaced_lines)
{
  g_autoptr (Picture) in = random_picture (
      "NV12", 40, 6, "chroma-site=mpeg2,interlace-mode=interleaved");

  for (gint height = 1; height < 8; height++)
    check (in, "", 30, height, &(ScaleSettings){ "lanczos" });
}
GST_END_TEST

GST_START_TEST (takes_the_longest_sides)
{
  g_autoptr (Picture) wide =
      random_picture ("GRAY16_LE", GST_CL_MAX_SIDE, 2, "");
  g_autoptr (Picture) tall =
      random_picture ("GRAY16_LE", 3, GST_CL_MAX_SIDE, "");

  check (wide, "", 2, 3, &(ScaleSettings){ "bicubic" });
  check (tall, "", 2, 3, &(ScaleSettings){ "bicubic" });
  check (tall, "", GST_CL_MAX_SIDE - 1, 1,
      &(ScaleSettings){ "bilinear", GST_VIDEO_ORIENTATION_90L });
}
GST_END_TEST

GST_START_TEST (adds_borders)
{
  g_autoptr (Picture) in = random_picture (__i__ ? "RGBA" : "I420", 80, 40, "");
  const gchar *square = ",pixel-aspect-ratio=1/1";

  check (in, square, 60, 62,
      &(ScaleSettings){ "bicubic", .picture = { 0, 16, 60, 30 } });
  check (in, square, 100, 20,
      &(ScaleSettings){ "area", .picture = { 30, 0, 40, 20 } });
  check (in, square, 80, 40,
      &(ScaleSettings){
          "bicubic", GST_VIDEO_ORIENTATION_90R, .picture = { 30, 0, 20, 40 } });
}
GST_END_TEST

/* Tiles that lie in a border are not summed, and those at its edge are. */
GST_START_TEST (adds_wide_borders)
{
  g_autoptr (Picture) in = random_picture (
      "I420", 400, 200, __i__ ? "interlace-mode=interleaved" : "");
  const gchar *square = ",pixel-aspect-ratio=1/1";

  check (in, square, GST_CL_MAX_SIDE / 8, 4,
      &(ScaleSettings){
          "bicubic", .picture = { GST_CL_MAX_SIDE / 16 - 4, 0, 8, 4 } });
  check (in, square, 80, 160,
      &(ScaleSettings){
          "bicubic", GST_VIDEO_ORIENTATION_180, .picture = { 0, 60, 80, 40 } });
  check (in, square, 20, 160,
      &(ScaleSettings){
          "bicubic", GST_VIDEO_ORIENTATION_90R, .picture = { 0, 60, 20, 40 } });
}
GST_END_TEST

GST_START_TEST (hidden_colors_do_not_leak)
{
  g_autoptr (Picture) in = picture_new ("RGBA", 64, 16, "");

  for (gint i = 0; i < 64 * 16; i++) {
    const gboolean is_shown = i % 64 < 31;

    in->codes[is_shown ? 0 : 1][i] = 255;
    in->codes[3][i] = is_shown ? 255 : 0;
  }
  g_autoptr (Picture) out =
      filter_picture ("clscale ! video/x-raw,width=24,height=6", in, 0);
  for (gint i = 0; i < 24 * 6; i++)
    fail_unless (out->codes[3][i] == 0 ||
        (out->codes[0][i] == 255 && out->codes[1][i] == 0));
  fail_unless (out->codes[3][11] > 0 && out->codes[3][11] < 255);
}
GST_END_TEST

/* Where the converter follows, the result is that of two elements. */
GST_START_TEST (changes_colors_after_scaling)
{
  static const gchar *const cases[][4] = {
    { "I420", "colorimetry=bt2020", "Y444_16LE",
        "format=NV12,colorimetry=bt709,chroma-site=mpeg2" },
    { "RGBA_F32LE", "colorimetry=1:1:1:1", "RGBA_F32LE", "format=RGBA" },
    { "GRAY_F32LE", "", "GRAY_F32LE", "format=GRAY8" },
  };
  const gchar *const *test = cases[__i__];
  g_autoptr (Picture) in = random_picture (test[0], 100, 40, test[1]);
  g_autofree gchar *one =
      g_strconcat ("clscale ! video/x-raw,width=40,", test[3], NULL);
  g_autofree gchar *two = g_strconcat (
      "clscale ! video/x-raw,width=40,format=", test[2], *test[1] ? "," : "",
      test[1], " ! clconvert ! video/x-raw,", test[3], NULL);
  g_autoptr (Picture) actual = filter_picture (one, in, 0);
  g_autoptr (Picture) expected = filter_picture (two, in, 0);

  assert_picture_near (actual, expected, 0);
}
GST_END_TEST

static Suite *
clscale_suite (void)
{
  Suite *suite = suite_create ("clscale");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (
      tests, every_method_up_and_down, 0, G_N_ELEMENTS (methods));
  tcase_add_loop_test (tests, every_format, 0, test_format_count (TRUE));
  tcase_add_loop_test (
      tests, converts_as_it_scales, 0, G_N_ELEMENTS (conversions));
  tcase_add_loop_test (tests, turns, 0, 8);
  tcase_add_loop_test (tests, random_placement, 0, 24);
  tcase_add_test (tests, crops);
  tcase_add_loop_test (tests, adds_borders, 0, 2);
  tcase_add_loop_test (tests, adds_wide_borders, 0, 2);
  tcase_add_test (tests, hidden_colors_do_not_leak);
  tcase_add_loop_test (tests, changes_colors_after_scaling, 0, 3);
  tcase_add_test (tests, scales_to_few_interlaced_lines);
  tcase_add_test (tests, takes_the_longest_sides);
  return suite;
}

GST_CHECK_MAIN (clscale)
