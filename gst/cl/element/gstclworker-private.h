/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What any element needs to send work to a device: a context, and a bound on
 * the jobs that are unfinished. */
#pragma once

#include <gst/cl/core/gstcljob-private.h>

/* All zeros but for @element is a stopped worker. The element's streaming
 * thread uses it, except where a function says so. */
typedef struct {
  GstElement *element;

  /* Written under the element's object lock. */
  GstContext *shared_context;
  GstClContext *context;

  const gchar *name; /* interned; NULL until the context is settled */
  GQueue jobs;       /* not yet seen to finish, the oldest first */
  guint max_jobs;
  gint64 looked_at;
  GThreadPool *releaser;
} GstClWorker;

/* Finds a context, to offer to the neighbours. */
gboolean gst_cl_worker_start (GstClWorker *worker, GError **error);

/* Looks once more before the first frames, since a dynamic pad may have linked
 * a cldevice upstream. From then on the context stays. */
gboolean gst_cl_worker_settle (GstClWorker *worker, GError **error);

/* The worker must be drained. */
void gst_cl_worker_stop (GstClWorker *worker);

/* On any thread. */
gboolean gst_cl_worker_answer_query (GstClWorker *worker, GstQuery *query);

/* Every job that is begun must be ended, also after a failure. Ending it takes
 * @job, may wait for earlier jobs, and reports a failure of those unless @error
 * is set already. It returns whether @error is clear. */
GstClJob *gst_cl_worker_begin_job (GstClWorker *worker, GstClockTime pts);
gboolean gst_cl_worker_end_job (
    GstClWorker *worker, GstClJob *job, GError **error);

/* The two halves of that, for a job that was begun on another thread: it leaves
 * the job, and the streaming thread adds it. */
void gst_cl_worker_leave_job (GstClJob *job);
gboolean gst_cl_worker_add_job (
    GstClWorker *worker, GstClJob *job, GError **error);

/* Whether some job is unfinished. It never waits. */
gboolean gst_cl_worker_is_busy (GstClWorker *worker);

/* Waits for every job, gives back all that they borrowed, and posts a failure.
 */
void gst_cl_worker_drain (GstClWorker *worker);
