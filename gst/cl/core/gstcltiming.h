/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/cl/cl-prelude.h>

G_BEGIN_DECLS

/**
 * GstClCommandKind:
 * @GST_CL_COMMAND_KERNEL: work on the device
 * @GST_CL_COMMAND_UPLOAD: a transfer from the host
 * @GST_CL_COMMAND_DOWNLOAD: a transfer to the host
 * @GST_CL_COMMAND_HOST_COPY: a copy that a thread made or waited for: from or
 *   to GL or CUDA, or into pinned memory. Since: 0.3
 * @GST_CL_COMMAND_COMPILE: a thread compiled a program. Since: 0.3
 * @GST_CL_COMMAND_WAIT: a thread waited for the device. Since: 0.3
 *
 * The first three are timed by the device's clock, and the rest by the host's.
 */
typedef enum {
  GST_CL_COMMAND_KERNEL,
  GST_CL_COMMAND_UPLOAD,
  GST_CL_COMMAND_DOWNLOAD,
  GST_CL_COMMAND_HOST_COPY,
  GST_CL_COMMAND_COMPILE,
  GST_CL_COMMAND_WAIT,
} GstClCommandKind;

/**
 * GST_CL_COMMAND_IS_ON_HOST:
 * @kind: a #GstClCommandKind
 *
 * Whether commands of that kind take a thread's time, and not the device's.
 *
 * Since: 0.3
 */
#define GST_CL_COMMAND_IS_ON_HOST(kind) ((kind) >= GST_CL_COMMAND_HOST_COPY)

/**
 * GstClTiming:
 * @kind: what the command did
 * @element: the name of the element that it worked for
 * @name: the kernel's name, `upload` or `download`
 * @pts: the timestamp of its first frame
 * @frames: how many frames it worked on
 * @bytes: how much a transfer moved
 * @queued: when the host enqueued it
 * @submit: when the driver sent it to the device
 * @start: when the device began it
 * @end: when the device finished it
 * @host_queued: @queued by gst_util_get_timestamp(), which relates the two
 *   clocks. Since: 0.3
 *
 * A finished command. The times are nanoseconds.
 * The strings live as long as the process.
 */
typedef struct {
  GstClCommandKind kind;
  const gchar *element;
  const gchar *name;
  GstClockTime pts;
  guint frames;
  guint64 bytes;
  guint64 queued;
  guint64 submit;
  guint64 start;
  guint64 end;
  guint64 host_queued;

  /*< private >*/
  gsize frames_id; /* equal in commands that work on the same frames */
  gpointer padding[GST_PADDING - 1];
} GstClTiming;

/**
 * GstClCommand:
 *
 * A kernel launch or transfer that was sent to a device. It is immutable, and
 * any thread may use it.
 *
 * Since: 0.1
 */
typedef struct _GstClCommand GstClCommand;

GST_CL_API GstClCommand *gst_cl_command_ref (GstClCommand *command);
GST_CL_API void gst_cl_command_unref (GstClCommand *command);
GST_CL_API gboolean gst_cl_command_is_finished (GstClCommand *command);
GST_CL_API gboolean gst_cl_command_get_timing (
    GstClCommand *command, GstClTiming *timing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClCommand, gst_cl_command_unref)

/**
 * GstClCommandFunc:
 * @command: a command that was just enqueued
 * @user_data: as given to gst_cl_add_command_observer()
 *
 * Runs on the thread that enqueued @command. It must not wait or use a context.
 *
 * Since: 0.1
 */
typedef void (*GstClCommandFunc) (GstClCommand *command, gpointer user_data);

GST_CL_API void gst_cl_add_command_observer (
    GstClCommandFunc func, gpointer user_data);
GST_CL_API void gst_cl_add_host_observer (
    GstClCommandFunc func, gpointer user_data);
GST_CL_API void gst_cl_remove_command_observer (gpointer user_data);

G_END_DECLS
