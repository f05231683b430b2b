/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a pad can tell of the pipeline around it. */
#pragma once

#include <gst/gst.h>

/* Counts the pads on the other side of @pad's element, and gives the last. */
static inline guint
gst_cl_pad_count_links (GstPad *pad, GValue *last)
{
  g_autoptr (GstIterator) links = gst_pad_iterate_internal_links (pad);
  guint count = 0;

  while (links && gst_iterator_next (links, last) == GST_ITERATOR_OK)
    count++;
  return count;
}

static inline gboolean
gst_cl_pad_peer_is_live (GstPad *pad)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean is_live = FALSE;

  if (gst_pad_peer_query (pad, query))
    gst_query_parse_latency (query, &is_live, NULL, NULL);
  return is_live;
}
