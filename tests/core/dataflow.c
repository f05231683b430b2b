/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/app/gstappsink.h>
#include <gst/controller/controller.h>
#include <malloc.h>

#include "tests/support/support.h"

#define CHAIN "clsobel name=a ! clsepia name=b ! clnoise name=c ! clmask name=d"

static gchar *
describe_commands (GstBuffer *buffer)
{
  GString *text = g_string_new (NULL);
  guint64 last_end = 0;
  GstClTiming timing;

  for (guint i = 0; gst_cl_buffer_get_timing (buffer, i, &timing); i++) {
    g_string_append_printf (text, "%s:%s ", timing.element, timing.name);
    fail_unless (timing.queued <= timing.start && timing.start < timing.end);
    fail_unless (timing.end > last_end);
    fail_unless_equals_uint64 (timing.pts, GST_BUFFER_PTS (buffer));
    last_end = timing.end;
  }
  return g_string_free (text, FALSE);
}

static void
count_command (GstClCommand *command, gpointer count)
{
  g_atomic_int_inc ((gint *) count);
}

GST_START_TEST (a_chain_uploads_and_downloads_once)
{
  static const gchar *const sources[] = { "",
    "identity drop-allocation=true !" };
  const GstClDeviceInfo *device = gst_cl_context_get_device (test_context ());
  const gboolean downloads = !device->is_cpu;
  /* An integrated GPU reads the second source's memory where it is. */
  const gboolean uploads =
      downloads && !(device->shares_host_memory && __i__ == 1);
  g_autofree gchar *expected = g_strconcat (uploads ? "a:upload " : "",
      "a:sobel_luma b:sepia c:noise_luma d:mask ",
      downloads ? "d:download " : "", NULL);
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc num-buffers=10 ! "
                    "video/x-raw,format=I420,width=322,height=242 ! %s " CHAIN
                    " ! appsink name=sink sync=false",
          sources[__i__]);
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  gint commands = 0;

  gst_cl_add_command_observer (count_command, &commands);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 10; i++) {
    g_autoptr (GstSample) sample =
        gst_app_sink_pull_sample (GST_APP_SINK (sink));
    g_autofree gchar *text = describe_commands (gst_sample_get_buffer (sample));
    guint8 byte;

    fail_unless_equals_string (text, expected);
    gst_buffer_extract (gst_sample_get_buffer (sample), 0, &byte, 1);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_cl_remove_command_observer (&commands);
  fail_unless_equals_int (commands, 10 * (4 + uploads + downloads));
}
GST_END_TEST

/* It can be turned off, except for a tracer. */
GST_START_TEST (timing_follows_the_environment)
{
  const gboolean is_observed = __i__;
  GstHarness *harness = gst_harness_new ("clnoise");
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 24, "");
  gint commands = 0;
  GstClTiming timing;

  g_setenv ("GST_CL_TIMING", "0", TRUE);
  if (is_observed)
    gst_cl_add_command_observer (count_command, &commands);
  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));
  g_autoptr (GstBuffer) out =
      gst_harness_push_and_pull (harness, picture_to_buffer (in, 0));
  gst_cl_remove_command_observer (&commands);
  g_unsetenv ("GST_CL_TIMING");

  fail_unless_equals_int (gst_buffer_get_size (out), 96 * 24);
  fail_unless_equals_int (
      gst_cl_buffer_get_timing (out, 0, &timing), is_observed);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Large frames that all differ, through pools that reuse their buffers at once:
 * a missing wait shows as a stale or mixed frame. */
GST_START_TEST (frames_in_flight_stay_whole_and_in_order)
{
  static const gchar *const chains[] = {
    "clmask shape=rectangle ! clnoise sigma=0",
    "identity drop-allocation=true ! clmask shape=rectangle ! queue",
    "clupload ! queue ! clnoise sigma=0 ! queue ! cldownload ! queue",
    "tee name=u u. ! queue ! clnoise ! fakesink u. ! queue ! clnoise sigma=0",
    "clnoise sigma=0 ! tee name=u u. ! queue ! video/x-raw ! clmask ! fakesink "
    "u. ! queue",
  };
  enum {
    FRAMES = 60
  };
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc num-buffers=%d horizontal-speed=7 ! "
                    "video/x-raw,format=BGRA,width=1280,height=720 ! %s ! "
                    "appsink name=filtered sync=false max-buffers=1 "
                    "videotestsrc num-buffers=%d horizontal-speed=7 ! "
                    "video/x-raw,format=BGRA,width=1280,height=720 ! "
                    "appsink name=plain sync=false max-buffers=1",
          FRAMES, chains[__i__], FRAMES);
  g_autoptr (GstElement) filtered =
      gst_bin_get_by_name (GST_BIN (pipeline), "filtered");
  g_autoptr (GstElement) plain =
      gst_bin_get_by_name (GST_BIN (pipeline), "plain");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < FRAMES; i++) {
    g_autoptr (GstSample) got =
        gst_app_sink_pull_sample (GST_APP_SINK (filtered));
    g_autoptr (GstSample) want =
        gst_app_sink_pull_sample (GST_APP_SINK (plain));
    GstMapInfo map;

    fail_unless (got && want &&
        gst_buffer_map (gst_sample_get_buffer (want), &map, GST_MAP_READ));
    fail_if (
        gst_buffer_memcmp (gst_sample_get_buffer (got), 0, map.data, map.size),
        "frame %u differs", i);
    gst_buffer_unmap (gst_sample_get_buffer (want), &map);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST (gives_back_the_only_buffer_of_a_pool)
{
  g_autoptr (GstHarness) harness = harness_new ("clmask");
  g_autoptr (Picture) in = picture_new ("BGRA", 96, 24, "");
  g_autoptr (GstBufferPool) pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstBuffer *buffer;

  gst_buffer_pool_config_set_params (config, in->caps, in->info.size, 1, 1);
  fail_unless (gst_buffer_pool_set_config (pool, config) &&
      gst_buffer_pool_set_active (pool, TRUE));
  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));
  for (guint i = 0; i < 20; i++) {
    fail_unless_equals_int (
        gst_buffer_pool_acquire_buffer (pool, &buffer, NULL), GST_FLOW_OK);
    gst_buffer_memset (buffer, 0, i, -1);
    fail_unless_equals_int (gst_harness_push (harness, buffer), GST_FLOW_OK);
  }
  for (guint i = 0; i < 20; i++) {
    g_autoptr (Picture) out = harness_pull_picture (harness);
    fail_unless_equals_float (*picture_code (out, 0, 48, 12), i);
  }
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST

GST_START_TEST (keeps_timestamps_flags_and_metas)
{
  g_autoptr (GstHarness) harness =
      harness_new ("clupload ! clmask ! cldownload");
  g_autoptr (Picture) in = picture_new ("I420", 67, 35, "");
  g_autoptr (GstBuffer) pixel = gst_buffer_new_allocate (NULL, 4, NULL);
  GstBuffer *buffer = picture_to_buffer (in, 13);

  gst_buffer_add_video_meta (
      pixel, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 1, 1);
  g_autoptr (GstVideoOverlayRectangle) rectangle =
      gst_video_overlay_rectangle_new_raw (pixel, 0, 0, 1, 1, 0);
  g_autoptr (GstVideoOverlayComposition) overlay =
      gst_video_overlay_composition_new (rectangle);
  const GType apis[] = {
    gst_buffer_add_video_overlay_composition_meta (buffer, overlay)
        ->meta.info->api,
    gst_buffer_add_video_caption_meta (
        buffer, GST_VIDEO_CAPTION_TYPE_CEA608_RAW, (const guint8 *) "hi", 2)
        ->meta.info->api,
    gst_buffer_add_video_time_code_meta_full (
        buffer, 30, 1, NULL, 0, 1, 2, 3, 4, 0)
        ->meta.info->api,
    gst_buffer_add_video_region_of_interest_meta (buffer, "face", 1, 2, 3, 4)
        ->meta.info->api,
  };
  GST_BUFFER_PTS (buffer) = 5;
  GST_BUFFER_DURATION (buffer) = 7;
  GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);

  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));
  g_autoptr (GstBuffer) out = gst_harness_push_and_pull (harness, buffer);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (out), 5);
  fail_unless_equals_uint64 (GST_BUFFER_DURATION (out), 7);
  fail_unless (GST_BUFFER_FLAG_IS_SET (out, GST_VIDEO_BUFFER_FLAG_TFF));
  for (guint i = 0; i < G_N_ELEMENTS (apis); i++)
    fail_unless_equals_int (gst_buffer_get_n_meta (out, apis[i]), 1);
}
GST_END_TEST

GST_START_TEST (a_controller_animates_a_property)
{
  g_autoptr (GstHarness) harness = harness_new ("clmask shape=rectangle");
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 24, "");
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();

  g_object_set (source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (source), 0, 0);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (source), 4 * GST_SECOND, 1);
  gst_object_add_control_binding (GST_OBJECT (harness->element),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (harness->element), "width", source));
  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));

  for (guint seconds = 0; seconds <= 4; seconds++) {
    GstBuffer *buffer = picture_to_buffer (in, 0);
    gdouble kept = 0;

    gst_buffer_memset (buffer, 0, 1, -1);
    GST_BUFFER_PTS (buffer) = seconds * GST_SECOND;
    gst_harness_push (harness, buffer);
    g_autoptr (Picture) out = harness_pull_picture (harness);
    for (gint x = 0; x < 96; x++)
      kept += out->codes[0][x];
    fail_unless_equals_float (kept, 24 * seconds);
  }
}
GST_END_TEST

static gsize
heap_in_use (void)
{
  const struct mallinfo2 heap = mallinfo2 ();

  return heap.uordblks + heap.hblkhd;
}

GST_START_TEST (memory_is_flat)
{
  const gchar *wanted = g_getenv ("GST_CL_TEST_FRAMES");
  const guint64 frames = wanted ? g_ascii_strtoull (wanted, NULL, 10) : 10000;
  g_autoptr (GstHarness) harness = harness_new (CHAIN);
  g_autoptr (Picture) in = picture_new ("I420", 96, 24, "");
  g_autoptr (GstBuffer) frame = picture_to_buffer (in, 0);
  gsize settled = 0;

  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));
  for (guint64 i = 0; i < frames + 1000; i++) {
    gst_buffer_unref (
        gst_harness_push_and_pull (harness, gst_buffer_copy_deep (frame)));
    if (i == 1000)
      settled = heap_in_use ();
  }
  /* A leak takes 32 bytes a frame or more. Intel's runtime keeps up to 210 kB
   * of its own, however many frames there are. */
  const gssize growth = (gssize) (heap_in_use () - settled);
  fail_unless (growth < 280000, "grew by %" G_GSSIZE_FORMAT, growth);
}
GST_END_TEST

static Suite *
dataflow_suite (void)
{
  Suite *suite = suite_create ("dataflow");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, a_chain_uploads_and_downloads_once, 0, 2);
  tcase_add_loop_test (tests, timing_follows_the_environment, 0, 2);
  tcase_add_loop_test (tests, frames_in_flight_stay_whole_and_in_order, 0, 5);
  tcase_add_test (tests, gives_back_the_only_buffer_of_a_pool);
  tcase_add_test (tests, keeps_timestamps_flags_and_metas);
  tcase_add_test (tests, a_controller_animates_a_property);
  tcase_add_test (tests, memory_is_flat);
  return suite;
}

GST_CHECK_MAIN (dataflow)
