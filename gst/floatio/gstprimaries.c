/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstprimaries.h"

#include <math.h>

/* Files and GStreamer round the standards' figures differently. */
#define TOLERANCE 1e-3

typedef struct {
  gdouble m[3][3];
} Matrix;

GstVideoColorPrimaries
gst_primaries_identify (const GstVideoColorPrimariesInfo *info)
{
  static const GstVideoColorPrimaries named[] = {
    GST_VIDEO_COLOR_PRIMARIES_BT709,
    GST_VIDEO_COLOR_PRIMARIES_BT2020,
    GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432,
    GST_VIDEO_COLOR_PRIMARIES_ADOBERGB,
    GST_VIDEO_COLOR_PRIMARIES_BT470BG,
    GST_VIDEO_COLOR_PRIMARIES_SMPTE170M,
  };

  for (guint i = 0; i < G_N_ELEMENTS (named); i++) {
    const GstVideoColorPrimariesInfo *known =
        gst_video_color_primaries_get_info (named[i]);

    if (hypot (info->Rx - known->Rx, info->Ry - known->Ry) < TOLERANCE &&
        hypot (info->Gx - known->Gx, info->Gy - known->Gy) < TOLERANCE &&
        hypot (info->Bx - known->Bx, info->By - known->By) < TOLERANCE &&
        hypot (info->Wx - known->Wx, info->Wy - known->Wy) < TOLERANCE)
      return named[i];
  }
  return GST_VIDEO_COLOR_PRIMARIES_UNKNOWN;
}

static Matrix
multiply (Matrix a, Matrix b)
{
  Matrix product = { 0 };

  for (gint i = 0; i < 3; i++)
    for (gint j = 0; j < 3; j++)
      for (gint k = 0; k < 3; k++)
        product.m[i][j] += a.m[i][k] * b.m[k][j];
  return product;
}

static Matrix
invert (Matrix a)
{
  Matrix inverse;
  gdouble determinant = 0;

  for (gint i = 0; i < 3; i++) {
    for (gint j = 0; j < 3; j++) {
      const gdouble *next = a.m[(i + 1) % 3], *last = a.m[(i + 2) % 3];

      inverse.m[j][i] = next[(j + 1) % 3] * last[(j + 2) % 3] -
          next[(j + 2) % 3] * last[(j + 1) % 3];
    }
    determinant += a.m[i][0] * inverse.m[0][i];
  }
  for (gint i = 0; i < 3; i++)
    for (gint j = 0; j < 3; j++)
      inverse.m[i][j] /= determinant;
  return inverse;
}

/* The diagonal matrix of what @from_xyz makes of the white point. */
static Matrix
white_response (Matrix from_xyz, const GstVideoColorPrimariesInfo *p)
{
  Matrix diagonal = { 0 };

  for (gint i = 0; i < 3; i++) {
    const gdouble *row = from_xyz.m[i];

    diagonal.m[i][i] =
        (row[0] * p->Wx + row[1] * p->Wy + row[2] * (1 - p->Wx - p->Wy)) /
        p->Wy;
  }
  return diagonal;
}

/* From RGB to Bradford's cone responses, scaled to 1 at white. */
static Matrix
rgb_to_cones (const GstVideoColorPrimariesInfo *p)
{
  static const Matrix bradford = { { { 0.8951, 0.2664, -0.1614 },
      { -0.7502, 1.7135, 0.0367 }, { 0.0389, -0.0685, 1.0296 } } };
  Matrix xyz = { { { p->Rx, p->Gx, p->Bx }, { p->Ry, p->Gy, p->By },
      { 1 - p->Rx - p->Ry, 1 - p->Gx - p->Gy, 1 - p->Bx - p->By } } };
  Matrix rgb_to_xyz = multiply (xyz, white_response (invert (xyz), p));

  return multiply (
      invert (white_response (bradford, p)), multiply (bradford, rgb_to_xyz));
}

gboolean
gst_primaries_convert (const GstFrame *frame,
    const GstVideoColorPrimariesInfo *from, GstVideoColorPrimaries to)
{
  if (gst_primaries_identify (from) == to)
    return TRUE;

  Matrix matrix =
      multiply (invert (rgb_to_cones (gst_video_color_primaries_get_info (to))),
          rgb_to_cones (from));
  if (!isfinite (invert (matrix).m[0][0]))
    return FALSE;

  for (guint y = 0; y < frame->shape.height; y++) {
    gfloat *pixel = gst_frame_row (frame, y);

    for (guint x = 0; x < frame->shape.width; x++, pixel += 4) {
      gdouble r = pixel[0], g = pixel[1], b = pixel[2];

      for (gint c = 0; c < 3; c++)
        pixel[c] = matrix.m[c][0] * r + matrix.m[c][1] * g + matrix.m[c][2] * b;
    }
  }
  return TRUE;
}
