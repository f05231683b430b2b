/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/support.h"

static GstBuffer *
buffer_with (GstMemory *memory)
{
  GstBuffer *buffer = gst_buffer_new ();

  fail_unless (memory != NULL);
  gst_buffer_append_memory (buffer, memory);
  return buffer;
}

GST_START_TEST (shares_and_copies)
{
  g_autoptr (GstBuffer) whole = buffer_with (
      gst_cl_memory_new_from_data (test_context (), "0123456789", 10, NULL));
  GstMemory *memory = gst_buffer_peek_memory (whole, 0);
  g_autoptr (GstBuffer) part = buffer_with (gst_memory_share (memory, 2, 6));
  g_autoptr (GstBuffer) copy =
      buffer_with (gst_memory_copy (gst_buffer_peek_memory (part, 0), 1, -1));

  fail_unless (gst_cl_memory_get_context (gst_buffer_peek_memory (part, 0)) ==
      test_context ());
  fail_unless (gst_cl_memory_get_context (gst_buffer_peek_memory (copy, 0)) ==
      test_context ());
  gst_check_buffer_data (part, "234567", 6);
  gst_check_buffer_data (copy, "34567", 5);

  gst_buffer_fill (copy, 0, "x", 1);
  gst_check_buffer_data (copy, "x4567", 5);
  gst_check_buffer_data (whole, "0123456789", 10);
}
GST_END_TEST

GST_START_TEST (a_copy_does_not_see_later_writes)
{
  g_autoptr (GstMemory) memory =
      gst_cl_memory_new (test_context (), 1 << 20, NULL);
  GstMapInfo map;

  fail_unless (gst_memory_map (memory, &map, GST_MAP_READWRITE));
  memset (map.data, 'a', map.size);
  g_autoptr (GstBuffer) copy =
      buffer_with (gst_memory_copy (memory, (1 << 20) - 2, 2));
  memset (map.data, 'b', map.size);
  gst_memory_unmap (memory, &map);
  gst_check_buffer_data (copy, "aa", 2);
}
GST_END_TEST

GST_START_TEST (allocator_honours_its_parameters)
{
  g_autoptr (GstAllocator) allocator = gst_cl_allocator_new (test_context ());
  GstAllocationParams params = { GST_MEMORY_FLAG_ZERO_PADDED, 63, 64, 5 };
  g_autoptr (GstBuffer) buffer =
      buffer_with (gst_allocator_alloc (allocator, 100, &params));
  gsize offset, maxsize;

  fail_unless_equals_int (
      gst_buffer_get_sizes (buffer, &offset, &maxsize), 100);
  fail_unless_equals_int (offset, 64);
  gst_buffer_resize (buffer, 100, 5);
  gst_check_buffer_data (buffer, "\0\0\0\0", 5);
}
GST_END_TEST

GST_START_TEST (says_when_memory_runs_out)
{
  g_autoptr (GError) error = NULL;

  fail_if (gst_cl_memory_new (test_context (), (gsize) 1 << 46, &error));
  fail_unless (g_error_matches (
      error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT));
}
GST_END_TEST

/* Rows at odd addresses reach a GPU only in our own memory, since staging
 * aligns them. */
GST_START_TEST (filters_unaligned_device_memory)
{
  static const gchar *const formats[] = { "BGRA", "I420", "P010_10LE" };
  g_autoptr (Picture) in = picture_new (formats[__i__], 96, 24, "");
  g_autoptr (GstHarness) harness = harness_new ("clsobel");
  GstMapInfo map;

  picture_randomize (in, 1);
  g_autoptr (Picture) expected = harness_filter (harness, in, 0);

  GstBuffer *buffer = picture_to_buffer (in, 1 + __i__ % 2);
  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
  GstMemory *memory =
      gst_cl_memory_new_from_data (test_context (), map.data, map.size, NULL);
  gst_buffer_unmap (buffer, &map);
  gst_buffer_replace_all_memory (buffer, memory);

  fail_unless_equals_int (gst_harness_push (harness, buffer), GST_FLOW_OK);
  g_autoptr (Picture) out = harness_pull_picture (harness);
  assert_picture_near (out, expected, 0);
}
GST_END_TEST

GST_START_TEST (filters_a_memory_for_each_plane)
{
  g_autoptr (Picture) in = picture_new ("I420", 321, 241, "");
  g_autoptr (GstHarness) harness =
      harness_new ("clsobel mode=channels scale=0.1");

  picture_randomize (in, 1);
  g_autoptr (Picture) expected = harness_filter (harness, in, 0);
  g_autoptr (GstBuffer) whole = picture_to_buffer (in, 0);
  const gsize ends[] = { 0, in->info.offset[1], in->info.offset[2],
    in->info.size };
  GstBuffer *planes = gst_buffer_new ();

  for (guint p = 0; p < 3; p++) {
    GstMemory *plane = gst_memory_copy (
        gst_buffer_peek_memory (whole, 0), ends[p], ends[p + 1] - ends[p]);
    GST_MINI_OBJECT_FLAG_SET (plane, GST_MEMORY_FLAG_READONLY);
    gst_buffer_append_memory (planes, plane);
  }
  if (__i__)
    gst_buffer_add_video_meta (planes, 0, GST_VIDEO_FORMAT_I420, 321, 241);

  fail_unless_equals_int (gst_harness_push (harness, planes), GST_FLOW_OK);
  g_autoptr (Picture) out = harness_pull_picture (harness);
  assert_picture_near (out, expected, 0);
}
GST_END_TEST

GST_START_TEST (pool_gives_decoders_their_margins)
{
  g_autoptr (Picture) in = picture_new ("I420", 100, 60, "");
  g_autoptr (GstBufferPool) pool =
      gst_cl_buffer_pool_new (test_context (), in->caps, 1, TRUE);
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_add_option (
      config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment (
      config, &(GstVideoAlignment){ 16, 20, 32, 28, { 63, 63, 63 } });
  fail_unless (gst_buffer_pool_set_config (pool, config));

  g_autoptr (GstBuffer) buffer = gst_cl_buffer_pool_acquire (pool, NULL);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  fail_unless_equals_int (meta->stride[1] % 64, 0);
  fail_unless (meta->offset[0] >= (gsize) 16 * meta->stride[0] + 32);
  fail_unless (
      gst_buffer_get_size (buffer) >= (gsize) meta->stride[0] * 96 * 3 / 2);
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST

GST_START_TEST (pool_takes_the_alignment_option_without_an_alignment)
{
  g_autoptr (Picture) in = picture_new ("RGBA", 96, 24, "");
  g_autoptr (GstBufferPool) pool =
      gst_cl_buffer_pool_new (test_context (), in->caps, 1, TRUE);
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_add_option (
      config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  fail_unless (gst_buffer_pool_set_config (pool, config));

  g_autoptr (GstBuffer) buffer = gst_cl_buffer_pool_acquire (pool, NULL);
  fail_unless_equals_int (gst_buffer_get_size (buffer), in->info.size);
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST

static Suite *
memory_suite (void)
{
  Suite *suite = suite_create ("memory");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_test (tests, shares_and_copies);
  tcase_add_test (tests, a_copy_does_not_see_later_writes);
  tcase_add_test (tests, allocator_honours_its_parameters);
  tcase_add_test (tests, says_when_memory_runs_out);
  tcase_add_loop_test (tests, filters_unaligned_device_memory, 0, 3);
  tcase_add_loop_test (tests, filters_a_memory_for_each_plane, 0, 2);
  tcase_add_test (tests, pool_gives_decoders_their_margins);
  tcase_add_test (tests, pool_takes_the_alignment_option_without_an_alignment);
  return suite;
}

GST_CHECK_MAIN (memory)
