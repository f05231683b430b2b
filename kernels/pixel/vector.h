/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Vectors of LANES pixels, and arithmetic that every compiler maps to single
 * instructions. */

#define INLINE static inline __attribute__ ((always_inline))
#if defined(__clang__) && !IS_CPU && !HAS_PTX
/* Plain "unroll" lets LLVM unroll in part before inlining has made the count a
 * constant. The arrays that the loop indexes then stay in scratch memory. */
#define UNROLL _Pragma ("clang loop unroll(full)")
#else
#define UNROLL _Pragma ("unroll")
#endif
#define KEEP_ROLLED _Pragma ("unroll 1")

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW (a, b)
#define VECTOR(type) PASTE (type, LANES)
#define HALF_VECTOR(type) PASTE (type, HALF_LANES)

typedef uint uint1; /* uintH when LANES is 2 */
typedef VECTOR (float) floatN;
typedef VECTOR (int) intN;
typedef VECTOR (uint) uintN;
typedef HALF_VECTOR (uint) uintH;

typedef union {
  uintN vector;
  uint lane[LANES];
} Lanes;

/* Intel's CPU runtime would otherwise vectorise the vectors again, across work
 * items. That takes it minutes for a long kernel, and gains nothing. */
#if IS_CPU
#define ALREADY_IN_VECTORS __attribute__ ((vec_type_hint (floatN)))
#else
#define ALREADY_IN_VECTORS
#endif

#define as_floatN VECTOR (as_float)
#define as_intN VECTOR (as_int)
#define as_uintN VECTOR (as_uint)

/* CONVERT truncates. MAD is a * b + c, fused wherever the hardware can.
 * AT_LEAST and AT_MOST take a floatN and a limit, which they also return for
 * NaN. */
#if IS_CPU
/* PoCL's library versions handle special values in many instructions. */
#define CONVERT(type, x) __builtin_convertvector(x, type)
#define MAD(a, b, c) ((a) * (b) + (c))
#define AT_LEAST(x, limit) at_least (x, (floatN) (limit))
#define AT_MOST(x, limit) at_most (x, (floatN) (limit))

INLINE floatN
at_least (floatN x, floatN limit)
{
  return x > limit ? x : limit;
}

INLINE floatN
at_most (floatN x, floatN limit)
{
  return x < limit ? x : limit;
}
#else
#define CONVERT(type, x) PASTE (convert_, type) (x)
#if HAS_PTX
#define FUSE(a, b, c) fma (a, b, c)
#else
/* Where the hardware cannot fuse, fma() is a long library function. */
#define FUSE(a, b, c) ((a) * (b) + (c))
#endif
#define MAD(a, b, c) FUSE ((floatN) (a), (floatN) (b), (floatN) (c))
#define AT_LEAST(x, limit) fmax (x, limit)
#define AT_MOST(x, limit) fmin (x, limit)
#endif

#define to_floatN(x) CONVERT (VECTOR (float), x)
#define to_intN(x) CONVERT (VECTOR (int), x)
#define CLAMP(x, low, high) AT_MOST (AT_LEAST (x, low), high)
#define MIX(from, to, part) MAD (to, part, (from) * (1.0f - (part)))

/* 2^23: from here to 2^24, floats are the whole numbers, and their bits count
 * up by one. */
#define INTEGER_BASE 8388608.0f

/* 0, 1, 2 and so on. */
INLINE intN
lane_numbers (void)
{
  Lanes numbers;

  UNROLL
  for (int i = 0; i < LANES; i++)
    numbers.lane[i] = i;
  return as_intN (numbers.vector);
}

INLINE uintN
interleave (uintH even, uintH odd)
{
  uintN both;

  both.even = even;
  both.odd = odd;
  return both;
}

/* For values below 2^16, which a CPU widens faster than it shuffles. */
INLINE uintN
interleave_short (uintH even, uintH odd)
{
#if IS_CPU
  return CONVERT (uintN, VECTOR (as_ushort) (even | odd << 16));
#else
  return interleave (even, odd);
#endif
}

/* x - zero, for integers below 2^23. GPUs convert at an eighth of the rate at
 * which they add. */
INLINE floatN
small_to_float (uintN x, float zero)
{
#if IS_CPU
  return to_floatN (as_intN (x)) - zero;
#else
  return as_floatN (x | as_uint (INTEGER_BASE)) - (INTEGER_BASE + zero);
#endif
}

/* Leaves room in the mantissa for exact sums of such floats. */
#define BYTE_BIAS 32768.0f

/* One byte of each word, plus BYTE_BIAS. */
INLINE floatN
biased_byte (uintN words, int byte)
{
#if HAS_PTX
  Lanes lanes = { words };

  /* With the bias first, it stays in a register and the selector needs none. */
  UNROLL
  for (int i = 0; i < LANES; i++)
    asm("prmt.b32 %0, %2, %1, %3;"
        : "=r"(lanes.lane[i])
        : "r"(lanes.lane[i]), "r"(as_uint (BYTE_BIAS)),
        "r"(0x3240 | byte << 4));
  return as_floatN (lanes.vector);
#else
  return as_floatN ((words >> (8 * byte) & 255) << 8 | as_uint (BYTE_BIAS));
#endif
}

/* Defines function @name as one PTX instruction a lane, or else as @portable.
 * NVIDIA's native_ functions spend three more instructions on subnormals. */
#if HAS_PTX
#define NATIVE_FUNCTION(name, portable, instruction) \
  INLINE floatN name (floatN x) \
  { \
    Lanes lanes = { as_uintN (x) }; \
    UNROLL \
    for (int i = 0; i < LANES; i++) { \
      float result; \
      asm(instruction " %0, %1;" \
          : "=f"(result) \
          : "f"(as_float (lanes.lane[i]))); \
      lanes.lane[i] = as_uint (result); \
    } \
    return as_floatN (lanes.vector); \
  }
#else
#define NATIVE_FUNCTION(name, portable, instruction) \
  INLINE floatN name (floatN x) \
  { \
    return portable (x); \
  }
#endif

/* Good to about 22 bits. It may take a subnormal for 0. */
NATIVE_FUNCTION (fast_sqrt, sqrt, "sqrt.approx.ftz.f32")

INLINE floatN
absolute (floatN x)
{
  return as_floatN (as_uintN (x) & 0x7fffffffu);
}

#define MAX_COEFFICIENTS 12

/* Horner's rule, from the highest of @count coefficients. @scale multiplies
 * the coefficients, which happens once and not for every pixel. */
INLINE floatN
polynomial (floatN x, constant float *coefficients, int count, float scale)
{
  floatN sum = coefficients[0] * scale;

  /* LLVM leaves a loop to @count rolled up when it unrolls before inlining. */
  UNROLL
  for (int i = 1; i < MAX_COEFFICIENTS; i++)
    if (i < count)
      sum = MAD (sum, x, coefficients[i] * scale);
  return sum;
}

/* Too many coefficients make an array of negative size, which is an error. */
#define COUNT_COEFFICIENTS(array) \
  sizeof (char[sizeof (array) <= MAX_COEFFICIENTS * sizeof (float) \
          ? (int) (sizeof (array) / sizeof (float)) \
          : -1])
#define SCALED_POLYNOMIAL(x, array, scale) \
  polynomial (x, array, COUNT_COEFFICIENTS (array), scale)
#define POLYNOMIAL(x, array) SCALED_POLYNOMIAL (x, array, 1.0f)
