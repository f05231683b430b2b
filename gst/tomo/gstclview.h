/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Estimates a projection at an angle that a scan may not have. */
#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

/* Fills @view with a value for each column of the grey @sinogram, from a
 * straight line through the rows within @reach degrees of @angle. */
void gst_cl_view_fit (const GstVideoFrame *sinogram, const GArray *angles,
    gdouble angle, gdouble reach, gdouble *view);

G_END_DECLS
