/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps a video sink from dropping slices that are late, as the first are while
 * kernels compile. Unlike a video's frames, no slice stands in for another. */
#pragma once

#include <gst/base/gstbasetransform.h>

G_BEGIN_DECLS

/* All zeros is a stream before its first slice. */
typedef struct {
  gboolean has_begun;
  GstClockTime earliest; /* running time for the next slice */
} GstClCatchUp;

/* If a sink after @element would find the writable @slice late, stamps it with
 * the present. Those behind it follow at double speed until they are on time.
 */
void gst_cl_catch_up_stamp (
    GstClCatchUp *self, GstBaseTransform *element, GstBuffer *slice);

G_END_DECLS
