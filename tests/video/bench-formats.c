/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Every filter on every format, and then the ten rows farthest from a copy.
 * That is 2,000 rows on a GPU, so it runs only when a pattern starts with
 * "formats". */
#include "tests/bench/bench.h"

static const struct {
  const gchar *name, *launch;
} filters[] = {
  { "formats-sepia", "clsepia" },
  { "formats-sobel", "clsobel" },
  { "formats-sobel-channels", "clsobel mode=channels" },
  { "formats-noise", "clnoise" },
  { "formats-noise-channels", "clnoise mode=channels" },
  { "formats-mask", "clmask" },
  { "formats-convert",
      "clconvert ! capsfilter caps=video/x-raw(ANY),format=BGRA" },
  { "formats-clkernel",
      "clkernel source=\"r = 1 - r; g = 1 - g; b = 1 - b;\"" },
};

typedef struct {
  const gchar *name;
  BenchFrames frames;
  BenchTime time, limit;
} Row;

static gint
by_distance (gconstpointer a, gconstpointer b)
{
  const Row *first = a, *second = b;
  const gdouble difference = first->time.kernels / first->limit.kernels -
      second->time.kernels / second->limit.kernels;

  return (difference < 0) - (difference > 0);
}

static void
time_format (GArray *rows, const BenchFrames *frames)
{
  g_autoptr (BenchInput) input = NULL;
  BenchTime limit = { NAN, NAN };

  for (guint f = 0; f < G_N_ELEMENTS (filters); f++) {
    const gboolean needs_color =
        f == 0 || g_str_has_suffix (filters[f].name, "channels");

    if (!bench_wants (filters[f].name, frames) ||
        (needs_color && g_str_has_prefix (frames->format, "GRAY")))
      continue;
    if (!input) {
      input = bench_input_new (frames);
      limit = bench_input_run (input, "benchcopy");
    }

    const Row row = { filters[f].name, *frames,
      bench_input_run (input, filters[f].launch), limit };
    bench_report (row.name, frames, row.time, limit, NULL, NAN);
    g_array_append_val (rows, row);
  }
}

void
bench_run (void)
{
  g_auto (GStrv) formats = g_strsplit (GST_CL_FORMATS_ALL, ", ", -1);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));

  if (!bench_is_named ("formats"))
    return;
  for (BenchMemory memory = BENCH_DEVICE; memory <= BENCH_PAGEABLE; memory++)
    for (const struct BenchSize *size = bench_sizes; size->width; size++)
      for (gchar **format = formats; *format; format++)
        time_format (
            rows, &(BenchFrames){ *format, size->width, size->height, memory });

  g_array_sort (rows, by_distance);
  g_print ("# farthest from a copy\n");
  for (guint i = 0; i < MIN (rows->len, 10); i++) {
    const Row *row = &g_array_index (rows, Row, i);
    bench_report (row->name, &row->frames, row->time, row->limit, NULL, NAN);
  }
}
