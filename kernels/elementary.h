/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Logarithms, powers and quotients of finite, normal floats, to about 1e-6. */
#include "vector.h"

#define SMALLEST 1e-20f

#if IS_CPU
/* PoCL's library takes ten times as long as these. */
constant float log2_series[] = { 0.170635357f, -0.272699684f, 0.297262967f,
  -0.358961672f, 0.480464995f, -0.721375883f, 1.44269967f };
constant float exp2_series[] = { 0.00957011618f, 0.0559179038f, 0.240247443f,
  0.693121791f, 0.999999285f };

INLINE floatN
binary_log (floatN x)
{
  /* Splits x into a power of 2 and a factor within sqrt(2) of 1. */
  const intN exponent = (as_intN (x) - as_int (M_SQRT1_2_F)) >> 23;
  const floatN rest = as_floatN (as_intN (x) - (exponent << 23)) - 1.0f;

  return MAD (POLYNOMIAL (rest, log2_series), rest, to_floatN (exponent));
}

/* For x within 125 of 0. */
INLINE floatN
binary_exp (floatN x)
{
  const floatN whole = x + 1.5f * INTEGER_BASE;
  const floatN rest = x - (whole - 1.5f * INTEGER_BASE);

  return as_floatN (
      as_uintN (POLYNOMIAL (rest, exp2_series)) + (as_uintN (whole) << 23));
}

#define DIVIDE(a, b) ((a) / (b))
#else
NATIVE_FUNCTION (binary_log, native_log2, "lg2.approx.ftz.f32")
NATIVE_FUNCTION (binary_exp, native_exp2, "ex2.approx.ftz.f32")
NATIVE_FUNCTION (reciprocal, native_recip, "rcp.approx.ftz.f32")

#define DIVIDE(a, b) ((a) *reciprocal (b))
#endif

/* For x from 0, and exponents above 0 and up to 1. */
INLINE floatN
power (floatN x, float exponent)
{
  return binary_exp (binary_log (IS_CPU ? AT_LEAST (x, 1e-36f) : x) * exponent);
}

/* Within 6e-4, and never falling as x rises. */
INLINE floatN
rough_fourth_root (floatN x)
{
#if IS_CPU && defined(__AVX__) && LANES == 16
  /* A tenth of the time of two square roots. */
  return (floatN) (__builtin_ia32_rsqrtps256 (__builtin_ia32_rsqrtps256 (x.lo)),
      __builtin_ia32_rsqrtps256 (__builtin_ia32_rsqrtps256 (x.hi)));
#else
  return fast_sqrt (fast_sqrt (x));
#endif
}

#define RATIONAL(x, name) \
  DIVIDE (POLYNOMIAL (x, name##_numerator), POLYNOMIAL (x, name##_denominator))

/* For numbers that are not both negative. They order like their bits, and a CPU
 * has more units for integers. */
INLINE floatN
larger (floatN a, floatN b)
{
#if IS_CPU
  return as_floatN (as_intN (a) > as_intN (b) ? as_intN (a) : as_intN (b));
#else
  return fmax (a, b);
#endif
}

INLINE floatN
smaller (floatN a, floatN b)
{
#if IS_CPU
  return as_floatN (as_intN (a) < as_intN (b) ? as_intN (a) : as_intN (b));
#else
  return fmin (a, b);
#endif
}

#define CLAMP_TO_UNIT(x) smaller (larger (x, 0.0f), 1.0f)
NATIVE_FUNCTION (saturated, CLAMP_TO_UNIT, "cvt.sat.f32.f32")
