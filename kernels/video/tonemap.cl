/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tone mapping operators. The host defines METHOD. */
#include "toneauto.h"

typedef global const Curve *CurveRef;

/* Each turns the light of the brightest channel into the gain that puts it on
 * the curve. @code has that light as a PQ code if @has_code. */
INLINE void
bt2390_gains (
    CurveRef curve, floatN light[ROWS], floatN code[ROWS], bool has_code)
{
  floatN shown[ROWS];

  if (!has_code)
    FOR_ROWS (row)
      code[row] = pq_encode (AT_MOST (light[row] * curve->to_pq, 1.0f));
  FOR_ROWS (row) {
    const floatN held = AT_MOST (code[row], curve->top);
    const floatN over = held - curve->knee;

    shown[row] = AT_LEAST (
        MAD (over * over, MAD (over, curve->cubic, curve->quadratic), held),
        0.0f);
  }
  UNROLL
  for (int row = 0; row < ROWS; row++)
    shown[row] = pq_decode (shown[row]);
  FOR_ROWS (row)
    light[row] = code[row] > curve->knee
        ? DIVIDE (shown[row] * curve->pq_to_white, light[row])
        : (floatN) curve->to_white;
}

INLINE floatN
quadratic (floatN x, global const float *k)
{
  return MAD (MAD (x, k[0], k[1]), x, k[2]);
}

INLINE void
rational_gains (CurveRef curve, floatN light[ROWS])
{
  FOR_ROWS (row) {
    const floatN exposed = light[row] * curve->to_white;
    const floatN x = AT_MOST (exposed, curve->top);
    const floatN gain = DIVIDE (quadratic (x, curve->numerator),
        quadratic (x, curve->denominator) * light[row]);

    light[row] = exposed > curve->knee ? gain : (floatN) curve->to_white;
  }
}

/* One gain for all three channels keeps the hue. */
INLINE void
map_brightest (CurveRef curve, Pixels rows[ROWS], bool is_exposed)
{
  floatN code[ROWS], gain[ROWS];

  if (METHOD == TONE_BT2390 && IN_IS_PQ)
    UNROLL
  for (int row = 0; row < ROWS; row++)
    code[row] = highest (rows[row]);
  decode_rows (rows);
  FOR_ROWS (row)
    gain[row] = larger (highest (rows[row]), SMALLEST);
  if (METHOD == TONE_BT2390)
    bt2390_gains (curve, gain, code, IN_IS_PQ && !is_exposed);
  else
    rational_gains (curve, gain);
  FOR_ROWS (row)
    rows[row] = scaled (transformed (rows[row], SOURCE_TO_OUTPUT), gain[row]);
}

/* To BT.2020 light to the power of 1 / 2.4. */
INLINE void
prepare_bt2446a (Pixels rows[ROWS])
{
  if (IN_IS_PQ && IN_IS_BT2020) {
    FOR_ROWS (row)
      FOR_COLORS (i)
        rows[row].c[i] = pq_to_gamma (rows[row].c[i]);
    return;
  }

  decode_rows (rows);
  FOR_ROWS (row) {
    rows[row] = transformed (rows[row], SOURCE_TO_BT2020);
    FOR_COLORS (i)
      rows[row].c[i] = power (AT_LEAST (rows[row].c[i], 0.0f), 1.0f / 2.4f);
  }
}

/* From HDR luma, on a logarithmic scale, to that of a 100-nit display. */
INLINE floatN
bt2446a_luma (floatN p)
{
  const float rho = 5.69695766f, log2_rho = 2.51019168f;
  const floatN bent = p <= 0.7399f ? 1.0770f * p
      : p < 0.9909f ? MAD (MAD (p, -1.1510f, 2.7811f), p, -0.6302f)
                    : MAD (p, 0.5f, 0.5f);

  return MAD (binary_exp (bent * log2_rho), 1 / (rho - 1), -1 / (rho - 1));
}

INLINE Pixels
bt2446a_color (Pixels rgb, floatN y, floatN y_sdr)
{
  const floatN chroma_gain = DIVIDE (y_sdr * (1.0f / 1.1f), y);

  FOR_COLORS (i)
    rgb.c[i] = (rgb.c[i] - y) * chroma_gain;
  /* Luma gives up a tenth of a positive Cr. */
  y_sdr = MAD (AT_LEAST (rgb.c[0], 0.0f), -0.05f / (1.0f - BT2020_KR), y_sdr);
  FOR_COLORS (i)
    rgb.c[i] = saturated (rgb.c[i] + y_sdr);
  return rgb;
}

INLINE void
map_bt2446a (CurveRef curve, Pixels rows[ROWS])
{
  floatN y[ROWS], mapped[ROWS];

  prepare_bt2446a (rows);
  FOR_ROWS (row) {
    y[row] = AT_LEAST (luma (rows[row], BT2020_KR, BT2020_KB), SMALLEST);
    mapped[row] = MAD (
        AT_MOST (y[row] * curve->gamma_gain, 1.0f), curve->rho - 1.0f, 1.0f);
  }
  FOR_ROWS (row)
    mapped[row] = binary_log (mapped[row]) * curve->per_log_rho;
  FOR_ROWS (row)
    mapped[row] = bt2446a_luma (mapped[row]);
  FOR_ROWS (row)
    rows[row] = bt2446a_color (rows[row], y[row], mapped[row]);
  FOR_ROWS (row)
    FOR_COLORS (i)
      rows[row].c[i] = gamma_decode (rows[row].c[i]);
  FOR_ROWS (row)
    rows[row] = transformed (rows[row], BT2020_TO_OUTPUT);
}

#if METHOD == TONE_PATTANAIK
/* The mean luminance of the 8 neighbours, which tone_measure stored. */
INLINE floatN
surround (Block block, Params params)
{
  const Planes luminance = { .in = { params.luminance +
                                 FIELD * params.luminance_stride },
    .in_stride = { FIELDS * params.luminance_stride } };
  floatN sum = 0.0f;

  block.planes = &luminance;
  UNROLL
  for (int i = 0; i < 9; i++)
    if (i != 4)
      sum += as_floatN (read_plane (block, 0, 4, 0, i % 3 - 1, i / 3 - 1));
  return sum * 0.125f;
}

/* The result is display-coded as it stands. */
INLINE void
map_pattanaik (Block block, Params params, Pixels rows[ROWS])
{
  floatN y[ROWS], around[ROWS], shown[ROWS];

  UNROLL
  for (int row = 0; row < ROWS; row++)
    around[row] = surround (rows_below (block, row), params);
  decode_rows (rows);
  FOR_ROWS (row) {
    rows[row] = transformed (rows[row], SOURCE_TO_OUTPUT);
    y[row] = AT_LEAST (bt709_luma (rows[row]), SMALLEST);
  }
  FOR_ROWS (row) {
    const floatN white = missing_white (rows[row]);
    const floatN per_y = DIVIDE (1.0f, y[row] + white);

    FOR_COLORS (i)
      rows[row].c[i] = (rows[row].c[i] + white) * per_y;
    shown[row] = DIVIDE (around[row], y[row]) + params.delta;
  }
  FOR_ROWS (row)
    shown[row] = MAD (around[row] * M_LN2_F, rough_log (shown[row]),
        y[row] + params.curve->adaptation);
  FOR_ROWS (row)
    shown[row] = y[row] > SMALLEST ? DIVIDE (y[row], shown[row]) : 0.0f;
  FOR_ROWS (row)
    FOR_COLORS (i)
      rows[row].c[i] = rough_log (ABOVE_ZERO (rows[row].c[i])) * params.gamma;
  FOR_ROWS (row)
    FOR_COLORS (i)
      rows[row].c[i] = smaller (rough_exp (rows[row].c[i]) * shown[row], 1.0f);
}
#endif

INLINE void
tonemap_block (Block block, Params params)
{
  Pixels rows[ROWS];

  load_signals (block, rows);
#if METHOD == TONE_PATTANAIK
  map_pattanaik (block, params, rows);
  /* Its result is coded for a display, which may not be the output's. */
  if (OUT_IS_LINEAR)
    FOR_ROWS (row)
      FOR_COLORS (i)
        rows[row].c[i] = gamma_decode (rows[row].c[i]);
#elif METHOD == TONE_AUTO
  map_auto (params.curve, rows);
  encode_rows (rows);
#else
  if (METHOD == TONE_BT2446A)
    map_bt2446a (params.curve, rows);
  else
    map_brightest (params.curve, rows, params.is_exposed);
  fit_rows_to_gamut (rows);
  encode_rows (rows);
#endif

  UNROLL
  for (int row = 0; row < ROWS; row++)
    rows[row] = to_output (rows_below (block, row), rows[row], params.dither);
  UNROLL
  for (int row = 0; row < ROWS; row += STORE_ROWS)
    store_rows (rows_below (block, row), rows[row], rows[row + OUT_Y_SUB]);
}

BLOCK_KERNEL (tonemap, tonemap_block)
