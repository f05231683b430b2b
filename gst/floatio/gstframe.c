/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstframe.h"

#include <gst/video/video.h>

static const struct {
  const gchar *name;
  guint pixel_size;
} formats[] = {
  [GST_FRAME_GRAY8] = { "GRAY8", 1 },
  [GST_FRAME_GRAY16] = { "GRAY16_LE", 2 },
  [GST_FRAME_GRAY_F32] = { "GRAY_F32LE", 4 },
  [GST_FRAME_RGBA_F32] = { "RGBA_F32LE", 16 },
};

const gchar *
gst_frame_format_name (GstFrameFormat format)
{
  return formats[format].name;
}

guint
gst_frame_format_pixel_size (GstFrameFormat format)
{
  return formats[format].pixel_size;
}

gboolean
gst_frame_shape_from_caps (GstFrameShape *shape, const GstCaps *caps)
{
  const gchar *name = NULL;
  gint width, height;

  if (!gst_structure_get (gst_caps_get_structure (caps, 0), "width", G_TYPE_INT,
          &width, "height", G_TYPE_INT, &height, NULL))
    return FALSE;
  name = gst_structure_get_string (gst_caps_get_structure (caps, 0), "format");
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    if (g_strcmp0 (name, formats[i].name) == 0) {
      *shape = (GstFrameShape){ i, width, height };
      return TRUE;
    }
  }
  return FALSE;
}

gsize
gst_frame_shape_row_size (const GstFrameShape *shape)
{
  return (gsize) shape->width * formats[shape->format].pixel_size;
}

static gsize
default_stride (const GstFrameShape *shape)
{
  return GST_ROUND_UP_4 (gst_frame_shape_row_size (shape));
}

gsize
gst_frame_shape_size (const GstFrameShape *shape)
{
  return default_stride (shape) * shape->height;
}

gboolean
gst_frame_map (GstFrame *frame, const GstFrameShape *shape, GstBuffer *buffer,
    GstMapFlags flags, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  gsize row_size = gst_frame_shape_row_size (shape);
  gsize offset = meta ? meta->offset[0] : 0;
  gsize stride =
      meta ? (gsize) MAX (meta->stride[0], 0) : default_stride (shape);
  gsize size = gst_buffer_get_size (buffer);

  *frame = (GstFrame){ .shape = *shape, .stride = stride, .buffer = buffer };
  if (stride < row_size ||
      offset + stride * (shape->height - 1) + row_size > size ||
      !gst_buffer_map (buffer, &frame->map, flags)) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "Cannot map a buffer of %" G_GSIZE_FORMAT " bytes as a %ux%u %s frame",
        size, shape->width, shape->height, formats[shape->format].name);
    return FALSE;
  }
  frame->data = frame->map.data + offset;
  return TRUE;
}

void
gst_frame_unmap (GstFrame *frame)
{
  gst_buffer_unmap (frame->buffer, &frame->map);
}

static inline gfloat
half_to_float (guint16 half)
{
  union {
    guint32 bits;
    gfloat value;
  } single = { (half & 0x7fffU) << 13 };

  single.value *= 0x1p112F; /* the difference of the exponent biases */
  if ((half & 0x7c00) == 0x7c00)
    single.bits |= 0x7f800000;
  single.bits |= (half & 0x8000U) << 16;
  return single.value;
}

#define DEFINE_CONVERTER(name, Type, convert) \
  static void name (gfloat *out, gsize out_step, const guint8 *in, \
      gsize in_step, gsize count) \
  { \
    for (gsize i = 0; i < count; i++) { \
      Type sample; \
      memcpy (&sample, in + i * in_step * sizeof (Type), sizeof (Type)); \
      out[i * out_step] = convert (sample); \
    } \
  }

DEFINE_CONVERTER (from_u8, guint8, (gfloat))
DEFINE_CONVERTER (from_u16, guint16, (gfloat))
DEFINE_CONVERTER (from_u32, guint32, (gfloat))
DEFINE_CONVERTER (from_u64, guint64, (gfloat))
DEFINE_CONVERTER (from_s8, gint8, (gfloat))
DEFINE_CONVERTER (from_s16, gint16, (gfloat))
DEFINE_CONVERTER (from_s32, gint32, (gfloat))
DEFINE_CONVERTER (from_s64, gint64, (gfloat))
DEFINE_CONVERTER (from_f16, guint16, half_to_float)
DEFINE_CONVERTER (from_f32, gfloat, (gfloat))
DEFINE_CONVERTER (from_f64, gdouble, (gfloat))

void
gst_samples_to_float (gfloat *out, gsize out_step, gconstpointer in,
    gsize in_step, GstSampleType type, gsize count)
{
  static void (*const converters[]) (
      gfloat *, gsize, const guint8 *, gsize, gsize) = {
    [GST_SAMPLE_U8] = from_u8,
    [GST_SAMPLE_U16] = from_u16,
    [GST_SAMPLE_U32] = from_u32,
    [GST_SAMPLE_U64] = from_u64,
    [GST_SAMPLE_S8] = from_s8,
    [GST_SAMPLE_S16] = from_s16,
    [GST_SAMPLE_S32] = from_s32,
    [GST_SAMPLE_S64] = from_s64,
    [GST_SAMPLE_F16] = from_f16,
    [GST_SAMPLE_F32] = from_f32,
    [GST_SAMPLE_F64] = from_f64,
  };

  converters[type](out, out_step, in, in_step, count);
}
