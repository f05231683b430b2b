/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Measures where the rotation axis meets the detector. Host arithmetic only. */
#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

/* A sinogram whose match is this significant shows a sample. */
#define GST_CL_AXIS_SIGNIFICANT 4.5

typedef struct {
  gdouble position;     /* column index + 0.5 */
  gdouble uncertainty;  /* a standard deviation, in columns */
  gdouble significance; /* in standard deviations of a match by chance */
} GstClAxis;

/* @sinogram is grey and ramp-filtered, and has a row for each of @angles, which
 * are degrees. Fails if they cover less than half a turn. Where nothing
 * matches, the significance is 0. */
gboolean gst_cl_axis_measure (const GstVideoFrame *sinogram,
    const GArray *angles, GstClAxis *axis, GError **error);

G_END_DECLS
