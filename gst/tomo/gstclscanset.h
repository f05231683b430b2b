/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The angles, rows and timestamps of a set of projections, and what they become
 * in its sinograms. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* All zeros is an empty set. */
typedef struct {
  guint count;
  GArray *angles; /* NULL if the projections have none */
  guint first_row;
  GstClockTime start, last, last_duration;
} GstClScanSet;

void gst_cl_scan_set_clear (GstClScanSet *self);

gboolean gst_cl_scan_set_add (
    GstClScanSet *self, GstBuffer *projection, GError **error);

/* Returns an empty buffer with the scan meta and timestamps for one of @rows
 * sinograms. They share the time that the projections took. If @is_delayed,
 * they start one share after the last projection, and not with the first. */
GstBuffer *gst_cl_scan_set_describe (
    const GstClScanSet *self, guint row, guint rows, gboolean is_delayed);

G_END_DECLS
