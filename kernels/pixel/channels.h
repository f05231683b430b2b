/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sets of channels as bit masks, for kernels that keep only some. Channels 0 to
 * 3 are the input's components, and a kernel may add a fifth. */
#include "vector.h"

#define MAX_CHANNELS 5

#define FOR_CHANNELS(c, set) \
  UNROLL \
  for (int c = 0; c < MAX_CHANNELS; c++) \
    if ((set) >> c & 1)

#define COUNT(set) \
  (((set) &1) + ((set) >> 1 & 1) + ((set) >> 2 & 1) + ((set) >> 3 & 1) + \
      ((set) >> 4 & 1))

/* The channels of @set before @c. */
#define RANK(c, set) COUNT ((set) & ((1 << (c)) - 1))

/* Expands the macro F with the place of the input's component @c. */
#define WITH_COMPONENT(c, F) \
  ((c) == 0          ? F (IN_COMPONENT_0) \
          : (c) == 1 ? F (IN_COMPONENT_1) \
          : (c) == 2 ? F (IN_COMPONENT_2) \
                     : F (IN_COMPONENT_3))

/* Where colours count by their alpha, a wholly transparent area keeps its
 * colour by this weight. */
#define LEAST_ALPHA (IN_ALPHA_RANGE * 0x1p-24f)
