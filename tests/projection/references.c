/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clflatfield with darks, flats and projections as real scans have them. */
#include "tests/scan/scan-support.h"
#include <gst/tomo/projection/gstclunusablequery.h>

enum {
  WIDTH = 150,
  HEIGHT = 6,
  DARK = 100,
  BEAM = 20000,
};

/* The beam is not even, and its pattern moves with @drift. */
static gdouble
beam_at (gint x, gint y, gdouble drift)
{
  return BEAM * (1 - 0.2 * drift) * (1 + 0.1 * sin (x / 4.0 + y - drift));
}

/* @part of the beam, with Gaussian @noise. */
static Picture *
frame_new (gdouble part, gdouble drift, gdouble noise)
{
  static guint seed;
  g_autoptr (GRand) random = g_rand_new_with_seed (seed++);
  Picture *frame = picture_new ("GRAY16_LE", WIDTH, HEIGHT, "");

  FOR_PIXELS (frame, x, y)
  AT (frame, x, y) = fmin (fmax (round (DARK + part * beam_at (x, y, drift) +
                                     noise * gaussian (random)),
                               0),
      G_MAXUINT16);
  return frame;
}

static GstFlowReturn
push (GstHarness *h, gdouble part, const gchar *fields)
{
  g_autoptr (Picture) frame = frame_new (part, 0, 5 + 100 * part);

  return push_frame (h, frame, 0, "%s", fields);
}

static void
assert_no_warning (GstHarness *h)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (GST_ELEMENT_BUS (h->element), GST_MESSAGE_WARNING);

  ck_assert_msg (message == NULL, "an unexpected warning");
}

static const struct {
  guint count, bad;
  gdouble dark, flat; /* parts of the beam in the bad frames */
  const gchar *warning;
} faults[] = {
  { 10, 3, 1, 1, "Left out dark 3 (counting from 0) of the 10,*" },
  { 10, 0, 0.05, 1, "Left out dark 0 *" },
  { 2, 0, 1, 1, "Left out dark 0 *" },
  { 10, 9, 0, 0, "Left out flat 9 (counting from 0) of the 10,*" },
  { 10, 4, 0, 0.85, "Left out flat 4 *" },
  { 3, 1, 0, 4, "Left out flat 1 *" },
  { 2, 1, 0, 0, "Left out flat 1 *" },
  { 40, 20, 0, 0, "Left out flat 20 *" },
  { 70, 0, 0, 1, NULL },
};

GST_START_TEST (a_bad_dark_or_flat_is_left_out)
{
  g_autoptr (GstHarness) h = harness_new ("clflatfield log=false");
  g_autoptr (Picture) dark = floats_new (WIDTH, HEIGHT);
  g_autoptr (Picture) flat = floats_new (WIDTH, HEIGHT);

  for (guint is_flat = 0; is_flat < 2; is_flat++) {
    const gdouble bad_part = is_flat ? faults[__i__].flat : faults[__i__].dark;
    const gboolean has_bad = bad_part != is_flat;

    for (guint i = 0; i < faults[__i__].count; i++) {
      const gboolean is_bad = has_bad && i == faults[__i__].bad;
      g_autoptr (Picture) frame =
          frame_new (is_bad ? bad_part : is_flat, 0, is_flat ? 100 : 5);

      push_frame (h, frame, i, "kind=%s", is_flat ? "flat" : "dark");
      FOR_PIXELS (frame, x, y)
      AT (is_flat ? flat : dark, x, y) +=
          is_bad ? 0 : AT (frame, x, y) / (faults[__i__].count - has_bad);
    }
  }

  g_autoptr (Picture) in = frame_new (0.5, 0, 70);
  push_frame (h, in, 0, NULL);
  g_autoptr (Picture) out = harness_pull_picture (h);
  FOR_PIXELS (in, x, y)
  AT (in, x, y) =
      (AT (in, x, y) - AT (dark, x, y)) / (AT (flat, x, y) - AT (dark, x, y));
  assert_all_near (out, in, 2e-6);
  if (faults[__i__].warning)
    assert_bus_warning (h, faults[__i__].warning);
  assert_no_warning (h);
}
GST_END_TEST

/* With noise, with a beam that has since grown, and in a part of the rows. */
GST_START_TEST (darks_as_bright_as_the_flats_are_an_error)
{
  g_autoptr (GstHarness) h = harness_new ("clflatfield");

  for (guint i = 0; i < 5; i++)
    push (h, __i__ == 1 ? 0.99 : 1, "kind=dark");
  for (guint i = 0; i < 5; i++)
    push (h, 1, "kind=flat");
  ck_assert_int_eq (push (h, 0.6, __i__ == 2 ? "detector-rows=100" : "row=0"),
      GST_FLOW_ERROR);
  assert_bus_error (h->element, "*darks were taken with the shutter shut*");
}
GST_END_TEST

GST_START_TEST (swapped_references_are_an_error_in_a_part_too)
{
  g_autoptr (GstHarness) h = harness_new ("clflatfield");

  for (guint i = 0; i < 10; i++)
    push (h, i < 5, i < 5 ? "kind=dark" : "kind=flat");
  ck_assert_int_eq (push (h, 0.3, "detector-rows=100"), GST_FLOW_ERROR);
  assert_bus_error (h->element, "*swapped*");
}
GST_END_TEST

GST_START_TEST (rows_outside_the_beam_are_no_error)
{
  g_autoptr (GstHarness) h = harness_new ("clflatfield");

  for (guint i = 0; i < 10; i++)
    push (h, 0, i < 5 ? "kind=dark" : "kind=flat");
  ck_assert_int_eq (push (h, 0, "detector-rows=100"), GST_FLOW_OK);
  ck_assert_uint_eq (gst_harness_buffers_received (h), 1);
}
GST_END_TEST

/* Series after 2, 10 and 18 of 20 projections, and one without beam. */
GST_START_TEST (flats_are_interpolated)
{
  g_autoptr (GstHarness) h = harness_new ("clflatfield");
  g_autoptr (Picture) dark = frame_new (0, 0, 0);
  static const guint places[] = { 2, 10, 14, 18 };

  push_frame (h, dark, 0, "kind=dark");
  for (guint i = 0; i < 2 * G_N_ELEMENTS (places); i++) {
    const guint place = places[i / 2];
    g_autoptr (Picture) flat = frame_new (place != 14, place / 20.0, 0);

    push_frame (h, flat, i, "kind=flat,index=%u", place);
  }
  /* In any order, as after a seek. */
  for (guint i = 0; i < 20; i++) {
    const guint index = i * 7 % 20, from = index < 10 ? 2 : 10;
    const gdouble part = CLAMP ((index + 0.5 - from) / 8, 0, 1);
    g_autoptr (Picture) in = frame_new (0.5, 0, 0);

    push_frame (h, in, i, "index=%u", index);
    g_autoptr (Picture) out = harness_pull_picture (h);
    FOR_PIXELS (in, x, y)
    AT (in, x, y) = -log ((AT (in, x, y) - DARK) /
        (round (beam_at (x, y, from / 20.0)) * (1 - part) +
            round (beam_at (x, y, (from + 8) / 20.0)) * part));
    assert_all_near (out, in, 2e-6);
  }
  assert_bus_warning (h, "Left out the flats after 14 projections*");
}
GST_END_TEST

enum {
  PROJECTIONS = 300,
};

static const struct {
  guint first, count;
  gdouble part, others;
  const gchar *warning;
} losses[] = {
  { 100, 3, 0, 0.5, "Projections 100 to 102 (counting from 0) are without*" },
  { 0, 40, 0, 0.5, "Projections 0 to 39 *" },
  { 299, 1, 0, 0.02, "Projection 299 (counting from 0) is without beam*" },
  { 7, 1, 10, 0.5, "Projection 7 (counting from 0) is saturated*" },
  /* A weaker beam only adds a constant, and a dense sample is no fault. */
  { 0, 0, 0, 0.01, NULL },
  { 50, 5, 0.2, 0.5, NULL },
};

GST_START_TEST (tells_which_projections_are_unusable)
{
  g_autoptr (GstHarness) h = harness_new ("clflatfield");
  guint serials[PROJECTIONS];
  gboolean is_unusable[PROJECTIONS] = { FALSE };

  push (h, 0, "kind=dark");
  push (h, 1, "kind=flat");
  for (guint i = 0; i < PROJECTIONS; i++) {
    const gboolean is_lost = i - losses[__i__].first < losses[__i__].count;

    push (h, is_lost ? losses[__i__].part : losses[__i__].others, "row=0");
    g_autoptr (GstBuffer) out = gst_harness_pull (h);
    ck_assert (gst_structure_get_uint (
        gst_cl_scan_meta_get (out), GST_CL_SCAN_META_SERIAL, &serials[i]));
  }

  gst_cl_unusable_query_ask (
      h->sinkpad, &(GstClUnusableQuery){ serials, is_unusable, PROJECTIONS });
  for (guint i = 0; i < PROJECTIONS; i++)
    ck_assert_int_eq (is_unusable[i],
        losses[__i__].warning && i - losses[__i__].first < losses[__i__].count);
  if (losses[__i__].warning)
    assert_bus_warning (h, losses[__i__].warning);
  assert_no_warning (h);
}
GST_END_TEST

static void
begin_source (GstHarness *h, const gchar *name)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (h, gst_event_new_stream_start (name));
  gst_harness_push_event (h, gst_event_new_segment (&segment));
}

/* As concat joins three files, each of which calls its frames projections. */
GST_START_TEST (counts_on_through_joined_sources)
{
  g_autoptr (GstHarness) h =
      harness_new ("clflatfield darks=2 flats=2 log=false");

  for (guint scan = 0; scan < 2; scan++) {
    const gdouble parts[] = { 0, 1 - scan / 2.0, 0.25 };

    for (guint i = 0; i < 6; i++) {
      g_autoptr (Picture) frame = frame_new (parts[i / 2], 0, 0);

      if (i % 2 == 0 && i + scan > 0)
        begin_source (h, "file");
      push_frame (h, frame, i % 2, "projections=(uint)2,index=(uint)%u", i % 2);
    }
    ck_assert_uint_eq (gst_harness_buffers_in_queue (h), 2);
    for (guint i = 0; i < 2; i++) {
      g_autoptr (GstBuffer) buffer = gst_harness_pull (h);
      g_autoptr (GstCaps) caps = gst_pad_get_current_caps (h->sinkpad);
      g_autoptr (Picture) out = picture_new_from_buffer (caps, buffer);
      guint projections = 0;

      gst_structure_get_uint (
          gst_cl_scan_meta_get (buffer), "projections", &projections);
      ck_assert_uint_eq (projections, 2);
      assert_near (AT (out, 9, 2), 0.25 / parts[1], 1e-4);
    }
  }
}
GST_END_TEST

static Suite *
references_suite (void)
{
  Suite *suite = suite_create ("references");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (
      tests, a_bad_dark_or_flat_is_left_out, 0, G_N_ELEMENTS (faults));
  tcase_add_loop_test (tests, darks_as_bright_as_the_flats_are_an_error, 0, 3);
  tcase_add_test (tests, swapped_references_are_an_error_in_a_part_too);
  tcase_add_test (tests, rows_outside_the_beam_are_no_error);
  tcase_add_test (tests, flats_are_interpolated);
  tcase_add_loop_test (
      tests, tells_which_projections_are_unusable, 0, G_N_ELEMENTS (losses));
  tcase_add_test (tests, counts_on_through_joined_sources);
  return suite;
}

GST_CHECK_MAIN (references)
