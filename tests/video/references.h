/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The filters in float64. Each is a PixelFunc whose data is a Reference. */
#pragma once

#include "tests/support/support.h"

typedef struct {
  gdouble intensity, tint[3];
} SepiaSettings;

Color sepia_reference (gint x, gint y, gconstpointer data);

typedef struct {
  gboolean channels;
  gdouble scale, threshold;
} SobelSettings;

Color sobel_reference (gint x, gint y, gconstpointer data);

typedef struct {
  gboolean channels;
  guint seed;
  gdouble sigma;
} NoiseSettings;

Color noise_reference (gint x, gint y, gconstpointer data);

typedef struct {
  const gchar *shape;
  gdouble center_x, center_y, width, height, feather;
  guint color;
  gboolean invert;
} MaskSettings;

Color mask_reference (gint x, gint y, gconstpointer data);

gdouble mask_coverage (
    const Picture *in, const MaskSettings *settings, gint x, gint y);
