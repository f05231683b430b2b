/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclpoll-private.h"

enum {
  /* In microseconds. */
  SHORTEST_SLEEP = 10,
  LONGEST_SLEEP = 1000,
  /* What a short wait can lose by following a long one. */
  LONGEST_FIRST_SLEEP = 200,
  /* Each sleep after the first is one such part of the time already waited. */
  FINE_PARTS = 8,
  COARSE_PARTS = 2,
};

/* A thread waits about as long for each frame, and waking costs more than a
 * look, so its first sleep is half of its last wait. */
static void
poll_in_parts (GstClPollFunc is_done, gpointer data, gint parts)
{
  static _Thread_local gint64 last_wait;
  const gint64 start = g_get_monotonic_time ();
  gint64 sleep = MIN (last_wait / 2, LONGEST_FIRST_SLEEP);

  while (!is_done (data)) {
    g_usleep (CLAMP (sleep, SHORTEST_SLEEP, LONGEST_SLEEP));
    last_wait = g_get_monotonic_time () - start;
    sleep = last_wait / parts;
  }
}

void
gst_cl_poll (GstClPollFunc is_done, gpointer data)
{
  poll_in_parts (is_done, data, FINE_PARTS);
}

void
gst_cl_poll_coarsely (GstClPollFunc is_done, gpointer data)
{
  poll_in_parts (is_done, data, COARSE_PARTS);
}
