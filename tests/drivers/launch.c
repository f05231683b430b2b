/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Launches that a small GPU cannot take as they are. */
#include "small-gpu.h"
#include "tests/support/support.h"

enum {
  /* The frame is only room for what the kernels write. */
  WIDTH = 4096,
  HEIGHT = 8,
};

#define OUTPUT "kernel void probe (global float *out) "
#define INDEX \
  "((get_global_id (2) * get_global_size (1) + get_global_id (1)) * " \
  "get_global_size (0) + get_global_id (0))"

static const gchar *probe_source;
static GstClRange probe_range;

static gboolean
probe_filter (GstClFilter *filter, GstClJob *job, GstBuffer *input,
    const GstClFrame *in, const GstClFrame *out, GError **error)
{
  g_autoptr (GstClProgram) program = gst_cl_program_get (
      gst_cl_job_get_context (job), probe_source, "", error);

  return program &&
      gst_cl_job_launch (job, program, "probe", &probe_range,
          &GST_CL_ARG_OUT (float, out->planes[0].memory), 1, error);
}

static void
probe_class_init (gpointer klass, gpointer data)
{
  GST_CL_FILTER_CLASS (klass)->filter = probe_filter;
  gst_cl_filter_class_add_pads (klass, GST_CL_FORMATS_ALL, GST_CL_FORMATS_ALL);
  gst_element_class_set_static_metadata (
      klass, "Test", "Filter", "Test", "Test");
}

static Picture *
run_probe (const gchar *source, GstClRange range)
{
  g_autoptr (Picture) in = picture_new ("GRAY_F32LE", WIDTH, HEIGHT, "");

  probe_source = source;
  probe_range = range;
  small_gpu.launches = 0;
  return filter_picture ("testprobe", in, 0);
}

static void
assert_refused (const gchar *source, GstClRange range, const gchar *pattern)
{
  g_autoptr (GstHarness) harness = harness_new ("testprobe");
  g_autoptr (Picture) in = picture_new ("GRAY_F32LE", WIDTH, HEIGHT, "");

  probe_source = source;
  probe_range = range;
  gst_harness_set_src_caps (harness, gst_caps_ref (in->caps));
  fail_unless_equals_int (
      gst_harness_push (harness, picture_to_buffer (in, 0)), GST_FLOW_ERROR);
  assert_bus_error (harness->element, pattern);
}

/* Cut along the first axis, along the second, and into single groups. */
static const GstClRange long_ranges[] = {
  { { 88, 6, 2 }, { 8, 2 }, 10000000 },
  { { 16, 26, 2 }, { 8, 2 }, 10000000 },
  { { 40, 2, 1 }, { 8, 2 }, G_MAXUINT32 },
};

/* PoCL 7.1 miscompiles get_group_id() of a variable, so the loop is unrolled.
 */
GST_START_TEST (a_kernel_cannot_tell_pieces_from_the_whole)
{
  const GstClRange *range = &long_ranges[__i__];
  const gsize *items = range->items;
  g_autoptr (Picture) out = run_probe (OUTPUT
      "{ out += 12 * " INDEX ";"
      "  _Pragma (\"unroll\") for (int axis = 0; axis < 3; axis++)"
      "    vstore4 ((float4) (get_global_id (axis), get_global_size (axis),"
      "        get_group_id (axis), get_num_groups (axis)), axis, out); }",
      *range);
  const gdouble *seen = out->codes[0];

  fail_unless (small_gpu.launches > 2);
  for (gsize i = 0; i < items[0] * items[1] * items[2]; i++) {
    const gsize ids[] = { i % items[0], i / items[0] % items[1],
      i / items[0] / items[1] };

    for (guint axis = 0; axis < 3; axis++) {
      const gsize group = MAX (range->group[axis], 1);

      fail_unless_equals_int (*seen++, ids[axis]);
      fail_unless_equals_int (*seen++, items[axis]);
      fail_unless_equals_int (*seen++, ids[axis] / group);
      fail_unless_equals_int (*seen++, items[axis] / group);
    }
  }
}
GST_END_TEST

/* The last group is one that halving would not divide. */
static const GstClRange large_groups[] = {
  { { 512, 4 }, { 256, 1 } },
  { { 64, 8 }, { 32, 4 } },
  { { 70, 3 }, { 35, 3 } },
};

GST_START_TEST (independent_items_get_smaller_groups)
{
  const GstClRange *range = &large_groups[__i__];
  g_autoptr (Picture) out =
      run_probe (OUTPUT "{ out[" INDEX "] = " INDEX "; }", *range);

  fail_unless_equals_int (small_gpu.launches, 1);
  for (gsize i = 0; i < range->items[0] * range->items[1]; i++)
    fail_unless_equals_int (out->codes[0][i], i);
}
GST_END_TEST

#define REVERSAL(length) \
  OUTPUT "{ local float all[" length "];" \
         "  all[get_local_id (0)] = get_local_id (0);" \
         "  barrier (CLK_LOCAL_MEM_FENCE);" \
         "  out[get_global_id (0)] = all[63 - get_local_id (0)]; }"

GST_START_TEST (cooperating_items_keep_their_group)
{
  g_autoptr (Picture) out =
      run_probe (REVERSAL ("64"), (GstClRange){ { 128 }, { 64 } });

  for (guint i = 0; i < 128; i++)
    fail_unless_equals_int (out->codes[0][i], 63 - i % 64);
}
GST_END_TEST

GST_START_TEST (what_cannot_fit_is_named)
{
  assert_refused (REVERSAL ("9000"), (GstClRange){ { 64 }, { 64 } },
      "*\"probe\" needs 36* bytes of local memory, and * has 32768*");
  assert_refused (REVERSAL ("128"), (GstClRange){ { 128 }, { 128 } },
      "*\"probe\" needs groups of 128 work items*");

  small_gpu.ignores_required_group = TRUE;
  assert_refused (REVERSAL ("65"), (GstClRange){ { 64 }, { 64 } },
      "*\"probe\" needs groups of 64 work items, and * allows it 32*");
  small_gpu.ignores_required_group = FALSE;
}
GST_END_TEST

static Suite *
launch_suite (void)
{
  Suite *suite = suite_create ("launch");
  TCase *tests = tcase_create ("launch");

  small_gpu.is_on = TRUE;
  gst_element_register (NULL, "testprobe", GST_RANK_NONE,
      g_type_register_static_simple (GST_TYPE_CL_FILTER, "TestProbe",
          sizeof (GstClFilterClass), probe_class_init, sizeof (GstClFilter),
          NULL, 0));

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, a_kernel_cannot_tell_pieces_from_the_whole, 0,
      G_N_ELEMENTS (long_ranges));
  tcase_add_loop_test (tests, independent_items_get_smaller_groups, 0,
      G_N_ELEMENTS (large_groups));
  tcase_add_test (tests, cooperating_items_keep_their_group);
  tcase_add_test (tests, what_cannot_fit_is_named);
  return suite;
}

GST_CHECK_MAIN (launch)
