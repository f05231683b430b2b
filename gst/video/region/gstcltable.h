/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* 32-bit words for kernels, which the host writes anew for each frame. */
#pragma once

#include <gst/video/gstclmemoryring.h>

/* Start it with all zeros. */
typedef struct {
  GArray *words, *uploaded;
  GstClMemoryRing ring;
} GstClTable;

/* Empties the table. */
void gst_cl_table_begin (GstClTable *table);

/* Appends @bytes, or as many zeros without @data, and returns the index of the
 * first word. Pointers into the table do not survive it. */
gint gst_cl_table_append (GstClTable *table, gconstpointer data, gsize bytes);

static inline gpointer
gst_cl_table_at (const GstClTable *table, gint index)
{
  return &g_array_index (table->words, gint32, index);
}

/* Returns the words in memory that @table owns. Equal ones are not sent again.
 */
GstMemory *gst_cl_table_upload (
    GstClTable *table, GstClContext *context, GError **error);

void gst_cl_table_clear (GstClTable *table);
