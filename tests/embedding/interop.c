/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/support.h"

enum {
  SIZE = 96 * 24,
};

#define CAPS \
  "video/" \
  "x-raw(memory:OpenCLMemory),format=GRAY8,width=96,height=24,framerate=30/1"

/* What an application has before it meets GStreamer. */
static struct {
  cl_device_id device;
  cl_context handle;
  cl_command_queue queue;
  GstClContext *context;
} app;

static void
open_app (void)
{
  app.device = gst_cl_context_get_device (test_context ())->id;
  app.handle = clCreateContext (NULL, 1, &app.device, NULL, NULL, NULL);
  app.queue = clCreateCommandQueue (app.handle, app.device, 0, NULL);
  app.context = gst_cl_context_new_wrapped (app.handle, app.queue, NULL);
  fail_unless (app.context != NULL);
}

static void
close_app (void)
{
  ASSERT_OBJECT_REFCOUNT (app.context, "context", 1);
  gst_object_unref (app.context);
  fail_unless_equals_int (clReleaseCommandQueue (app.queue), CL_SUCCESS);
  fail_unless_equals_int (clReleaseContext (app.handle), CL_SUCCESS);
}

static GstHarness *
app_harness (void)
{
  GstHarness *harness = harness_new ("clmask shape=rectangle width=0.5");
  g_autoptr (GstContext) shared = gst_cl_context_share (app.context);

  gst_element_set_context (harness->element, shared);
  gst_harness_set_caps_str (harness, CAPS, CAPS);
  return harness;
}

static void
count_release (gpointer count)
{
  g_atomic_int_inc ((gint *) count);
}

static GstBuffer *
wrap (cl_mem handle, cl_event ready, gint *released)
{
  GstBuffer *buffer = gst_buffer_new ();

  gst_buffer_append_memory (buffer,
      gst_cl_memory_new_wrapped (
          app.context, handle, ready, released, count_release, NULL));
  clReleaseMemObject (handle);
  return buffer;
}

GST_START_TEST (frames_go_in_and_out_without_a_copy)
{
  GstHarness *harness = app_harness ();
  cl_mem frame = clCreateBuffer (app.handle, 0, SIZE, NULL, NULL);
  cl_command_queue other =
      clCreateCommandQueue (app.handle, app.device, 0, NULL);
  cl_event gate = clCreateUserEvent (app.handle, NULL), filled;
  guint8 row[96];
  gint released = 0;

  /* The frame is filled only after it was pushed. */
  clEnqueueFillBuffer (other, frame, "\x7f", 1, 0, SIZE, 1, &gate, &filled);
  clFlush (other);
  GstBuffer *out =
      gst_harness_push_and_pull (harness, wrap (frame, filled, &released));
  fail_unless_equals_int (g_atomic_int_get (&released), 0);
  clSetUserEventStatus (gate, CL_COMPLETE);
  fail_unless_equals_int (gst_cl_buffer_get_n_timings (out), 1);

  GstMemory *memory = gst_buffer_peek_memory (out, 0);
  cl_mem result = gst_cl_memory_acquire (memory, NULL);
  clEnqueueReadBuffer (
      app.queue, result, CL_TRUE, 0, sizeof (row), row, 0, NULL, NULL);
  fail_unless (row[23] == 0 && row[24] == 0x7f);

  clEnqueueFillBuffer (app.queue, result, "A", 1, 0, SIZE, 0, NULL, NULL);
  fail_unless (gst_cl_memory_release (memory, GST_MAP_READWRITE, NULL));
  fail_unless_equals_int (gst_buffer_memcmp (out, SIZE - 2, "AA", 2), 0);

  gst_buffer_unref (out);
  harness_free (harness);
  fail_unless_equals_int (released, 1);
  clReleaseEvent (gate);
  clReleaseEvent (filled);
  clReleaseCommandQueue (other);
}
GST_END_TEST

static void
push_sinograms (GstHarness *harness, guint count)
{
  static gint released;
  static const guint8 zeros[SIZE];

  for (guint i = 0; i < count; i++) {
    cl_mem frame = clCreateBuffer (
        app.handle, CL_MEM_COPY_HOST_PTR, SIZE, (gpointer) zeros, NULL);

    fail_unless_equals_int (
        gst_harness_push (harness, wrap (frame, NULL, &released)), GST_FLOW_OK);
  }
}

/* Upstream's own jobs wait behind a long batch, which is no stall of the input.
 */
GST_START_TEST (a_batch_does_not_end_early_while_the_last_one_runs)
{
  GstHarness *harness = harness_new ("clbackproject batch=2");
  g_autoptr (GstContext) shared = gst_cl_context_share (app.context);
  cl_event gate = clCreateUserEvent (app.handle, NULL);

  gst_element_set_context (harness->element, shared);
  gst_harness_set_caps_str (harness, CAPS, "video/x-raw(memory:OpenCLMemory)");
  push_sinograms (harness, 2);
  clFinish (app.queue);

  clEnqueueBarrierWithWaitList (app.queue, 1, &gate, NULL);
  push_sinograms (harness, 3);
  g_usleep (3 * G_USEC_PER_SEC / 2);
  const guint early = gst_harness_buffers_received (harness);

  clSetUserEventStatus (gate, CL_COMPLETE);
  for (guint i = 0; i < 5; i++)
    gst_buffer_unref (gst_harness_pull (harness));
  fail_unless_equals_int (early, 4);
  harness_free (harness);
  clReleaseEvent (gate);
}
GST_END_TEST

GST_START_TEST (a_buffer_of_the_wrong_size_is_an_error)
{
  g_autoptr (GstHarness) harness = app_harness ();
  gint released = 0;

  fail_unless_equals_int (
      gst_harness_push (harness,
          wrap (clCreateBuffer (app.handle, 0, SIZE - 1, NULL, NULL), NULL,
              &released)),
      GST_FLOW_ERROR);
  assert_bus_error (harness->element, "*2303 bytes is shorter*2304*");
  fail_unless_equals_int (released, 1);
}
GST_END_TEST

static void
assert_refused (gconstpointer result, GError **error, const gchar *cause)
{
  fail_unless (!result && *error && strstr ((*error)->message, cause));
  g_clear_error (error);
}

GST_START_TEST (handles_of_another_context_are_refused)
{
  cl_mem frame = clCreateBuffer (app.handle, 0, SIZE, NULL, NULL);
  g_autoptr (GstMemory) plain = gst_allocator_alloc (NULL, 1, NULL);
  GError *error = NULL;

  fail_unless (gst_cl_context_open (test_context (), NULL));
  assert_refused (gst_cl_memory_new_wrapped (
                      test_context (), frame, NULL, NULL, NULL, &error),
      &error, "another OpenCL context");
  assert_refused (gst_cl_context_new_wrapped (app.handle,
                      gst_cl_context_get_queue (test_context ()), &error),
      &error, "another OpenCL context");
  assert_refused (
      gst_cl_memory_acquire (plain, &error), &error, "not in OpenCL memory");
  clReleaseMemObject (frame);
}
GST_END_TEST

GST_START_TEST (each_listed_device_makes_its_cldevice)
{
  g_autoptr (GstDeviceMonitor) monitor = gst_device_monitor_new ();
  g_autoptr (GArray) expected = gst_cl_list_devices (NULL);

  gst_device_monitor_add_filter (monitor, "OpenCL", NULL);
  g_autoptr (GstDeviceProvider) provider =
      gst_device_provider_factory_get_by_name ("cldeviceprovider");
  GList *devices = gst_device_provider_get_devices (provider);
  g_auto (GStrv) providers = gst_device_monitor_get_providers (monitor);

  fail_unless (
      g_strv_contains ((const gchar *const *) providers, "cldeviceprovider"));
  fail_unless_equals_int (g_list_length (devices), expected->len);
  for (GList *link = devices; link; link = link->next) {
    g_autoptr (GstElement) element =
        gst_object_ref_sink (gst_device_create_element (link->data, NULL));
    g_autofree gchar *listed = gst_device_get_display_name (link->data);
    g_autofree gchar *chosen = NULL;

    gst_element_set_state (element, GST_STATE_READY);
    g_object_get (element, "device-name", &chosen, NULL);
    gst_element_set_state (element, GST_STATE_NULL);
    fail_unless_equals_string (chosen, listed);
  }
  g_list_free_full (devices, gst_object_unref);
}
GST_END_TEST

static Suite *
interop_suite (void)
{
  Suite *suite = suite_create ("interop");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_checked_fixture (tests, open_app, close_app);
  tcase_add_test (tests, frames_go_in_and_out_without_a_copy);
  tcase_add_test (tests, a_batch_does_not_end_early_while_the_last_one_runs);
  tcase_add_test (tests, a_buffer_of_the_wrong_size_is_an_error);
  tcase_add_test (tests, handles_of_another_context_are_refused);
  tcase_add_test (tests, each_listed_device_makes_its_cldevice);
  return suite;
}

GST_CHECK_MAIN (interop)
