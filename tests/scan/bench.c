/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Times the whole reconstruction, from 16-bit projections in host memory to
 * slices in host memory, beside scikit-image's iradon. */
#include <gio/gio.h>

#include "tests/bench/bench.h"

typedef struct {
  gint bins, rows, angles;
} Size;

static const Size gpu_sizes[] = { { 2048, 2048, 2048 }, { 1001, 700, 901 },
  { 0 } };
static const Size cpu_sizes[] = { { 512, 256, 504 }, { 301, 100, 181 }, { 0 } };

/* Attenuations from 0.2 to 1.4, under a flat-level of 65535. */
static void
fill_with_counts (const GstVideoInfo *info, guint8 *data, GRand *random)
{
  guint32 state = g_rand_int (random);

  for (gsize i = 0; i < info->size / 2; i++) {
    state = state * 1664525 + 1013904223;
    ((guint16 *) data)[i] = 16384 + (state >> 17);
  }
}

/* Seconds a slice, by $PYTHON or the system's Python. */
static gdouble
time_iradon (const Size *size)
{
  static const gchar script[] =
      "import sys, timeit, numpy\n"
      "from skimage.transform import iradon\n"
      "sinogram = numpy.random.rand(*map(int, sys.argv[1:])).astype('f4')\n"
      "print(min(timeit.repeat(lambda: iradon(sinogram), number=1, repeat=3)))";
  const gchar *python = g_getenv ("PYTHON");
  g_autofree gchar *bins = g_strdup_printf ("%d", size->bins);
  g_autofree gchar *angles = g_strdup_printf ("%d", size->angles);
  g_autofree gchar *output = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GSubprocess) process = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
      &error, python ? python : "/usr/bin/python3", "-c", script, bins, angles,
      NULL);

  if (process &&
      g_subprocess_communicate_utf8 (
          process, NULL, NULL, &output, NULL, &error) &&
      g_subprocess_wait_check (process, NULL, &error))
    return g_ascii_strtod (output, NULL);
  bench_skip ("scikit-image", error->message);
  return NAN;
}

static void
run_scan (const Size *size, BenchMemory memory, const gchar *precision)
{
  const BenchFrames frames = { "GRAY16_LE", size->bins, size->rows, memory,
    .batch = size->rows, .fill = fill_with_counts };
  g_autofree gchar *name =
      g_strdup_printf ("scan-%s-%d", precision, size->angles);
  g_autofree gchar *launch = g_strdup_printf (
      "clflatfield flat-level=65535 ! clsinogram projections=%d ! clringfilter "
      "! clrampfilter ! clbackproject precision=%s",
      size->angles, precision);

  if (!bench_wants (name, &frames))
    return;

  const BenchTime ours = bench_pipeline (&frames, launch);
  bench_report (name, &frames, ours, (BenchTime){ NAN, NAN },
      bench_on_cpu () ? "scikit-image iradon" : NULL,
      bench_on_cpu () ? time_iradon (size) : NAN);
  g_print ("#   %.2f s for the %d slices of a scan\n", ours.wall * size->rows,
      size->rows);
}

void
bench_run (void)
{
  for (const Size *size = bench_on_cpu () ? cpu_sizes : gpu_sizes; size->bins;
       size++)
    for (BenchMemory memory = BENCH_POOL; memory <= BENCH_PAGEABLE; memory++)
      run_scan (size, memory, bench_on_cpu () ? "single" : "half");
}
