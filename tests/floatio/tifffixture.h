/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <tiffio.h>

#include "common.h"

#define WIDTH 53
#define HEIGHT 70

/* How a file is saved. Zero is the plainest choice. */
typedef struct {
  const gchar *mode; /* as TIFFOpen() takes it */
  guint bits, sample_format, compression, predictor;
  guint strip_rows, tile_side;
  guint photometric;
  gboolean alpha;
  guint width, height;
  const gchar *description;
} TiffStyle;

/* Writes the test picture's frames from @first on. */
void write_tiff (const gchar *path, guint first, guint pages, TiffStyle style);
void write_tiff_page (TIFF *tiff, guint frame, TiffStyle style);
