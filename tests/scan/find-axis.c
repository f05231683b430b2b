/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "scan-support.h"

#define FINDER \
  "clrampfilter ! clbackproject find-axis=true roi-width=8 roi-height=8"

/* Wider than the detector. */
static const Ellipse boulder[] = { { 1, 1.5, 1.4, 0, 0 },
  { 2, 0.3, 0.2, 0.3, 0.2 }, { 4, 0.05, 0.05, -0.4, 0.3 },
  { 2, 0.1, 0.15, 0, -0.5 }, { 0 } };

static void
push_scan (GstHarness *h, const Ellipse *phantom, Geometry geometry,
    gdouble photons, guint seed)
{
  g_autoptr (Picture) sinogram = project (phantom, geometry);

  measure (sinogram, photons, 0.005, seed);
  ck_assert_int_eq (push_frame (h, sinogram, 0, NULL), GST_FLOW_OK);
}

static void
start_next_scan (GstHarness *h)
{
  gst_harness_push_event (h, gst_event_new_stream_start ("next"));
}

GST_START_TEST (finds_the_axis_of_noisy_phantoms)
{
  static const gdouble ranges[] = { 180, 360, -180, 250 };
  static const struct {
    const Ellipse *phantom;
    gdouble photons;
  } samples[] = { { head, 500 }, { beads, 1000 }, { boulder, 2e4 },
    { disc, 2000 }, { tube, 1000 } };
  g_autoptr (GRand) random = g_rand_new_with_seed (__i__);
  g_autoptr (GstHarness) h =
      harness_new (FINDER " angle-range=%g", ranges[__i__ % 4]);
  const gint bins = __i__ < 4 ? 256 : 701;

  for (guint i = 0; i < 3 * G_N_ELEMENTS (samples); i++) {
    const Geometry geometry = { bins, 200, ranges[__i__ % 4],
      bins * g_rand_double_range (random, 0.4, 0.6) };

    push_scan (h, samples[i / 3].phantom, geometry, samples[i / 3].photons, i);

    const gdouble found = pop_axis (h->element);
    ck_assert_msg (fabs (found - geometry.axis) < 0.75, "sample %u: %g for %g",
        i, found, geometry.axis);
    start_next_scan (h);
  }
}
GST_END_TEST

GST_START_TEST (waits_for_rows_that_show_the_sample)
{
  const Geometry geometry = { 256, 200, __i__ ? 360 : 180, 110.3 };
  g_autoptr (GstHarness) h =
      harness_new (FINDER " angle-range=%g", geometry.range);

  for (guint seed = 0; seed < 40; seed++)
    push_scan (h, air, geometry, seed % 2 ? 1e3 : 1e5, seed);

  g_autoptr (Picture) stripe = floats_new (256, 200);
  ck_assert_int_eq (push_frame (h, stripe, 0, NULL), GST_FLOW_OK);
  for (gint y = 0; y < 200; y++)
    AT (stripe, 90, y) = 1;
  ck_assert_int_eq (push_frame (h, stripe, 0, NULL), GST_FLOW_OK);

  push_scan (h, head, geometry, 1e4, 0);
  assert_near (pop_axis (h->element), geometry.axis, 0.3);
}
GST_END_TEST

GST_START_TEST (slices_use_the_axis)
{
  const Geometry geometry = { 256, 200, 180, 140.7 };
  g_autoptr (GstHarness) h =
      harness_new ("clrampfilter ! clbackproject find-axis=true");
  g_autoptr (Picture) sinogram = project (beads, geometry);
  g_autoptr (Picture) filtered = reference_ramp (sinogram);
  Geometry found = geometry;

  push_frame (h, sinogram, 0, NULL);
  found.axis = pop_axis (h->element);
  assert_near (found.axis, geometry.axis, 0.2);

  g_autoptr (Picture) slice = harness_pull_picture (h);
  g_autoptr (Picture) expected = reference_backproject (filtered, found);
  assert_all_near (slice, expected, 1e-3);
}
GST_END_TEST

GST_START_TEST (reads_sinograms_in_system_memory)
{
  const Geometry geometry = { 128, 100, 180, 70.2 };
  g_autoptr (GstHarness) h = harness_new ("clbackproject find-axis=true");
  g_autoptr (Picture) sinogram = project (beads, geometry);
  g_autoptr (Picture) filtered = reference_ramp (sinogram);

  /* The second has padded rows. */
  push_frame (h, filtered, __i__, NULL);
  assert_near (pop_axis (h->element), geometry.axis, 0.2);
}
GST_END_TEST

GST_START_TEST (says_when_it_cannot)
{
  g_autoptr (GstHarness) wedge = harness_new (FINDER " angle-range=120");
  g_autoptr (GstHarness) empty = harness_new (FINDER);
  g_autoptr (Picture) zeros = floats_new (256, 200);

  ck_assert_int_eq (push_frame (wedge, zeros, 0, NULL), GST_FLOW_ERROR);
  assert_bus_error (wedge->element, "find-axis needs half a turn*119.4*");

  push_frame (empty, zeros, 0, NULL);
  gst_harness_push_event (empty, gst_event_new_eos ());
  assert_bus_warning (empty, "find-axis saw no clear sample*");
}
GST_END_TEST

GST_START_TEST (finds_the_axis_of_real_scans)
{
  static const struct {
    const gchar *file, *reader, *steps;
    gdouble range, axis;
  } scans[] = {
    { "tooth.h5", "hdf5src", "clflatfield ! clsinogram", 180, 296.25 },
    { "neutron-360.tif", "tiffsrc", "clflatfield flat-level=46904", 360.786,
        245.2 },
  };
  const guint s = __i__ / 2;
  REQUIRE_SAMPLE (path, scans[s].file, scans[s].reader);
  g_autoptr (GPtrArray) sinograms =
      collect_pictures ("%s location=\"%s\" ! %s %s", scans[s].reader, path,
          scans[s].steps, __i__ % 2 ? "! clringfilter" : "");
  g_autoptr (GstHarness) h =
      harness_new (FINDER " angle-range=%g", scans[s].range);

  for (guint i = 0; i < sinograms->len; i++) {
    push_frame (h, sinograms->pdata[i], 0, NULL);
    assert_near (pop_axis (h->element), scans[s].axis, 0.75);
    start_next_scan (h);
  }
}
GST_END_TEST

static Suite *
find_axis_suite (void)
{
  Suite *suite = suite_create ("find_axis");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, finds_the_axis_of_noisy_phantoms, 0, 8);
  tcase_add_loop_test (tests, waits_for_rows_that_show_the_sample, 0, 2);
  tcase_add_test (tests, slices_use_the_axis);
  tcase_add_loop_test (tests, reads_sinograms_in_system_memory, 0, 2);
  tcase_add_test (tests, says_when_it_cannot);
  tcase_add_loop_test (tests, finds_the_axis_of_real_scans, 0, 4);
  return suite;
}

GST_CHECK_MAIN (find_axis)
