/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstsamples.h"

#include <string.h>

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
