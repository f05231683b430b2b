/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclaxisfinder.h"

#include <math.h>

/* In columns. */
#define PRECISE_ENOUGH 0.2
#define MAX_UNCERTAINTY 2.0

#define MAX_MATCHES 32
/* Less than this is no better than the middle of the detector. */
#define WORTH_A_GUESS 3.0

static gboolean
is_settled (const GstClAxisFinder *self)
{
  return self->matches >= MAX_MATCHES ||
      (self->matches > 0 && self->axis.uncertainty < PRECISE_ENOUGH);
}

/* Returns whether the axis changed. */
static gboolean
weigh_in (GstClAxisFinder *self, const GstClAxis *found)
{
  GstClAxis *old = &self->axis;
  const gdouble spread = hypot (old->uncertainty, found->uncertainty);
  const gboolean agrees = old->significance > 0 &&
      fabs (found->position - old->position) < 1 + 4 * spread;
  const gboolean is_match = found->significance >= GST_CL_AXIS_SIGNIFICANT &&
      found->uncertainty < MAX_UNCERTAINTY;

  if (found->significance < WORTH_A_GUESS)
    return FALSE;
  /* The guesses before the first match may have been made from stripes. */
  if (agrees && (self->matches > 0 || !is_match)) {
    old->position +=
        (found->position - old->position) * pow (old->uncertainty / spread, 2);
    old->uncertainty *= found->uncertainty / spread;
    old->significance = MAX (old->significance, found->significance);
    self->matches += self->matches > 0;
    return TRUE;
  }
  if (found->significance <= old->significance &&
      (self->matches > 0 || !is_match))
    return FALSE;
  *old = *found;
  self->matches = is_match;
  return TRUE;
}

static gboolean
measure_frame (const GstClFrame *sinogram, const GstClGeometry *geometry,
    GstClAxis *axis, GError **error)
{
  GstVideoFrame mapped;

  if (!gst_cl_buffer_map_frame (
          sinogram->buffer, sinogram->info, &mapped, GST_MAP_READ, error))
    return FALSE;

  const gboolean ok =
      gst_cl_axis_measure (&mapped, geometry->angles, axis, error);
  gst_video_frame_unmap (&mapped);
  return ok;
}

gboolean
gst_cl_axis_finder_update (GstClAxisFinder *self, GstElement *element,
    const GstClFrame *sinogram, GstClGeometry *geometry, GError **error)
{
  GstClAxis measured;

  if (self->bins != geometry->bins)
    *self = (GstClAxisFinder){ .bins = geometry->bins };
  if (!is_settled (self)) {
    if (!measure_frame (sinogram, geometry, &measured, error))
      return FALSE;
    self->sinograms++;
    if (weigh_in (self, &measured))
      gst_element_post_message (element,
          gst_message_new_element (GST_OBJECT (element),
              gst_structure_new ("cl-axis", "axis-pos", G_TYPE_DOUBLE,
                  self->axis.position, "uncertainty", G_TYPE_DOUBLE,
                  self->axis.uncertainty, NULL)));
  }
  if (self->axis.significance > 0)
    geometry->axis = self->axis.position;
  return TRUE;
}

void
gst_cl_axis_finder_finish (GstClAxisFinder *self, GstElement *element)
{
  if (self->sinograms > 0 && self->matches == 0)
    GST_ELEMENT_WARNING (element, STREAM, FAILED,
        ("find-axis saw no clear sample in %u sinograms, so the axis may be "
         "wrong. Check the angles, choose rows that show the sample, or set "
         "axis-pos.",
            self->sinograms),
        (NULL));
  *self = (GstClAxisFinder){ 0 };
}
