/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sepia from texture to texture, on each route and by GL's own shader. The
 * "x copy" column compares with the copy route. */
#include <gst/check/gstharness.h>
#include <gst/gl/gl.h>
#include <gst/gl/gstglfuncs.h>

#include "tests/bench/bench.h"

enum {
  WINDOWS = 7,
  WINDOW_MICROSECONDS = 40000,
  MAX_TEXTURES = 16,
};

typedef struct {
  GstGLContext *gl;
  GstCaps *caps;
  GPtrArray *textures;
} Input;

static GstHarness *
start (const gchar *launch)
{
  static GstContext *display;
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_parse_launch (launch, NULL));
  g_autoptr (GstContext) shared = gst_cl_context_share (bench_context ());

  if (!display) {
    g_autoptr (GstGLDisplay) handle = gst_gl_display_new ();
    display = gst_context_new (GST_GL_DISPLAY_CONTEXT_TYPE, TRUE);
    gst_context_set_gl_display (display, handle);
  }
  gst_element_set_context (element, display);
  gst_element_set_context (element, shared);

  GstHarness *harness = gst_harness_new_with_element (element, "sink", "src");
  gst_harness_add_propose_allocation_meta (
      harness, GST_GL_SYNC_META_API_TYPE, NULL);
  gst_harness_set_sink_caps_str (harness, "video/x-raw(memory:GLMemory)");
  return harness;
}

/* Leaves @input without textures if there is no GL. */
static void
upload (const BenchFrames *frames, Input *input)
{
  g_autoptr (GPtrArray) all = bench_make_frames (frames);
  GstHarness *harness = start ("glupload");

  gst_harness_set_src_caps (harness, bench_make_caps (frames));
  for (guint i = 0; i < MIN (all->len, MAX_TEXTURES); i++) {
    if (gst_harness_push (harness,
            gst_buffer_new_wrapped_bytes (all->pdata[i])) != GST_FLOW_OK)
      break;

    GstBuffer *textures = gst_harness_pull (harness);
    g_ptr_array_add (input->textures, textures);
    gst_object_replace ((GstObject **) &input->gl,
        GST_OBJECT (
            GST_GL_BASE_MEMORY_CAST (gst_buffer_peek_memory (textures, 0))
                ->context));
  }
  input->caps = gst_pad_get_current_caps (harness->sinkpad);
  gst_harness_teardown (harness);
}

static void
finish (GstGLContext *gl, gpointer data)
{
  gl->gl_vtable->Finish ();
}

static gdouble
time_window (GstHarness *harness, const Input *input, guint min_frames)
{
  static guint next;
  const gint64 begin = g_get_monotonic_time ();
  guint frames = 0;

  for (; frames < min_frames ||
       g_get_monotonic_time () - begin < WINDOW_MICROSECONDS;
       frames++) {
    GstBuffer *in = input->textures->pdata[next++ % input->textures->len];

    if (gst_harness_push (harness, gst_buffer_ref (in)) != GST_FLOW_OK)
      return NAN;
    gst_buffer_unref (gst_harness_pull (harness));
  }
  gst_gl_context_thread_add (input->gl, finish, NULL);
  return (g_get_monotonic_time () - begin) / 1e6 / frames;
}

static BenchTime
time_element (const Input *input, const gchar *launch)
{
  GstHarness *harness = start (launch);
  gdouble windows[WINDOWS];
  guint count = 0;

  gst_harness_set_src_caps (harness, gst_caps_ref (input->caps));
  if (isnan (time_window (harness, input, input->textures->len)))
    bench_skip (launch, "it does not work here");
  else
    for (; count < WINDOWS; count++)
      windows[count] = time_window (harness, input, 2);
  gst_harness_teardown (harness);
  return (BenchTime){ bench_median (windows, count), NAN };
}

static void
run_frames (const BenchFrames *frames, Input *input)
{
  static const gchar *const routes[] = { "copy", "sharing", "external-memory" };
  const gchar *peer =
      g_str_equal (frames->format, "RGBA") ? "gleffects_sepia" : NULL;
  BenchTime copy = { NAN, NAN };
  gdouble peer_time = NAN;

  g_ptr_array_set_size (input->textures, 0);
  gst_clear_caps (&input->caps);
  for (guint r = 0; r < G_N_ELEMENTS (routes); r++) {
    g_autofree gchar *name = g_strconcat ("gl-", routes[r], NULL);
    g_autofree gchar *launch =
        g_strconcat ("clsepia gl-route=", routes[r], NULL);

    if (!bench_wants (name, frames))
      continue;
    if (!input->textures->len) {
      upload (frames, input);
      if (!input->textures->len) {
        bench_skip ("GL", "there is no GL context");
        return;
      }
      peer_time = peer ? time_element (input, peer).wall : NAN;
    }

    const BenchTime ours = time_element (input, launch);
    if (r == 0)
      copy = ours;
    if (!isnan (ours.wall))
      bench_report (name, frames, ours, copy, peer, peer_time);
  }
}

void
bench_run (void)
{
  static const gchar *const formats[] = { "RGBA", "NV12" };
  const BenchMemory memory = bench_on_cpu () ? BENCH_PAGEABLE : BENCH_DEVICE;
  g_autoptr (GPtrArray) textures =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);
  Input input = { .textures = textures };

  if (!g_getenv ("DISPLAY") && !g_getenv ("WAYLAND_DISPLAY"))
    g_setenv ("GST_GL_WINDOW", "egl-device", FALSE);

  for (const struct BenchSize *size = bench_sizes; size->width; size++)
    for (guint f = 0; f < G_N_ELEMENTS (formats); f++)
      run_frames (
          &(BenchFrames){ formats[f], size->width, size->height, memory },
          &input);
  gst_clear_caps (&input.caps);
  gst_clear_object (&input.gl);
}
