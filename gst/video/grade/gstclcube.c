/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcube.h"

#include <math.h>
#include <string.h>

#include "gstclcubetext.h"

/* One over it is still a finite float. */
#define NARROWEST_DOMAIN 1e-30

/* Black and white of Resolve's video range, in the full range of 10 bits. */
#define VIDEO_BLACK (64 / 1023.0)
#define VIDEO_SPAN (876 / 1023.0)

typedef enum {
  SIZE_1D,
  SIZE_3D,
  DOMAIN_MIN,
  DOMAIN_MAX,
  RANGE_1D,
  RANGE_3D,
  VIDEO_IN,
  VIDEO_OUT,
  N_KEYWORDS,
} Keyword;

static const struct {
  const gchar *name;
  guint n_numbers;
} keywords[N_KEYWORDS] = {
  [SIZE_1D] = { "LUT_1D_SIZE", 1 },
  [SIZE_3D] = { "LUT_3D_SIZE", 1 },
  [DOMAIN_MIN] = { "DOMAIN_MIN", 3 },
  [DOMAIN_MAX] = { "DOMAIN_MAX", 3 },
  [RANGE_1D] = { "LUT_1D_INPUT_RANGE", 2 },
  [RANGE_3D] = { "LUT_3D_INPUT_RANGE", 2 },
  [VIDEO_IN] = { "LUT_IN_VIDEO_RANGE", 0 },
  [VIDEO_OUT] = { "LUT_OUT_VIDEO_RANGE", 0 },
};

typedef struct {
  guint line; /* 0 if the file lacks the keyword */
  gdouble numbers[3];
} Statement;

typedef struct {
  GstClCube *cube;
  GstClCubeText *text;
  Statement header[N_KEYWORDS];
  gsize rows;
} Parser;

static gboolean
set_size (Parser *parser, Keyword keyword, GError **error)
{
  const gdouble size = parser->header[keyword].numbers[0];
  const guint most =
      keyword == SIZE_1D ? GST_CL_CUBE_MAX_1D_SIZE : GST_CL_CUBE_MAX_3D_SIZE;
  GstClCube *cube = parser->cube;

  if (parser->rows)
    return GST_CL_CUBE_REFUSE (error, parser->text->line,
        "%s must come before the first row.", keywords[keyword].name);
  if (size < 2 || size > most || size != floor (size))
    return GST_CL_CUBE_REFUSE (error, parser->text->line,
        "%s is %g, and must be a whole number from 2 to %u.",
        keywords[keyword].name, size, most);

  if (keyword == SIZE_1D) {
    cube->curves.size = (guint) size;
    cube->curves.rgb = g_new (gfloat, 3 * (gsize) size);
  } else {
    cube->lattice.size = (guint) size;
    cube->lattice.rgb =
        g_new (gfloat, 3 * gst_cl_cube_count_lattice_points (cube));
  }
  return TRUE;
}

static gboolean
read_statement (Parser *parser, gchar *text, GError **error)
{
  gchar *rest = gst_cl_cube_text_cut_keyword (text);
  Keyword keyword = 0;

  if (g_ascii_strcasecmp (text, "TITLE") == 0)
    return TRUE;
  while (keyword < N_KEYWORDS &&
      g_ascii_strcasecmp (text, keywords[keyword].name) != 0)
    keyword++;
  if (keyword == N_KEYWORDS)
    return gst_cl_cube_text_refuse_word (parser->text, text,
        "is neither a number nor a keyword of a .cube file. A comment starts "
        "with #",
        error);

  Statement *statement = &parser->header[keyword];
  if (statement->line)
    return GST_CL_CUBE_REFUSE (error, parser->text->line,
        "line %u has already given %s.", statement->line,
        keywords[keyword].name);
  statement->line = parser->text->line;
  return gst_cl_cube_text_read_numbers (parser->text, rest,
             keywords[keyword].n_numbers, statement->numbers, error) &&
      (keyword > SIZE_3D || set_size (parser, keyword, error));
}

static gsize
count_rows (const GstClCube *cube)
{
  return cube->curves.size + gst_cl_cube_count_lattice_points (cube);
}

static gboolean
read_row (Parser *parser, gchar *text, GError **error)
{
  const GstClCube *cube = parser->cube;
  const gsize row = parser->rows++;
  gdouble numbers[3] = { 0 };

  if (!count_rows (cube))
    return GST_CL_CUBE_REFUSE (error, parser->text->line,
        "LUT_3D_SIZE or LUT_1D_SIZE must come before the first row.");
  if (!gst_cl_cube_text_read_row (parser->text, text, numbers, error))
    return FALSE;
  if (row >= count_rows (cube))
    return GST_CL_CUBE_REFUSE (error, parser->text->line,
        "there are more rows than the %" G_GSIZE_FORMAT " that the size gives.",
        count_rows (cube));

  gfloat *rgb = row < cube->curves.size
      ? cube->curves.rgb + 3 * row
      : cube->lattice.rgb + 3 * (row - cube->curves.size);
  for (guint c = 0; c < 3; c++)
    rgb[c] = (gfloat) numbers[c];
  return TRUE;
}

static gboolean
read_line (Parser *parser, GError **error)
{
  gchar *text = gst_cl_cube_text_read_line (parser->text, error);

  if (!text || !*text)
    return text != NULL;
  return strchr (G_CSET_DIGITS "+-.", *text)
      ? read_row (parser, text, error)
      : read_statement (parser, text, error);
}

/* Some programs write the range of a lone lattice as LUT_1D_INPUT_RANGE. */
static Keyword
find_range (const Parser *parser, const GstClCubeTable *table)
{
  const GstClCube *cube = parser->cube;
  const Keyword own = table == &cube->curves ? RANGE_1D : RANGE_3D;

  if (parser->header[own].line || (cube->curves.size && cube->lattice.size))
    return own;
  return own == RANGE_1D ? RANGE_3D : RANGE_1D;
}

/* Adobe's DOMAIN_ keywords describe the file's input, so its first table. */
static gboolean
set_domain (const Parser *parser, GstClCubeTable *table, GError **error)
{
  const gboolean is_first =
      table == &parser->cube->curves || !parser->cube->curves.size;
  const Keyword keyword = find_range (parser, table);
  const Statement *range = &parser->header[keyword];
  const Statement *min = &parser->header[DOMAIN_MIN];
  const Statement *max = &parser->header[DOMAIN_MAX];
  const guint domain_line = is_first ? MAX (min->line, max->line) : 0;

  for (guint c = 0; table->size && c < 3; c++) {
    gdouble first = domain_line ? min->numbers[c] : range->numbers[0];
    gdouble last = domain_line ? max->numbers[c] : range->numbers[1];

    if (range->line &&
        (first != range->numbers[0] || last != range->numbers[1]))
      return GST_CL_CUBE_REFUSE (error, range->line,
          "%s contradicts the domain on line %u. Remove one of them.",
          keywords[keyword].name, domain_line);
    if (last - first < NARROWEST_DOMAIN)
      return GST_CL_CUBE_REFUSE (error, MAX (domain_line, range->line),
          "the input runs from %g to %g, and must rise.", first, last);
    if (is_first && parser->header[VIDEO_IN].line) {
      first = (first - VIDEO_BLACK) / VIDEO_SPAN;
      last = (last - VIDEO_BLACK) / VIDEO_SPAN;
    }
    table->first[c] = first;
    table->last[c] = last;
  }
  return TRUE;
}

static gboolean
finish (const Parser *parser, GError **error)
{
  GstClCube *cube = parser->cube;

  if (!count_rows (cube))
    return GST_CL_CUBE_REFUSE (error, parser->text->line,
        "the file ends without LUT_3D_SIZE or LUT_1D_SIZE.");
  if (parser->rows < count_rows (cube))
    return GST_CL_CUBE_REFUSE (error, parser->text->line,
        "the file is cut short: it has %" G_GSIZE_FORMAT
        " of its %" G_GSIZE_FORMAT " rows.",
        parser->rows, count_rows (cube));

  if (parser->header[VIDEO_OUT].line) {
    const gsize points = gst_cl_cube_count_lattice_points (cube);
    gfloat *rgb = points ? cube->lattice.rgb : cube->curves.rgb;

    for (gsize i = 0; i < 3 * (points ? points : cube->curves.size); i++)
      rgb[i] = (gfloat) ((rgb[i] - VIDEO_BLACK) / VIDEO_SPAN);
  }
  return set_domain (parser, &cube->curves, error) &&
      set_domain (parser, &cube->lattice, error);
}

GstClCube *
gst_cl_cube_parse (const gchar *bytes, gsize size, GError **error)
{
  g_autoptr (GstClCube) cube = g_new0 (GstClCube, 1);
  g_auto (GstClCubeText) text = { 0 };
  Parser parser = { cube, &text,
    { [DOMAIN_MAX].numbers = { 1, 1, 1 },
        [RANGE_1D].numbers = { 0, 1 },
        [RANGE_3D].numbers = { 0, 1 } } };

  gst_cl_cube_text_init (&text, bytes, size);
  while (gst_cl_cube_text_has_line (&text))
    if (!read_line (&parser, error))
      return NULL;
  return finish (&parser, error) ? g_steal_pointer (&cube) : NULL;
}

void
gst_cl_cube_free (GstClCube *cube)
{
  g_free (cube->curves.rgb);
  g_free (cube->lattice.rgb);
  g_free (cube);
}
