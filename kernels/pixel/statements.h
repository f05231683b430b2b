/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Surrounds the statements that a user gives to clkernel. They run on one
 * pixel at a time or, if the host sets IN_VECTORS, on LANES at once. It sets
 * HAS_PLAIN_READS if they call at() a few times, with numbers for offsets. */
#define HAS_UNKNOWN_OFFSETS !HAS_PLAIN_READS
#include "pixel.h"

typedef struct {
  floatN r, g, b, a, luma;
} Neighbour;

/* Beyond any frame's side, and far from where sums of positions overflow. */
#define FARTHEST 65536

INLINE int
bounded_offset (int offset)
{
  return offset < -FARTHEST ? -FARTHEST : offset < FARTHEST ? offset : FARTHEST;
}

/* Converting a float beyond int's range, or NaN, is undefined. */
INLINE int
float_offset (float offset)
{
  return offset > -FARTHEST ? (offset < FARTHEST ? offset : FARTHEST)
                            : -FARTHEST;
}

/* An unsigned offset wraps as in any call that takes an int. */
#define FITS_INT(offset) (sizeof (offset) <= 4 && (0 ? (offset) : 1) / 2 == 0)
#define OFFSET(offset) \
  (FITS_INT (offset) ? bounded_offset (offset) : float_offset (offset))

INLINE Neighbour
load_neighbour (Block block, int dx, int dy)
{
  /* On a CPU, one test here spares each load its own. */
  block.is_edge |=
      IS_CPU ? dx < -REACH || dx > REACH : IN_IS_V210 && !HAS_PLAIN_READS;

  const Pixels rgb = load_rgb (block, dx, dy);
  return (Neighbour){ rgb.c[0], rgb.c[1], rgb.c[2], rgb.alpha,
    IN_IS_RGB ? load_luma (block, dx, dy, 0.2126f, 0.0722f)
              : load_pixels (block, dx, dy).c[0] };
}

/* After "r = g = b = ..." a CPU's compiler can tell that there is no chroma. */
INLINE Pixels
to_output (floatN r, floatN g, floatN b, floatN a)
{
#if IS_CPU && defined(__clang__)
  const Lanes unlike = { (as_uintN (r) ^ as_uintN (g)) |
    (as_uintN (g) ^ as_uintN (b)) };
  uint colour = 0;

  UNROLL
  for (int i = 0; i < LANES; i++)
    colour |= unlike.lane[i];
  if (__builtin_constant_p (colour) && colour == 0)
    return from_gray (g, a);
#endif
  return from_rgb ((Pixels){ { r, g, b }, a });
}

#define DECLARE_UNIFORM(type, name) const type name = params_.name;

#define DECLARE_VARIABLES(type, here, column) \
  const type x = column, y = (float) frame_row (block_.y); \
  const float width = block_.width, height = block_.frame_height; \
  type r = here.r, g = here.g, b = here.b, a = here.a; \
  EACH_PARAM (DECLARE_UNIFORM)

#if IN_VECTORS
#define at(dx, dy) load_neighbour (block_, OFFSET (dx), OFFSET (dy))

#define BEGIN_PIXELS \
  { \
    DECLARE_VARIABLES (floatN, here_, to_floatN (columns (block_)))
#define END_PIXELS \
  return to_output (r, g, b, a); \
  }
#else
typedef struct {
  float r, g, b, a, luma;
} OneNeighbour;

typedef union {
  floatN vector;
  float lane[LANES];
} FloatLanes;

#define LANE(values) ((FloatLanes){ values }).lane[lane]

INLINE OneNeighbour
pick_lane (Neighbour all, int lane)
{
  return (OneNeighbour){ LANE (all.r), LANE (all.g), LANE (all.b), LANE (all.a),
    LANE (all.luma) };
}

#define at(dx, dy) \
  pick_lane (load_neighbour (block_, OFFSET (dx), OFFSET (dy)), lane_)

/* Unrolled, the lanes share their loads and run ten times as fast. With other
 * reads that would take a CPU minutes to compile, and gain nothing. */
#if IS_CPU && !HAS_PLAIN_READS
#define UNROLL_LANES
#else
#define UNROLL_LANES UNROLL
#endif

#define BEGIN_PIXELS \
  FloatLanes r_, g_, b_, a_; \
  UNROLL_LANES \
  for (int lane_ = 0; lane_ < LANES; lane_++) { \
    const OneNeighbour one_ = pick_lane (here_, lane_); \
    DECLARE_VARIABLES (float, one_, block_.x + lane_)
#define END_PIXELS \
  r_.lane[lane_] = r; \
  g_.lane[lane_] = g; \
  b_.lane[lane_] = b; \
  a_.lane[lane_] = a; \
  } \
  return to_output (r_.vector, g_.vector, b_.vector, a_.vector);
#endif

/* Within the "do", break and continue end the pixel. So does return, which the
 * host defines as a jump to finished_. */
#define BEGIN_STATEMENTS \
  INLINE Pixels user_pixels (Block block_, Params params_) \
  { \
    const Neighbour here_ = load_neighbour (block_, 0, 0); \
    BEGIN_PIXELS \
    do {

#define END_STATEMENTS(kept) \
  } \
  while (0) \
    ; \
  finished_: \
  END_PIXELS \
  } \
  PIXEL_KERNEL_KEEPING (user, user_pixels, kept)
