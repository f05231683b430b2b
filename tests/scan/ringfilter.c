/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "scan-support.h"

static const Geometry geometry = { 500, 180, 180, 250 };

static Picture *
scan_of (const Ellipse *phantom, gdouble photons, gdouble stripes)
{
  Picture *sinogram = project (phantom, geometry);

  measure (sinogram, photons, stripes, 1);
  return sinogram;
}

/* As it shows in the slice. */
static gdouble
filtered_distance (const Picture *a, const Picture *b)
{
  g_autoptr (Picture) first = reference_ramp (a);
  g_autoptr (Picture) second = b ? reference_ramp (b) : NULL;

  return distance (first, second);
}

GST_START_TEST (removes_offsets)
{
  const Ellipse *phantom = __i__ ? head : beads;
  g_autoptr (Picture) clean = scan_of (phantom, 4e4, 0);
  g_autoptr (Picture) striped = scan_of (phantom, 4e4, 0.01);
  g_autoptr (Picture) out = filter_picture ("clringfilter", striped, 4);

  assert_below (
      filtered_distance (out, clean), 0.2 * filtered_distance (striped, clean));
}
GST_END_TEST

GST_START_TEST (removes_strong_and_defective_columns)
{
  const gint size = __i__ ? 8 : 3;
  g_autofree gchar *launch = g_strdup_printf ("clringfilter size=%d", size);
  g_autoptr (Picture) clean = scan_of (head, 4e4, 0);
  g_autoptr (Picture) in = scan_of (head, 4e4, 0);

  for (gint y = 0; y < geometry.angles; y++) {
    for (gint x = 200; x < 200 + size; x++)
      AT (in, x, y) += 0.3;
    AT (in, 30, y) -= 0.5;
    AT (in, 160, y) = AT (in, 280, y) = AT (in, 281, y) = 3;
    AT (in, 330, y) += y < 40 ? 0.4 : 0;
  }

  g_autoptr (Picture) out = filter_picture (launch, in, 0);
  assert_below (distance (out, clean), 0.03 * distance (in, clean));
}
GST_END_TEST

/* Walls around the axis are the hardest to tell from rings. */
GST_START_TEST (keeps_real_edges)
{
  const Ellipse *const phantoms[] = { head, beads, disc, tube };
  g_autoptr (Picture) in = scan_of (phantoms[__i__], INFINITY, 0);
  g_autoptr (Picture) out = filter_picture ("clringfilter", in, 0);

  assert_below (
      filtered_distance (out, in), 0.04 * filtered_distance (in, NULL));
}
GST_END_TEST

/* Grains near the axis stay in the same columns for many angles. */
GST_START_TEST (adds_no_rings_to_a_sample_of_many_grains)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (__i__);
  Ellipse grains[61] = { 0 };

  for (gint i = 0; i < 60; i++) {
    const gdouble radius = g_rand_double_range (random, 0.02, 0.06);

    grains[i] =
        (Ellipse){ 4, radius, radius, g_rand_double_range (random, -0.3, 0.3),
          g_rand_double_range (random, -0.3, 0.3) };
  }

  g_autoptr (Picture) in = scan_of (grains, 1e6, 0);
  g_autoptr (Picture) out = filter_picture ("clringfilter", in, 0);
  assert_below (
      filtered_distance (out, in), 0.02 * filtered_distance (in, NULL));
}
GST_END_TEST

/* On a narrow detector, what turns near the axis covers most of the columns. */
GST_START_TEST (adds_no_rings_to_a_narrow_scan)
{
  static const Ellipse pores[] = { { 0.4, 0.8, 0.8, 0, 0 },
    { 1.5, 0.12, 0.12, 0.31, -0.23 }, { 1.5, 0.06, 0.06, -0.39, 0.08 },
    { 2, 0.04, 0.04, 0.04, 0.47 }, { 1, 0.08, 0.08, -0.08, -0.04 }, { 0 } };
  g_autoptr (Picture) in =
      project (pores, (Geometry){ 128, 180, __i__ ? 360 : 180, 64 });

  measure (in, 4e4, 0, 1);

  g_autoptr (Picture) out = filter_picture ("clringfilter", in, 0);
  assert_below (
      filtered_distance (out, in), 0.06 * filtered_distance (in, NULL));
}
GST_END_TEST

/* Thin walls are as narrow as stripes, and may wobble by a pixel. */
GST_START_TEST (spares_capillaries_and_layers)
{
  Ellipse walls[21] = { 0 };
  const gint count = __i__ % 2 ? 10 : 1;
  const gdouble wobble = __i__ < 2 ? 0 : 0.003;

  for (gint i = 0; i < 2 * count; i++) {
    const gdouble radius = 0.5 - 0.016 * i + 0.008 * (i % 2);

    walls[i] = (Ellipse){ i % 2 ? -8 : 8, radius, radius, wobble, 0 };
  }

  g_autoptr (Picture) in = scan_of (walls, 1e6, 0);
  g_autoptr (Picture) out = filter_picture ("clringfilter", in, 0);
  assert_below (
      filtered_distance (out, in), 0.12 * filtered_distance (in, NULL));
}
GST_END_TEST

GST_START_TEST (removes_partial_stripes)
{
  g_autoptr (Picture) clean = scan_of (head, 4e4, 0);
  g_autoptr (Picture) in = scan_of (head, 4e4, 0);

  for (gint y = 50; y < 110; y++)
    for (gint x = 180; x <= 180 + __i__; x++)
      AT (in, x, y) += 0.1;

  g_autoptr (Picture) out = filter_picture ("clringfilter", in, 0);
  g_autoptr (Picture) expected = filter_picture ("clringfilter", clean, 0);
  assert_below (distance (out, expected), 0.2 * distance (in, clean));
}
GST_END_TEST

GST_START_TEST (bridges_dead_bands)
{
  static const gint widths[] = { 4, 13, 30 };
  g_autoptr (Picture) clean = scan_of (head, 4e4, 0);
  g_autoptr (Picture) in = scan_of (head, 4e4, 0);

  for (gint y = 0; y < geometry.angles; y++)
    for (gint x = 170; x < 170 + widths[__i__]; x++)
      AT (in, x, y) = 2 + 0.01 * (x % 3);

  g_autoptr (Picture) out = filter_picture ("clringfilter", in, 0);
  assert_below (distance (out, clean), 0.03 * distance (in, clean));
}
GST_END_TEST

GST_START_TEST (takes_any_shape_and_format)
{
  g_autoptr (GstHarness) h = harness_new ("clringfilter");

  for (guint s = 0; s < G_N_ELEMENTS (test_shapes); s++) {
    const TestShape *shape = &test_shapes[s];
    g_autoptr (Picture) in =
        picture_new (gray_formats[__i__], shape->width, shape->height, "");

    FOR_PIXELS (in, x, y)
    AT (in, x, y) = 5 * y + (x == 20) * 50;

    g_autoptr (Picture) out = harness_filter (h, in, shape->padding);
    FOR_PIXELS (in, x, y)
    AT (in, x, y) = 5 * y;
    assert_all_near (out, in, 1e-3);
  }
}
GST_END_TEST

/* Takes the rows of @sinogram in steps of @stride, a degree each. Returns their
 * angles, a number of whole @turns apart from one row to the next. */
static gchar *
shuffle (const Picture *sinogram, gint stride, gint turns, Picture *shuffled)
{
  GString *angles = g_string_new (NULL);

  FOR_PIXELS (sinogram, x, y)
  AT (shuffled, x, y) = AT (sinogram, x, y * stride % geometry.angles);
  for (gint y = 0; y < geometry.angles; y++)
    g_string_append_printf (angles, "%c%d", y ? ',' : '<',
        y * stride % geometry.angles + 360 * turns * y);
  return g_string_free (g_string_append_c (angles, '>'), FALSE);
}

/* One element, so that each order also follows another. */
GST_START_TEST (order_of_the_rows_does_not_matter)
{
  static const gint strides[] = { 67, 1, 179, 7 };
  g_autoptr (Picture) in = scan_of (head, 4e4, 0.01);
  g_autoptr (Picture) cleaned = filter_picture ("clringfilter", in, 0);
  g_autoptr (Picture) shuffled = floats_new (geometry.bins, geometry.angles);
  g_autoptr (GstHarness) h = harness_new ("clringfilter");

  for (guint i = 0; i < G_N_ELEMENTS (strides); i++) {
    g_autofree gchar *angles = shuffle (in, strides[i], __i__, shuffled);

    push_frame (h, shuffled, i, "angles=%s", angles);

    g_autoptr (Picture) out = harness_pull_picture (h);
    g_free (shuffle (cleaned, strides[i], 0, shuffled));
    assert_all_near (out, shuffled, 0);
  }

  g_autoptr (Picture) untagged = harness_filter (h, in, 0);
  assert_all_near (untagged, cleaned, 0);
}
GST_END_TEST

/* They win over the meta here as they do there. */
GST_START_TEST (follows_the_angles_set_on_clbackproject)
{
  static const gchar chain[] = "clringfilter ! clrampfilter ! clbackproject";
  g_autoptr (Picture) in = scan_of (head, 4e4, 0.01);
  g_autoptr (Picture) expected = filter_picture (chain, in, 0);
  g_autoptr (Picture) shuffled = floats_new (geometry.bins, geometry.angles);
  g_autofree gchar *wrong = shuffle (in, 7, 0, shuffled);
  g_autofree gchar *angles = shuffle (in, 67, 0, shuffled);
  g_autoptr (GstHarness) h = __i__ ? harness_new ("%s angles=%s", chain, angles)
                                   : harness_new ("%s angle-range=180", chain);

  push_frame (h, __i__ ? shuffled : in, 0, "angles=%s", wrong);

  g_autoptr (Picture) slice = harness_pull_picture (h);
  assert_below (distance (slice, expected), 1e-4 * distance (expected, NULL));
}
GST_END_TEST

/* The rings of a slice: how much the mean of each column of its sinogram
 * differs from that of its neighbours. */
static gdouble
stripiness (const Picture *sinogram)
{
  gdouble sum = 0;

  for (gint x = 1; x < sinogram->info.width - 1; x++) {
    gdouble bend = 0;

    for (gint y = 0; y < sinogram->info.height; y++)
      bend += 2 * AT (sinogram, x, y) - AT (sinogram, x - 1, y) -
          AT (sinogram, x + 1, y);
    sum += bend * bend;
  }
  return sqrt (sum);
}

GST_START_TEST (cleans_real_scans)
{
  static const gchar *const scans[][3] = {
    { "tooth.h5", "hdf5src", "clflatfield ! clsinogram" },
    { "neutron-360.tif", "tiffsrc", "clflatfield flat-level=46904" },
  };
  g_autofree gchar *path = sample_path (scans[__i__][0]);
  g_autoptr (GPtrArray) sinograms = collect_pictures (
      "%s location=\"%s\" ! %s", scans[__i__][1], path, scans[__i__][2]);
  const Picture *in = sinograms->pdata[0];
  g_autoptr (Picture) out = filter_picture ("clringfilter", in, 0);

  assert_below (stripiness (out), 0.5 * stripiness (in));
  assert_below (distance (out, in), 0.03 * distance (in, NULL));
}
GST_END_TEST

static Suite *
clringfilter_suite (void)
{
  Suite *suite = suite_create ("clringfilter");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, removes_offsets, 0, 2);
  tcase_add_loop_test (tests, removes_strong_and_defective_columns, 0, 2);
  tcase_add_loop_test (tests, keeps_real_edges, 0, 4);
  tcase_add_loop_test (tests, adds_no_rings_to_a_sample_of_many_grains, 0, 2);
  tcase_add_loop_test (tests, adds_no_rings_to_a_narrow_scan, 0, 2);
  tcase_add_loop_test (tests, spares_capillaries_and_layers, 0, 4);
  tcase_add_loop_test (tests, removes_partial_stripes, 0, 3);
  tcase_add_loop_test (tests, bridges_dead_bands, 0, 3);
  tcase_add_loop_test (tests, takes_any_shape_and_format, 0, 3);
  tcase_add_loop_test (tests, order_of_the_rows_does_not_matter, 0, 2);
  tcase_add_loop_test (tests, follows_the_angles_set_on_clbackproject, 0, 2);

  TCase *samples = add_sample_case (suite, "hdf5src tiffsrc");
  if (samples)
    tcase_add_loop_test (samples, cleans_real_scans, 0, 2);
  return suite;
}

GST_CHECK_MAIN (clringfilter)
