/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclmemoryring.h"

enum {
  SMALLEST_MEMORY = 4096,
  /* Sending this much costs no more than a launch does. */
  SMALL_MEMORY = 256 << 10,
};

/* All of a memory is uploaded, so one that is far too large is not kept. */
static gboolean
suits (const GstMemory *memory, gsize size)
{
  return memory->size >= size &&
      (memory->size <= SMALL_MEMORY || memory->size / 8 <= size);
}

static gsize
with_room_to_grow (gsize size)
{
  return MAX (
      size + (size <= SMALL_MEMORY / 2 ? size : size / 4), SMALLEST_MEMORY);
}

gboolean
gst_cl_memory_ring_map_next (GstClMemoryRing *ring, GstClContext *context,
    gsize size, GstMapInfo *map, GError **error)
{
  const guint next = (ring->current + 1) % G_N_ELEMENTS (ring->memories);
  GstMemory **memory = &ring->memories[next];

  if (*memory && !suits (*memory, size))
    g_clear_pointer (memory, gst_memory_unref);
  if (!*memory)
    *memory = gst_cl_memory_new (context, with_room_to_grow (size), error);
  if (!*memory)
    return FALSE;
  if (!gst_memory_map (*memory, map, GST_MAP_WRITE)) {
    GST_CL_SET_ERROR (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE,
        "The regions or overlays of a frame could not be sent to the device.");
    return FALSE;
  }
  ring->current = next;
  return TRUE;
}

void
gst_cl_memory_ring_clear (GstClMemoryRing *ring)
{
  for (guint i = 0; i < G_N_ELEMENTS (ring->memories); i++)
    g_clear_pointer (&ring->memories[i], gst_memory_unref);
}
