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
  guint64 count;
  guint64 total;
  GArray *samples;
} Row;

struct _GstClTimingTable {
  GPtrArray *rows; /* in order of appearance */
  GHashTable *index;
  GRand *random;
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
  GstClTimingTable *table = g_new (GstClTimingTable, 1);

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
    row->samples = g_array_new (FALSE, FALSE, sizeof (guint64));
    g_ptr_array_add (table->rows, row);
    g_hash_table_add (table->index, row);
  }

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

gchar *
gst_cl_timing_table_finish (GstClTimingTable *table)
{
  gint element_width = strlen ("element"), name_width = strlen ("command");
  guint64 total = 0;

  if (table->rows->len == 0)
    return NULL;

  for (guint i = 0; i < table->rows->len; i++) {
    const Row *row = table->rows->pdata[i];
    element_width = MAX (element_width, (gint) strlen (row->element));
    name_width = MAX (name_width, (gint) strlen (row->name));
    total += row->total;
  }

  GString *text = g_string_new (NULL);
  g_string_append_printf (text, "%-*s  %-*s %8s %10s %10s %10s %7s\n",
      element_width, "element", name_width, "command", "count", "mean us",
      "median us", "p99 us", "share");
  for (guint i = 0; i < table->rows->len; i++) {
    const Row *row = table->rows->pdata[i];
    g_array_sort (row->samples, compare_durations);
    g_string_append_printf (text,
        "%-*s  %-*s %8" G_GUINT64_FORMAT " %10.1f %10.1f %10.1f %6.1f%%\n",
        element_width, row->element, name_width, row->name, row->count,
        row->total / 1e3 / row->count, percentile (row->samples, 50),
        percentile (row->samples, 99), 100.0 * row->total / MAX (total, 1));
  }

  g_hash_table_remove_all (table->index);
  g_ptr_array_set_size (table->rows, 0);
  return g_string_free (text, FALSE);
}
