/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Holds the projections of a scan as floats, sorted by detector row: on the
 * device as far as they may be, and the rest in host memory. */
#pragma once

#include <gst/cl/cl.h>

G_BEGIN_DECLS

typedef struct _GstClScanStore GstClScanStore;

/* For the frames on @filter's sink pad now. It holds at most @device_bytes on a
 * device with memory of its own. */
GstClScanStore *gst_cl_scan_store_new (
    GstClFilter *filter, guint64 device_bytes, GError **error);

void gst_cl_scan_store_free (GstClScanStore *self);

/* Makes room for @count projections, or says how many rows would fit. */
gboolean gst_cl_scan_store_reserve (
    GstClScanStore *self, guint count, GError **error);

/* Stores projection @index, and makes room if there is none. */
gboolean gst_cl_scan_store_put (GstClScanStore *self, GstClJob *job,
    guint index, const GstClFrame *projection, GError **error);

/* Fills @sinogram with @row of as many projections as it is high. */
gboolean gst_cl_scan_store_get (GstClScanStore *self, GstClJob *job, guint row,
    const GstClFrame *sinogram, GError **error);

G_END_DECLS
