/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/cl/gstcljob.h>

G_BEGIN_DECLS

/**
 * GstClFftDirection:
 * @GST_CL_FFT_FORWARD: with a negative exponent
 * @GST_CL_FFT_INVERSE: with a positive exponent, and not normalised
 */
typedef enum {
  GST_CL_FFT_FORWARD = -1,
  GST_CL_FFT_INVERSE = 1,
} GstClFftDirection;

/**
 * GstClFft:
 *
 * Fourier transforms, in place, of the rows of complex floats in one memory.
 * One thread uses it.
 */
typedef struct _GstClFft GstClFft;

GST_CL_API GstClFft *gst_cl_fft_new (
    GstMemory *memory, guint length, guint rows, GError **error);

GST_CL_API void gst_cl_fft_free (GstClFft *fft);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClFft, gst_cl_fft_free)

GST_CL_API gboolean gst_cl_fft_run (
    GstClFft *fft, GstClJob *job, GstClFftDirection direction, GError **error);

G_END_DECLS
