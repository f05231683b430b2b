/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The frame formats of the plugin, and the samples that files hold. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

#define GST_FRAME_MAX_SIDE 32768
#define GST_FRAME_GRAY_FORMATS "GRAY_F32LE, GRAY16_LE, GRAY8"
#define GST_FRAME_CAPS(formats) \
  "video/x-raw, format = (string) " formats ", " \
  "width = (int) [ 1, 32768 ], height = (int) [ 1, 32768 ], " \
  "framerate = (fraction) [ 0, max ]"

/* Each grey format holds every value of those before it. */
typedef enum {
  GST_FRAME_GRAY8,
  GST_FRAME_GRAY16,
  GST_FRAME_GRAY_F32,
  GST_FRAME_RGBA_F32,
} GstFrameFormat;

typedef struct {
  GstFrameFormat format;
  guint width, height;
} GstFrameShape;

const gchar *gst_frame_format_name (GstFrameFormat format);
guint gst_frame_format_pixel_size (GstFrameFormat format);

gboolean gst_frame_shape_from_caps (GstFrameShape *shape, const GstCaps *caps);
/* Bytes of pixels in a row, and bytes in a frame that has no video meta. */
gsize gst_frame_shape_row_size (const GstFrameShape *shape);
gsize gst_frame_shape_size (const GstFrameShape *shape);

typedef struct {
  GstFrameShape shape;
  guint8 *data;
  gsize stride;
  GstBuffer *buffer;
  GstMapInfo map;
} GstFrame;

/* Follows the buffer's video meta, if any. Fails if the frame does not fit. */
gboolean gst_frame_map (GstFrame *frame, const GstFrameShape *shape,
    GstBuffer *buffer, GstMapFlags flags, GError **error);
void gst_frame_unmap (GstFrame *frame);

static inline gpointer
gst_frame_row (const GstFrame *frame, guint y)
{
  return frame->data + y * frame->stride;
}

typedef enum {
  GST_SAMPLE_U8,
  GST_SAMPLE_U16,
  GST_SAMPLE_U32,
  GST_SAMPLE_U64,
  GST_SAMPLE_S8,
  GST_SAMPLE_S16,
  GST_SAMPLE_S32,
  GST_SAMPLE_S64,
  GST_SAMPLE_F16,
  GST_SAMPLE_F32,
  GST_SAMPLE_F64,
} GstSampleType;

/* Converts @count samples, unscaled. Steps count samples, and @in need not be
 * aligned. */
void gst_samples_to_float (gfloat *out, gsize out_step, gconstpointer in,
    gsize in_step, GstSampleType type, gsize count);

G_END_DECLS
