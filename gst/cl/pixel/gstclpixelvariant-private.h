/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstclpixelpass.h"

/* The rows that a CPU work item sweeps. */
#define GST_CL_PIXEL_CPU_BAND 4

/* The frames on one side of a kernel, as far as its code depends on them. */
typedef struct {
  const GstVideoFormatInfo *format;
  GstVideoColorRange range;
  GstVideoColorMatrix matrix;
  GstVideoChromaSite chroma_site;
  GstVideoTransferFunction transfer; /* PQ, HLG, linear, or else unknown */
  gsize alignment;                   /* of every row, in bytes */
} GstClPixelSide;

/* Everything that specialises the pixel layer. It has no padding, so it can be
 * compared with memcmp(). */
typedef struct {
  GstClPixelSide in, out;
  gboolean is_cpu;
  gboolean has_ptx;
  guint lanes;
  guint gpu_rows;
  guint item_blocks; /* side by side in a GPU's work item */
  guint reach;
  gboolean bridges;
  gboolean resizes;
  gboolean ragged; /* some blocks hang over the right or bottom edge */
  guint fields; /* 2 to work on each field as on a frame of its own, else 1 */
  gboolean is_lone_field, is_bottom_field;
  gsize has_spare_chroma_row;
} GstClPixelVariant;

/* @out is NULL for a kernel that only reads. @resizes is set for any kernel
 * with a range of its own, whose sizes may differ. */
GstClPixelVariant gst_cl_pixel_variant_choose (const GstClPixelTraits *traits,
    const GstClDeviceInfo *device, const GstClFrame *in, const GstClFrame *out,
    gboolean resizes);

/* The work items for each field of a frame of @info. */
GstClRange gst_cl_pixel_variant_get_range (const GstClPixelVariant *variant,
    const GstClDeviceInfo *device, const GstVideoInfo *info);
