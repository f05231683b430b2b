/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "common.h"

#include <string.h>

enum {
  NOISE_BYTES = 16 << 20,
  NOISE_STEP = 1028,
  /* Frames stay unread for this long, so that reading hides no missing sync. */
  LAG = 5,
};

GstGLContext *
gl_context_new (GstGLDisplay *display, GstGLContext *share)
{
  g_autoptr (GError) error = NULL;
  GstGLContext *gl = gst_gl_context_new (display);

  fail_unless (gl != NULL, "there is no GL platform");
  gst_gl_context_create (gl, share, &error);
  fail_unless (error == NULL, "%s", error ? error->message : "");
  return gl;
}

GstGLContext *
test_gl_context (void)
{
  static GstGLContext *gl;

  if (!gl) {
    g_autoptr (GstGLDisplay) display = gst_gl_display_new ();

    gl = gl_context_new (display, NULL);
    GST_OBJECT_LOCK (display);
    gst_gl_display_add_context (display, gl);
    GST_OBJECT_UNLOCK (display);
  }
  return gl;
}

void
use_display (GstElement *element, GstGLDisplay *display)
{
  g_autoptr (GstContext) shared =
      gst_context_new (GST_GL_DISPLAY_CONTEXT_TYPE, TRUE);

  gst_context_set_gl_display (shared, display);
  gst_element_set_context (element, shared);
}

GstHarness *
gl_harness_new (const gchar *launch, ...)
{
  va_list args;

  va_start (args, launch);
  g_autofree gchar *text = g_strdup_vprintf (launch, args);
  va_end (args);

  /* GL elements take their display on the way to READY. */
  GstHarness *harness = harness_new ("%s", text);
  gst_element_set_state (harness->element, GST_STATE_NULL);
  use_display (harness->element, test_gl_context ()->display);
  gst_harness_play (harness);
  gst_harness_push_event (harness, gst_event_new_stream_start ("gl"));
  return harness;
}

const gchar *
route_in_use (GstElement *bin)
{
  g_autoptr (GstElement) filter = GST_IS_BIN (bin)
      ? gst_bin_get_by_name (GST_BIN (bin), "filter")
      : gst_object_ref (bin);
  g_autofree gchar *route = NULL;

  g_object_get (filter, "gl-route-in-use", &route, NULL);
  return g_intern_string (route);
}

GstBuffer *
noise_frame (const GstVideoInfo *info, guint index)
{
  static guint32 noise[NOISE_BYTES / 4];
  const gsize offset = (gsize) index * NOISE_STEP;

  if (!noise[0]) {
    g_autoptr (GRand) random = g_rand_new_with_seed (1);
    for (guint i = 0; i < G_N_ELEMENTS (noise); i++)
      noise[i] = g_rand_int (random);
  }
  fail_unless (offset + info->size <= NOISE_BYTES);

  GstBuffer *buffer =
      gst_buffer_new_memdup ((guint8 *) noise + offset, info->size);
  GST_BUFFER_PTS (buffer) = index * GST_SECOND / 30;
  return buffer;
}

void
assert_same_frame (
    const GstVideoInfo *info, GstBuffer *actual, GstBuffer *expected)
{
  GstVideoFrame a, b;

  fail_unless_equals_uint64 (
      GST_BUFFER_PTS (actual), GST_BUFFER_PTS (expected));
  fail_unless (gst_video_frame_map (&a, info, actual, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&b, info, expected, GST_MAP_READ));
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (info); p++)
    for (gsize y = 0; y < gst_cl_video_info_rows (info, p); y++)
      if (memcmp ((guint8 *) a.data[p] + y * a.info.stride[p],
              (guint8 *) b.data[p] + y * b.info.stride[p],
              gst_cl_video_info_row_bytes (info, p)) != 0)
        ck_abort_msg ("%s %dx%d at %" GST_TIME_FORMAT ": plane %u, row %zu",
            info->finfo->name, info->width, info->height,
            GST_TIME_ARGS (GST_BUFFER_PTS (actual)), p, y);
  gst_video_frame_unmap (&a);
  gst_video_frame_unmap (&b);
}

static void
push (GstHarness *harness, GstBuffer *frame)
{
  g_autoptr (GError) error = NULL;

  if (gst_harness_push (harness, frame) == GST_FLOW_OK)
    return;

  g_autoptr (GstMessage) message = gst_bus_pop_filtered (
      GST_ELEMENT_BUS (harness->element), GST_MESSAGE_ERROR);
  if (message)
    gst_message_parse_error (message, &error, NULL);
  ck_abort_msg ("%s", error ? error->message : "the frame was refused");
}

void
assert_same_stream (GstHarness *harness, const gchar *reference,
    const gchar *format, gint width, gint height, guint frames)
{
  g_autoptr (GstHarness) plain = gl_harness_new ("%s", reference);
  GstVideoInfo info;

  gst_video_info_set_format (
      &info, gst_video_format_from_string (format), width, height);
  info.fps_n = 30;
  gst_harness_set_src_caps (harness, gst_video_info_to_caps (&info));
  gst_harness_set_src_caps (plain, gst_video_info_to_caps (&info));

  for (guint i = 0; i < frames + LAG; i++) {
    if (i < frames)
      push (harness, noise_frame (&info, i));
    if (i < LAG)
      continue;

    push (plain, noise_frame (&info, i - LAG));
    g_autoptr (GstBuffer) actual = gst_harness_pull (harness);
    g_autoptr (GstBuffer) expected = gst_harness_pull (plain);
    fail_unless (actual && expected);
    assert_same_frame (&info, actual, expected);
  }
}

static Suite *
gl_suite (void)
{
  Suite *suite = suite_create ("gl");

  add_route_tests (suite);
  add_negotiation_tests (suite);
  return suite;
}

GST_CHECK_MAIN (gl)
