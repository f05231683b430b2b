/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tifffixture.h"

#include <math.h>

static void
put_sample (guint8 *row, gsize index, gint value, const TiffStyle *style)
{
  gboolean is_float = style->sample_format == SAMPLEFORMAT_IEEEFP;
  gint exponent;

  if (is_float && style->bits == 64) {
    ((gdouble *) row)[index] = value;
  } else if (is_float && style->bits == 32) {
    ((gfloat *) row)[index] = value;
  } else if (is_float) {
    guint mantissa = frexp (value, &exponent) * 2048;

    ((guint16 *) row)[index] =
        value ? (exponent + 14) << 10 | (mantissa & 1023) : 0;
  } else if (style->bits % 8 == 0) {
    memcpy (row + index * style->bits / 8, &(gint64){ value }, style->bits / 8);
  } else {
    for (gsize i = 0, bit = index * style->bits; i < style->bits; i++, bit++)
      row[bit / 8] |= (value >> (style->bits - 1 - i) & 1) << (7 - bit % 8);
  }
}

static void
write_block (
    TIFF *tiff, guint frame, guint left, guint top, const TiffStyle *style)
{
  guint side = style->tile_side;
  guint width = side ? side : style->width;
  guint height = side ? side : MIN (style->strip_rows, style->height - top);
  gsize row_size = side ? TIFFTileRowSize (tiff) : TIFFScanlineSize (tiff);
  tmsize_t size = row_size * height;
  g_autofree guint8 *block = g_malloc0 (size);

  for (guint y = 0; y < height; y++) {
    for (guint x = 0; x < width; x++)
      put_sample (block + y * row_size, style->alpha ? 2 * x : x,
          scan_value (frame, left + x, top + y), style);
  }
  if (side)
    size -= TIFFWriteEncodedTile (
        tiff, TIFFComputeTile (tiff, left, top, 0, 0), block, size);
  else
    size -= TIFFWriteEncodedStrip (tiff, top / style->strip_rows, block, size);
  ck_assert_int_eq (size, 0);
}

static void
set_tags (TIFF *tiff, const TiffStyle *style)
{
  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, style->width);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, style->height);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, style->bits);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, style->photometric);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL,
      style->photometric == PHOTOMETRIC_RGB ? 3 : 1 + style->alpha);
  if (style->alpha)
    TIFFSetField (
        tiff, TIFFTAG_EXTRASAMPLES, 1, (guint16[]){ EXTRASAMPLE_UNASSALPHA });
  if (style->sample_format)
    TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT, style->sample_format);
  if (style->compression)
    TIFFSetField (tiff, TIFFTAG_COMPRESSION, style->compression);
  if (style->predictor)
    TIFFSetField (tiff, TIFFTAG_PREDICTOR, style->predictor);
  if (style->description)
    TIFFSetField (tiff, TIFFTAG_IMAGEDESCRIPTION, style->description);
  if (style->tile_side) {
    TIFFSetField (tiff, TIFFTAG_TILEWIDTH, style->tile_side);
    TIFFSetField (tiff, TIFFTAG_TILELENGTH, style->tile_side);
  } else {
    TIFFSetField (tiff, TIFFTAG_ROWSPERSTRIP, style->strip_rows);
  }
}

void
write_tiff_page (TIFF *tiff, guint frame, TiffStyle style)
{
  style.width = style.width ? style.width : WIDTH;
  style.height = style.height ? style.height : HEIGHT;
  style.bits = style.bits ? style.bits : 16;
  style.strip_rows = style.strip_rows ? style.strip_rows : style.height;
  style.photometric = MAX (style.photometric, PHOTOMETRIC_MINISBLACK);
  set_tags (tiff, &style);

  guint side = style.tile_side;
  for (guint y = 0; y < style.height; y += side ? side : style.strip_rows) {
    for (guint x = 0; x < style.width; x += side ? side : style.width)
      write_block (tiff, frame, x, y, &style);
  }
  ck_assert (TIFFWriteDirectory (tiff));
}

void
write_tiff (const gchar *path, guint first, guint pages, TiffStyle style)
{
  TIFF *tiff = TIFFOpen (path, style.mode ? style.mode : "w");

  for (guint i = 0; i < pages; i++)
    write_tiff_page (tiff, first + i, style);
  TIFFClose (tiff);
}
