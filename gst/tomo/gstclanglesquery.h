/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Angles that are set on clbackproject are in no frame's meta, so the elements
 * before it ask for them. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* Returns the angles that are set beyond the source pad @pad for a sinogram of
 * @rows, or NULL. */
GArray *gst_cl_angles_query_ask (GstPad *pad, guint rows);

/* Returns whether @query is such a question. */
gboolean gst_cl_angles_query_parse (GstQuery *query, guint *rows);

void gst_cl_angles_query_answer (GstQuery *query, GArray *angles);

G_END_DECLS
