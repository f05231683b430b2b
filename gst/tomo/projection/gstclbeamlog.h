/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the projections that were taken without beam, or are saturated. The
 * kernel that corrects each notes a few of its pixels, and those of many are
 * read at once, so that the host seldom waits for the device. */
#pragma once

#include <gst/cl/cl.h>

#include "gstclwarnings.h"

G_BEGIN_DECLS

/* Pixels that are noted of each projection. */
#define GST_CL_BEAM_LOG_PROBES 64

typedef struct _GstClBeamLog GstClBeamLog;

/* Means over the probes of one projection, in counts. */
typedef struct {
  gdouble response;   /* |F - D| */
  gdouble signal;     /* |I - D| */
  gdouble below_dark; /* D - I, or 0 where that is negative */
  gdouble swapped;    /* the share of pixels where D and I are over twice F */
} GstClBeamLevels;

GstClBeamLog *gst_cl_beam_log_new (
    GstClContext *context, GstClWarnings *warnings, GError **error);

void gst_cl_beam_log_free (GstClBeamLog *self);

/* The kernel's last two arguments, for the next projection. */
GstMemory *gst_cl_beam_log_get_probes (const GstClBeamLog *self);
guint gst_cl_beam_log_get_slot (const GstClBeamLog *self);

/* Reads the probes of the projection that was just launched. */
gboolean gst_cl_beam_log_peek (
    GstClBeamLog *self, GstClBeamLevels *levels, GError **error);

/* Counts the projection that was just launched, and sets its @serial. A warning
 * would call it @number. */
gboolean gst_cl_beam_log_add (
    GstClBeamLog *self, guint number, guint *serial, GError **error);

/* Judges all projections so far. Later ones are not compared with them. */
gboolean gst_cl_beam_log_close (GstClBeamLog *self, GError **error);

gboolean gst_cl_beam_log_is_unusable (const GstClBeamLog *self, guint serial);

G_END_DECLS
