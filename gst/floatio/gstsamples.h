/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The types of sample that files hold. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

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
