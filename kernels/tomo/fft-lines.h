/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Fourier transforms of LINES lines at once. Their LENGTH is FACTOR, which is
 * 1, 3 or 5, times 2^LOG_VECTORS. gstclfft.c defines these, and launches the
 * kernels. */
#include "fft-tile.h"

#define PART (1 << LOG_VECTORS)
#define LENGTH (FACTOR * PART)
#define VECTORS LENGTH
#define MAX_STAGES (IS_CPU ? 3 : 4)

typedef struct __attribute__ ((aligned (8))) {
  float re, im;
} Root;

/* Gaps spread strides of a power of two over the banks and cache sets. */
#define AT(row, i) (row)[(i) + ((i) >> 4) + ((i) >> 8)]

#if IS_LOCAL
typedef local Complex *Row;
#define ROW_FENCE CLK_LOCAL_MEM_FENCE
#define DECLARE_ROW(row) local Complex row[ROW_POINTS]
#else
typedef global Complex *Row;
#define ROW_FENCE CLK_GLOBAL_MEM_FENCE
#define DECLARE_ROW(row) const Row row = scratch + get_group_id (0) * ROW_POINTS
#endif

#include "fft.h"

/* A kernel's first parameters. Frequency k is at places[k] in a spectrum. */
#define FFT_PARAMETERS \
  global const Root *restrict roots, global const int *restrict places, \
      global Complex *scratch, int n_lines

/* PoCL 7 puts barriers of its own into loops that depend only on the group, and
 * then never finishes compiling. A group of one has its item's number. */
#define FIRST_LINE (GROUP > 1 ? get_group_id (0) : get_global_id (0))

#define FOR_ROWS(line) \
  for (int line = FIRST_LINE; line < n_lines; \
       line += get_num_groups (0), wait_for_group ())

/* exp(-2 pi i n / FACTOR) */
INLINE Root
odd_root (int n)
{
  const int near = min (n % FACTOR, FACTOR - n % FACTOR);
  const Root above = FACTOR == 3 ? (Root){ -0.5f, 0.866025404f }
      : near == 1                ? (Root){ 0.309016994f, 0.951056516f }
                                 : (Root){ -0.809016994f, 0.587785252f };

  return (Root){ above.re, near == n % FACTOR ? -above.im : above.im };
}

/* Points m and FACTOR - m have conjugate roots, so they are taken together. */
INLINE void
transform_odd (const Complex *in, Complex *out, bool is_inverse)
{
  out[0] = in[0];
  UNROLL
  for (int k = 1; k <= FACTOR / 2; k++) {
    Complex even = in[0], odd = { 0, 0 };

    UNROLL
    for (int m = 1; m <= FACTOR / 2; m++) {
      const Complex a = in[m], b = in[FACTOR - m];
      const Root w = odd_root (k * m);

      even.re += (a.re + b.re) * w.re;
      even.im += (a.im + b.im) * w.re;
      odd.re -= (a.im - b.im) * w.im;
      odd.im += (a.re - b.re) * w.im;
    }
    out[0].re += in[k].re + in[FACTOR - k].re;
    out[0].im += in[k].im + in[FACTOR - k].im;
    out[is_inverse ? FACTOR - k : k] =
        (Complex){ even.re + odd.re, even.im + odd.im };
    out[is_inverse ? k : FACTOR - k] =
        (Complex){ even.re - odd.re, even.im - odd.im };
  }
}

/* Splits a line into FACTOR parts with every FACTOR-th frequency, or joins
 * them. */
INLINE void
run_odd_pass (Row row, global const Root *restrict roots, bool is_inverse)
{
#if FACTOR > 1
  FOR_OWN (i, PART) {
    Complex in[FACTOR], out[FACTOR];

    UNROLL
    for (int k = 0; k < FACTOR; k++) {
      in[k] = AT (row, i + k * PART);
      if (is_inverse && k > 0)
        in[k] = turned (in[k], roots[i + (k + 1) * PART], true);
    }
    transform_odd (in, out, is_inverse);
    UNROLL
    for (int k = 0; k < FACTOR; k++)
      AT (row, i + k * PART) = is_inverse || k == 0
          ? out[k]
          : turned (out[k], roots[i + (k + 1) * PART], false);
  }
  wait_for_group ();
#endif
}

INLINE void
transform (Row row, global const Root *restrict roots)
{
  wait_for_group ();
  run_odd_pass (row, roots, false);
  UNROLL
  for (int pass = PASSES - 1; pass >= 0; pass--)
    run_pass (row, pass, roots, false);
}

/* Leaves the line LENGTH times too large. */
INLINE void
transform_back (Row row, global const Root *restrict roots)
{
  wait_for_group ();
  UNROLL
  for (int pass = 0; pass < PASSES; pass++)
    run_pass (row, pass, roots, true);
  run_odd_pass (row, roots, true);
}
