/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* find-axis: measures sinogram after sinogram until the axis is known. The
 * first rows of a detector often see only air, or the faint tip of a sample. */
#pragma once

#include <gst/cl/cl.h>

#include "gstclaxis.h"
#include "gstclgeometry.h"

G_BEGIN_DECLS

/* All zeros is a finder that has seen nothing. */
typedef struct {
  GstClAxis axis;
  guint bins;      /* of the sinograms */
  guint sinograms; /* measured */
  guint matches;   /* that @axis is the mean of */
} GstClAxisFinder;

/* Puts the best axis so far, if any, into @geometry. Each new one is posted on
 * the bus of @element. */
gboolean gst_cl_axis_finder_update (GstClAxisFinder *self, GstElement *element,
    const GstClFrame *sinogram, GstClGeometry *geometry, GError **error);

/* At the end of a scan: warns if the axis stayed unsure, and forgets it. */
void gst_cl_axis_finder_finish (GstClAxisFinder *self, GstElement *element);

G_END_DECLS
