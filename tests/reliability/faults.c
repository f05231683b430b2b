/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Fails each OpenCL call of a pipeline in turn. */
#include "shim.h"
#include "tests/support/support.h"

#define VIDEO(format) \
  "videotestsrc num-buffers=2 ! video/x-raw,width=67,height=35,format=" format \
  " ! "

static const gchar *const pipelines[] = {
  VIDEO ("I420") "cldevice ! clmask",
  VIDEO ("I420") "identity drop-allocation=true ! clupload ! clsobel ! queue ! "
                 "cldownload",
  VIDEO ("P010_10LE,colorimetry=bt2100-pq") "cltonemap",
  VIDEO ("GRAY8") "clbackproject ! clconvert ! video/x-raw,format=GRAY8",
  VIDEO ("I420") "clkernel source=\"r = g;\"",
  VIDEO ("GRAY8") "clringfilter ! clrampfilter ! clbackproject "
                  "find-axis=true",
  "videotestsrc num-buffers=4 ! video/x-raw,width=67,height=2,format=GRAY8 ! "
  "clflatfield flats=2 ! clsinogram",
  "videotestsrc num-buffers=3 ! video/x-raw,width=67,height=2,format=GRAY8 ! "
  "clsinogram projections=3 device-memory=0 ! clringfilter ! clbackproject "
  "angles=\"<0,120,60>\"",
};

static const struct {
  cl_int status;
  gboolean for_good;
} faults[] = {
  { CL_MEM_OBJECT_ALLOCATION_FAILURE, FALSE },
  { CL_DEVICE_NOT_AVAILABLE, TRUE },
};

static void
hash_frame (
    GstElement *sink, GstBuffer *buffer, GstPad *pad, GChecksum *checksum)
{
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ)) {
    GST_ELEMENT_ERROR (
        sink, RESOURCE, READ, ("Could not map a frame."), (NULL));
    return;
  }
  g_checksum_update (checksum, map.data, map.size);
  gst_buffer_unmap (buffer, &map);
}

/* Returns the checksum of the output, or NULL after a bus error. */
static gchar *
play (const gchar *launch, GstClContext *context)
{
  g_autofree gchar *text =
      g_strconcat (launch, " ! fakesink name=sink signal-handoffs=true", NULL);
  g_autoptr (GstElement) pipeline = gst_parse_launch (text, NULL);
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  if (context) {
    g_autoptr (GstContext) shared = gst_cl_context_share (context);
    gst_element_set_context (pipeline, shared);
  }
  g_signal_connect (sink, "handoff", G_CALLBACK (hash_frame), checksum);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, 300 * GST_SECOND, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  fail_unless (message != NULL, "%s hangs after %s", launch, shim_stop ());
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_flushing (bus, TRUE);

  return GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS
      ? g_strdup (g_checksum_get_string (checksum))
      : NULL;
}

/* A few calls can fail with no harm, such as a query that only NVIDIA answers.
 * Then the output must be right. */
static void
fail_each_call (const gchar *launch, GstClContext *context, guint fault)
{
  g_autofree gchar *expected = play (launch, context);
  const gint live_objects = shim_live_objects ();
  guint errors = 0;

  fail_unless (expected != NULL);
  for (gint index = 0;; index++) {
    shim_fail_at (index, faults[fault].status, faults[fault].for_good);
    g_autofree gchar *result = play (launch, context);
    const gchar *failed = shim_stop ();

    fail_unless (!result || g_str_equal (result, expected),
        "wrong frames after %s (call %d)", failed, index);
    fail_unless (shim_live_objects () == live_objects,
        "%d objects left after %s (call %d)",
        shim_live_objects () - live_objects, failed, index);
    if (!failed) {
      fail_unless (result != NULL);
      break;
    }
    /* find-axis maps its input, and if that fails GStreamer maps a copy. */
    fail_if (result && g_str_has_prefix (failed, "clEnqueue") &&
            !strstr (launch, "find-axis"),
        "no error after %s (call %d)", failed, index);
    errors += !result;
  }
  fail_unless (errors > 20);
}

GST_START_TEST (while_streaming)
{
  fail_each_call (pipelines[__i__ / 2], test_context (), __i__ % 2);
}
GST_END_TEST

/* With no context to reuse, this also reaches opening and compiling. */
GST_START_TEST (from_a_cold_start)
{
  fail_each_call ("videotestsrc num-buffers=1 ! "
                  "video/x-raw,width=67,height=35,format=I420 ! clnoise",
      NULL, __i__);
}
GST_END_TEST

GST_START_TEST (a_log_that_ignores_line_marks_is_corrected)
{
  g_autoptr (GError) error = NULL;

  fail_unless (gst_cl_context_open (test_context (), NULL));
  shim_blame ("oops");
  fail_if (gst_cl_program_get (test_context (),
      "\n\n#line 1 \"mine.cl\"\n\n#include \"vector.h\"\noops;", "-w", &error));
  shim_blame (NULL);
  fail_unless (g_str_has_suffix (error->message, "\nmine.cl:3:5: error"), "%s",
      error->message);
}
GST_END_TEST

static Suite *
faults_suite (void)
{
  Suite *suite = suite_create ("faults");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, while_streaming, 0, 2 * G_N_ELEMENTS (pipelines));
  tcase_add_loop_test (tests, from_a_cold_start, 0, G_N_ELEMENTS (faults));
  tcase_add_test (tests, a_log_that_ignores_line_marks_is_corrected);
  return suite;
}

GST_CHECK_MAIN (faults)
