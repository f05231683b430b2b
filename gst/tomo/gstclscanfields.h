/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fields of a frame's scan meta, as plain numbers. */
#pragma once

#include <gst/cl/cl.h>
#include <gst/common/gstclscanmeta.h>

G_BEGIN_DECLS

/* Fields that only this plugin reads. */

/* GArray of guint: the place of each line of a sinogram among the planned
 * projections, if some are left out */
#define GST_CL_SCAN_META_INDICES "indices"
/* uint: how many rows of the scan are in memory at a time */
#define GST_CL_SCAN_META_HELD_ROWS "held-rows"
/* double: that of an axis that was measured; infinite if none was found */
#define GST_CL_SCAN_META_UNCERTAINTY "axis-uncertainty"
/* int, uint: the detector column of a widened sinogram's first bin, and the
 * detector's width */
#define GST_CL_SCAN_META_FIRST_COLUMN "first-column"
#define GST_CL_SCAN_META_DETECTOR_COLUMNS "detector-columns"

/* Copies @list, a GstValueArray of numbers, to an array of doubles. @source
 * names it in the error. Returns NULL unless it has a finite number for each of
 * @rows. */
GArray *gst_cl_angles_from_value (
    const GValue *list, guint rows, const gchar *source, GError **error);

/* A numeric field of any type, or NAN if the frame has none. */
gdouble gst_cl_scan_meta_get_number (GstBuffer *frame, const gchar *field);

/* The same for a count or a row, or 0. */
guint gst_cl_scan_meta_get_count (GstBuffer *frame, const gchar *field);

/* Returns the angle list that a sinogram carries, or NULL. */
const GValue *gst_cl_scan_meta_get_angles (GstBuffer *sinogram);

/* Notes the filter's settings of these NULL-terminated @names on @frame. */
void gst_cl_scan_meta_record_settings (
    GstBuffer *frame, GstClFilter *filter, const gchar *const *names);

G_END_DECLS
