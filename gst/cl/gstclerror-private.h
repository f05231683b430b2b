/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/cl/cl-prelude.h>

/* The library's debug category, made on first use. */
GstDebugCategory *gst_cl_debug_category (void);
#define GST_CAT_DEFAULT gst_cl_debug_category ()

/* Returns whether @status is a success. If not, @error says that OpenCL could
 * not do @action, why, and what the user can do about it. */
gboolean gst_cl_check (cl_int status, GError **error, const gchar *action, ...)
    G_GNUC_PRINTF (3, 4);

void gst_cl_post_error (gpointer element, const GError *error);
