/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stands between the library and OpenCL, to make calls fail and to count the
 * objects that are alive. */
#pragma once

#include <gst/cl/cl.h>

/* Call number @index from now fails with @status. With @for_good, as on a lost
 * device, so do all that follow. */
void shim_fail_at (gint index, cl_int status, gboolean for_good);

/* Fails the next call of @name, whatever other calls come first. */
void shim_fail_next (const gchar *name, cl_int status);

/* Stops failing. Returns the first call that was made to fail, or NULL. */
const gchar *shim_stop (void);

/* Gives build logs in NVIDIA's form, blaming the line that holds @word. NULL
 * brings back the real ones. */
void shim_blame (const gchar *word);

gint shim_live_objects (void);

/* Devices answer @key with @answer, where "" is 0, or refuse it if that is
 * NULL. A @key of 0 ends that. */
void shim_answer (cl_device_info key, const gchar *answer);
