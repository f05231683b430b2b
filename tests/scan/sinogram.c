/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "scan-support.h"

enum {
  WIDTH = 37,
  ROWS = 3,
};

static gint
value_at (gint projection, gint x, gint row)
{
  return (projection * 31 + x * 3 + row * 101) % 256;
}

static void
push_projections (GstHarness *h, const gchar *format, gint first, gint count)
{
  g_autoptr (Picture) frame = picture_new (format, WIDTH, ROWS, "");

  for (gint i = first; i < first + count; i++) {
    FOR_PIXELS (frame, x, y)
    AT (frame, x, y) = value_at (i, x, y);
    ck_assert_int_eq (
        push_frame (h, frame, i, "row=7,angle=%d", 2 * i), GST_FLOW_OK);
  }
}

static void
expect_set (GstHarness *h, gint first, gint count)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (h->sinkpad);
  g_autoptr (Picture) expected = floats_new (WIDTH, count);

  ck_assert_uint_eq (gst_harness_buffers_in_queue (h), ROWS);
  for (guint row = 0; row < ROWS; row++) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (h);
    g_autoptr (Picture) out = picture_new_from_buffer (caps, buffer);
    const GstStructure *meta = gst_cl_scan_meta_get (buffer);
    const GValue *angles = gst_structure_get_value (meta, "angles");

    FOR_PIXELS (expected, x, y)
    AT (expected, x, y) = value_at (first + y, x, row);
    assert_all_near (out, expected, 0);
    ck_assert (out->info.fps_n * count == out->info.fps_d * 30 * ROWS);
    ck_assert_uint_eq (GST_BUFFER_PTS (buffer),
        first * FRAME_DURATION + count * FRAME_DURATION * row / ROWS);
    ck_assert_uint_eq (
        g_value_get_uint (gst_structure_get_value (meta, "row")), 7 + row);
    ck_assert_uint_eq (gst_value_array_get_size (angles), count);
    for (gint i = 0; i < count; i++)
      assert_near (g_value_get_double (gst_value_array_get_value (angles, i)),
          2 * (first + i), 1e-12);
  }
}

/* On a discrete GPU the scan is on the device, partly there, or on the host. */
GST_START_TEST (collects_until_the_end)
{
  const gdouble slots[] = { 1000, 10.5, 0 };
  g_autoptr (GstHarness) h = harness_new ("clsinogram");
  const gint counts[] = { 1, 61, 17 };
  gint first = 0;

  g_object_set (h->element, "device-memory",
      slots[__i__ / 3] * WIDTH * ROWS * sizeof (gfloat) /
          gst_cl_context_get_device (test_context ())->global_memory,
      NULL);
  for (guint i = 0; i < G_N_ELEMENTS (counts); first += counts[i++]) {
    GstSegment segment;

    push_projections (h, gray_formats[__i__ % 3], first, counts[i]);
    ck_assert_uint_eq (gst_harness_buffers_in_queue (h), 0);
    gst_segment_init (&segment, GST_FORMAT_TIME);
    gst_harness_push_event (
        h, i < 2 ? gst_event_new_segment (&segment) : gst_event_new_eos ());
    expect_set (h, first, counts[i]);
  }
}
GST_END_TEST

GST_START_TEST (gives_set_after_set)
{
  g_autoptr (GstHarness) h = harness_new ("clsinogram projections=6");

  for (gint first = 0; first < 18; first += 6) {
    push_projections (h, "GRAY16_LE", first, 6);
    expect_set (h, first, 6);
  }
  ck_assert_uint_eq (gst_harness_query_latency (h),
      gst_util_uint64_scale_ceil (6 + 6 / ROWS, GST_SECOND, 30));

  push_projections (h, "GRAY16_LE", 18, 2);
  gst_harness_push_event (h, gst_event_new_eos ());
  ck_assert_uint_eq (gst_harness_buffers_in_queue (h), 0);
  assert_bus_warning (h, "Dropped an unfinished set, with 2 of 6*");
}
GST_END_TEST

GST_START_TEST (set_without_a_frame_rate_is_not_late)
{
  g_autoptr (GstHarness) h = harness_new ("clsinogram projections=6");
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw,format=GRAY8,width=4,height=2,framerate=0/1");
  g_autoptr (Picture) frame = picture_new_from_caps (caps);

  for (guint i = 0; i < 6; i++)
    push_frame (h, frame, i, NULL);
  for (guint row = 0; row < 2; row++) {
    g_autoptr (GstBuffer) sinogram = gst_harness_pull (h);

    ck_assert_uint_eq (
        GST_BUFFER_PTS (sinogram), (5 + 3 + 3 * row) * FRAME_DURATION);
  }
}
GST_END_TEST

GST_START_TEST (skips_darks_and_flats_and_forgets_at_a_flush)
{
  g_autoptr (GstHarness) h = harness_new ("clsinogram projections=4");
  g_autoptr (Picture) frame = picture_new ("GRAY8", WIDTH, ROWS, "");
  GstSegment segment;

  push_projections (h, "GRAY8", 50, 3);
  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (h, gst_event_new_flush_start ());
  gst_harness_push_event (h, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (h, gst_event_new_segment (&segment));
  push_frame (h, frame, 0, "kind=dark");
  push_frame (h, frame, 1, "kind=flat");
  push_projections (h, "GRAY8", 2, 4);
  expect_set (h, 2, 4);
}
GST_END_TEST

GST_START_TEST (bad_scan_gives_no_sinograms)
{
  static const struct {
    gint side;
    const gchar *first, *second, *error;
  } cases[] = {
    { 4, "projections=5", "row=0", "The scan ended after 2 of 5 projections*" },
    { 4, "angle=0.0", "row=0",
        "Only one of projections 0 and 1 has an angle*" },
    { 4, "projections=40000", NULL,
        "The scan has more than 32768 projections*" },
    { 4096, "projections=32768", NULL,
        "The scan is too large for memory*2.2*TB*rows=*" },
  };
  g_autoptr (GstHarness) h = harness_new ("clsinogram");
  g_autoptr (Picture) frame =
      picture_new ("GRAY8", cases[__i__].side, cases[__i__].side, "");

  push_frame (h, frame, 0, "%s", cases[__i__].first);
  if (cases[__i__].second)
    push_frame (h, frame, 1, "%s", cases[__i__].second);
  gst_harness_push_event (h, gst_event_new_eos ());
  assert_bus_error (h->element, cases[__i__].error);
  ck_assert_uint_eq (gst_harness_buffers_received (h), 0);
}
GST_END_TEST

GST_START_TEST (frames_without_timestamps_or_meta_work)
{
  g_autoptr (GPtrArray) sinograms = collect_pictures (
      "fakesrc num-buffers=9 sizetype=fixed sizemax=24 filltype=zero ! "
      "video/x-raw,format=GRAY8,width=8,height=3,framerate=0/1 ! clsinogram ! "
      "queue");
  g_autoptr (Picture) zeros = floats_new (8, 9);

  ck_assert_uint_eq (sinograms->len, 3);
  assert_all_near (sinograms->pdata[2], zeros, 0);
}
GST_END_TEST

static Suite *
clsinogram_suite (void)
{
  Suite *suite = suite_create ("clsinogram");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, collects_until_the_end, 0, 9);
  tcase_add_test (tests, gives_set_after_set);
  tcase_add_test (tests, set_without_a_frame_rate_is_not_late);
  tcase_add_test (tests, skips_darks_and_flats_and_forgets_at_a_flush);
  tcase_add_loop_test (tests, bad_scan_gives_no_sinograms, 0, 4);
  tcase_add_test (tests, frames_without_timestamps_or_meta_work);
  return suite;
}

GST_CHECK_MAIN (clsinogram)
