/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

const struct BenchSize bench_sizes[] = {
  { 640, 360 },
  { 1365, 767 },
  { 1920, 1080 },
  { 3840, 2160 },
  { 7680, 4320 },
  { 0, 0 },
};

const gchar *const bench_memory_names[] = { "device", "pool", "pageable" };

static GstClContext *context;
static gchar **patterns;

GstClContext *
bench_context (void)
{
  return context;
}

gboolean
bench_on_cpu (void)
{
  return gst_cl_context_get_device (context)->is_cpu;
}

static gchar *
row_name (const gchar *name, const BenchFrames *frames)
{
  return g_strdup_printf ("%s %s %dx%d %s", name, frames->format, frames->width,
      frames->height, bench_memory_names[frames->memory]);
}

static gboolean
is_selected (const gchar *name, const BenchFrames *frames, gsize same_start)
{
  g_autofree gchar *row = row_name (name, frames);

  if (bench_on_cpu () && frames->memory != BENCH_PAGEABLE)
    return FALSE;
  for (gchar **pattern = patterns; *pattern; pattern++) {
    g_autofree gchar *anywhere = g_strconcat ("*", *pattern, "*", NULL);
    if (strncmp (*pattern, name, same_start) == 0 &&
        g_pattern_match_simple (anywhere, row))
      return TRUE;
  }
  return !*patterns && same_start == 0;
}

gboolean
bench_wants (const gchar *name, const BenchFrames *frames)
{
  return is_selected (name, frames, 0);
}

gboolean
bench_names (const gchar *name, const BenchFrames *frames)
{
  return is_selected (name, frames, strcspn (name, "-"));
}

static gint
compare_doubles (gconstpointer a, gconstpointer b)
{
  const gdouble first = *(const gdouble *) a, second = *(const gdouble *) b;

  return (first > second) - (first < second);
}

gdouble
bench_median (gdouble *values, guint count)
{
  if (count == 0)
    return NAN;
  qsort (values, count, sizeof (gdouble), compare_doubles);
  return values[count / 2];
}

void
bench_skip (const gchar *what, const gchar *why)
{
  static GHashTable *said;

  if (!said)
    said = g_hash_table_new (g_str_hash, g_str_equal);
  if (g_hash_table_add (said, (gpointer) g_intern_string (what)))
    g_print ("# skipped %s: %s\n", what, why);
}

static void
print_cell (gdouble value, gint decimals)
{
  if (isnan (value))
    g_print (" %9s", "-");
  else
    g_print (" %9.*f", decimals, value);
}

void
bench_report (const gchar *name, const BenchFrames *frames, BenchTime ours,
    BenchTime limit, const gchar *peer, gdouble peer_time)
{
  static gboolean has_header;
  g_autofree gchar *row = row_name (name, frames);

  if (!has_header)
    g_print ("# %s; microseconds a frame\n%-54s %9s %9s %9s %9s %9s %9s  %s\n",
        gst_cl_context_get_device (context)->name, "", "pipeline", "x copy",
        "kernels", "x copy", "peer", "speed-up", "peer");
  has_header = TRUE;

  g_print ("%-54s", row);
  print_cell (ours.wall * 1e6, 1);
  print_cell (ours.wall / limit.wall, 2);
  print_cell (ours.kernels * 1e6, 1);
  print_cell (ours.kernels / limit.kernels, 2);
  print_cell (peer ? peer_time * 1e6 : NAN, 1);
  print_cell (peer ? peer_time / ours.wall : NAN, 2);
  g_print ("  %s\n", peer ? peer : "");
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  /* A peer that refuses its job closes the pipe to it. */
  signal (SIGPIPE, SIG_IGN);
  patterns = argv + 1;
  context = gst_cl_context_new (NULL, &error);
  if (!context) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }
  bench_register_copy ();
  bench_run ();
  gst_object_unref (context);
  return EXIT_SUCCESS;
}
