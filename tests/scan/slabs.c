/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A scan that is read from a file in slabs or in parts. */
#include <glib/gstdio.h>
#include <gst/app/gstappsrc.h>

#include "scan-support.h"

enum {
  ROWS = 96,
  ROW_BYTES = sizeof (gfloat) * 64 * 60,
};

static const Geometry geometry = { 64, 60, 180, 33.4 };
static gchar *folder, *scan;

static void
write_scan (void)
{
  folder = g_dir_make_tmp ("slabs-XXXXXX", NULL);
  scan = g_build_filename (folder, "scan.tif", NULL);

  g_autoptr (GstElement) pipeline =
      pipeline_new ("appsrc name=frames "
                    "caps=video/x-raw,format=GRAY_F32LE,width=%d,height=%d,"
                    "framerate=25/1 ! tiffsink location=\"%s\"",
          geometry.bins, ROWS, scan);
  g_autoptr (GstElement) frames =
      gst_bin_get_by_name (GST_BIN (pipeline), "frames");

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  for (gint i = 0; i < geometry.angles; i++) {
    g_autoptr (Picture) projection = project_rod (geometry, ROWS, 2, i);

    FOR_PIXELS (projection, x, y)
    AT (projection, x, y) = exp (-AT (projection, x, y));
    gst_app_src_push_buffer (
        GST_APP_SRC (frames), picture_to_buffer (projection, 0));
  }
  gst_app_src_end_of_stream (GST_APP_SRC (frames));
  pipeline_run (pipeline);
}

static void
remove_scan (void)
{
  g_remove (scan);
  g_rmdir (folder);
  g_clear_pointer (&scan, g_free);
  g_clear_pointer (&folder, g_free);
}

static const struct {
  const gchar *projections, *geometry;
  gdouble tolerance; /* for slices of about 0.03 */
} lines[] = {
  { "clflatfield flat-level=1", "axis-pos=33.4", 2e-6 },
  { "clflatfield flat-level=1 ! queue", "axis-pos=33.4 axis-tilt=2", 2e-6 },
  { "clflatfield flat-level=1", "find-axis=true", 2e-6 },
  { "cloutlier ! clflatfield flat-level=1 ! clphase energy=25 distance=0.01 "
    "pixel-size=1e-5 delta-beta=300",
      "find-axis=true", 2e-5 },
};

static GPtrArray *
reconstruct (guint line, const gchar *rows, guint room)
{
  return collect_pictures (
      "tiffsrc location=\"%s\" %s ! %s ! clsinogram max-memory=%u ! "
      "clringfilter ! clrampfilter ! clbackproject %s",
      scan, rows, lines[line].projections, room * ROW_BYTES,
      lines[line].geometry);
}

static void
assert_part_of (
    const GPtrArray *part, const GPtrArray *whole, guint first, guint line)
{
  for (guint i = 0; i < part->len; i++)
    assert_all_near (
        part->pdata[i], whole->pdata[first + i], lines[line].tolerance);
}

GST_START_TEST (slabs_and_parts_equal_the_whole)
{
  g_autoptr (GPtrArray) whole = reconstruct (__i__, "", 0);
  g_autoptr (GPtrArray) slabs = reconstruct (__i__, "", 40);
  g_autoptr (GPtrArray) top = reconstruct (__i__, "rows=1", 0);
  g_autoptr (GPtrArray) middle =
      reconstruct (__i__, "first-row=31 rows=40", 30);
  g_autoptr (GPtrArray) bottom = reconstruct (__i__, "first-row=90 rows=40", 0);

  ck_assert_uint_eq (whole->len, ROWS);
  ck_assert_uint_eq (slabs->len, ROWS);
  ck_assert_uint_eq (top->len, 1);
  ck_assert_uint_eq (middle->len, 40);
  ck_assert_uint_eq (bottom->len, 6);
  assert_part_of (slabs, whole, 0, __i__);
  assert_part_of (top, whole, 0, __i__);
  assert_part_of (middle, whole, 31, __i__);
  assert_part_of (bottom, whole, 90, __i__);
}
GST_END_TEST

typedef struct {
  guint rows;
  gint64 percent;
  GstClockTime pts;
} Progress;

static void
check_progress (
    GstElement *sink, GstBuffer *sinogram, GstPad *pad, Progress *last)
{
  guint row = 0, rows = 0;
  gint64 percent = -1, time = -1, duration = -1;

  gst_structure_get (gst_cl_scan_meta_get (sinogram), "row", G_TYPE_UINT, &row,
      "rows", G_TYPE_UINT, &rows, NULL);
  ck_assert_uint_eq (row, last->rows);
  ck_assert_uint_eq (rows, ROWS);
  ck_assert (gst_pad_peer_query_position (pad, GST_FORMAT_PERCENT, &percent));
  ck_assert (gst_pad_peer_query_position (pad, GST_FORMAT_TIME, &time));
  ck_assert (gst_pad_peer_query_duration (pad, GST_FORMAT_TIME, &duration));
  assert_near ((gdouble) time / duration,
      (gdouble) percent / GST_FORMAT_PERCENT_MAX, 1e-6);
  ck_assert_int_gt (percent, last->percent);
  assert_near (
      (gdouble) percent / GST_FORMAT_PERCENT_MAX, (gdouble) row / ROWS, 0.1);
  ck_assert (row == 0 || GST_BUFFER_PTS (sinogram) > last->pts);
  *last = (Progress){ row + 1, percent, GST_BUFFER_PTS (sinogram) };
}

GST_START_TEST (progress_follows_the_whole_job)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("tiffsrc location=\"%s\" ! clsinogram max-memory=%u ! "
                    "clringfilter ! clrampfilter ! clbackproject batch=1 ! "
                    "fakesink name=out signal-handoffs=true",
          scan, 20 * ROW_BYTES);
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  Progress progress = { 0 };

  g_signal_connect (sink, "handoff", G_CALLBACK (check_progress), &progress);
  pipeline_run (pipeline);
  ck_assert_uint_eq (progress.rows, ROWS);
}
GST_END_TEST

/* The survey and the rows beside a part would reach the other branch too. */
GST_START_TEST (another_branch_gets_the_selected_rows_once)
{
  g_autoptr (GPtrArray) frames = collect_pictures (
      "tiffsrc location=\"%s\" first-row=40 rows=4 ! tee name=t ! clsinogram ! "
      "clrampfilter ! clbackproject find-axis=true axis-tilt=2 ! fakesink "
      "async=false t. ! queue max-size-time=0",
      scan);

  ck_assert_uint_eq (frames->len, geometry.angles);
  ck_assert_int_eq (((Picture *) frames->pdata[0])->info.height, 4);
}
GST_END_TEST

GST_START_TEST (a_part_without_the_rows_beside_it_says_so)
{
  static const gchar phase[] =
      "clphase energy=25 distance=0.01 pixel-size=1e-5";
  static const struct {
    const gchar *rows, *first, *second, *tilt, *warning;
  } parts[] = {
    { "first-row=40 rows=4", "concat", "queue", "0", NULL },
    { "", "tee name=t t. ! queue ! fakesink async=false t.", phase, "2", NULL },
    { "rows=4", "queue", phase, "2", NULL },
    { "rows=4", "video/x-raw,height=4", "queue", "2", "Tilt correction*" },
    { "rows=4", "tee name=t t. ! queue ! fakesink async=false t.", "queue", "2",
        "Tilt correction draws on 3 rows*" },
    { "rows=4", "clscale ! video/x-raw(ANY),width=32,height=2", phase, "0",
        "Phase retrieval draws on*" },
  };
  g_autoptr (GstElement) pipeline = pipeline_new (
      "tiffsrc location=\"%s\" %s ! %s ! %s ! clsinogram ! clbackproject "
      "axis-tilt=%s ! fakesink async=false",
      scan, parts[__i__].rows, parts[__i__].first, parts[__i__].second,
      parts[__i__].tilt);
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GError) warning = NULL;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) message =
      gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE,
          GST_MESSAGE_WARNING | GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  ck_assert_int_eq (GST_MESSAGE_TYPE (message),
      parts[__i__].warning ? GST_MESSAGE_WARNING : GST_MESSAGE_EOS);
  if (parts[__i__].warning) {
    gst_message_parse_warning (message, &warning, NULL);
    ck_assert_msg (
        g_pattern_match_simple (parts[__i__].warning, warning->message), "%s",
        warning->message);
  }
}
GST_END_TEST

/* Each slab would be turned on its own, and the volume out of order. */
GST_START_TEST (a_flipped_scan_is_not_read_in_slabs)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "tiffsrc location=\"%s\" ! clconvert ! "
      "video/x-raw,format=GRAY16_LE ! videoflip "
      "video-direction=vert ! clsinogram max-memory=%u ! fakesink",
      scan, 20 * ROW_BYTES);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  assert_bus_error (pipeline, "*too large for memory*rows=19*");
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

/* With a tilt, a slice draws on several rows, and a part would not help. */
GST_START_TEST (a_slice_that_does_not_fit_is_refused)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "tiffsrc location=\"%s\" ! clsinogram max-memory=%u ! clbackproject "
      "axis-tilt=%d ! fakesink",
      scan, __i__ ? 3 * ROW_BYTES : 1000, 5 * __i__);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  assert_bus_error (pipeline, "*too large for memory*max-memory*");
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST (a_file_records_the_angles_that_were_used)
{
  g_autofree gchar *path = g_build_filename (folder, "slice.tif", NULL);
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc num-buffers=1 ! "
                    "video/x-raw,format=GRAY8,width=20,height=3 ! "
                    "clbackproject angle-range=90 ! tiffsink location=\"%s\"",
          path);
  g_autofree gchar *content = NULL;
  gsize size;

  pipeline_run (pipeline);
  fail_unless (g_file_get_contents (path, &content, &size, NULL));

  g_autofree gchar *text = g_utf8_make_valid (content, size);
  fail_unless (strstr (text, "\nangles=0 30 60\n") != NULL);
  g_remove (path);
}
GST_END_TEST

static Suite *
slabs_suite (void)
{
  Suite *suite = suite_create ("slabs");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_unchecked_fixture (tests, write_scan, remove_scan);
  tcase_add_loop_test (
      tests, slabs_and_parts_equal_the_whole, 0, G_N_ELEMENTS (lines));
  tcase_add_test (tests, progress_follows_the_whole_job);
  tcase_add_test (tests, another_branch_gets_the_selected_rows_once);
  tcase_add_loop_test (tests, a_part_without_the_rows_beside_it_says_so, 0, 6);
  tcase_add_test (tests, a_flipped_scan_is_not_read_in_slabs);
  tcase_add_loop_test (tests, a_slice_that_does_not_fit_is_refused, 0, 2);
  tcase_add_test (tests, a_file_records_the_angles_that_were_used);
  return suite;
}

GST_CHECK_MAIN (slabs)
