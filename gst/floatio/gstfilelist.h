/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From a location to file names. */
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

/* Returns, in natural order, the one or more files that a file name, a folder,
 * a pattern or a glob names. @extensions are lower case, with their dot. */
GPtrArray *gst_file_list_new (
    const gchar *location, const gchar *const *extensions, GError **error);

/* Posts a warning if a numbered series skips a number: a lost file shifts the
 * time or angle of every frame after it. */
void gst_file_list_warn_of_gap (const GPtrArray *files, gpointer element);

G_END_DECLS
