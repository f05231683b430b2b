/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How clbackproject batches a stream, and what it refuses. */
#include <gst/cl/cl.h>
#include <gst/common/gstclscanmeta.h>
#include <math.h>

#include "backproject-support.h"

#define LIMIT (precisions[0].limit)

GST_START_TEST (test_every_slice_comes_out_in_order)
{
  static const guint runs[][2] = { { 1, 3 }, { 5, 23 }, { 0, 201 } };
  const Scan scan = scan_new (20, 9);
  const guint count = runs[__i__][1];
  g_autoptr (GstHarness) h =
      backproject_new (&scan, "batch=%u", runs[__i__][0]);

  push_noise (h, &scan, 0, count);
  /* It holds back no more than it reports. */
  ck_assert_uint_le (count - gst_harness_buffers_in_queue (h),
      gst_harness_query_latency (h) / SLICE_DURATION);
  finish (h, count);
  expect_noise (h, &scan, 0, count, LIMIT);
}
GST_END_TEST

/* The first sink waits for the second to preroll, and its queue is short. */
GST_START_TEST (test_prerolls_beside_another_branch)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc num-buffers=20 ! "
                    "video/x-raw,format=GRAY8,width=20,height=9 "
                    "! tee name=t ! queue max-size-buffers=2 ! fakesink "
                    "t. ! queue ! clbackproject ! fakesink");

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  ck_assert_int_eq (
      gst_element_get_state (pipeline, NULL, NULL, 120 * GST_SECOND),
      GST_STATE_CHANGE_SUCCESS);
  pipeline_run (pipeline);
}
GST_END_TEST

/* The mixer waits for slices, so the tee stops short of a whole batch. */
GST_START_TEST (test_a_stalled_input_ends_the_batch)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "videotestsrc num-buffers=12 ! "
      "video/x-raw,format=GRAY8,width=20,height=9 ! tee name=t ! queue ! "
      "clbackproject batch=64 ! "
      "clconvert ! video/x-raw,format=GRAY8 ! compositor name=mixer ! fakesink "
      "t. ! queue max-size-buffers=4 ! mixer.");

  pipeline_run (pipeline);
}
GST_END_TEST

/* Otherwise the element, and the application's context with it, would be freed
 * some time after the last unref, on another thread. */
GST_START_TEST (test_nothing_holds_a_stopped_element)
{
  const Scan scan = scan_new (20, 9);

  for (guint i = 0; i < 20; i++) {
    GstHarness *h = backproject_new (&scan, "batch=5");
    g_autoptr (GstElement) element = gst_object_ref (h->element);

    push_noise (h, &scan, 0, 2);
    harness_free (h);
    ASSERT_OBJECT_REFCOUNT (element, "element", 1);
  }
}
GST_END_TEST

static GstPadProbeReturn
stop_parent (GstPad *pad, GstPadProbeInfo *info, gpointer stopped)
{
  gst_element_set_state (GST_PAD_PARENT (pad), GST_STATE_NULL);
  g_async_queue_push (stopped, g_thread_ref (g_thread_self ()));
  return GST_PAD_PROBE_REMOVE;
}

/* GStreamer forbids this, but lets the process live. */
GST_START_TEST (test_a_stop_from_within_a_stalled_batch)
{
  const Scan scan = scan_new (20, 9);
  g_autoptr (GAsyncQueue) stopped = g_async_queue_new ();
  g_autoptr (GstHarness) h = backproject_new (&scan, "batch=5");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (h->element, "src");

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, stop_parent,
      g_async_queue_ref (stopped), (GDestroyNotify) g_async_queue_unref);
  push_noise (h, &scan, 0, 2);
  g_thread_join (g_async_queue_pop (stopped));
  ck_assert_int_eq (GST_STATE (h->element), GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST (test_live_latency)
{
  const Scan scan = scan_new (20, 9);
  const guint held = __i__ ? 4 : 0;
  g_autoptr (GstHarness) h = backproject_new (NULL, "batch=%d", __i__ ? 5 : 0);

  gst_harness_set_live (h, TRUE);
  set_scan_caps (h, &scan, "GRAY_F32LE");
  push_noise (h, &scan, 0, held);
  ck_assert_uint_eq (gst_harness_buffers_in_queue (h), 0);
  push_noise (h, &scan, held, 1);
  expect_noise (h, &scan, 0, held + 1, LIMIT);
  ck_assert_uint_eq (gst_harness_query_latency (h), held * SLICE_DURATION);
}
GST_END_TEST

GST_START_TEST (test_flush_in_mid_batch)
{
  const Scan scan = scan_new (20, 9);
  g_autoptr (GstHarness) h = backproject_new (&scan, "batch=5");
  GstSegment segment;

  push_noise (h, &scan, 0, 7);
  gst_harness_push_event (h, gst_event_new_flush_start ());
  gst_harness_push_event (h, gst_event_new_flush_stop (TRUE));
  expect_noise (h, &scan, 0, gst_harness_buffers_in_queue (h), LIMIT);

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (h, gst_event_new_segment (&segment));
  push_noise (h, &scan, 100, 6);
  finish (h, 6);
  expect_noise (h, &scan, 100, 6, LIMIT);
}
GST_END_TEST

GST_START_TEST (test_a_gap_does_not_overtake)
{
  const Scan scan = scan_new (20, 9);
  g_autoptr (GstHarness) h = backproject_new (&scan, "batch=5");
  g_autoptr (GstQuery) query = gst_query_new_drain ();
  GstBuffer *gap = gst_buffer_new ();

  push_noise (h, &scan, 0, 2);
  gst_harness_push_event (
      h, gst_event_new_gap (2 * SLICE_DURATION, SLICE_DURATION));
  expect_noise (h, &scan, 0, 2, LIMIT);

  push_noise (h, &scan, 3, 2);
  gst_pad_peer_query (h->srcpad, query);
  expect_noise (h, &scan, 3, 2, LIMIT);

  push_noise (h, &scan, 5, 2);
  GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
  gst_harness_push (h, gap);
  expect_noise (h, &scan, 5, 2, LIMIT);
  finish (h, 1);
}
GST_END_TEST

GST_START_TEST (test_caps_change_in_mid_batch)
{
  const Scan before = scan_new (20, 9), after = scan_new (31, 9);
  g_autoptr (GstHarness) h = backproject_new (&before, "batch=5");

  push_noise (h, &before, 0, 7);
  set_scan_caps (h, &after, "GRAY_F32LE");
  expect_noise (h, &before, 0, 7, LIMIT);
  push_noise (h, &after, 7, 3);
  finish (h, 3);
  expect_noise (h, &after, 7, 3, LIMIT);
}
GST_END_TEST

GST_START_TEST (test_axis_change_in_mid_batch)
{
  const Scan before = scan_new (20, 9);
  Scan after = before;
  g_autoptr (GstHarness) h = backproject_new (&before, "batch=5");

  push_noise (h, &before, 0, 7);
  after.axis = 8.25;
  g_object_set (h->element, "axis-pos", after.axis, NULL);
  push_noise (h, &after, 7, 6);
  finish (h, 13);
  expect_noise (h, &before, 0, 7, LIMIT);
  expect_noise (h, &after, 7, 6, LIMIT);
}
GST_END_TEST

static GstPadProbeReturn
check_size_against_caps (GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  GstVideoInfo info;

  ck_assert (gst_cl_video_info_from_caps (&info, caps, NULL));
  ck_assert_uint_eq (gst_buffer_get_size (probe->data), info.size);
  return GST_PAD_PROBE_OK;
}

/* The new size applies from the batch that is being collected. */
GST_START_TEST (test_region_resized_in_mid_batch)
{
  const Scan before = scan_new (20, 9);
  Scan after = before;
  g_autoptr (GstHarness) h = backproject_new (&before, "batch=5");

  gst_pad_add_probe (h->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
      check_size_against_caps, NULL, NULL);
  push_noise (h, &before, 0, 7);
  after.width = 33;
  g_object_set (h->element, "roi-width", after.width, NULL);
  push_noise (h, &after, 7, 4);
  finish (h, 11);
  expect_noise (h, &before, 0, 5, LIMIT);
  expect_noise (h, &after, 5, 6, LIMIT);
}
GST_END_TEST

static GstBuffer *
tagged_noise (const Scan *scan, guint index, const gchar *angles)
{
  GstBuffer *sinogram = noise_sinogram (scan, index);
  g_autofree gchar *text = g_strconcat ("fields,angles=", angles, NULL);
  g_autoptr (GstStructure) parsed = gst_structure_from_string (text, NULL);

  gst_cl_scan_meta_register ();
  GstStructure *fields = gst_cl_scan_meta_ensure (sinogram);
  gst_structure_set_value (fields, GST_CL_SCAN_META_ANGLES,
      gst_structure_get_value (parsed, "angles"));
  gst_structure_set (fields, GST_CL_SCAN_META_ROW, G_TYPE_UINT, index, NULL);
  return sinogram;
}

GST_START_TEST (test_angles_come_with_each_sinogram)
{
  Scan scan = scan_new (20, 3);
  g_autoptr (GstHarness) h = backproject_new (&scan, "batch=5");

  gst_harness_push (h, tagged_noise (&scan, 0, "<10.0,70.0,130.0>"));
  gst_harness_push (h, tagged_noise (&scan, 1, "<90,30,-30>"));
  gst_harness_push (h, tagged_noise (&scan, 2, "<90,30,-30>"));
  finish (h, 3);
  scan.start = 10;
  expect_noise (h, &scan, 0, 1, LIMIT);
  scan.start = 90, scan.range = -180;
  expect_noise (h, &scan, 1, 1, LIMIT);

  g_autoptr (GstBuffer) slice = gst_harness_pull (h);
  const GstStructure *fields = gst_cl_scan_meta_get (slice);
  guint row = 0;
  ck_assert (gst_structure_get_uint (fields, GST_CL_SCAN_META_ROW, &row));
  ck_assert_uint_eq (row, 2);
  ck_assert_uint_eq (gst_value_array_get_size (gst_structure_get_value (
                         fields, GST_CL_SCAN_META_ANGLES)),
      3);
}
GST_END_TEST

GST_START_TEST (test_a_property_wins_over_the_meta)
{
  static const gchar *const properties[] = { "angle-range=180", "angle-start=0",
    "angle-range=20 angles=<0,60,120>" };
  const Scan scan = scan_new (20, 3);
  g_autoptr (GstHarness) h = backproject_new (&scan, "%s", properties[__i__]);

  gst_harness_push (h, tagged_noise (&scan, 0, "<5,6>"));
  finish (h, 1);
  expect_noise (h, &scan, 0, 1, LIMIT);
}
GST_END_TEST

/* Integers are counts. The rows here have a margin before and after them. */
GST_START_TEST (test_integer_input)
{
  const Scan scan = scan_new (21, 9);
  const gint bytes = __i__ + 1;
  const GstVideoFormat format =
      bytes == 1 ? GST_VIDEO_FORMAT_GRAY8 : GST_VIDEO_FORMAT_GRAY16_LE;
  gsize offset[GST_VIDEO_MAX_PLANES] = { 12 };
  gint stride[GST_VIDEO_MAX_PLANES] = { 52 };
  const gsize size = offset[0] + (gsize) stride[0] * scan.rows;
  guint8 *data = g_malloc0 (size);
  gfloat *counts = g_new (gfloat, scan.bins * scan.rows);
  g_autoptr (GstHarness) h = backproject_new (NULL, "batch=1");

  for (gsize i = 0; i < size; i++)
    data[i] = i * i % 251;
  for (gint i = 0; i < scan.bins * scan.rows; i++) {
    const gint at = i / scan.bins * stride[0] + i % scan.bins * bytes;
    const guint8 *sample = data + offset[0] + at;

    counts[i] = bytes == 1 ? *sample : GST_READ_UINT16_LE (sample);
  }

  g_autoptr (GstBuffer) expected = wrap_sinogram (&scan, counts, 0);
  GstBuffer *sinogram = gst_buffer_new_wrapped (data, size);
  gst_buffer_copy_into (sinogram, expected, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_buffer_add_video_meta_full (sinogram, GST_VIDEO_FRAME_FLAG_NONE, format,
      scan.bins, scan.rows, 1, offset, stride);
  set_scan_caps (h, &scan, gst_video_format_to_string (format));
  gst_harness_push (h, sinogram);
  expect_slice (h, &scan, expected, LIMIT);
}
GST_END_TEST

/* Holding upstream's buffers for a batch would starve it. */
GST_START_TEST (test_upstream_with_few_buffers)
{
  const Scan scan = scan_new (20, 9);
  g_autoptr (GstHarness) h = backproject_new (&scan, "batch=5");
  g_autoptr (GstBufferPool) pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  const gsize size = sizeof (gfloat) * scan.bins * scan.rows;

  gst_buffer_pool_config_set_params (config, NULL, size, 2, 2);
  gst_buffer_pool_set_config (pool, config);
  gst_buffer_pool_set_active (pool, TRUE);
  for (guint i = 0; i < 7; i++) {
    g_autoptr (GstBuffer) noise = noise_sinogram (&scan, i);
    g_autofree gfloat *values = copy_floats (noise);
    GstBuffer *buffer;

    gst_buffer_pool_acquire_buffer (pool, &buffer, NULL);
    gst_buffer_fill (buffer, 0, values, size);
    gst_buffer_copy_into (buffer, noise, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
    gst_harness_push (h, buffer);
  }
  finish (h, 7);
  expect_noise (h, &scan, 0, 7, LIMIT);
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST

/* The frame count of the one launch of @kernel that helped to make @slice. */
static guint
timed_frames (GstBuffer *slice, const gchar *kernel)
{
  GstClTiming timing;
  guint frames = 0;

  for (guint i = 0; gst_cl_buffer_get_timing (slice, i, &timing); i++)
    if (g_str_equal (timing.name, kernel))
      frames += timing.frames;
  return frames;
}

GST_START_TEST (test_every_slice_has_its_batch_times)
{
  const Scan scan = scan_new (20, 9);
  g_autoptr (GstHarness) h = backproject_new (&scan, "batch=5");

  push_noise (h, &scan, 0, 7);
  finish (h, 7);
  for (guint i = 0; i < 7; i++) {
    g_autoptr (GstBuffer) slice = gst_harness_pull (h);

    ck_assert_uint_eq (timed_frames (slice, "backproject_pack"), i < 5 ? 5 : 2);
    ck_assert_uint_eq (timed_frames (slice, "backproject"), i < 5 ? 5 : 2);
  }
}
GST_END_TEST

GST_START_TEST (test_a_projection_is_refused)
{
  const Scan scan = scan_new (20, 3);
  g_autoptr (GstHarness) h = backproject_new (&scan, "batch=1");
  GstBuffer *projection = noise_sinogram (&scan, 0);

  gst_cl_scan_meta_register ();
  gst_structure_set (gst_cl_scan_meta_ensure (projection),
      GST_CL_SCAN_META_ANGLE, G_TYPE_DOUBLE, 10.0, NULL);
  ck_assert_int_eq (gst_harness_push (h, projection), GST_FLOW_ERROR);
  assert_bus_error (h->element, "*not a sinogram. Put clsinogram*");
}
GST_END_TEST

GST_START_TEST (test_bad_input)
{
  static const struct {
    const gchar *properties, *carried, *cause;
  } cases[] = {
    { "angles=<0,90>", "<0,1,2>", "2 angles in the property" },
    { "angles=<0.0,(double)nan,90.0>", "<0,1,2>", "Angle 1 (counted from 0)" },
    { "angles=<a,b,c>", "<0,1,2>", "not a finite number" },
    { "", "<0,1,2,3>", "4 angles in the scan meta, but the sinogram has 3" },
    { "", "<0.0,1.0,(double)inf>", "scan meta is not a finite number" },
    { "", "45", "Give a GstValueArray" },
    { "roi-width=100000 roi-height=100000", "<0,1,2>", "100000x100000" },
  };
  const Scan scan = scan_new (20, 3);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstHarness) h =
        backproject_new (&scan, "%s", cases[i].properties);
    g_autofree gchar *pattern = g_strconcat ("*", cases[i].cause, "*", NULL);

    ck_assert_int_lt (
        gst_harness_push (h, tagged_noise (&scan, 0, cases[i].carried)),
        GST_FLOW_EOS);
    assert_bus_error (h->element, pattern);
  }
}
GST_END_TEST

/* A slice here takes up to 1 GiB. The latency tells the size of
 * the batch. */
GST_START_TEST (test_batch_shrinks_to_fit)
{
  const Scan scan = scan_new (20, 3);
  const GstClDeviceInfo *device = gst_cl_context_get_device (test_context ());
  const gint side = sqrt (MIN (device->max_allocation, 1U << 30) / 4.0);
  g_autoptr (GstHarness) h =
      backproject_new (NULL, "batch=64 roi-width=%d roi-height=%d", side, side);

  gst_harness_set_live (h, TRUE);
  set_scan_caps (h, &scan, "GRAY_F32LE");

  const guint64 batch = gst_harness_query_latency (h) / SLICE_DURATION + 1;

  ck_assert_uint_le (batch * side * side * 4, device->global_memory / 4);
}
GST_END_TEST

static Suite *
backproject_stream_suite (void)
{
  Suite *suite = suite_create ("backproject-stream");
  TCase *tc = tcase_create ("stream");

  suite_add_tcase (suite, tc);
  tcase_add_loop_test (tc, test_every_slice_comes_out_in_order, 0, 3);
  tcase_add_test (tc, test_prerolls_beside_another_branch);
  tcase_add_test (tc, test_a_stalled_input_ends_the_batch);
  tcase_add_test (tc, test_nothing_holds_a_stopped_element);
  tcase_add_test (tc, test_a_stop_from_within_a_stalled_batch);
  tcase_add_loop_test (tc, test_live_latency, 0, 2);
  tcase_add_test (tc, test_flush_in_mid_batch);
  tcase_add_test (tc, test_a_gap_does_not_overtake);
  tcase_add_test (tc, test_caps_change_in_mid_batch);
  tcase_add_test (tc, test_axis_change_in_mid_batch);
  tcase_add_test (tc, test_region_resized_in_mid_batch);
  tcase_add_test (tc, test_angles_come_with_each_sinogram);
  tcase_add_loop_test (tc, test_a_property_wins_over_the_meta, 0, 3);
  tcase_add_loop_test (tc, test_integer_input, 0, 2);
  tcase_add_test (tc, test_upstream_with_few_buffers);
  tcase_add_test (tc, test_every_slice_has_its_batch_times);
  tcase_add_test (tc, test_a_projection_is_refused);
  tcase_add_test (tc, test_bad_input);
  tcase_add_test (tc, test_batch_shrinks_to_fit);
  return suite;
}

GST_CHECK_MAIN (backproject_stream)
