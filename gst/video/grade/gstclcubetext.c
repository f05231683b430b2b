/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcubetext.h"

#include <math.h>
#include <string.h>

/* Sums and differences of such numbers stay finite as floats. */
#define LARGEST_NUMBER 1e37

#define BLANKS " \t\v\f;"

/* Only titles and comments go beyond ASCII, so UTF-8 and Latin-1 need no
 * conversion. Windows also saves UTF-16, behind a byte order mark. */
static gchar *
to_text (const gchar *bytes, gsize *size)
{
  gchar *text =
      *size >= 2 && (guchar) bytes[0] + (guchar) bytes[1] == 0xfe + 0xff
      ? g_convert (
            bytes, (gssize) *size & ~1, "UTF-8", "UTF-16", NULL, NULL, NULL)
      : NULL;

  if (text) {
    *size = strlen (text);
    return text;
  }
  return g_string_free (g_string_new_len (bytes, (gssize) *size), FALSE);
}

/* For the byte order mark, and the no-break spaces of text from the web. */
static void
blank_out (gchar *text, const gchar *character)
{
  const gsize length = strlen (character);

  for (; (text = strchr (text, *character)); text++)
    if (strncmp (text, character, length) == 0)
      memset (text, ' ', length);
}

void
gst_cl_cube_text_init (GstClCubeText *text, const gchar *bytes, gsize size)
{
  gchar *start = to_text (bytes, &size);

  blank_out (start, "\xef\xbb\xbf");
  blank_out (start, "\xc2\xa0");
  *text = (GstClCubeText){ .start = start, .next = start, .end = start + size };
}

void
gst_cl_cube_text_clear (GstClCubeText *text)
{
  g_clear_pointer (&text->start, g_free);
}

gboolean
gst_cl_cube_text_has_line (const GstClCubeText *text)
{
  return text->line == 0 || text->next < text->end;
}

gchar *
gst_cl_cube_text_read_line (GstClCubeText *text, GError **error)
{
  gchar *line = text->next, *end = line + strcspn (line, "\r\n");

  text->line++;
  if (!*end && end < text->end) {
    GST_CL_CUBE_REFUSE (
        error, text->line, "there is a zero byte. A .cube file is text.");
    return NULL;
  }
  text->next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
  text->is_line_unended = !*end;
  *end = '\0';
  line[strcspn (line, "#")] = '\0';
  return line + strspn (line, BLANKS ",");
}

gchar *
gst_cl_cube_text_cut_keyword (gchar *line)
{
  gchar *rest = line + strcspn (line, BLANKS ",\"");

  if (*rest)
    *rest++ = '\0';
  return rest;
}

gboolean
gst_cl_cube_text_refuse_word (const GstClCubeText *text, const gchar *word,
    const gchar *why, GError **error)
{
  g_autofree gchar *start = g_strndup (word, 40);
  g_autofree gchar *shown = g_strescape (start, NULL);

  return GST_CL_CUBE_REFUSE (error, text->line, "\"%s\" %s.", shown, why);
}

/* Returns how many words there are, and stores the first three. */
static guint
split (gchar *text, gchar *words[3])
{
  guint count = 0;

  for (text += strspn (text, BLANKS); *text; count++) {
    if (count < 3)
      words[count] = text;
    text += strcspn (text, BLANKS);
    text += strspn (text, BLANKS);
  }
  return count;
}

/* Where blanks already give the right count, a comma between digits is a
 * decimal point, as programs write it in much of Europe. */
static void
settle_commas (gchar *text, guint count)
{
  gchar *words[3];
  const gboolean is_decimal = split (text, words) == count;

  for (gchar *comma = text; (comma = strchr (comma, ','));)
    *comma = is_decimal && g_ascii_isdigit (comma[1]) ? '.' : ' ';
}

gboolean
gst_cl_cube_text_read_numbers (const GstClCubeText *text, gchar *line,
    guint count, gdouble *numbers, GError **error)
{
  gchar *words[3], *end;

  if (strchr (line, ','))
    settle_commas (line, count);

  const guint found = split (line, words);
  for (guint i = 0; i < MIN (found, count); i++) {
    words[i][strcspn (words[i], BLANKS)] = '\0';
    numbers[i] = g_ascii_strtod (words[i], &end);
    if (*end || !(fabs (numbers[i]) <= LARGEST_NUMBER))
      return gst_cl_cube_text_refuse_word (text, words[i],
          *end ? "is not a number" : "is not a number within 1e37 of 0", error);
  }
  return found == count ||
      GST_CL_CUBE_REFUSE (error, text->line,
          "expected %u number%s, and found %u.", count, count == 1 ? "" : "s",
          found);
}

static gsize
count_decimals (const gchar *number)
{
  const gchar *point = number + strspn (number, G_CSET_DIGITS "+-");

  return *point == '.' || *point == ',' ? strspn (point + 1, G_CSET_DIGITS) : 0;
}

/* A file that is cut inside its last number still has all its rows. If every
 * other number has the same count of decimals, a shorter last one shows it. */
static gboolean
ends_in_cut_number (GstClCubeText *text, gchar *row)
{
  gchar *words[3];

  if (!text->has_rows)
    text->decimals = count_decimals (row);
  text->has_rows = TRUE;
  if (split (row, words) != 3)
    text->decimals = 0;
  for (guint i = 0; i < 3 && text->decimals; i++) {
    const gsize decimals = count_decimals (words[i]);

    if (i == 2 && text->is_line_unended)
      return decimals < text->decimals;
    if (decimals != text->decimals)
      text->decimals = 0;
  }
  return FALSE;
}

gboolean
gst_cl_cube_text_read_row (
    GstClCubeText *text, gchar *line, gdouble numbers[3], GError **error)
{
  if (ends_in_cut_number (text, line))
    return GST_CL_CUBE_REFUSE (error, text->line,
        "the file is cut short: it ends inside a number. If that number is "
        "whole, end the line.");
  return gst_cl_cube_text_read_numbers (text, line, 3, numbers, error);
}
