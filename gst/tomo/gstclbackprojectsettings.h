/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The properties of clbackproject, and the geometry that they describe. */
#pragma once

#include <gst/cl/cl.h>

#include "gstclgeometry.h"

G_BEGIN_DECLS

void gst_cl_backproject_install_settings (GstClFilterClass *klass);

/* Returns whether @query asks for the angles that are set, and answers it. */
gboolean gst_cl_backproject_answer_angles (
    GstClFilter *filter, GstQuery *query);

/* Fills the cleared @geometry for one @sinogram of the size in @info. */
gboolean gst_cl_backproject_read_geometry (const GstClSettings *settings,
    const GstVideoInfo *info, GstBuffer *sinogram, GstClGeometry *geometry,
    GError **error);

G_END_DECLS
