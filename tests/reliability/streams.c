/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What happens to running pipelines. Each frame carries its number in every
 * byte, so one that is lost, repeated or stale shows. */
#include <gst/app/app.h>

#include "tests/support/support.h"

#define CAPS "video/x-raw,format=BGRA,width=320,height=240,framerate=25/1"
/* These leave a frame as it is, by way of three kernels. */
#define FILTERS \
  "clnoise sigma=0 ! clsepia intensity=0 name=sepia ! queue ! clmask " \
  "shape=rectangle name=mask"
#define FRAME_TIME (GST_SECOND / 25)

static GstPadProbeReturn
stamp (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstBuffer *buffer = info->data;

  gst_buffer_memset (buffer, 0, GST_BUFFER_OFFSET (buffer), -1);
  return GST_PAD_PROBE_OK;
}

static GstElement *
child (GstElement *pipeline, const gchar *name)
{
  GstElement *element = gst_bin_get_by_name (GST_BIN (pipeline), name);

  gst_object_unref (element);
  return element;
}

static GstElement *
numbered_pipeline (const gchar *source_options, const gchar *middle)
{
  GstElement *pipeline =
      pipeline_new ("videotestsrc name=source pattern=black %s ! "
                    "capsfilter name=input caps=" CAPS
                    " ! %s ! appsink name=sink sync=false max-buffers=2",
          source_options, middle);

  gst_pad_add_probe (GST_BASE_SRC_PAD (child (pipeline, "source")),
      GST_PAD_PROBE_TYPE_BUFFER, stamp, NULL, NULL);
  return pipeline;
}

static GstSample *
pull (GstElement *pipeline)
{
  GstSample *sample = gst_app_sink_try_pull_sample (
      GST_APP_SINK (child (pipeline, "sink")), 300 * GST_SECOND);

  fail_unless (sample != NULL);
  return sample;
}

static void
assert_is_frame (GstSample *sample, guint number)
{
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  GstMapInfo map;

  fail_unless_equals_uint64 (GST_BUFFER_OFFSET (buffer), number);
  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
  fail_unless (map.data[0] == (guint8) number &&
          !memcmp (map.data, map.data + 1, map.size - 1),
      "frame %u has other content", number);
  gst_buffer_unmap (buffer, &map);
}

static void
expect_frames (GstElement *pipeline, guint first, guint count)
{
  for (guint i = 0; i < count; i++) {
    g_autoptr (GstSample) sample = pull (pipeline);
    assert_is_frame (sample, first + i);
  }
}

static void
stop (GstElement *pipeline)
{
  g_autoptr (GstMessage) error =
      gst_bus_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_MESSAGE_ERROR);

  fail_if (error != NULL, "%s",
      error ? gst_structure_to_string (gst_message_get_structure (error)) : "");
  fail_unless_equals_int (gst_element_set_state (pipeline, GST_STATE_NULL),
      GST_STATE_CHANGE_SUCCESS);
}

GST_START_TEST (seeks_with_frames_in_flight)
{
  g_autoptr (GstElement) pipeline = numbered_pipeline ("", FILTERS);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  expect_frames (pipeline, 0, 1);
  for (guint i = 0; i < 100; i++) {
    const guint target = g_rand_int_range (random, 0, 1000);

    fail_unless (gst_element_seek_simple (
        pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, target * FRAME_TIME));
    expect_frames (pipeline, target, i % 4);
  }
  stop (pipeline);
}
GST_END_TEST

GST_START_TEST (size_format_and_memory_change_mid_stream)
{
  static const gchar *const changes[][2] = {
    { "input", "video/x-raw,format=BGRA,width=96,height=24,framerate=25/1" },
    { "middle", "video/x-raw" },
    { "input", "video/x-raw,format=I420,width=96,height=24,framerate=25/1" },
    { "middle", "video/x-raw(memory:OpenCLMemory)" },
    { "input", CAPS },
  };
  g_autoptr (GstElement) pipeline = numbered_pipeline ("",
      "clnoise sigma=0 ! "
      "capsfilter name=middle caps-change-mode=delayed ! clmask "
      "shape=rectangle name=mask");
  g_autoptr (GstPad) inner =
      gst_element_get_static_pad (child (pipeline, "mask"), "sink");

  g_object_set (child (pipeline, "input"), "caps-change-mode", 1, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 4 * G_N_ELEMENTS (changes); i++) {
    const gchar *const *change = changes[i % G_N_ELEMENTS (changes)];
    g_autoptr (GstCaps) caps = gst_caps_from_string (change[1]);

    g_object_set (child (pipeline, change[0]), "caps", caps, NULL);
    for (guint frame = 0; frame < 8; frame++) {
      g_autoptr (GstSample) sample = pull (pipeline);
      assert_is_frame (sample, 8 * i + frame);
    }

    g_autoptr (GstCaps) now = gst_pad_get_current_caps (inner);
    if (g_str_equal (change[0], "input"))
      gst_caps_set_features_simple (now = gst_caps_make_writable (now), NULL);
    fail_unless (
        gst_caps_can_intersect (now, caps), "%s did not happen", change[1]);
  }
  stop (pipeline);
}
GST_END_TEST

static GstPadProbeReturn
check_order (GstPad *pad, GstPadProbeInfo *info, gpointer next)
{
  g_autoptr (GstSample) sample = gst_sample_new (info->data, NULL, NULL, NULL);

  assert_is_frame (sample, (*(guint *) next)++);
  return GST_PAD_PROBE_OK;
}

/* Stopped while it negotiates, a source may complain, whatever follows it. */
static void
ignore_source_errors (GstElement *pipeline)
{
  GstMessage *error;

  while ((error = gst_bus_pop_filtered (
              GST_ELEMENT_BUS (pipeline), GST_MESSAGE_ERROR))) {
    fail_if (GST_IS_CL_FILTER (error->src), "%s failed",
        GST_MESSAGE_SRC_NAME (error));
    gst_message_unref (error);
  }
}

/* Checked at the pad, since a restarted appsink can give an old frame. */
GST_START_TEST (starts_and_stops_a_thousand_times)
{
  g_autoptr (GstElement) pipeline =
      numbered_pipeline ("num-buffers=4", "cldevice ! " FILTERS);
  guint next;

  g_object_set (
      child (pipeline, "sink"), "max-buffers", 0, "wait-on-eos", FALSE, NULL);
  gst_pad_add_probe (GST_BASE_SINK_PAD (child (pipeline, "sink")),
      GST_PAD_PROBE_TYPE_BUFFER, check_order, &next, NULL);
  for (guint i = 0; i < 1000; i++) {
    next = 0;
    if (i % 3 == 0) {
      pipeline_run (pipeline);
      fail_unless_equals_int (next, 4);
    } else {
      gst_element_set_state (pipeline, GST_STATE_PLAYING);
      g_usleep (i % 500);
      gst_element_set_state (pipeline, GST_STATE_READY);
      ignore_source_errors (pipeline);
      if (i % 3 == 2)
        stop (pipeline);
    }
  }
}
GST_END_TEST

static GstPadProbeReturn
scribble (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  info->data = gst_buffer_make_writable (info->data);
  gst_buffer_memset (info->data, 0, ~GST_BUFFER_OFFSET (info->data), -1);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (branches_that_write_leave_the_others_alone)
{
  g_autoptr (GstElement) pipeline = numbered_pipeline ("",
      "tee name=before "
      "before. ! queue ! fakesink name=a before. ! queue ! clnoise sigma=0 ! "
      "tee name=after "
      "after. ! queue ! fakesink name=b after. ! queue ! clmask "
      "shape=rectangle");

  gst_pad_add_probe (GST_BASE_SINK_PAD (child (pipeline, "a")),
      GST_PAD_PROBE_TYPE_BUFFER, scribble, NULL, NULL);
  gst_pad_add_probe (GST_BASE_SINK_PAD (child (pipeline, "b")),
      GST_PAD_PROBE_TYPE_BUFFER, scribble, NULL, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  expect_frames (pipeline, 0, 200);
  stop (pipeline);
}
GST_END_TEST

GST_START_TEST (frames_cross_between_two_contexts)
{
  g_autoptr (GstElement) pipeline = numbered_pipeline ("", FILTERS);
  g_autoptr (GstClContext) second = gst_cl_context_new (NULL, NULL);
  g_autoptr (GstContext) shared = gst_cl_context_share (second);

  gst_element_set_context (child (pipeline, "sepia"), shared);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  expect_frames (pipeline, 0, 100);
  fail_unless (gst_cl_filter_get_context (
                   GST_CL_FILTER (child (pipeline, "sepia"))) == second);
  fail_unless (gst_cl_filter_get_context (GST_CL_FILTER (
                   child (pipeline, "mask"))) == test_context ());
  stop (pipeline);
}
GST_END_TEST

GST_START_TEST (sixteen_pipelines_share_a_context)
{
  g_autoptr (GPtrArray) pipelines =
      g_ptr_array_new_with_free_func (gst_object_unref);

  for (guint i = 0; i < 16; i++) {
    g_ptr_array_add (pipelines, numbered_pipeline ("", FILTERS));
    gst_element_set_state (pipelines->pdata[i], GST_STATE_PLAYING);
    /* Out of step, so that a frame from another pipeline would show. */
    expect_frames (pipelines->pdata[i], 0, i);
  }
  for (guint i = 0; i < 16 * 40; i++)
    expect_frames (pipelines->pdata[i % 16], i % 16 + i / 16, 1);
  for (guint i = 0; i < 16; i++)
    stop (pipelines->pdata[i]);
}
GST_END_TEST

static gint keep_setting;

static gpointer
set_properties (gpointer pipeline)
{
  for (guint i = 0; g_atomic_int_get (&keep_setting); i++) {
    g_object_set (
        child (pipeline, "mask"), "width", 1.0 + i % 7, "color", i, NULL);
    gst_util_set_object_arg (G_OBJECT (child (pipeline, "sepia")), "tint",
        i % 2 ? "<1.0,2.0,3.0>" : "<0.1,0.2,0.3>");
    g_thread_yield ();
  }
  return NULL;
}

GST_START_TEST (another_thread_sets_properties)
{
  g_autoptr (GstElement) pipeline = numbered_pipeline ("", FILTERS);

  g_atomic_int_set (&keep_setting, TRUE);
  GThread *thread = g_thread_new ("setter", set_properties, pipeline);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  expect_frames (pipeline, 0, 300);
  stop (pipeline);
  g_atomic_int_set (&keep_setting, FALSE);
  g_thread_join (thread);
}
GST_END_TEST

GST_START_TEST (downstream_may_hold_many_frames_past_the_end)
{
  GstElement *pipeline = numbered_pipeline ("", FILTERS);
  g_autoptr (GPtrArray) held =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 200; i++)
    g_ptr_array_add (held, pull (pipeline));
  stop (pipeline);
  gst_object_unref (pipeline);
  for (guint i = 0; i < held->len; i++)
    assert_is_frame (held->pdata[i], i);
}
GST_END_TEST

static GstBuffer *
frame_at (GstHarness *harness, guint number)
{
  GstBuffer *buffer =
      gst_harness_create_buffer (harness, (gsize) 320 * 240 * 4);

  gst_buffer_memset (buffer, 0, number, -1);
  GST_BUFFER_PTS (buffer) = number * FRAME_TIME;
  return buffer;
}

GST_START_TEST (live_streams_get_no_latency_and_skip_late_frames)
{
  g_autoptr (GstHarness) harness = harness_new ("clmask");

  gst_harness_set_upstream_latency (harness, FRAME_TIME);
  gst_harness_set_src_caps_str (harness, CAPS);
  gst_harness_push (harness, frame_at (harness, 0));
  fail_unless_equals_int (gst_harness_buffers_received (harness), 1);
  fail_unless_equals_uint64 (gst_harness_query_latency (harness), FRAME_TIME);

  gst_harness_push_upstream_event (
      harness, gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, FRAME_TIME, 0));
  gst_harness_push (harness, frame_at (harness, 1));
  gst_harness_push (harness, frame_at (harness, 5));
  fail_unless_equals_int (gst_harness_buffers_received (harness), 2);

  g_autoptr (GstMessage) report = gst_bus_pop_filtered (
      GST_ELEMENT_BUS (harness->element), GST_MESSAGE_QOS);
  fail_unless (report != NULL);
}
GST_END_TEST

GST_START_TEST (gaps_pass_in_order)
{
  g_autoptr (GstHarness) harness = harness_new ("clmask invert=true");
  GstBuffer *empty = gst_buffer_new ();

  gst_harness_set_src_caps_str (harness, CAPS);
  GstBuffer *repeated = frame_at (harness, 7);
  GST_BUFFER_FLAG_SET (empty, GST_BUFFER_FLAG_GAP);
  GST_BUFFER_FLAG_SET (repeated, GST_BUFFER_FLAG_GAP);
  fail_unless (
      gst_harness_push_event (harness, gst_event_new_gap (0, FRAME_TIME)));

  g_autoptr (GstBuffer) still_empty =
      gst_harness_push_and_pull (harness, empty);
  fail_unless (GST_BUFFER_FLAG_IS_SET (still_empty, GST_BUFFER_FLAG_GAP));
  fail_unless_equals_int (gst_buffer_get_size (still_empty), 0);

  /* A gap with a picture, as videorate repeats them, is filtered. */
  gst_harness_push (harness, repeated);
  g_autoptr (Picture) out = harness_pull_picture (harness);
  fail_unless (*picture_code (out, 0, 0, 0) == 7 &&
      *picture_code (out, 0, 160, 120) == 0);
}
GST_END_TEST

/* Decoders code 1080 rows as 1088, and say so only through the offsets. */
GST_START_TEST (rows_beyond_the_caps_are_not_read)
{
  g_autoptr (Picture) coded = picture_new ("NV12", 1920, 1088, "");
  g_autoptr (Picture) shown = picture_new ("NV12", 1920, 1080, "");
  g_autoptr (GstHarness) harness =
      harness_new ("clsobel mode=channels scale=0.1");

  picture_randomize (coded, 1);
  for (guint c = 0; c < 3; c++)
    memcpy (shown->codes[c], coded->codes[c],
        sizeof (gdouble) * 1920 * 1080 / (c ? 4 : 1));
  g_autoptr (Picture) expected = harness_filter (harness, shown, 0);

  GstBuffer *buffer = picture_to_buffer (coded, 0);
  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_FORMAT_NV12, 1920,
      __i__ ? 1088 : 1080, 2, coded->info.offset, coded->info.stride);
  gst_harness_push (harness, buffer);
  g_autoptr (Picture) out = harness_pull_picture (harness);
  assert_picture_near (out, expected, 0);
}
GST_END_TEST

static Suite *
streams_suite (void)
{
  Suite *suite = suite_create ("streams");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_test (tests, seeks_with_frames_in_flight);
  tcase_add_test (tests, size_format_and_memory_change_mid_stream);
  tcase_add_test (tests, starts_and_stops_a_thousand_times);
  tcase_add_test (tests, branches_that_write_leave_the_others_alone);
  tcase_add_test (tests, frames_cross_between_two_contexts);
  tcase_add_test (tests, sixteen_pipelines_share_a_context);
  tcase_add_test (tests, another_thread_sets_properties);
  tcase_add_test (tests, downstream_may_hold_many_frames_past_the_end);
  tcase_add_test (tests, live_streams_get_no_latency_and_skip_late_frames);
  tcase_add_test (tests, gaps_pass_in_order);
  tcase_add_loop_test (tests, rows_beyond_the_caps_are_not_read, 0, 2);
  return suite;
}

GST_CHECK_MAIN (streams)
