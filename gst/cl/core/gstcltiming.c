/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclerror-private.h"
#include "gstclpoll-private.h"
#include "gstcltiming-private.h"

typedef struct {
  GstClCommandFunc func;
  gpointer user_data;
  gboolean sees_host;
} Observer;

static GRWLock observers_lock;
static GSList *observers;
static gint n_host_observers;
static GPrivate current_element;

const gchar *
gst_cl_get_current_element (void)
{
  return g_private_get (&current_element);
}

const gchar *
gst_cl_set_current_element (const gchar *element)
{
  const gchar *before = gst_cl_get_current_element ();

  g_private_set (&current_element, (gpointer) element);
  return before;
}

static void
add_observer (Observer observer)
{
  g_rw_lock_writer_lock (&observers_lock);
  observers =
      g_slist_append (observers, g_memdup2 (&observer, sizeof (observer)));
  g_atomic_int_add (&n_host_observers, observer.sees_host);
  g_rw_lock_writer_unlock (&observers_lock);
}

/**
 * gst_cl_add_command_observer: (skip)
 * @func: called for every command of every context in the process
 * @user_data: passed to @func, and names this observer
 *
 * Since: 0.1
 */
void
gst_cl_add_command_observer (GstClCommandFunc func, gpointer user_data)
{
  add_observer ((Observer){ func, user_data, FALSE });
}

/**
 * gst_cl_add_host_observer: (skip)
 * @func: called for every command, and also after each compile, each copy into
 *   pinned memory and each wait for a device
 * @user_data: passed to @func, and names this observer
 *
 * Since: 0.3
 */
void
gst_cl_add_host_observer (GstClCommandFunc func, gpointer user_data)
{
  add_observer ((Observer){ func, user_data, TRUE });
}

/**
 * gst_cl_remove_command_observer: (skip)
 * @user_data: as given to gst_cl_add_command_observer()
 *
 * Once this returns, the observer is not running and will not be called.
 *
 * Since: 0.1
 */
void
gst_cl_remove_command_observer (gpointer user_data)
{
  g_rw_lock_writer_lock (&observers_lock);
  for (GSList *link = observers; link; link = link->next) {
    if (((Observer *) link->data)->user_data == user_data) {
      g_atomic_int_add (
          &n_host_observers, -((Observer *) link->data)->sees_host);
      g_free (link->data);
      observers = g_slist_delete_link (observers, link);
      break;
    }
  }
  g_rw_lock_writer_unlock (&observers_lock);
}

gboolean
gst_cl_timing_is_wanted (void)
{
  g_autoptr (GRWLockReaderLocker) locker =
      g_rw_lock_reader_locker_new (&observers_lock);

  return observers || g_strcmp0 (g_getenv ("GST_CL_TIMING"), "0") != 0;
}

static GstClCommand *
publish (const GstClCommand *what, gboolean to_all)
{
  GstClCommand *command = g_atomic_rc_box_new (GstClCommand);

  *command = *what;
  g_rw_lock_reader_lock (&observers_lock);
  for (GSList *link = what->origin.is_hidden ? NULL : observers; link;
       link = link->next) {
    const Observer *observer = link->data;
    if (to_all || observer->sees_host)
      observer->func (command, observer->user_data);
  }
  g_rw_lock_reader_unlock (&observers_lock);
  return command;
}

GstClCommand *
gst_cl_command_new (const GstClCommand *what)
{
  return publish (what, TRUE);
}

void
gst_cl_report_host_time (GstClCommandKind kind, const GstClOrigin *origin,
    const gchar *name, guint64 bytes, GstClockTime start)
{
  if (g_atomic_int_get (&n_host_observers))
    gst_cl_command_unref (
        publish (&(GstClCommand){ kind, *origin, name, bytes, start,
                     .host_end = gst_util_get_timestamp () },
            FALSE));
}

/**
 * gst_cl_command_ref: (skip)
 * @command: a command
 *
 * Returns: (transfer full): @command
 *
 * Since: 0.1
 */
GstClCommand *
gst_cl_command_ref (GstClCommand *command)
{
  return g_atomic_rc_box_acquire (command);
}

static void
command_clear (gpointer data)
{
  GstClCommand *command = data;

  g_clear_pointer (&command->event, clReleaseEvent);
}

/**
 * gst_cl_command_unref: (skip)
 * @command: (transfer full): a command
 *
 * Since: 0.1
 */
void
gst_cl_command_unref (GstClCommand *command)
{
  g_atomic_rc_box_release_full (command, command_clear);
}

static gboolean
is_known_good (GstClCommand *command)
{
  return !command->event || g_atomic_int_get (&command->has_succeeded);
}

/* CL_COMPLETE, a negative error, or a positive stage on the way. */
static cl_int
execution_status (GstClCommand *command)
{
  cl_int state;
  cl_int status = clGetEventInfo (command->event,
      CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof (state), &state, NULL);

  return status == CL_SUCCESS ? state : status;
}

/**
 * gst_cl_command_is_finished: (skip)
 * @command: a command
 *
 * Returns: whether @command has completed or failed. It never waits.
 *
 * Since: 0.1
 */
gboolean
gst_cl_command_is_finished (GstClCommand *command)
{
  return is_known_good (command) || execution_status (command) <= CL_COMPLETE;
}

static gboolean
is_finished (gpointer command)
{
  return gst_cl_command_is_finished (command);
}

static gboolean
wait_unreported (GstClCommand *command, GError **error)
{
  if (is_known_good (command))
    return TRUE;
  if (command->needs_polling)
    gst_cl_poll (is_finished, command);

  cl_int status = clWaitForEvents (1, &command->event);
  if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
    cl_int cause = execution_status (command);
    status = cause < 0 ? cause : status;
  }
  if (status == CL_SUCCESS)
    g_atomic_int_set (&command->has_succeeded, TRUE);
  return gst_cl_check (status, error, "finish \"%s\"", command->name);
}

gboolean
gst_cl_command_wait (GstClCommand *command, GError **error)
{
  if (!g_atomic_int_get (&n_host_observers) || is_finished (command))
    return wait_unreported (command, error);

  const GstClockTime start = gst_util_get_timestamp ();
  const gboolean ok = wait_unreported (command, error);

  gst_cl_report_host_time (
      GST_CL_COMMAND_WAIT, &command->origin, "wait", 0, start);
  return ok;
}

/**
 * gst_cl_command_get_timing: (skip)
 * @command: a command
 * @timing: (out caller-allocates): its description and times
 *
 * Waits for @command to finish.
 *
 * Returns: %FALSE if the command failed, or its queue does not time commands
 *
 * Since: 0.1
 */
gboolean
gst_cl_command_get_timing (GstClCommand *command, GstClTiming *timing)
{
  *timing = (GstClTiming){
    .kind = command->kind,
    .element = command->origin.element ? command->origin.element : "",
    .name = command->name,
    .pts = command->origin.pts,
    .frames = command->origin.frames,
    .bytes = command->bytes,
    .queued = command->host_queued,
    .submit = command->host_queued,
    .start = command->host_queued,
    .end = command->host_end,
    .host_queued = command->host_queued,
    .frames_id = command->origin.frames_id,
  };
  const struct {
    cl_profiling_info key;
    guint64 *time;
  } times[] = {
    { CL_PROFILING_COMMAND_QUEUED, &timing->queued },
    { CL_PROFILING_COMMAND_SUBMIT, &timing->submit },
    { CL_PROFILING_COMMAND_START, &timing->start },
    { CL_PROFILING_COMMAND_END, &timing->end },
  };

  if (!wait_unreported (command, NULL))
    return FALSE;
  for (guint i = 0; command->event && i < G_N_ELEMENTS (times); i++)
    if (clGetEventProfilingInfo (command->event, times[i].key,
            sizeof (cl_ulong), times[i].time, NULL) != CL_SUCCESS)
      return FALSE;
  return TRUE;
}
