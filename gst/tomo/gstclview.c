/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclview.h"

#include <gst/cl/cl.h>
#include <math.h>
#include <string.h>

/* A stride may leave samples unaligned. */
static gfloat
read_sample (const guint8 *at, gsize bytes)
{
  gfloat value;

  if (bytes < sizeof (value))
    return bytes == 2 ? at[0] | at[1] << 8 : at[0];
  memcpy (&value, at, sizeof (value));
  return GFLOAT_FROM_LE (value);
}

static void
add_row (const GstVideoFrame *frame, gint y, gdouble weight, gdouble *view)
{
  const gsize width = frame->info.width;
  const guint8 *row =
      (const guint8 *) frame->data[0] + (gsize) y * frame->info.stride[0];
  const gsize bytes = gst_cl_video_info_row_bytes (&frame->info, 0) / width;

  for (gsize x = 0; x < width; x++) {
    const gfloat value = read_sample (row + bytes * x, bytes);

    view[x] += isfinite (value) ? weight * value : 0;
  }
}

void
gst_cl_view_fit (const GstVideoFrame *sinogram, const GArray *angles,
    gdouble angle, gdouble reach, gdouble *view)
{
  const gint rows = sinogram->info.height;
  g_autofree gdouble *offsets = g_new (gdouble, rows);
  gdouble s0, s1, s2;

  for (gint y = 0; y < rows; y++)
    offsets[y] = remainder (g_array_index (angles, gdouble, y) - angle, 360);

  /* Uneven angles can leave too few rows within reach. */
  for (;; reach *= 1.5) {
    s0 = s1 = s2 = 0;
    for (gint y = 0; y < rows; y++) {
      const gdouble d = offsets[y] / reach, weight = MAX (1 - d * d, 0);

      s0 += weight;
      s1 += weight * d;
      s2 += weight * d * d;
    }
    if (s0 * s2 - s1 * s1 > 0.01 * s0 * s0 || reach > 360)
      break;
  }

  memset (view, 0, sinogram->info.width * sizeof (gdouble));
  for (gint y = 0; y < rows; y++) {
    const gdouble d = offsets[y] / reach;

    if (fabs (d) < 1)
      add_row (
          sinogram, y, (1 - d * d) * (s2 - s1 * d) / (s0 * s2 - s1 * s1), view);
  }
}
