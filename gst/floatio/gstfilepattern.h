/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Numbered file names. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A location whose last component may hold one %d, %5d or %05d (or i or u for
 * d). There, %% is a percent sign. Any other % is plain text, and no part of a
 * location ever reaches printf as a format. */
typedef struct {
  gchar *prefix;
  gchar *suffix; /* NULL if there is no number */
  gint digits;
  gboolean zero_padded;
} GstFilePattern;

GstFilePattern *gst_file_pattern_new (const gchar *location, GError **error);
void gst_file_pattern_free (GstFilePattern *pattern);
gchar *gst_file_pattern_format (const GstFilePattern *pattern, guint number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstFilePattern, gst_file_pattern_free)

G_END_DECLS
