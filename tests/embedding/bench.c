/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clkernel beside the same filters built in. */
#include "tests/bench/bench.h"

static const struct {
  const gchar *name, *built_in, *statements;
} cases[] = {
  { "clkernel-sobel", "clsobel",
      "floatN gx = at(1,-1).luma - at(-1,-1).luma + 2 * (at(1,0).luma - "
      "at(-1,0).luma) + (at(1,1).luma - at(-1,1).luma);"
      "floatN gy = at(-1,1).luma + at(1,1).luma + 2 * at(0,1).luma - "
      "(at(-1,-1).luma + at(1,-1).luma + 2 * at(0,-1).luma);"
      "r = g = b = 0.5f * fast_sqrt(gx * gx + gy * gy);" },
  { "clkernel-scalar-sobel", "clsobel",
      "float gx = at(1,-1).luma - at(-1,-1).luma + 2 * (at(1,0).luma - "
      "at(-1,0).luma) + (at(1,1).luma - at(-1,1).luma);"
      "float gy = at(-1,1).luma + at(1,1).luma + 2 * at(0,1).luma - "
      "(at(-1,-1).luma + at(1,-1).luma + 2 * at(0,-1).luma);"
      "r = g = b = 0.5f * native_sqrt(gx * gx + gy * gy);" },
  { "clkernel-sepia", "clsepia",
      "floatN v = at(0,0).luma;"
      "r = v < 0.085f ? (((-3605.984f * v + 708.7939f) * v - 50.93341f) * v + "
      "3.116672f) * v + 8.95663e-4f"
      " : (((-0.1991615f * v + 0.6621023f) * v - 0.9069088f) * v + 1.411847f) "
      "* v + 0.03277428f;"
      "g = 0.99f * ((((0.1323156f * v - 0.3903106f) * v + 0.4654831f) * v + "
      "0.7926372f) * v - 0.001104567f);"
      "b = 0.92f * (((-0.05854013f * v + 1.027555f) * v + 0.03219686f) * v - "
      "6.0827e-4f);" },
};

void
bench_run (void)
{
  static const gchar *const formats[] = { "RGBA", "I420" };

  for (const struct BenchSize *size = bench_sizes; size->width; size++) {
    for (guint i = 0; i < G_N_ELEMENTS (formats) * G_N_ELEMENTS (cases); i++) {
      const BenchFrames frames = { formats[i % 2], size->width, size->height,
        bench_on_cpu () ? BENCH_PAGEABLE : BENCH_DEVICE };
      g_autofree gchar *launch =
          g_strdup_printf ("clkernel source=\"%s\"", cases[i / 2].statements);

      if (bench_wants (cases[i / 2].name, &frames))
        bench_report (cases[i / 2].name, &frames,
            bench_pipeline (&frames, launch),
            bench_pipeline (&frames, "benchcopy"), cases[i / 2].built_in,
            bench_pipeline (&frames, cases[i / 2].built_in).wall);
    }
  }
}
