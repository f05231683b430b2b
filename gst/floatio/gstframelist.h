/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The frames that a source has found in its files. */
#pragma once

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

typedef struct {
  GArray *entries;
  guint projections;
  GstFrameShape shape; /* that holds every frame */
  gchar *shape_origin;
} GstFrameList;

GstFrameList *gst_frame_list_new (void);
void gst_frame_list_free (GstFrameList *list);

/* Widens the list's format to hold @shape, or fails if its size differs from
 * that of earlier frames. @name is for messages. */
gboolean gst_frame_list_add_shape (GstFrameList *list, const gchar *name,
    const GstFrameShape *shape, GError **error);
void gst_frame_list_add (GstFrameList *list, const GstFrameEntry *entry);
/* Sorts the frames by kind. Fails if they make no stream. */
gboolean gst_frame_list_finish (
    GstFrameList *list, const gchar *name, GError **error);

/* Adds the scan meta to a buffer that has none. */
void gst_frame_list_add_scan_meta (const GstFrameList *list,
    const GstFrameEntry *entry, guint first_row, GstBuffer *buffer);

G_END_DECLS
