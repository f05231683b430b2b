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
  "cloutlier ! clflatfield flats=2 ! clphase energy=25 distance=0.01 "
  "pixel-size=1e-5 ! clsinogram",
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
  /* Thousands of new names would grow GLib's table of interned strings. */
  g_autoptr (GRegex) element = g_regex_new ("\\bcl[a-z]+", 0, 0, NULL);
  g_autofree gchar *named =
      g_regex_replace (element, launch, -1, 0, "\\0 name=\\0", 0, NULL);
  g_autofree gchar *text =
      g_strconcat (named, " ! fakesink name=sink signal-handoffs=true", NULL);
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
    /* An integrated GPU's borrowed bytes go back on another thread. */
    for (guint i = 0; i < 1000 && shim_live_objects () != live_objects; i++)
      g_usleep (1000);
    fail_unless (shim_live_objects () == live_objects,
        "%d objects left after %s (call %d)",
        shim_live_objects () - live_objects, failed, index);
    if (!failed) {
      fail_unless (result != NULL);
      break;
    }
    /* Some elements map a buffer, and if that fails GStreamer maps a copy. */
    fail_if (result && g_str_has_prefix (failed, "clEnqueue") &&
            !strstr (launch, "find-axis") && !strstr (launch, "clconvert"),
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

GST_START_TEST (an_unusable_device_is_passed_over)
{
  static const struct {
    cl_device_info key;
    const gchar *answer, *error;
  } flaws[] = {
    { CL_DEVICE_AVAILABLE, "", "*unusable: it is not available*" },
    { CL_DEVICE_COMPILER_AVAILABLE, "",
        "*unusable: its driver has no compiler*" },
    { CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.1 Mesa",
        "*unusable: it is below OpenCL 1.2*" },
    { CL_DEVICE_LOCAL_MEM_SIZE, NULL, "OpenCL could not describe a device*" },
  };
  g_autoptr (GError) error = NULL;
  GstClDeviceInfo device;

  shim_answer (flaws[__i__].key, flaws[__i__].answer);
  const gboolean is_chosen = gst_cl_select_device ("auto", &device, &error);
  shim_answer (0, NULL);
  fail_if (is_chosen);
  fail_unless (g_pattern_match_simple (flaws[__i__].error, error->message),
      "%s", error->message);
}
GST_END_TEST

/* The first buffer of a frame's job is the borrowed one. */
GST_START_TEST (a_frame_that_cannot_be_borrowed_is_copied)
{
  g_autoptr (GstHarness) harness = harness_new ("clupload");
  g_autoptr (Picture) in = picture_new ("I420", 67, 35, "");

  picture_randomize (in, 1);
  picture_free (harness_filter (harness, in, 0));
  picture_randomize (in, 2);
  shim_fail_next ("clCreateBuffer", CL_OUT_OF_RESOURCES);
  g_autoptr (Picture) out = harness_filter (harness, in, 0);
  fail_unless_equals_string (shim_stop (), "clCreateBuffer");
  assert_picture_near (out, in, 0);
}
GST_END_TEST

static Suite *
faults_suite (void)
{
  Suite *suite = suite_create ("faults");
  TCase *tests = tcase_create ("general");
  GstClDeviceInfo device;

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, while_streaming, 0, 2 * G_N_ELEMENTS (pipelines));
  tcase_add_loop_test (tests, from_a_cold_start, 0, G_N_ELEMENTS (faults));
  tcase_add_test (tests, a_log_that_ignores_line_marks_is_corrected);
  tcase_add_loop_test (tests, an_unusable_device_is_passed_over, 0, 4);
  if (gst_cl_select_device (NULL, &device, NULL) && device.shares_host_memory)
    tcase_add_test (tests, a_frame_that_cannot_be_borrowed_is_copied);
  return suite;
}

GST_CHECK_MAIN (faults)
