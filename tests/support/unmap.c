/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GStreamer 1.28 clears a GstMapInfo's pointers when it is unmapped. These take
 * the library's place, so that code which reads them fails on 1.22 too. */
#define _GNU_SOURCE
#include "real.h"

#include <gst/gst.h>

#define UNMAP_AND_CLEAR(unmap, object, info) \
  REAL (unmap) (object, info); \
  (info)->memory = NULL; \
  (info)->data = NULL

void
gst_memory_unmap (GstMemory *mem, GstMapInfo *info)
{
  UNMAP_AND_CLEAR (gst_memory_unmap, mem, info);
}

void
gst_buffer_unmap (GstBuffer *buffer, GstMapInfo *info)
{
  UNMAP_AND_CLEAR (gst_buffer_unmap, buffer, info);
}
