/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstcltiming.h"

/* Whom a command works for. */
typedef struct {
  const gchar *element; /* interned, so that a GstClTiming may outlive it */
  GstClockTime pts;
  guint frames;
  gboolean is_hidden; /* from observers: the command belongs to no real frame */
  gsize frames_id;    /* as in GstClTiming */
} GstClOrigin;

struct _GstClCommand {
  GstClCommandKind kind;
  GstClOrigin origin;
  const gchar *name;
  guint64 bytes;
  GstClockTime host_queued;

  /* On the device. */
  cl_event event;
  gboolean needs_polling; /* the driver's own wait may spin */
  gint has_succeeded; /* atomic: a wait has seen it, so none need ask again */

  /* On the host, where a command is made once it has ended. */
  GstClockTime host_end;
};

/* Names the element that this thread works for from now on, which may be NULL,
 * and returns the one before it. Compiles are put down to that element. */
const gchar *gst_cl_set_current_element (const gchar *element);
const gchar *gst_cl_get_current_element (void);

/* Whether a new queue should time its commands. */
gboolean gst_cl_timing_is_wanted (void);

/* Copies @what, takes its event and tells the observers. Its name must be
 * static or interned. */
GstClCommand *gst_cl_command_new (const GstClCommand *what);

/* Tells the host observers of what this thread has done since @start. */
void gst_cl_report_host_time (GstClCommandKind kind, const GstClOrigin *origin,
    const gchar *name, guint64 bytes, GstClockTime start);

gboolean gst_cl_command_wait (GstClCommand *command, GError **error);
