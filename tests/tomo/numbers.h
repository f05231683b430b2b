/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the tomography suites share. */
#pragma once

#include <gst/check/gstcheck.h>
#include <math.h>

/* NaN fails both. */
#define assert_below(value, limit) \
  G_STMT_START \
  { \
    const gdouble found_value = (value), found_limit = (limit); \
    ck_assert_msg (found_value < found_limit, "%s is %g, not below %g", \
        #value, found_value, found_limit); \
  } \
  G_STMT_END
#define assert_near(a, b, tolerance) \
  assert_below (fabs ((gdouble) (a) - (b)), tolerance)

static inline gdouble
gaussian (GRand *random)
{
  const gdouble radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return radius * cos (2 * G_PI * g_rand_double (random));
}
