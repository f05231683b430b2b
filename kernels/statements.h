/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Surrounds the statements that a user gives to clkernel. */
#include "pixel.h"

typedef struct {
  floatN r, g, b, a, luma;
} Neighbour;

INLINE Neighbour
load_neighbour (Block block, int dx, int dy)
{
  /* Beyond the margin of an inner block, only the clamped loads are safe. */
  block.is_edge |= IS_CPU && (dx < -REACH || dx > REACH);

  const Pixels rgb = load_rgb (block, dx, dy);
  return (Neighbour){ rgb.c[0], rgb.c[1], rgb.c[2],
    IN_HAS_ALPHA ? rgb.alpha : (floatN) 1.0f,
    load_luma (block, dx, dy, 0.2126f, 0.0722f) };
}

#define at(dx, dy) load_neighbour (block_, dx, dy)

#define DECLARE_UNIFORM(type, name) const type name = params_.name;

#define BEGIN_STATEMENTS \
  INLINE Pixels user_pixels (Block block_, Params params_) \
  { \
    const Neighbour here_ = at (0, 0); \
    const floatN x = to_floatN (columns (block_)), y = (float) block_.y; \
    const float width = block_.width, height = block_.height; \
    floatN r = here_.r, g = here_.g, b = here_.b, a = here_.a; \
    EACH_PARAM (DECLARE_UNIFORM) \
    {

#define END_STATEMENTS(kept) \
  } \
  return from_rgb ((Pixels){ { r, g, b }, a }); \
  } \
  PIXEL_KERNEL_KEEPING (user, user_pixels, kept)
