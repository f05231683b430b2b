/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What needs a process of its own: start-up time and the tracer's cost. For
 * each, this program runs itself. */
#include <gst/app/gstappsink.h>

#include "tests/bench/bench.h"

#define CHAIN "clsobel ! clsepia ! clnoise ! clmask"
#define TASK_VARIABLE "GST_CL_BENCH_TASK"

enum {
  REPEATS = 3,
};

static BenchFrames
frames_of_size (gint width, gint height)
{
  return (BenchFrames){ "RGBA", width, height,
    bench_on_cpu () ? BENCH_PAGEABLE : BENCH_DEVICE };
}

/* From an open context to the first frame in host memory. */
static gdouble
time_first_frame (const gchar *chain)
{
  g_autoptr (GstContext) shared = gst_cl_context_share (bench_context ());
  g_autofree gchar *launch = g_strdup_printf (
      "videotestsrc pattern=black num-buffers=1 ! %s ! appsink name=sink",
      chain);
  guint8 byte;

  if (!gst_cl_context_open (bench_context (), NULL))
    return NAN;

  const gint64 start = g_get_monotonic_time ();
  g_autoptr (GstElement) pipeline = gst_parse_launch (launch, NULL);
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  gst_element_set_context (pipeline, shared);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstSample) sample =
      gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 60 * GST_SECOND);
  const gboolean arrived = sample &&
      gst_buffer_extract (gst_sample_get_buffer (sample), 0, &byte, 1);
  const gint64 end = g_get_monotonic_time ();

  gst_element_set_state (pipeline, GST_STATE_NULL);
  return arrived ? (end - start) / 1e6 : NAN;
}

/* Runs @task with one more @variable in the environment. */
static gdouble
run_task (const gchar *task, const gchar *variable, const gchar *value)
{
  g_auto (GStrv) environment = g_environ_setenv (
      g_environ_setenv (g_get_environ (), TASK_VARIABLE, task, TRUE), variable,
      value, TRUE);
  g_autofree gchar *output = NULL;

  if (!g_spawn_sync (NULL, (gchar *[]){ "/proc/self/exe", NULL }, environment,
          G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL, NULL, NULL))
    return NAN;
  return g_ascii_strtod (output, NULL);
}

static void
report_start_up (const gchar *name, const gchar *filter, gint width,
    gint height, gboolean is_cold)
{
  const BenchFrames frames = { "I420", width, height, BENCH_PAGEABLE };
  g_autofree gchar *caps = bench_describe_frames (&frames);
  g_autofree gchar *chain = g_strdup_printf ("%s ! %s", caps, filter);
  gdouble times[REPEATS];

  if (!bench_wants (name, &frames))
    return;
  /* When warm, the median leaves out the run that fills the driver's cache. */
  for (guint i = 0; i < REPEATS; i++)
    times[i] = bench_on_cpu ()
        ? run_task (chain, "POCL_KERNEL_CACHE", is_cold ? "0" : "1")
        : run_task (chain, "CUDA_CACHE_DISABLE", is_cold ? "1" : "0");
  bench_report (name, &frames,
      (BenchTime){ bench_median (times, REPEATS), NAN },
      (BenchTime){ NAN, NAN }, NULL, NAN);
}

static void
report_tracer (void)
{
  const BenchFrames frames = frames_of_size (3840, 2160);
  gdouble traced[REPEATS], plain[REPEATS];

  if (!bench_wants ("traced-sobel", &frames))
    return;
  for (guint i = 0; i < REPEATS; i++) {
    traced[i] = run_task ("stream", "GST_TRACERS", "cltiming");
    plain[i] = run_task ("stream", "GST_TRACERS", "");
  }
  bench_report ("traced-sobel", &frames,
      (BenchTime){ bench_median (traced, REPEATS), NAN },
      (BenchTime){ NAN, NAN }, "no tracer", bench_median (plain, REPEATS));
}

void
bench_run (void)
{
  const gchar *task = g_getenv (TASK_VARIABLE);
  const BenchFrames frames = frames_of_size (3840, 2160);
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (task) {
    g_print ("%s",
        g_ascii_dtostr (digits, sizeof (digits),
            g_str_equal (task, "stream")
                ? bench_pipeline (&frames, "clsobel mode=channels").wall
                : time_first_frame (task)));
    return;
  }
  report_start_up ("first-frame-sepia", "clsepia", 1920, 1080, FALSE);
  report_start_up ("first-frame-chain", CHAIN, 1920, 1080, FALSE);
  report_start_up ("first-frame-cold", CHAIN, 1920, 1080, TRUE);
  report_start_up ("first-frame-cold", CHAIN, 1366, 768, TRUE);
  report_tracer ();
}
