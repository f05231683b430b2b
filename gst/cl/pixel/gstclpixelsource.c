/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns the format table and the colorimetry into definitions for kernels. */
#include "gstclpixelsource-private.h"

static void
define_int (GString *text, const gchar *side, const gchar *name, gint value)
{
  g_string_append_printf (text, "#define %s%s %d\n", side, name, value);
}

static void
define_float (
    GString *text, const gchar *side, const gchar *name, gdouble value)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (text, "#define %s%s %sf\n", side, name,
      g_ascii_formatd (digits, sizeof (digits), "%.9e", value));
}

static gboolean
is_v210 (const GstVideoFormatInfo *format)
{
  return format->format == GST_VIDEO_FORMAT_v210;
}

/* Whether luma and subsampled chroma share a plane, as in YUY2. */
static gboolean
is_paired (const GstVideoFormatInfo *format)
{
  return format->n_planes == 1 && format->w_sub[1] && !is_v210 (format);
}

typedef struct {
  guint plane, bytes, bit, depth;
} Component;

/* Where planes.h finds a component. */
static Component
locate_component (const GstVideoFormatInfo *format, guint c)
{
  const guint bytes = format->pixel_stride[0], depth = format->depth[0];
  const guint sample_bytes = (depth + 7) / 8;

  if (c < format->n_components && is_v210 (format))
    return (Component){ c, sample_bytes, 0, depth };
  if (c < format->n_components)
    return (Component){ is_paired (format) ? c > 0 : format->plane[c],
      format->pixel_stride[c], format->poffset[c] * 8 + format->shift[c],
      depth };
  if (format->n_components < 3 || bytes != 4 * sample_bytes)
    return (Component){ 0 };

  /* The x of RGBx and its kin is the sample that the colours leave over. */
  const guint offset = 6 * sample_bytes - format->poffset[0] -
      format->poffset[1] - format->poffset[2];
  return (Component){ 0, bytes, 8 * offset + format->shift[0], depth };
}

static void
define_components (
    GString *text, const gchar *side, const GstVideoFormatInfo *format)
{
  guint plane_bytes[GST_CL_MAX_PLANES] = { 0 };

  for (guint c = 0; c < GST_VIDEO_MAX_COMPONENTS; c++) {
    const Component at = locate_component (format, c);

    if (at.depth)
      plane_bytes[at.plane] = at.bytes;
    g_string_append_printf (text, "#define %sCOMPONENT_%u %u, %u, %u, %u\n",
        side, c, at.plane, at.bytes, at.bit, at.depth);
  }
  for (guint p = 0; p < GST_CL_MAX_PLANES; p++)
    g_string_append_printf (
        text, "#define %sPLANE_%u_BYTES %u\n", side, p, plane_bytes[p]);
}

static void
define_colorimetry (
    GString *text, const gchar *name, const GstClPixelSide *side)
{
  const GstVideoFormatInfo *format = side->format;
  gint offset[GST_VIDEO_MAX_COMPONENTS] = { 0 };
  gint scale[GST_VIDEO_MAX_COMPONENTS] = { 1, 1, 1, 1 };
  gdouble kr, kb;

  /* GStreamer reads an unknown range as full. YUV that does not say is not. */
  GstVideoColorRange range = side->range;
  if (range == GST_VIDEO_COLOR_RANGE_UNKNOWN &&
      GST_VIDEO_FORMAT_INFO_IS_YUV (format))
    range = GST_VIDEO_COLOR_RANGE_16_235;
  if (format->bits < 32)
    gst_video_color_range_offsets (range, format, offset, scale);

  const guint chroma = format->n_components > 1 ? 1 : 0;
  define_float (text, name, "BLACK", offset[0]);
  define_float (text, name, "RANGE", scale[0]);
  define_float (text, name, "CHROMA_ZERO", offset[chroma]);
  define_float (text, name, "CHROMA_RANGE", scale[chroma]);
  define_float (text, name, "ALPHA_RANGE",
      format->bits < 32 ? (1 << format->depth[0]) - 1 : 1);

  if (!gst_video_color_matrix_get_Kr_Kb (side->matrix, &kr, &kb))
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT709, &kr, &kb);
  define_float (text, name, "KR", kr);
  define_float (text, name, "KB", kb);
}

static void
define_side (GString *text, const gchar *name, const GstClPixelSide *side)
{
  const GstVideoFormatInfo *format = side->format;
  const struct {
    const gchar *name;
    guint value;
  } numbers[] = {
    { "IS_RGB", GST_VIDEO_FORMAT_INFO_IS_RGB (format) != 0 },
    { "IS_GRAY", GST_VIDEO_FORMAT_INFO_IS_GRAY (format) != 0 },
    { "HAS_ALPHA", GST_VIDEO_FORMAT_INFO_HAS_ALPHA (format) != 0 },
    { "PLANES", format->n_planes },
    { "IS_PAIRED", is_paired (format) },
    { "IS_V210", is_v210 (format) },
    { "IS_BIG_ENDIAN", format->format == GST_VIDEO_FORMAT_GRAY16_BE },
    { "DEPTH", format->depth[0] },
    { "X_SUB", format->w_sub[1] },
    { "Y_SUB", format->h_sub[1] },
    { "X_COSITED", (side->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0 },
    { "Y_COSITED", (side->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0 },
    { "IS_PQ", side->transfer == GST_VIDEO_TRANSFER_SMPTE2084 },
    { "IS_HLG", side->transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67 },
    { "IS_LINEAR", side->transfer == GST_VIDEO_TRANSFER_GAMMA10 },
    { "ALIGNMENT", side->alignment },
  };

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    define_int (text, name, numbers[i].name, numbers[i].value);
  define_components (text, name, format);
  define_colorimetry (text, name, side);
}

/* EACH_PARAM(F) is F(type, name) for each. */
static void
define_params (GString *text, const GstClParams *params)
{
  g_string_append (text, "#define EACH_PARAM(F)");
  for (guint i = 0; i < params->count; i++) {
    g_autofree gchar *name =
        g_strdelimit (g_strdup (params->names[i]), "-", '_');
    g_string_append_printf (text, " F(%s, %s)", params->args[i].type, name);
  }
  g_string_append_c (text, '\n');
}

static gboolean
is_same_encoding (const GstClPixelSide *in, const GstClPixelSide *out)
{
  return in->format == out->format && in->range == out->range &&
      in->matrix == out->matrix && in->chroma_site == out->chroma_site;
}

gchar *
gst_cl_pixel_source_new (const GstClPixelVariant *variant,
    const GstClParams *params, const gchar *source, const gchar *kernel)
{
  GString *text = g_string_new (NULL);

  define_int (text, "", "IS_CPU", variant->is_cpu);
  define_int (text, "", "HAS_PTX", variant->has_ptx);
  define_int (text, "", "LANES", variant->lanes);
  define_int (text, "", "HALF_LANES", variant->lanes / 2);
  if (variant->is_cpu)
    define_int (text, "", "CPU_BAND", GST_CL_PIXEL_CPU_BAND);
  else
    define_int (text, "", "ROWS", variant->gpu_rows);
  define_int (text, "", "ITEM_BLOCKS", variant->item_blocks);
  define_int (text, "", "FIELDS", variant->fields);
  define_int (text, "", "IS_LONE_FIELD", variant->is_lone_field);
  define_int (text, "", "IS_BOTTOM_FIELD", variant->is_bottom_field);
  define_int (text, "", "HAS_SPARE_CHROMA_ROW", variant->has_spare_chroma_row);
  define_int (text, "", "BRIDGES", variant->bridges);
  define_int (text, "", "RESIZES", variant->resizes);
  define_int (text, "", "IS_SAME_ENCODING",
      is_same_encoding (&variant->in, &variant->out));
  define_int (
      text, "", "IS_SAME_MATRIX", variant->in.matrix == variant->out.matrix);
  define_int (text, "BUILDING_", kernel, TRUE);
  define_int (text, "", "REACH", variant->reach);
  define_int (text, "", "IS_RAGGED", variant->ragged);
  define_side (text, "IN_", &variant->in);
  define_side (text, "OUT_", &variant->out);
  define_params (text, params);
  /* A source that has a whole kernel of its own defines OWN_ENTRY_POINT. */
  g_string_append_printf (text,
      "%s\n#ifndef OWN_ENTRY_POINT\nINSTANTIATE (%s)\n#endif\n", source,
      kernel);
  return g_string_free (text, FALSE);
}
