/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclworker-private.h"

#include "gstclcontextlookup.h"

enum {
  /* Enough to keep upload, kernel and download busy at once. */
  FEWEST_JOBS = 4,
  /* NVIDIA reports a command as finished only after all that were enqueued
   * before it, so quick jobs must be able to pile up behind a long one. */
  MOST_JOBS = 256,
  /* In microseconds: the most work that a flush may have to wait for. */
  MOST_TIME_AHEAD = 250000,
  /* Asking the driver about a job takes a tenth of a launch's time, so quick
   * jobs are looked at together, this often or in this part of the limit. */
  LOOK_INTERVAL = 1000,
  LOOK_FRACTION = 8,
};

/* Takes @shared, which may be NULL. */
static void
use_context (GstClWorker *worker, GstContext *shared)
{
  GST_OBJECT_LOCK (worker->element);
  g_autoptr (GstContext) old = worker->shared_context;
  worker->shared_context = shared;
  worker->context = gst_cl_context_from_shared (shared);
  GST_OBJECT_UNLOCK (worker->element);
}

static gboolean
find_context (GstClWorker *worker, GError **error)
{
  use_context (worker, gst_cl_element_find_context (worker->element, error));
  return worker->context != NULL;
}

gboolean
gst_cl_worker_start (GstClWorker *worker, GError **error)
{
  /* A forked child may not even get a streaming thread to meet the error. */
  g_autoptr (GstClDriverUse) use = gst_cl_driver_enter (error);
  if (!use)
    return FALSE;

  worker->max_jobs = FEWEST_JOBS;
  gst_cl_driver_watch_exit ();
  return find_context (worker, error);
}

gboolean
gst_cl_worker_settle (GstClWorker *worker, GError **error)
{
  if (worker->name)
    return TRUE;
  if (!find_context (worker, error))
    return FALSE;

  g_autofree gchar *name = gst_element_get_name (worker->element);
  worker->name = g_intern_string (name);
  GST_INFO_OBJECT (worker->element, "works on %s, in %" GST_PTR_FORMAT,
      worker->context->device.name, worker->context);
  return TRUE;
}

void
gst_cl_worker_stop (GstClWorker *worker)
{
  worker->name = NULL;
  use_context (worker, NULL);
}

gboolean
gst_cl_worker_answer_query (GstClWorker *worker, GstQuery *query)
{
  if (!gst_cl_is_context_query (query))
    return FALSE;

  GST_OBJECT_LOCK (worker->element);
  GstContext *shared = worker->shared_context;
  if (shared)
    gst_query_set_context (query, shared);
  GST_OBJECT_UNLOCK (worker->element);
  return shared != NULL;
}

GstClJob *
gst_cl_worker_begin_job (GstClWorker *worker, GstClockTime pts)
{
  GstClJob *job =
      gst_cl_job_new (worker->context, &(GstClOrigin){ worker->name, pts, 1 });

  job->outer_element = gst_cl_set_current_element (worker->name);
  return job;
}

/* This cannot wait for the element's next buffer: upstream may need the
 * borrowed memory back to make that buffer. */
static void
release_when_finished (gpointer data, gpointer unused)
{
  g_autoptr (GstClJob) job = data;

  gst_cl_job_wait (job, NULL);
  g_clear_pointer (&job->borrowed, g_ptr_array_unref);
}

/* Waits for the @count oldest jobs. The limit grows while jobs are quick, and
 * halves when that many of them would keep the device busy for too long. */
static gboolean
retire (GstClWorker *worker, guint count, GError **error)
{
  /* On NVIDIA a failure ends the context, so the last job speaks for all. */
  const gboolean asks_each = !worker->context->device.compute_capability;
  const gint64 start = g_get_monotonic_time ();
  gint64 sent = 0;
  gboolean ok = TRUE;

  for (guint i = 1; i <= count; i++) {
    g_autoptr (GstClJob) job = g_queue_pop_head (&worker->jobs);

    sent = job->end_time;
    if (asks_each || i == count)
      ok &= gst_cl_job_wait (job, ok ? error : NULL);
  }

  const gint64 end = g_get_monotonic_time ();
  if ((end - start) * worker->max_jobs / count > MOST_TIME_AHEAD)
    worker->max_jobs = MAX (worker->max_jobs / 2, FEWEST_JOBS);
  else if (end - sent < MOST_TIME_AHEAD)
    worker->max_jobs = MIN (worker->max_jobs + FEWEST_JOBS * count, MOST_JOBS);
  return ok;
}

/* Retires the jobs that were there at the last look, if they have finished. */
static gboolean
look (GstClWorker *worker, gint64 now, GError **error)
{
  GstClJob *last = NULL;
  guint count = 0;

  for (GList *link = worker->jobs.head;
       link && ((GstClJob *) link->data)->end_time <= worker->looked_at;
       link = link->next, count++)
    last = link->data;
  worker->looked_at = now;
  return !last || !gst_cl_job_is_finished (last) ||
      retire (worker, count, error);
}

static gboolean
track_job (GstClWorker *worker, GstClJob *job, GError **error)
{
  /* Upstream would allocate a frame for each that is borrowed. */
  const guint limit = job->borrowed ? FEWEST_JOBS : worker->max_jobs;

  job->end_time = g_get_monotonic_time ();
  g_queue_push_tail (&worker->jobs, gst_cl_job_ref (job));

  if (job->borrowed) {
    if (!worker->releaser)
      worker->releaser =
          g_thread_pool_new (release_when_finished, NULL, 1, FALSE, NULL);
    g_thread_pool_push (worker->releaser, gst_cl_job_ref (job), NULL);
  }

  if (worker->jobs.length > limit)
    return retire (
        worker, worker->jobs.length - limit + limit / LOOK_FRACTION, error);
  return job->end_time - worker->looked_at < LOOK_INTERVAL ||
      look (worker, job->end_time, error);
}

void
gst_cl_worker_leave_job (GstClJob *job)
{
  gst_cl_set_current_element (job->outer_element);
}

gboolean
gst_cl_worker_add_job (GstClWorker *worker, GstClJob *job, GError **error)
{
  g_autoptr (GstClJob) added = job;

  /* A callback of a push within the job may have stopped the element. */
  if (worker->context && added->commands->len > 0)
    track_job (worker, added, *error ? NULL : error);
  return *error == NULL;
}

gboolean
gst_cl_worker_end_job (GstClWorker *worker, GstClJob *job, GError **error)
{
  gst_cl_worker_leave_job (job);
  return gst_cl_worker_add_job (worker, job, error);
}

gboolean
gst_cl_worker_is_busy (GstClWorker *worker)
{
  for (GList *link = worker->jobs.tail; link; link = link->prev)
    if (!gst_cl_job_is_finished (link->data))
      return TRUE;
  return FALSE;
}

void
gst_cl_worker_drain (GstClWorker *worker)
{
  g_autoptr (GError) error = NULL;

  if (worker->releaser)
    g_thread_pool_free (g_steal_pointer (&worker->releaser), FALSE, TRUE);
  while (worker->jobs.length > 0)
    retire (worker, 1, error ? NULL : &error);
  if (error)
    GST_POST_ERROR (worker->element, error);
}
