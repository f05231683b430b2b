/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstclformat.h"

GThreadPool *gst_cl_host_copy_threads_new (void);

/* Copies a mapped frame, with the help of @threads if it is large enough. */
void gst_cl_host_copy (GThreadPool *threads, const GstVideoInfo *info,
    const GstVideoFrame *from, const GstVideoFrame *to);
