/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The size of a slice follows from its sinogram's width and the region. */
#pragma once

#include <gst/cl/cl.h>

G_BEGIN_DECLS

void gst_cl_backproject_class_init_caps (GstClFilterClass *klass);

G_END_DECLS
