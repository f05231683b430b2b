/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An application with its own OpenCL context sends frames through filters and
 * takes the results, all without leaving the device.
 *
 *   cc own-context.c \
 *       $(pkg-config --cflags --libs gstreamer-cl-1.0 gstreamer-app-1.0) */
#include <gst/app/app.h>
#include <gst/cl/cl.h>

enum {
  WIDTH = 640,
  HEIGHT = 360,
  FRAMES = 5,
};

static void
check (gboolean ok, GError *const *error)
{
  if (!ok)
    g_error ("%s", *error ? (*error)->message : "the pipeline stopped");
}

static void
push_gray_frame (GstClContext *context, GstElement *source, cl_uchar gray)
{
  const gsize size = (gsize) WIDTH * HEIGHT * 4;
  const cl_uchar pixel[] = { gray, gray, gray, 255 };
  cl_mem frame =
      clCreateBuffer (gst_cl_context_get_handle (context), 0, size, NULL, NULL);
  GError *error = NULL;

  /* Filters run on the same queue, so they come after this. */
  clEnqueueFillBuffer (gst_cl_context_get_queue (context), frame, pixel,
      sizeof (pixel), 0, size, 0, NULL, NULL);
  GstMemory *memory =
      gst_cl_memory_new_wrapped (context, frame, NULL, NULL, NULL, &error);
  check (memory != NULL, &error);
  clReleaseMemObject (frame);

  GstBuffer *buffer = gst_buffer_new ();
  gst_buffer_append_memory (buffer, memory);
  gst_app_src_push_buffer (GST_APP_SRC (source), buffer);
}

static void
print_next_frame (GstClContext *context, GstElement *sink)
{
  g_autoptr (GstSample) sample =
      gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 60 * GST_SECOND);
  GError *error = NULL;
  GstClTiming timing;
  cl_uchar pixel[4];

  check (sample != NULL, &error);
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);

  /* Your own kernels would go between these two. The buffer's video meta has
   * the offset and stride of each plane. */
  cl_mem frame = gst_cl_memory_acquire (memory, &error);
  check (frame != NULL, &error);
  clEnqueueReadBuffer (gst_cl_context_get_queue (context), frame, CL_TRUE,
      memory->offset, sizeof (pixel), pixel, 0, NULL, NULL);
  check (gst_cl_memory_release (memory, GST_MAP_READ, &error), &error);

  g_print ("%d %d %d", pixel[0], pixel[1], pixel[2]);
  for (guint i = 0; gst_cl_buffer_get_timing (buffer, i, &timing); i++)
    g_print (
        ", %s took %.1f us", timing.name, (timing.end - timing.start) / 1e3);
  g_print ("\n");
}

int
main (int argc, char **argv)
{
  GError *error = NULL;
  GstClDeviceInfo device;

  gst_init (&argc, &argv);
  check (gst_cl_select_device (NULL, &device, &error), &error);
  cl_context handle = clCreateContext (NULL, 1, &device.id, NULL, NULL, NULL);
  cl_command_queue queue =
      clCreateCommandQueue (handle, device.id, CL_QUEUE_PROFILING_ENABLE, NULL);

  g_autoptr (GstClContext) context =
      gst_cl_context_new_wrapped (handle, queue, &error);
  check (context != NULL, &error);
  g_autoptr (GstElement) pipeline = gst_parse_launch (
      "appsrc name=source ! "
      "video/"
      "x-raw(memory:OpenCLMemory),format=RGBA,width=640,height=360,framerate=0/"
      "1 ! "
      "clsepia ! video/x-raw(memory:OpenCLMemory) ! appsink name=sink",
      &error);
  check (error == NULL, &error);
  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), "source");
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");

  /* Any number of pipelines can be given the same context. */
  g_autoptr (GstContext) shared = gst_cl_context_share (context);
  gst_element_set_context (pipeline, shared);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < FRAMES; i++) {
    push_gray_frame (context, source, 32 * i);
    print_next_frame (context, sink);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);

  clReleaseCommandQueue (queue);
  clReleaseContext (handle);
  return 0;
}
