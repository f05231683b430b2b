/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base of the file sources. A subclass lists its frames and reads one on
 * request; caps, order, timing, seeking, pools and the scan meta are here. */
#pragma once

#include <gst/base/gstpushsrc.h>

#include "gstfloatioutil.h"
#include "gstframe.h"

G_BEGIN_DECLS

/* In the order in which they are sent. */
typedef enum {
  GST_FRAME_KIND_DARK,
  GST_FRAME_KIND_FLAT,
  GST_FRAME_KIND_PROJECTION,
} GstFrameKind;

typedef struct {
  GstFrameKind kind;
  gdouble angle; /* degrees, or NAN */
  guint source;  /* these two are the subclass's own */
  guint index;
} GstFrameEntry;

#define GST_TYPE_FRAME_SRC (gst_frame_src_get_type ())
G_DECLARE_DERIVABLE_TYPE (
    GstFrameSrc, gst_frame_src, GST, FRAME_SRC, GstPushSrc)

struct _GstFrameSrcClass {
  GstPushSrcClass parent_class;

  /* Calls gst_frame_src_add_shape() and gst_frame_src_add_frame(). */
  gboolean (*open) (GstFrameSrc *src, const gchar *location, GError **error);
  /* Optional: sets the fields that the files state. */
  void (*complete_caps) (GstFrameSrc *src, GstCaps *caps);
  /* Fills @frame with the entry's rows from @first_row on. */
  gboolean (*read) (GstFrameSrc *src, const GstFrameEntry *entry,
      guint first_row, const GstFrame *frame, GError **error);
  /* Also follows an open that failed. */
  void (*close) (GstFrameSrc *src);

  gboolean reads_scans;
};

/* Adds the pad template and the location property. */
void gst_frame_src_class_describe (
    GstFrameSrcClass *klass, const gchar *caps, const gchar *location_blurb);
/* Adds first-row and rows, and the scan meta on every frame. */
void gst_frame_src_class_enable_scans (GstFrameSrcClass *klass);

/* Widens the stream's format to hold @shape, or fails if its size differs from
 * that of earlier frames. @name is for messages. */
gboolean gst_frame_src_add_shape (GstFrameSrc *src, const gchar *name,
    const GstFrameShape *shape, GError **error);
void gst_frame_src_add_frame (GstFrameSrc *src, const GstFrameEntry *entry);

G_END_DECLS
