/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Memories for data that the host writes anew for each frame. They take turns,
 * so that it waits for no earlier frame and rarely allocates. */
#pragma once

#include <gst/cl/cl.h>

/* Start it with all zeros. */
typedef struct {
  GstMemory *memories[4];
  guint current;
} GstClMemoryRing;

/* Makes the next memory current, with at least @size bytes, and maps it for
 * writing. After a failure the current one is as it was. */
gboolean gst_cl_memory_ring_map_next (GstClMemoryRing *ring,
    GstClContext *context, gsize size, GstMapInfo *map, GError **error);

static inline GstMemory *
gst_cl_memory_ring_get_current (const GstClMemoryRing *ring)
{
  return ring->memories[ring->current];
}

void gst_cl_memory_ring_clear (GstClMemoryRing *ring);
