/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <glib.h>

typedef gboolean (*GstClPollFunc) (gpointer data);

/* Returns once @is_done does, and sleeps between two looks. NVIDIA's own waits,
 * in OpenCL and GL alike, spin and take a core from each waiting thread. */
void gst_cl_poll (GstClPollFunc is_done, gpointer data);

/* Wakes less often, for waits of which every frame has several. */
void gst_cl_poll_coarsely (GstClPollFunc is_done, gpointer data);
