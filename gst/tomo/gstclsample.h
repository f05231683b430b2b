/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/cl/cl.h>

/* The OpenCL C type of a grey frame's samples. */
static inline const gchar *
gst_cl_sample_type (const GstVideoInfo *info)
{
  if (gst_cl_video_info_is_float (info))
    return "float";
  return GST_VIDEO_INFO_COMP_DEPTH (info, 0) > 8 ? "ushort" : "uchar";
}
