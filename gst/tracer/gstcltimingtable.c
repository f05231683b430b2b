/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcltimingtable.h"

#include <string.h>

/* Percentiles are exact up to this count, and from a uniform sample beyond. */
enum {
  MAX_SAMPLES = 8192,
};

typedef struct {
  gchar *element;
  const gchar *name; /* interned */
  GstClCommandKind kind;
  guint64 count, total;
  /* For rates, which leave out the first launch: a compile may follow it. */
  guint64 launches, frames;
  guint64 second_start, last_start, frames_between;
  guint last_frames;
  gsize last_frames_id;
  GArray *samples;
} Row;

struct _GstClTimingTable {
  GPtrArray *rows; /* in order of appearance */
  GHashTable *index;
  GRand *random;

  /* The time from the first kernel on, apart from compiles. */
  guint64 busy, idle;
  guint64 idle_since_kernel; /* counts only if another kernel follows */
  guint64 counted_until;     /* 0 before the first kernel */
};

static void
row_free (gpointer data)
{
  Row *row = data;

  g_array_unref (row->samples);
  g_free (row->element);
  g_free (row);
}

static guint
row_hash (gconstpointer data)
{
  const Row *row = data;

  return g_str_hash (row->element) ^ g_str_hash (row->name);
}

static gboolean
row_equal (gconstpointer a, gconstpointer b)
{
  const Row *first = a, *second = b;

  return g_str_equal (first->element, second->element) &&
      g_str_equal (first->name, second->name);
}

GstClTimingTable *
gst_cl_timing_table_new (void)
{
  GstClTimingTable *table = g_new0 (GstClTimingTable, 1);

  table->rows = g_ptr_array_new_with_free_func (row_free);
  table->index = g_hash_table_new (row_hash, row_equal);
  table->random = g_rand_new_with_seed (1);
  return table;
}

void
gst_cl_timing_table_free (GstClTimingTable *table)
{
  g_hash_table_unref (table->index);
  g_ptr_array_unref (table->rows);
  g_rand_free (table->random);
  g_free (table);
}

/* Takes a kernel or a compile. Where they overlap, the time counts once. */
static void
add_device_time (GstClTimingTable *table, const GstClTiming *timing)
{
  const gboolean is_kernel = timing->kind == GST_CL_COMMAND_KERNEL;

  if (is_kernel && table->counted_until == 0)
    table->counted_until = timing->start;
  if (table->counted_until == 0 || timing->end <= table->counted_until)
    return;

  const guint64 start = MAX (timing->start, table->counted_until);
  table->idle_since_kernel += start - table->counted_until;
  table->counted_until = timing->end;
  if (is_kernel) {
    table->busy += timing->end - start;
    table->idle += table->idle_since_kernel;
    table->idle_since_kernel = 0;
  }
}

static void
add_frames (Row *row, const GstClTiming *timing)
{
  /* The pieces of a long launch all work on the same frames. */
  if (row->launches > 0 && timing->frames_id == row->last_frames_id)
    return;

  row->last_frames_id = timing->frames_id;
  if (row->launches++ <= 1)
    row->second_start = timing->start;
  else
    row->frames_between += row->last_frames;
  row->frames += row->last_frames = timing->frames;
  row->last_start = timing->start;
}

void
gst_cl_timing_table_add (GstClTimingTable *table, const GstClTiming *timing)
{
  const Row key = { (gchar *) timing->element, timing->name };
  const guint64 duration = timing->end - timing->start;
  Row *row = g_hash_table_lookup (table->index, &key);

  if (!row) {
    row = g_new0 (Row, 1);
    row->element = g_strdup (timing->element);
    row->name = g_intern_string (timing->name);
    row->kind = timing->kind;
    row->samples = g_array_new (FALSE, FALSE, sizeof (guint64));
    g_ptr_array_add (table->rows, row);
    g_hash_table_add (table->index, row);
  }

  if (timing->kind == GST_CL_COMMAND_KERNEL ||
      timing->kind == GST_CL_COMMAND_COMPILE)
    add_device_time (table, timing);
  add_frames (row, timing);
  row->count++;
  row->total += duration;
  if (row->count <= MAX_SAMPLES) {
    g_array_append_val (row->samples, duration);
    return;
  }
  const guint64 place = g_rand_double (table->random) * row->count;
  if (place < MAX_SAMPLES)
    g_array_index (row->samples, guint64, place) = duration;
}

static gint
compare_durations (gconstpointer a, gconstpointer b)
{
  const guint64 first = *(const guint64 *) a, second = *(const guint64 *) b;

  return (first > second) - (first < second);
}

/* By nearest rank, in microseconds. */
static gdouble
percentile (const GArray *sorted, guint percent)
{
  const guint rank = (sorted->len * percent + 99) / 100;

  return g_array_index (sorted, guint64, rank - 1) / 1e3;
}

/* The rows of the host, or those of the device. */
static void
append_rows (GString *text, const GPtrArray *rows, gboolean on_host)
{
  const gchar *heading = on_host ? "on the host" : "command";
  gint element_width = strlen ("element"), name_width = strlen ("on the host");
  guint64 total = 0, count = 0;

  for (guint i = 0; i < rows->len; i++) {
    const Row *row = rows->pdata[i];

    element_width = MAX (element_width, (gint) strlen (row->element));
    name_width = MAX (name_width, (gint) strlen (row->name));
    if (GST_CL_COMMAND_IS_ON_HOST (row->kind) == on_host) {
      total += row->total;
      count++;
    }
  }
  if (count == 0)
    return;

  g_string_append_printf (text, "\n%-*s  %-*s %8s %10s %10s %10s %7s\n",
      element_width, "element", name_width, heading, "count", "mean us",
      "median us", "p99 us", "share");
  for (guint i = 0; i < rows->len; i++) {
    const Row *row = rows->pdata[i];

    if (GST_CL_COMMAND_IS_ON_HOST (row->kind) != on_host)
      continue;
    g_array_sort (row->samples, compare_durations);
    g_string_append_printf (text,
        "%-*s  %-*s %8" G_GUINT64_FORMAT " %10.1f %10.1f %10.1f %6.1f%%\n",
        element_width, row->element, name_width, row->name, row->count,
        row->total / 1e3 / row->count, percentile (row->samples, 50),
        percentile (row->samples, 99), 100.0 * row->total / MAX (total, 1));
  }
}

/* The kernel of an element that saw the most frames, or the first such. */
static gboolean
counts_frames (const GPtrArray *rows, guint index)
{
  const Row *row = rows->pdata[index];

  for (guint i = 0; i < rows->len; i++) {
    const Row *other = rows->pdata[i];

    if (other->kind == GST_CL_COMMAND_KERNEL &&
        g_str_equal (other->element, row->element) &&
        (other->frames > row->frames ||
            (other->frames == row->frames && i < index)))
      return FALSE;
  }
  return row->kind == GST_CL_COMMAND_KERNEL;
}

static void
append_rates (GString *text, const GstClTimingTable *table)
{
  const guint64 span = table->busy + table->idle;

  if (span == 0)
    return;
  g_string_append_c (text, '\n');
  for (guint i = 0; i < table->rows->len; i++) {
    const Row *row = table->rows->pdata[i];

    if (row->last_start > row->second_start && counts_frames (table->rows, i))
      g_string_append_printf (text,
          "%s: %" G_GUINT64_FORMAT " frames, %.1f a second\n", row->element,
          row->frames,
          row->frames_between * 1e9 / (row->last_start - row->second_start));
  }
  g_string_append_printf (text,
      "The device was busy with kernels for %.1f%% of %.3f s, compiles "
      "aside.\n",
      100.0 * table->busy / span, span / 1e9);
}

gchar *
gst_cl_timing_table_finish (GstClTimingTable *table)
{
  GString *text = g_string_new (NULL);

  append_rows (text, table->rows, FALSE);
  append_rows (text, table->rows, TRUE);
  append_rates (text, table);

  g_hash_table_remove_all (table->index);
  g_ptr_array_set_size (table->rows, 0);
  *table = (GstClTimingTable){ table->rows, table->index, table->random };
  return g_string_free (text, FALSE);
}
