/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The logo of cloverlay, and with it the picture loader. */
#include <glib/gstdio.h>
#include <gst/app/gstappsink.h>
#include <math.h>

#include "fixtures.h"
#include "tests/support/support.h"

/* One frame of videotestsrc as a file's bytes. */
static GByteArray *
encode (const gchar *launch)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc num-buffers=1 %s ! appsink name=out", launch);
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  gpointer data;
  gsize size;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  g_autoptr (GstSample) sample =
      gst_app_sink_pull_preroll (GST_APP_SINK (sink));
  gst_buffer_extract_dup (gst_sample_get_buffer (sample), 0, -1, &data, &size);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return g_byte_array_new_take (data, size);
}

#define RED_PNG \
  "pattern=solid-color foreground-color=0x80ff0000 ! " \
  "video/x-raw,format=RGBA,width=8,height=4 ! pngenc"
#define BARS_JPEG \
  "pattern=bar foreground-color=0xffffffff ! " \
  "video/x-raw,format=I420,width=56,height=16 ! jpegenc"

static gchar *
save (GByteArray *taken)
{
  g_autoptr (GByteArray) bytes = taken;

  return temporary_file (".picture", bytes->data, bytes->len);
}

static Picture *
draw_on_black (GstHarness *harness)
{
  g_autoptr (Picture) in = picture_new ("RGB", 96, 72, "");

  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));
  g_autoptr (GstBuffer) out =
      gst_harness_push_and_pull (harness, picture_to_buffer (in, 0));
  return picture_new_from_buffer (in->caps, out);
}

static void
assert_red_box (GstHarness *harness, GstVideoRectangle box, gdouble red)
{
  g_autoptr (Picture) out = draw_on_black (harness);
  g_autoptr (Picture) expected = picture_new_from_caps (out->caps);

  for (gint y = box.y; y < box.y + box.h; y++)
    for (gint x = box.x; x < box.x + box.w; x++)
      *picture_code (expected, 0, x, y) = red;
  assert_picture_near (out, expected, 1);
}

static const struct {
  const gchar *properties;
  GstVideoRectangle box;
  gdouble red;
} places[] = {
  { "", { 0, 0, 8, 4 }, 128 },
  { "x=33 y=15 opacity=0.5", { 33, 15, 8, 4 }, 64 },
  { "x=-3 y=70", { 0, 70, 5, 2 }, 128 },
  { "x=96", { 0 }, 0 },
  { "align-x=1 align-y=0.5 x=-10", { 78, 34, 8, 4 }, 128 },
  { "width=40 align-x=1", { 56, 0, 40, 20 }, 128 },
  { "width=3 height=9", { 0, 0, 3, 9 }, 128 },
};

GST_START_TEST (places_and_scales_the_logo)
{
  g_autofree gchar *path = save (encode (RED_PNG));
  g_autoptr (GstHarness) harness =
      harness_new ("cloverlay location=%s %s", path, places[__i__].properties);

  assert_red_box (harness, places[__i__].box, places[__i__].red);
  g_remove (path);
}
GST_END_TEST

/* Clear green between red, in squares of one pixel. */
GST_START_TEST (shrinks_without_hidden_colour_or_aliasing)
{
  g_autofree gchar *path = save (encode (
      "pattern=checkers-1 ! video/x-raw,format=RGBA,width=63,height=63 ! "
      "clkernel source=\"a = r > g;\" ! pngenc"));
  g_autoptr (GstHarness) harness =
      harness_new ("cloverlay location=%s width=9", path);
  g_autoptr (Picture) out = draw_on_black (harness);

  for (gint x = 1; x < 8; x++) {
    fail_unless (fabs (*picture_code (out, 0, x, 4) - 128) < 12, "%g",
        *picture_code (out, 0, x, 4));
    fail_unless_equals_float (*picture_code (out, 1, x, 4), 0);
  }
  g_remove (path);
}
GST_END_TEST

/* The file has a white bar at its left. For each EXIF orientation, a pixel of
 * that bar and one of the black opposite. */
GST_START_TEST (turns_a_photo_upright)
{
  static const gint ends[8][4] = { { 2, 8, 53, 8 }, { 53, 8, 2, 8 },
    { 53, 8, 2, 8 }, { 2, 8, 53, 8 }, { 8, 2, 8, 53 }, { 8, 2, 8, 53 },
    { 8, 53, 8, 2 }, { 8, 53, 8, 2 } };
  const guint8 start[] = { 0xff, 0xd8, 0xff, 0xe1, 0, 34, 'E', 'x', 'i', 'f', 0,
    0, 'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0,
    __i__ + 1, 0, 0, 0, 0, 0, 0 };
  GByteArray *jpeg = g_byte_array_remove_range (encode (BARS_JPEG), 0, 2);
  g_autofree gchar *path =
      save (g_byte_array_prepend (jpeg, start, sizeof (start)));
  g_autoptr (GstHarness) harness = harness_new ("cloverlay location=%s", path);
  g_autoptr (Picture) out = draw_on_black (harness);
  const gint *at = ends[__i__];

  fail_unless (*picture_code (out, 1, at[0], at[1]) > 220);
  fail_unless (*picture_code (out, 1, at[2], at[3]) < 30);
  g_remove (path);
}
GST_END_TEST

/* Also removes the file. */
static void
assert_refused (const gchar *path, const gchar *cause)
{
  g_autofree gchar *pattern =
      g_strdup_printf ("Cannot read the picture \"%s\". %s", path, cause);
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc ! cloverlay location=%s ! fakesink", path);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  assert_bus_error (pipeline, pattern);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  g_remove (path);
}

/* Two pixels in Base64: white, and one a code darker that tRNS names. */
static const gchar *const keyed_pngs[] = {
  /* RGB */
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAIAAAB7QOjdAAAABnRSTlMA/wD/AP5A"
  "XyvrAAAADElEQVR4nGP4DwL/ABTxBfpNEDJGAAAAAElFTkSuQmCC",
  /* RGB, 16 bits */
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABEAIAAAAr0DSeAAAABnRSTlP///////7p"
  "unukAAAADElEQVR4nGP4jwD/AE2+C/Q9TCzpAAAAAElFTkSuQmCC",
  /* RGBA, 16 bits, with alpha in place of tRNS */
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABEAYAAACksqPJAAAADUlEQVR4nGP4jwIY"
  "GACEjA3zWguWBQAAAABJRU5ErkJggg==",
  /* grey */
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAAAAADRSSBWAAAAAnRSTlMA/iyWEiMA"
  "AAALSURBVHicY/j/DwAC/wH+jtC91AAAAABJRU5ErkJggg==",
  /* grey, 2 bits */
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABAgAAAACb+Tj3AAAAAnRSTlMAApidrBQA"
  "AAAKSURBVHicY3gAAADiAOEVdkQAAAAAAElFTkSuQmCC",
  /* grey, 16 bits */
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABEAAAAACB2fwVAAAAAnRSTlP//r+y71EA"
  "AAANSURBVHicY/j///8/AAn6A/xTG7NHAAAAAElFTkSuQmCC",
};

GST_START_TEST (a_colour_key_is_transparent_and_white_is_exact)
{
  gsize size;
  g_autofree guint8 *png = g_base64_decode (keyed_pngs[__i__], &size);
  g_autofree gchar *path = temporary_file (".png", png, size);
  g_autoptr (GstElementFactory) deep_decoder =
      gst_element_factory_find ("gdkpixbufdec");

  /* Some builds of gst-plugins-good lack what reads 16-bit colour. */
  if (!deep_decoder && (__i__ == 1 || __i__ == 2)) {
    assert_refused (path, "No decoder for 16-bit colour PNG (gdkpixbufdec)*");
    return;
  }

  g_autoptr (GstHarness) harness = harness_new ("cloverlay location=%s", path);
  g_autoptr (Picture) out = draw_on_black (harness);

  for (gint c = 0; c < 3; c++) {
    fail_unless_equals_float (*picture_code (out, c, 0, 0), 255);
    fail_unless_equals_float (*picture_code (out, c, 1, 0), 0);
  }
  g_remove (path);
}
GST_END_TEST

GST_START_TEST (a_failed_change_keeps_the_previous_logo)
{
  g_autofree gchar *path = save (encode (RED_PNG));
  g_autoptr (GstHarness) harness = harness_new ("cloverlay");

  assert_red_box (harness, (GstVideoRectangle){ 0 }, 0);
  g_object_set (harness->element, "location", path, NULL);
  assert_red_box (harness, places[0].box, 128);

  g_remove (path);
  g_object_set (harness->element, "location", path, "x", 20, NULL);
  assert_red_box (harness, (GstVideoRectangle){ 20, 0, 8, 4 }, 128);
  g_autoptr (GstMessage) warning = gst_bus_pop_filtered (
      GST_ELEMENT_BUS (harness->element), GST_MESSAGE_WARNING);
  fail_unless (warning != NULL);

  g_object_set (harness->element, "location", NULL, NULL);
  assert_red_box (harness, (GstVideoRectangle){ 0 }, 0);
}
GST_END_TEST

static void
assert_one_warning (GstHarness *harness, const gchar *pattern)
{
  GstBus *bus = GST_ELEMENT_BUS (harness->element);
  g_autoptr (GstMessage) warning =
      gst_bus_pop_filtered (bus, GST_MESSAGE_WARNING);
  g_autoptr (GError) error = NULL;

  fail_unless (warning != NULL);
  gst_message_parse_warning (warning, &error, NULL);
  fail_unless (
      g_pattern_match_simple (pattern, error->message), "%s", error->message);
  fail_if (gst_bus_pop_filtered (bus, GST_MESSAGE_WARNING));
}

GST_START_TEST (a_change_past_the_size_limit_keeps_the_previous_logo)
{
  g_autofree gchar *path = save (encode (RED_PNG));
  g_autofree gchar *wide =
      save (encode ("! video/x-raw,format=GRAY8,width=5000,height=1 ! pngenc"));
  g_autoptr (GstHarness) harness =
      harness_new ("cloverlay location=%s height=4", path);

  assert_red_box (harness, places[0].box, 128);
  g_object_set (harness->element, "location", wide, NULL);
  assert_red_box (harness, places[0].box, 128);
  assert_one_warning (harness, "The previous location*picture \"*20000x4*");

  g_object_set (harness->element, "height", 10000, NULL);
  assert_red_box (harness, places[0].box, 128);
  assert_red_box (harness, places[0].box, 128);
  assert_one_warning (harness, "The previous size*20000x10000*");

  g_object_set (harness->element, "height", 20, NULL);
  assert_red_box (harness, (GstVideoRectangle){ 0, 0, 40, 20 }, 128);
  g_remove (path);
  g_remove (wide);
}
GST_END_TEST

static const struct {
  const gchar *launch;
  guint cut_bytes;
  const gchar *error;
} bad_files[] = {
  { RED_PNG, 20, "It is cut short." },
  { BARS_JPEG, 10, "It is cut short." },
  { "! video/x-raw,format=GRAY8,width=8193,height=2 ! pngenc", 0,
      "It is 8193x2, and the limit is 8192 *" },
  { "! video/x-raw,format=I420,width=16,height=9000 ! jpegenc", 0,
      "It is 16x9000, and the limit is 8192 *" },
  { "pattern=white ! video/x-raw,width=8,height=8", 0, "It is not a picture*" },
};

GST_START_TEST (names_the_file_and_the_cause)
{
  GByteArray *bytes = encode (bad_files[__i__].launch);
  g_autofree gchar *path = save (
      g_byte_array_set_size (bytes, bytes->len - bad_files[__i__].cut_bytes));

  assert_refused (path, bad_files[__i__].error);
}
GST_END_TEST

static Suite *
logo_suite (void)
{
  Suite *suite = suite_create ("logo");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (
      tests, places_and_scales_the_logo, 0, G_N_ELEMENTS (places));
  tcase_add_test (tests, shrinks_without_hidden_colour_or_aliasing);
  tcase_add_loop_test (tests, turns_a_photo_upright, 0, 8);
  tcase_add_loop_test (tests, a_colour_key_is_transparent_and_white_is_exact, 0,
      G_N_ELEMENTS (keyed_pngs));
  tcase_add_test (tests, a_failed_change_keeps_the_previous_logo);
  tcase_add_test (tests, a_change_past_the_size_limit_keeps_the_previous_logo);
  tcase_add_loop_test (
      tests, names_the_file_and_the_cause, 0, G_N_ELEMENTS (bad_files));
  return suite;
}

GST_CHECK_MAIN (logo)
