/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcltable.h"

#include <string.h>

void
gst_cl_table_begin (GstClTable *table)
{
  if (!table->words) {
    table->words = g_array_new (FALSE, TRUE, sizeof (gint32));
    table->uploaded = g_array_new (FALSE, TRUE, sizeof (gint32));
  }
  g_array_set_size (table->words, 0);
}

gint
gst_cl_table_append (GstClTable *table, gconstpointer data, gsize bytes)
{
  const guint index = table->words->len, count = bytes / sizeof (gint32);

  if (data)
    g_array_append_vals (table->words, data, count);
  else
    g_array_set_size (table->words, index + count);
  return index;
}

GstMemory *
gst_cl_table_upload (GstClTable *table, GstClContext *context, GError **error)
{
  GArray *words = table->words;
  const gsize bytes = words->len * sizeof (gint32);

  if (words->len == table->uploaded->len &&
      memcmp (words->data, table->uploaded->data, bytes) == 0)
    return gst_cl_memory_ring_get_current (&table->ring);

  GstMapInfo map;
  if (!gst_cl_memory_ring_map_next (&table->ring, context, bytes, &map, error))
    return NULL;
  memcpy (map.data, words->data, bytes);
  gst_memory_unmap (map.memory, &map);

  table->words = table->uploaded;
  table->uploaded = words;
  return gst_cl_memory_ring_get_current (&table->ring);
}

void
gst_cl_table_clear (GstClTable *table)
{
  gst_cl_memory_ring_clear (&table->ring);
  g_clear_pointer (&table->words, g_array_unref);
  g_clear_pointer (&table->uploaded, g_array_unref);
}
