/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lines, words and numbers of a .cube file, however it was saved. */
#pragma once

#include <gst/cl/core/gstclerror.h>

#define GST_CL_CUBE_REFUSE(error, line, format, ...) \
  GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_DECODE, \
      "Line %u: " format, line, ##__VA_ARGS__)

typedef struct {
  guint line; /* the last that was read, from 1 */

  /*< private >*/
  gchar *start, *next, *end;
  gboolean is_line_unended;
  gboolean has_rows;
  gsize decimals; /* that every number of the rows has had, or else 0 */
} GstClCubeText;

void gst_cl_cube_text_init (
    GstClCubeText *text, const gchar *bytes, gsize size);
void gst_cl_cube_text_clear (GstClCubeText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClCubeText, gst_cl_cube_text_clear)

/* An empty file has one line. */
gboolean gst_cl_cube_text_has_line (const GstClCubeText *text);

/* Returns the next line without its comment and leading blanks. */
gchar *gst_cl_cube_text_read_line (GstClCubeText *text, GError **error);

/* Ends @line after its first word, and returns the rest. */
gchar *gst_cl_cube_text_cut_keyword (gchar *line);

/* The rest of a @line must be @count numbers, which is at most three. */
gboolean gst_cl_cube_text_read_numbers (const GstClCubeText *text, gchar *line,
    guint count, gdouble *numbers, GError **error);

/* Also refuses a last row that is cut short. */
gboolean gst_cl_cube_text_read_row (
    GstClCubeText *text, gchar *line, gdouble numbers[3], GError **error);

/* Sets an error that quotes @word before @why, and returns FALSE. */
gboolean gst_cl_cube_text_refuse_word (const GstClCubeText *text,
    const gchar *word, const gchar *why, GError **error);
