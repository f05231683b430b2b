/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Feeds a pipeline from appsrc, and times windows of frames at its sink. */
#include <gst/app/gstappsrc.h>

#include "bench.h"

#define SINK "fakesink name=sink enable-last-sample=false"

enum {
  /* More than the last-level cache of a server CPU or GPU. */
  ROTATED_BYTES = 192 << 20,
  MIN_ROTATED_FRAMES = 3,
  MOST_FRAMES_KEPT = 64, /* by clbackproject; clsinogram copies its own */
  WINDOWS = 9,
  WINDOW_MICROSECONDS = 20000,
  MIN_WINDOW_FRAMES = 4,
};

typedef struct {
  const BenchFrames *frames;
  GPtrArray *memories;
  guint64 sent, received;

  guint64 window_start_frame;
  gint64 window_start_time;
  gint windows; /* read by the source's thread */
  gdouble wall[WINDOWS], kernels[WINDOWS];
  guint64 timed_frames;
  gdouble timed_seconds;
} Run;

static void
fill_with_noise (const GstVideoInfo *info, guint8 *data, GRand *random)
{
  const GstVideoFormatInfo *format = info->finfo;
  const guint32 sample = ((1u << MIN (format->depth[0], 16)) - 1)
      << format->shift[0];
  const guint32 mask = format->depth[0] > 8 ? sample * 0x10001u : ~0u;
  const gboolean is_float = gst_cl_video_info_is_float (info);
  guint64 state = g_rand_int (random);

  for (gsize i = 0; i < info->size / 4; i++) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    if (is_float)
      ((gfloat *) data)[i] = (state >> 40) * 0x1p-24f;
    else
      ((guint32 *) data)[i] = state >> 32 & mask;
  }
}

gchar *
bench_describe_frames (const BenchFrames *frames)
{
  return g_strdup_printf (
      "video/x-raw,format=%s,width=%d,height=%d,framerate=30/1%s%s",
      frames->format, frames->width, frames->height, frames->fields ? "," : "",
      frames->fields ? frames->fields : "");
}

gchar *
bench_describe_ending (const BenchFrames *frames)
{
  const gboolean on_device = frames->memory == BENCH_DEVICE;
  const gchar *caps =
      on_device ? "video/x-raw(" GST_CAPS_FEATURE_MEMORY_OPENCL ") ! " : "";

  if (on_device && frames->batch <= 1)
    return g_strconcat (caps, SINK, NULL);
  /* A queue lets one frame download while the next uploads, and the next batch
   * start while the sink waits for this one. */
  return g_strdup_printf (
      "%squeue max-size-bytes=0 max-size-time=0 max-size-buffers=%u ! " SINK,
      caps, MAX (frames->batch, 2));
}

GstCaps *
bench_make_caps (const BenchFrames *frames)
{
  g_autofree gchar *text = bench_describe_frames (frames);

  return gst_caps_from_string (text);
}

GPtrArray *
bench_make_frames (const BenchFrames *frames)
{
  GPtrArray *all =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GstCaps) caps = bench_make_caps (frames);
  g_autoptr (GError) error = NULL;
  GstVideoInfo info;

  if (!gst_cl_video_info_from_caps (&info, caps, &error))
    g_error ("%s", error->message);

  /* An upload into a frame that the last batch still reads would wait. */
  const guint fewest = MAX (MIN_ROTATED_FRAMES,
      frames->memory == BENCH_POOL ? 2 * MIN (frames->batch, MOST_FRAMES_KEPT)
                                   : 0);
  while (all->len < MAX (ROTATED_BYTES / info.size, fewest)) {
    guint8 *data = g_aligned_alloc (1, GST_ROUND_UP_64 (info.size), 64);
    (frames->fill ? frames->fill : fill_with_noise) (&info, data, random);
    g_ptr_array_add (all,
        g_bytes_new_with_free_func (data, info.size, g_aligned_free, data));
  }
  return all;
}

static GstMemory *
make_memory (BenchMemory kind, GBytes *bytes)
{
  gsize size;
  gconstpointer data = g_bytes_get_data (bytes, &size);

  /* Writable, so that a peer which works in place need not copy first. */
  if (kind == BENCH_PAGEABLE)
    return gst_memory_new_wrapped (0, (gpointer) data, size, 0, size,
        g_bytes_ref (bytes), (GDestroyNotify) g_bytes_unref);

  GstMemory *memory =
      gst_cl_memory_new_from_data (bench_context (), data, size, NULL);
  if (!memory)
    g_error ("no room for the frames on the device");
  return memory;
}

static void
feed (GstAppSrc *source, guint length, gpointer data)
{
  Run *run = data;
  GstMemory *memory = run->memories->pdata[run->sent % run->memories->len];
  GstMapInfo map;

  if (g_atomic_int_get (&run->windows) >= WINDOWS) {
    gst_app_src_end_of_stream (source);
    return;
  }
  /* As if a decoder had just written the frame. */
  if (run->frames->memory == BENCH_POOL &&
      gst_memory_map (memory, &map, GST_MAP_WRITE))
    gst_memory_unmap (memory, &map);

  GstBuffer *buffer = gst_buffer_new ();
  gst_buffer_append_memory (buffer, gst_memory_ref (memory));
  GST_BUFFER_PTS (buffer) = run->sent++ * GST_SECOND / 30;
  gst_app_src_push_buffer (source, buffer);
}

/* Also waits for the device to finish this frame. */
static gdouble
kernel_time (GstBuffer *buffer)
{
  gdouble seconds = 0;
  GstClTiming timing;

  for (guint i = 0; gst_cl_buffer_get_timing (buffer, i, &timing); i++)
    if (timing.kind == GST_CL_COMMAND_KERNEL)
      seconds += (timing.end - timing.start) / 1e9 / timing.frames;
  return seconds > 0 ? seconds : NAN;
}

static GstPadProbeReturn
receive (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Run *run = data;
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  const guint64 frames = ++run->received - run->window_start_frame;
  GstMapInfo map;

  if (run->frames->memory != BENCH_DEVICE &&
      gst_buffer_map (buffer, &map, GST_MAP_READ))
    gst_buffer_unmap (buffer, &map);

  /* Warming up takes every frame through once, and fills the pools. */
  const gboolean is_warm = run->window_start_frame > 0;
  const guint brevity = run->frames->is_brief ? 10 : 1;
  if (run->windows >= WINDOWS || frames % MAX (run->frames->batch, 1) ||
      frames < (is_warm ? MAX (MIN_WINDOW_FRAMES / brevity, 2)
                        : run->memories->len + 8) ||
      g_get_monotonic_time () - run->window_start_time <
          WINDOW_MICROSECONDS / brevity)
    return GST_PAD_PROBE_OK;

  const gdouble kernels = kernel_time (buffer);
  const gint64 now = g_get_monotonic_time ();
  if (is_warm) {
    run->wall[run->windows] = (now - run->window_start_time) / 1e6 / frames;
    run->kernels[run->windows] = kernels;
    run->timed_frames += frames;
    run->timed_seconds += run->wall[run->windows] * frames;
    g_atomic_int_inc (&run->windows);
  }
  run->window_start_time = now;
  run->window_start_frame = run->received;
  return GST_PAD_PROBE_OK;
}

static gboolean
play (GstElement *pipeline, GstCaps *caps, Run *run, GError **error)
{
  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), "source");
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (sink, "sink");
  g_autoptr (GstContext) shared = gst_cl_context_share (bench_context ());
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  gst_app_src_set_caps (GST_APP_SRC (source), caps);
  gst_app_src_set_callbacks (GST_APP_SRC (source),
      &(GstAppSrcCallbacks){ .need_data = feed }, run, NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, receive, run, NULL);
  gst_element_set_context (pipeline, shared);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, error, NULL);
  return GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS;
}

BenchInput *
bench_input_new (const BenchFrames *frames)
{
  BenchInput *input = g_new (BenchInput, 1);
  g_autoptr (GPtrArray) all = bench_make_frames (frames);

  input->frames = *frames;
  input->memories =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_memory_unref);
  for (guint i = 0; i < all->len; i++)
    g_ptr_array_add (
        input->memories, make_memory (frames->memory, all->pdata[i]));
  return input;
}

void
bench_input_free (BenchInput *input)
{
  g_ptr_array_unref (input->memories);
  g_free (input);
}

BenchTime
bench_pipeline (const BenchFrames *frames, const gchar *launch)
{
  g_autoptr (BenchInput) input = bench_input_new (frames);

  return bench_input_run (input, launch);
}

BenchTime
bench_input_run (BenchInput *input, const gchar *launch)
{
  const BenchFrames *frames = &input->frames;
  g_autoptr (GstCaps) caps = bench_make_caps (frames);
  g_autofree gchar *ending = bench_describe_ending (frames);
  g_autofree gchar *text = g_strdup_printf (
      "appsrc name=source format=time ! %s ! %s", launch, ending);
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) pipeline =
      gst_parse_launch_full (text, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  Run run = { frames, input->memories };

  if (frames->memory == BENCH_DEVICE)
    gst_caps_set_features_simple (
        caps, gst_caps_features_new_single (GST_CAPS_FEATURE_MEMORY_OPENCL));
  /* Batches finish in bursts, which would mislead a median. */
  if (pipeline && play (pipeline, caps, &run, &error))
    return (BenchTime){ frames->batch > 1 ? run.timed_seconds / run.timed_frames
                                          : bench_median (run.wall, WINDOWS),
      bench_median (run.kernels, WINDOWS) };
  bench_skip (launch, error->message);
  return (BenchTime){ NAN, NAN };
}
