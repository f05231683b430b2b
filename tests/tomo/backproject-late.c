/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What becomes of slices that are too late for a sink. */
#include "backproject-support.h"

#define LATENCY GST_SECOND

enum {
  SLICES = 14,
  NOW = 5, /* the slice that is due while all are made */
};

/* The sink itself would wait for the test's clock. */
static GstPadProbeReturn
drop (GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  return GST_PAD_PROBE_DROP;
}

/* Slices also go to a sink that has @latency. The running time stays @now. */
static GstHarness *
watched_harness (const gchar *element_properties, const gchar *sink_properties,
    GstClockTime latency, GstClockTime now)
{
  GstHarness *h =
      harness_new ("clbackproject %s ! tee name=t ! "
                   "( identity ! fakesink name=screen async=false %s ) "
                   "t. ! identity",
          element_properties, sink_properties);
  g_autoptr (GstElement) screen =
      gst_bin_get_by_name (GST_BIN (h->element), "screen");

  gst_pad_add_probe (
      screen->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, drop, NULL, NULL);
  gst_element_send_event (screen, gst_event_new_latency (latency));
  gst_harness_use_testclock (h);
  gst_harness_set_time (h, gst_element_get_base_time (h->element) + now);
  return h;
}

GST_START_TEST (test_late_slices_catch_up)
{
  static const struct {
    const gchar *element, *sink;
    gboolean catches_up;
  } cases[] = {
    { "", "sync=true max-lateness=5000000", TRUE },
    { "", "sync=true qos=true", TRUE },
    { "", "sync=true", FALSE },
    { "", "sync=false qos=true max-lateness=5000000", FALSE },
    { "qos=true", "sync=true max-lateness=5000000", FALSE },
  };
  const Scan scan = scan_new (20, 9);
  g_autoptr (GstHarness) h = watched_harness (cases[__i__].element,
      cases[__i__].sink, LATENCY, LATENCY + NOW * SLICE_DURATION);

  set_scan_caps (h, &scan, "GRAY_F32LE");
  push_noise (h, &scan, 0, SLICES);

  for (guint i = 0; i < SLICES; i++) {
    g_autoptr (GstBuffer) sinogram = noise_sinogram (&scan, i);

    if (cases[__i__].catches_up && i < 2 * NOW)
      GST_BUFFER_PTS (sinogram) = (2 * NOW + i) * SLICE_DURATION / 2;
    expect_slice (h, &scan, sinogram, precisions[0].limit);
  }
}
GST_END_TEST

/* Sources with do-timestamp set it, and most sinks prefer it to the PTS. */
GST_START_TEST (test_a_late_slice_loses_its_dts)
{
  const Scan scan = scan_new (20, 9);
  g_autoptr (GstHarness) h =
      watched_harness ("", "sync=true qos=true", 0, NOW * SLICE_DURATION);
  GstBuffer *sinogram = noise_sinogram (&scan, 0);

  set_scan_caps (h, &scan, "GRAY_F32LE");
  GST_BUFFER_DTS (sinogram) = GST_BUFFER_PTS (sinogram);

  g_autoptr (GstBuffer) slice = gst_harness_push_and_pull (h, sinogram);
  ck_assert_uint_eq (GST_BUFFER_DTS_OR_PTS (slice), NOW * SLICE_DURATION);
}
GST_END_TEST

/* The sink does not know the latency yet, but will when it shows the slice. */
GST_START_TEST (test_a_first_slice_within_the_latency_is_on_time)
{
  const Scan scan = scan_new (20, 9);
  g_autoptr (GstHarness) h =
      watched_harness ("", "sync=true qos=true", 0, NOW * SLICE_DURATION);

  gst_harness_set_upstream_latency (h, LATENCY);
  set_scan_caps (h, &scan, "GRAY_F32LE");
  push_noise (h, &scan, 0, 1);
  expect_noise (h, &scan, 0, 1, precisions[0].limit);
}
GST_END_TEST

/* clmask drops the frames that a QoS event says are late. */
GST_START_TEST (test_a_late_sink_costs_no_input)
{
  static const gchar *const elements[] = { "clbackproject",
    "clsinogram projections=9", "clflatfield flat-level=1" };
  const Scan scan = scan_new (20, 9);
  g_autoptr (GstHarness) h = harness_new ("clmask ! %s", elements[__i__]);

  set_scan_caps (h, &scan, "GRAY_F32LE");
  push_noise (h, &scan, 0, 1);
  gst_harness_push_upstream_event (
      h, gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, 0));
  push_noise (h, &scan, 1, 8);
  finish (h, 9);
}
GST_END_TEST

static Suite *
backproject_late_suite (void)
{
  Suite *suite = suite_create ("backproject-late");
  TCase *tc = tcase_create ("late");

  suite_add_tcase (suite, tc);
  tcase_add_loop_test (tc, test_late_slices_catch_up, 0, 5);
  tcase_add_test (tc, test_a_late_slice_loses_its_dts);
  tcase_add_test (tc, test_a_first_slice_within_the_latency_is_on_time);
  tcase_add_loop_test (tc, test_a_late_sink_costs_no_input, 0, 3);
  return suite;
}

GST_CHECK_MAIN (backproject_late)
