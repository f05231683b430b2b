/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Launches the kernels that blur a frame, or parts of it. */
#pragma once

#include "gstclblurplan.h"

typedef enum {
  GST_CL_BLUR_FRAME,
  GST_CL_BLUR_ROI,
  GST_CL_BLUR_OUTSIDE_ROI,
} GstClBlurArea;

typedef struct {
  GstClBlurMethod method;
  gdouble strength; /* may be GST_CL_BLUR_AUTO for GST_CL_BLUR_ROI */
  GstClBlurArea area;
  GstClRegions regions;
} GstClBlurRequest;

typedef struct _GstClBlurrer GstClBlurrer;

/* With @is_premultiplied, colours are already weighted by alpha. */
GstClBlurrer *gst_cl_blurrer_new (GstClContext *context,
    const GstVideoFormatInfo *format, gboolean is_premultiplied);
void gst_cl_blurrer_free (GstClBlurrer *blurrer);

/* Both frames have the same codes, and @out is not v210. For GST_CL_BLUR_ROI
 * they are one frame, which has at least one region. */
gboolean gst_cl_blurrer_run (GstClBlurrer *blurrer, GstClJob *job,
    GstClBlurRequest *request, const GstClFrame *in, const GstClFrame *out,
    GError **error);
