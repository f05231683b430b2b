/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/bench/bench.h"

typedef struct {
  const gchar *name, *format, *launch;
  /* On a CPU, a GStreamer element or an FFmpeg filter; on a GPU, the latter. */
  const gchar *cpu_element, *cpu_ffmpeg, *gpu_ffmpeg;
  const gchar *ffmpeg_format;
} Case;

static const Case cases[] = {
  { "sepia", "RGBA", "clsepia", "coloreffects preset=sepia" },
  { "sepia", "I420", "clsepia" },
  { "sobel-channels", "RGBA", "clsobel mode=channels", "frei0r-filter-sobel",
      NULL, "sobel_opencl", "rgba" },
  { "sobel", "GRAY8", "clsobel", NULL, "sobel", "sobel_opencl", "gray" },
  { "sobel", "I420", "clsobel", NULL, "sobel=planes=1", "sobel_opencl",
      "yuv420p" },
  { "noise-channels", "RGBA", "clnoise mode=channels",
      "frei0r-filter-rgbnoise" },
  { "noise", "RGBA", "clnoise" },
  { "noise", "I420", "clnoise" },
  { "mask", "RGBA", "clmask", "frei0r-filter-alphaspot" },
  { "mask", "I420", "clmask" },
  { "chain", "I420", "clsobel ! clsepia ! clnoise ! clmask" },
};

static gdouble
time_gpu_ffmpeg (const Case *test, const BenchFrames *frames)
{
  if (frames->memory == BENCH_DEVICE)
    return bench_ffmpeg (
        frames, test->ffmpeg_format, "hwupload", test->gpu_ffmpeg);

  g_autofree gchar *filters =
      g_strdup_printf ("hwupload,%s,hwdownload,format=%s", test->gpu_ffmpeg,
          test->ffmpeg_format);
  return bench_ffmpeg (frames, test->ffmpeg_format, "null", filters);
}

static void
run_case (const Case *test, const BenchFrames *frames, BenchTime limit)
{
  const BenchTime ours = bench_pipeline (frames, test->launch);
  const gchar *ffmpeg = bench_on_cpu () ? test->cpu_ffmpeg : test->gpu_ffmpeg;
  g_autofree gchar *peer = NULL;
  gdouble peer_time = NAN;

  if (ffmpeg) {
    peer = g_strconcat ("FFmpeg ", ffmpeg, NULL);
    peer_time = bench_on_cpu ()
        ? bench_ffmpeg (frames, test->ffmpeg_format, "null", ffmpeg)
        : time_gpu_ffmpeg (test, frames);
  } else if (bench_on_cpu () && test->cpu_element) {
    peer = g_strdup (test->cpu_element);
    peer_time = bench_pipeline (frames, peer).wall;
  }
  bench_report (test->name, frames, ours, limit, peer, peer_time);
}

static void
run_format (const BenchFrames *frames)
{
  BenchTime limit = { NAN, NAN };

  for (const Case *test = cases; test < cases + G_N_ELEMENTS (cases); test++) {
    if (!g_str_equal (test->format, frames->format) ||
        !bench_wants (test->name, frames))
      continue;
    if (isnan (limit.wall))
      limit = bench_pipeline (frames, "benchcopy");
    run_case (test, frames, limit);
  }
}

void
bench_run (void)
{
  static const gchar *const formats[] = { "RGBA", "I420", "GRAY8" };

  for (BenchMemory memory = BENCH_DEVICE; memory <= BENCH_PAGEABLE; memory++)
    for (const struct BenchSize *size = bench_sizes; size->width; size++)
      for (guint f = 0; f < G_N_ELEMENTS (formats); f++)
        run_format (
            &(BenchFrames){ formats[f], size->width, size->height, memory });
}
