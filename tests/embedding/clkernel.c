/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <glib/gstdio.h>
#include <gst/controller/controller.h>
#include <math.h>

#include "tests/support/support.h"

static Color
neighbourhood (gint x, gint y, gconstpointer data)
{
  const Picture *in = ((const Reference *) data)->in;
  Color out = picture_get_rgb (in, x, y);

  out.c[0] = 0.5 * (picture_get_rgb (in, x - 1, y + 1).c[0] + out.c[2]);
  out.c[1] = 0.25 * picture_get_rgb (in, x + 2, y).c[1] +
      (gdouble) x / in->info.width / 2;
  out.c[2] = (gdouble) y / in->info.height;
  return picture_from_rgb (in, out);
}

static void
check_neighbourhood (const gchar *type, const gchar *format)
{
  g_autofree gchar *launch = g_strdup_printf (
      "clkernel uniforms=\"u,gain=0.25\" source=\"%s sum = at(-1, 1).r + b;"
      "r = 0.5 * sum; g = gain * at(2, 0).g + x / width / 2; b = y / height;\"",
      type);

  check_against_reference (launch, format, "", neighbourhood, NULL, 0.01);
}

GST_START_TEST (runs_on_every_format)
{
  check_neighbourhood ("floatN", test_format (__i__));
}
GST_END_TEST

GST_START_TEST (runs_a_pixel_at_a_time)
{
  check_neighbourhood ("float", __i__ ? "NV12" : "RGB");
}
GST_END_TEST

static Color
box_blur (gint x, gint y, gconstpointer data)
{
  const Picture *in = ((const Reference *) data)->in;
  Color out = picture_get_rgb (in, x, y);

  out.c[0] = 0;
  for (gint i = 0; i < 9; i++)
    out.c[0] += picture_get_rgb (in, x + i % 3 - 1, y + i / 3 - 1).c[0] / 9;
  return picture_from_rgb (in, out);
}

GST_START_TEST (reads_in_a_loop)
{
  g_autofree gchar *launch = g_strdup_printf (
      "clkernel source=\"%s sum = 0; for (int i = 0; i < 9; i++) "
      "sum += at(i %% 3 - 1, i / 3 - 1).r; r = sum / 9;\"",
      __i__ % 2 ? "floatN" : "float");

  check_against_reference (
      launch, __i__ < 2 ? "I420" : "RGB", "", box_blur, NULL, 0.01);
}
GST_END_TEST

static Color
stored_luma (gint x, gint y, gconstpointer data)
{
  const Picture *in = ((const Reference *) data)->in;
  const gdouble luma = picture_get (in, x + 1, y).c[0];

  return picture_from_rgb (in, (Color){ { luma, luma, luma }, 1 });
}

GST_START_TEST (luma_is_the_stored_one)
{
  check_against_reference ("clkernel source=\"r = g = b = at(1, 0).luma;\"",
      "I420", "colorimetry=bt601", stored_luma, NULL, 0.01);
}
GST_END_TEST

GST_START_TEST (counts_the_rows_of_both_fields)
{
  g_autoptr (Picture) in =
      picture_new ("I420", 96, 24, "interlace-mode=interleaved");
  g_autoptr (Picture) out =
      filter_picture ("clkernel source=\"r = g = b = y / height;\"", in, 0);

  for (gint y = 0; y < 24; y++)
    fail_unless (ABS (*picture_code (out, 0, 5, y) - 16 - 219.0 * y / 24) < 1);
}
GST_END_TEST

static Color
branches_and_mirror (gint x, gint y, gconstpointer data)
{
  const Picture *in = ((const Reference *) data)->in;
  Color out = picture_get (in, x, y);

  out.c[0] = picture_get (in, in->info.width - 1 - x, y).c[0];
  if (x % 3 == 0)
    out.c[1] = 0.25 * out.c[1] + 0.5 * out.c[2];
  out.c[2] = out.c[2] > 0.5;
  return out;
}

GST_START_TEST (takes_ordinary_c)
{
  check_against_reference (
      "clkernel uniforms=\"u,v=<0.25,0.5>\" source=\""
      "r = at(width - 1 - 2 * x, 0).r; float2 both = (float2) (g, b);"
      "if ((int) x % 3 == 0) g = dot(both, v.xy); b = b > 0.5 ? 1 : 0;\"",
      "RGBA", "", branches_and_mirror, NULL, 0.01);
}
GST_END_TEST

static Color
far_and_alpha (gint x, gint y, gconstpointer data)
{
  const Picture *in = ((const Reference *) data)->in;
  const Color left = picture_get (in, x - 40, y - 30),
              right = picture_get (in, x + 21, y);

  return (Color){ { left.c[0], right.c[1], 0.5 * right.alpha },
    1 - picture_get (in, x, y).alpha };
}

GST_START_TEST (reads_at_any_distance_and_writes_alpha)
{
  check_against_reference (
      "clkernel uniforms=\"u,shift=21,v=<0.5,1.0>\" source=\""
      "r = at(-40, -30).r; g = at(shift, 0).g; b = v.x * at(shift, 0).a; a = "
      "v.y - a;\"",
      "BGRA", "", far_and_alpha, NULL, 0.01);
}
GST_END_TEST

static Color
corners (gint x, gint y, gconstpointer data)
{
  const Picture *in = ((const Reference *) data)->in;

  return (Color){ { picture_get (in, in->info.width, y).c[0],
                      picture_get (in, 0, in->info.height).c[1],
                      picture_get (in, x, 0).c[2] },
    picture_get (in, x, y).alpha };
}

GST_START_TEST (repeats_the_border_at_any_offset)
{
  static const gchar *const sources[] = {
    "r = at(2147483647, 0).r; g = at(-2147483648, 2147483647).g;"
    "b = at(0, -4294967296).b;",
    "floatN v = at(most, 0).r; r = v; g = at(-most - 1, 1e30).g;"
    "b = at(0, -width / (most - 2147483647.0)).b;",
  };
  g_autofree gchar *launch = g_strdup_printf (
      "clkernel uniforms=\"u,most=2147483647\" source=\"%s\"", sources[__i__]);

  check_against_reference (launch, "RGBA", "", corners, NULL, 0.01);
}
GST_END_TEST

static Color
ended_early (gint x, gint y, gconstpointer data)
{
  Color out = picture_get (((const Reference *) data)->in, x, y);

  for (gint c = 1; c < 3; c++)
    out.c[c] *= y % 4 <= c;
  out.alpha *= y % 4 < 3;
  out.c[0] = y % 4 == 0;
  return out;
}

GST_START_TEST (break_continue_and_return_end_the_pixel)
{
  g_autofree gchar *launch = g_strdup_printf (
      "clkernel mode=%s source=\"int row = (int) %s %% 4; r = 1;"
      "if (row == 0) break; r = 0; if (row == 1) continue; g = 0;"
      "for (;;) { if (row == 2) return; break; } b = a = 0;\"",
      __i__ ? "vector" : "scalar", __i__ ? "y.s0" : "y");

  check_against_reference (launch, "RGBA", "", ended_early, NULL, 0.01);
}
GST_END_TEST

static gchar *
temporary_file (const gchar *content, gssize size)
{
  gchar *path;

  g_close (g_file_open_tmp ("my \"filter\" XXXXXX.cl", &path, NULL), NULL);
  fail_unless (g_file_set_contents (path, content, size, NULL));
  return path;
}

static gdouble
next_gray (GstHarness *harness)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 24, "");
  g_autoptr (Picture) out = harness_filter (harness, in, 0);

  return out->codes[0][0];
}

static const gchar *const files[] = {
  "\xef\xbb\xbf// caf\xe9\r\nr = g = b = 0.2f; // no newline",
  "/* floatN, or\n#include \"pixel.h\"\n*/ #define GRAY /*\n*/ 0.2f // "
  "C:\\cl\\\r"
  "if (r < 0.5) r = g = b = GRAY; // \\",
  "\t# include  \"pixel.h\"\r\n"
  "INLINE Pixels gray (Block block, Params params) { return from_gray (0.2f, "
  "1.0f); }\r\n"
  "PIXEL_KERNEL (user, gray)\r\n",
};

GST_START_TEST (reads_files_as_editors_save_them)
{
  g_autofree gchar *path = temporary_file (files[__i__], -1);
  g_autoptr (GstHarness) harness = harness_new ("clkernel");

  g_object_set (harness->element, "location", path, NULL);
  fail_unless_equals_float (next_gray (harness), 51);
  g_remove (path);
}
GST_END_TEST

GST_START_TEST (the_unused_byte_of_rgbx_is_not_alpha)
{
  g_autoptr (GstHarness) harness = harness_new ("clkernel");
  g_autoptr (Picture) in = picture_new ("BGRx", 19, 3, "");
  GstBuffer *zeros = gst_buffer_new_allocate (NULL, in->info.size, NULL);

  gst_buffer_memset (zeros, 0, 0, in->info.size);
  g_object_set (harness->element, "source",
      "#include \"pixel.h\"\n"
      "INLINE Pixels show (Block block, Params params) "
      "{ return from_gray (load_rgb (block, 0, 0).alpha, 1.0f); }\n"
      "PIXEL_KERNEL (user, show)",
      NULL);

  g_autoptr (Picture) out = harness_filter_buffer (harness, in->caps, zeros);
  fail_unless_equals_float (out->codes[0][0], 255);
}
GST_END_TEST

GST_START_TEST (a_failed_change_keeps_the_previous_kernel)
{
  g_autoptr (GstHarness) harness = harness_new (
      "clkernel source=\"r = g = b = level;\" uniforms=\"u,level=0.2\"");
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 24, "");
  GObject *element = G_OBJECT (harness->element);

  fail_unless_equals_float (next_gray (harness), 51);
  g_object_set (element, "source", "r = oops;", NULL);
  g_autoptr (GstBuffer) out =
      gst_harness_push_and_pull (harness, picture_to_buffer (in, 0));
  g_autoptr (GstMessage) warning = gst_bus_pop_filtered (
      GST_ELEMENT_BUS (element), GST_MESSAGE_WARNING | GST_MESSAGE_ERROR);
  fail_unless (warning && GST_MESSAGE_TYPE (warning) == GST_MESSAGE_WARNING);
  fail_unless_equals_int (gst_buffer_memcmp (out, 0, "\x33", 1), 0);

  gst_util_set_object_arg (element, "uniforms", "u,level=0.4");
  fail_unless_equals_float (next_gray (harness), 102);
  gst_util_set_object_arg (element, "uniforms", "u,other=0.6");
  fail_unless_equals_float (next_gray (harness), 102);
  g_object_set (element, "source", "r = g = b = other;", NULL);
  fail_unless_equals_float (next_gray (harness), 153);
}
GST_END_TEST

GST_START_TEST (a_uniform_keeps_its_first_type)
{
  g_autoptr (GstHarness) harness =
      harness_new ("clkernel uniforms=\"u,real=1.0,whole=2\" "
                   "source=\"r = g = b = real / 5 + whole / 2 / 255.0;\"");
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 24, "");
  GObject *element = G_OBJECT (harness->element);

  fail_unless_equals_float (next_gray (harness), 52);
  gst_util_set_object_arg (element, "uniforms", "u,real=2,whole=3.0");
  fail_unless_equals_float (next_gray (harness), 103);

  gst_util_set_object_arg (element, "uniforms", "u,real=<1.0>,whole=5.6");
  for (guint i = 0; i < 2; i++) {
    g_autoptr (GstMessage) warning =
        gst_bus_pop_filtered (GST_ELEMENT_BUS (element), GST_MESSAGE_WARNING);

    fail_unless (warning != NULL);
  }
  fail_unless_equals_float (next_gray (harness), 105);
}
GST_END_TEST

static void
animate (GstElement *element, const gchar *child_name, const gchar *property,
    gdouble after_a_second)
{
  g_autoptr (GObject) child =
      gst_child_proxy_get_child_by_name (GST_CHILD_PROXY (element), child_name);
  g_autoptr (GstControlSource) ramp = gst_interpolation_control_source_new ();

  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set ((gpointer) ramp, 0, 0);
  gst_timed_value_control_source_set (
      (gpointer) ramp, GST_SECOND, after_a_second);
  gst_object_add_control_binding (GST_OBJECT (child),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (child), property, ramp));
}

GST_START_TEST (a_controller_animates_uniforms)
{
  g_autoptr (GstHarness) harness =
      harness_new ("clkernel uniforms=\"u,gain=1.0,count=0,v=<0.0>\" "
                   "source=\"r = gain; g = count / 255.0; b = v.z; a = v.x;\"");
  g_autoptr (Picture) in = picture_new ("RGBA", 96, 24, "");

  gst_child_proxy_set (GST_CHILD_PROXY (harness->element), "v::x", 0.2, NULL);
  animate (harness->element, "gain", "value", 1);
  animate (harness->element, "count", "value", 8);
  animate (harness->element, "v", "z", 1 / 3.0);
  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));
  for (guint i = 0; i <= 5; i++) {
    GstBuffer *frame = picture_to_buffer (in, 0);

    if (i == 3)
      gst_util_set_object_arg (
          G_OBJECT (harness->element), "uniforms", "u,v=<0.2>,count=1,gain=0");
    GST_BUFFER_PTS (frame) = i * GST_SECOND / 5;
    gst_harness_push (harness, frame);

    g_autoptr (Picture) out = harness_pull_picture (harness);
    fail_unless_equals_float (out->codes[0][0], 51.0 * i);
    fail_unless_equals_float (out->codes[1][0], round (1.6 * i));
    fail_unless_equals_float (out->codes[2][0], 17.0 * i);
    fail_unless_equals_float (out->codes[3][0], 51);
  }
}
GST_END_TEST

static const struct {
  const gchar *source, *location, *uniforms, *error;
} mistakes[] = {
  { "r = 1;\ng = 1;\nb = oops;", NULL, "u",
      "*did not compile*source:3:*oops*" },
  { "/*\n*/ r = 1; // \\\nb = oops;", NULL, "u",
      "*did not compile*source:3:*oops*" },
  { "\n#include \"pixel.h\"\n\nconstant int user = oops;", NULL, "u",
      "*did not compile*source:4:*" },
  { "#include \"pixel.h\"", NULL, "u", "*must end in PIXEL_KERNEL (user, *" },
  { NULL, NULL, "u", "Set either source or location." },
  { "r = 1;", "a.cl", "u", "*not both." },
  { NULL, "/nonexistent/a.cl", "u", "*/nonexistent/a.cl*" },
  { "r = 1;", NULL, "u,a.b=1", "*cannot be called \"a.b\"*" },
  { "r = 1;", NULL, "u,time=1", "*cannot be called \"time\"*" },
  { "r = 1;", NULL, "u,gain=high", "*\"gain\" is a gchararray*" },
};

GST_START_TEST (names_each_mistake)
{
  g_autoptr (GstHarness) harness =
      harness_new ("clkernel uniforms=\"%s\"", mistakes[__i__].uniforms);
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 24, "");

  g_object_set (harness->element, "source", mistakes[__i__].source, "location",
      mistakes[__i__].location, NULL);
  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));
  fail_unless_equals_int (
      gst_harness_push (harness, picture_to_buffer (in, 0)), GST_FLOW_ERROR);
  assert_bus_error (harness->element, mistakes[__i__].error);
}
GST_END_TEST

static Suite *
clkernel_suite (void)
{
  Suite *suite = suite_create ("clkernel");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (
      tests, runs_on_every_format, 0, test_format_count (TRUE));
  tcase_add_loop_test (tests, runs_a_pixel_at_a_time, 0, 2);
  tcase_add_loop_test (tests, reads_in_a_loop, 0, 3);
  tcase_add_test (tests, luma_is_the_stored_one);
  tcase_add_test (tests, counts_the_rows_of_both_fields);
  tcase_add_test (tests, takes_ordinary_c);
  tcase_add_test (tests, reads_at_any_distance_and_writes_alpha);
  tcase_add_loop_test (
      tests, reads_files_as_editors_save_them, 0, G_N_ELEMENTS (files));
  tcase_add_test (tests, the_unused_byte_of_rgbx_is_not_alpha);
  tcase_add_test (tests, a_failed_change_keeps_the_previous_kernel);
  tcase_add_loop_test (tests, repeats_the_border_at_any_offset, 0, 2);
  tcase_add_loop_test (tests, break_continue_and_return_end_the_pixel, 0, 2);
  tcase_add_test (tests, a_uniform_keeps_its_first_type);
  tcase_add_test (tests, a_controller_animates_uniforms);
  tcase_add_loop_test (tests, names_each_mistake, 0, G_N_ELEMENTS (mistakes));
  return suite;
}

GST_CHECK_MAIN (clkernel)
