/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/app/gstappsink.h>

#include "tests/support/support.h"

#define OPENCL_CAPS "video/x-raw(" GST_CAPS_FEATURE_MEMORY_OPENCL ")"

static const struct {
  const gchar *downstream;
  gboolean on_device;
} peers[] = {
  { "fakesink", FALSE },
  { "videoconvert ! fakesink", FALSE },
  { "video/x-raw ! clmask ! fakesink", FALSE },
  { "videocrop left=10 ! clmask ! fakesink", FALSE },
  { "tee name=t t. ! queue ! clmask ! fakesink t. ! queue ! fakesink", FALSE },
  { "clmask ! fakesink", TRUE },
  { "( queue ! clmask ! fakesink )", TRUE },
  { "queue ! cldevice ! clmask ! fakesink", TRUE },
  { "cldownload ! fakesink", TRUE },
  { OPENCL_CAPS " ! fakesink", TRUE },
  { "tee name=t t. ! queue ! clmask ! fakesink t. ! queue ! clmask ! fakesink",
      TRUE },
  { "tee name=t t. ! queue ! clmask ! fakesink t. ! queue ! video/x-raw ! "
    "fakesink",
      FALSE },
};

GST_START_TEST (stays_on_the_device_only_for_who_asks)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "videotestsrc num-buffers=2 ! "
      "video/x-raw,format=BGRA,width=96,height=24 ! clmask name=filter ! %s",
      peers[__i__].downstream);
  g_autoptr (GstElement) filter =
      gst_bin_get_by_name (GST_BIN (pipeline), "filter");

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  fail_unless_equals_int (
      gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE),
      GST_STATE_CHANGE_SUCCESS);
  g_autoptr (GstCaps) caps =
      gst_pad_get_current_caps (GST_BASE_TRANSFORM_SRC_PAD (filter));
  fail_unless_equals_int (
      gst_caps_features_contains (
          gst_caps_get_features (caps, 0), GST_CAPS_FEATURE_MEMORY_OPENCL),
      peers[__i__].on_device);
  pipeline_run (pipeline);
}
GST_END_TEST

GST_START_TEST (upload_and_download_keep_every_format)
{
  g_autoptr (GstHarness) harness = harness_new ("clupload ! cldownload");

  for (guint i = 0; i < G_N_ELEMENTS (test_shapes); i++) {
    g_autoptr (Picture) in = picture_new (
        test_format (__i__), test_shapes[i].width, test_shapes[i].height, "");

    picture_randomize (in, i);
    g_autoptr (Picture) out =
        harness_filter (harness, in, test_shapes[i].padding);
    assert_picture_near (out, in, 0);
  }
}
GST_END_TEST

GST_START_TEST (upload_gives_device_memory)
{
  g_autoptr (GstHarness) harness = harness_new ("clupload");
  g_autoptr (Picture) in = picture_new ("NV12", 67, 35, "");

  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));
  g_autoptr (GstBuffer) out =
      gst_harness_push_and_pull (harness, picture_to_buffer (in, 0));
  for (guint i = 0; i < gst_buffer_n_memory (out); i++)
    fail_unless (gst_cl_memory_get_context (gst_buffer_peek_memory (out, i)) ==
        test_context ());
}
GST_END_TEST

/* appsink ignores video meta, so padding for the device must not reach it. */
GST_START_TEST (a_sink_without_video_meta_gets_the_default_layout)
{
  static const gchar *const chains[] = { "clmask", "clmask ! cldownload",
    "clupload ! cldownload", "clupload",
    "clmask ! tee name=t t. ! queue ! clmask ! fakesink t. ! queue" };
  g_autoptr (GstElement) pipeline = pipeline_new (
      "videotestsrc num-buffers=1 ! "
      "video/x-raw,format=I420,width=67,height=35 ! %s ! appsink name=sink",
      chains[__i__]);
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  GstVideoInfo info;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (GST_APP_SINK (sink));
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
  fail_unless_equals_int (gst_buffer_get_size (buffer), info.size);
  fail_unless (!meta || meta->stride[0] == info.stride[0]);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST (offers_upstream_a_pool)
{
  g_autoptr (GstHarness) harness = harness_new ("clmask");
  g_autoptr (Picture) in = picture_new ("GRAY_F32LE", 67, 35, "");
  g_autoptr (GstQuery) query = gst_query_new_allocation (in->caps, TRUE);
  g_autoptr (GstBufferPool) pool = NULL;
  guint size;

  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));
  fail_unless (gst_pad_peer_query (harness->srcpad, query));
  gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, NULL, NULL);
  fail_unless (gst_cl_buffer_pool_get_context (pool) == test_context ());
  fail_unless_equals_int (size, 67 * 35 * 4);
  fail_if (gst_query_find_allocation_meta (
      query, GST_VIDEO_CROP_META_API_TYPE, NULL));
}
GST_END_TEST

static Suite *
negotiation_suite (void)
{
  Suite *suite = suite_create ("negotiation");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (
      tests, stays_on_the_device_only_for_who_asks, 0, G_N_ELEMENTS (peers));
  tcase_add_loop_test (tests, upload_and_download_keep_every_format, 0,
      test_format_count (TRUE));
  tcase_add_test (tests, upload_gives_device_memory);
  tcase_add_loop_test (
      tests, a_sink_without_video_meta_gets_the_default_layout, 0, 5);
  tcase_add_test (tests, offers_upstream_a_pool);
  return suite;
}

GST_CHECK_MAIN (negotiation)
