/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The batches that clbackproject chooses, also for devices that are absent. */
#include <gst/check/gstcheck.h>

#include "gst/tomo/gstclbatchplan.h"

GST_START_TEST (test_batch_stays_small_beside_the_scan)
{
  static const struct {
    gboolean shares_host_memory, downloads;
    gsize angles;
    guint slices, batch;
  } cases[] = {
    { TRUE, FALSE, 2048, 2048, 64 },
    { TRUE, FALSE, 2048, 512, 16 },
    { TRUE, FALSE, 2048, 2, 8 },
    { TRUE, FALSE, 2048, 0, 64 },
    /* With few angles, a slice is far larger than its sinogram. */
    { TRUE, FALSE, 180, 2048, 8 },
    { FALSE, TRUE, 2048, 2048, 64 },
    { FALSE, TRUE, 2016, 128, 64 },
    { FALSE, TRUE, 900, 256, 32 },
    { FALSE, TRUE, 360, 128, 16 },
    { FALSE, FALSE, 360, 128, 64 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstClBatchPlan plan = {
      .largest = 64,
      .is_automatic = TRUE,
      .shares_host_memory = cases[i].shares_host_memory,
      .downloads = cases[i].downloads,
      .sinogram_bytes = sizeof (gfloat) * 2048 * cases[i].angles,
      .slice_bytes = sizeof (gfloat) * 2048 * 2048,
    };

    ck_assert_uint_eq (
        gst_cl_batch_plan_get_batch (&plan, cases[i].slices), cases[i].batch);
    plan.is_automatic = FALSE;
    ck_assert_uint_eq (
        gst_cl_batch_plan_get_batch (&plan, cases[i].slices), 64);
  }
}
GST_END_TEST

GST_START_TEST (test_small_scan_gets_a_useful_batch)
{
  const GstClBatchPlan plan = {
    .largest = 64,
    .is_automatic = TRUE,
    .shares_host_memory = TRUE,
    .sinogram_bytes = sizeof (gfloat) * 512 * 504,
    .slice_bytes = sizeof (gfloat) * 512 * 512,
  };

  ck_assert_uint_eq (gst_cl_batch_plan_get_batch (&plan, 128), 16);
}
GST_END_TEST

static Suite *
batch_plan_suite (void)
{
  Suite *suite = suite_create ("batch-plan");
  TCase *tc = tcase_create ("plan");

  suite_add_tcase (suite, tc);
  tcase_add_test (tc, test_batch_stays_small_beside_the_scan);
  tcase_add_test (tc, test_small_scan_gets_a_useful_batch);
  return suite;
}

GST_CHECK_MAIN (batch_plan)
