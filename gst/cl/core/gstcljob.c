/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclgrid-private.h"
#include "gstcljob-private.h"
#include "gstclprogram-private.h"
#include "gstcltimingmeta-private.h"

/* Timestamps cannot tell frames apart: they may be missing, or repeat. */
static gsize
new_frames_id (void)
{
  static gsize last;

  return g_atomic_pointer_add (&last, 1) + 1;
}

GstClJob *
gst_cl_job_new (GstClContext *context, const GstClOrigin *origin)
{
  GstClJob *job = g_atomic_rc_box_new0 (GstClJob);

  job->context = gst_object_ref (context);
  job->origin = *origin;
  job->origin.frames_id = new_frames_id ();
  job->commands =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_command_unref);
  return job;
}

GstClJob *
gst_cl_job_ref (GstClJob *job)
{
  return g_atomic_rc_box_acquire (job);
}

static void
job_clear (gpointer data)
{
  GstClJob *job = data;

  g_clear_pointer (&job->borrowed, g_ptr_array_unref);
  g_ptr_array_unref (job->commands);
  gst_object_unref (job->context);
}

void
gst_cl_job_unref (GstClJob *job)
{
  g_atomic_rc_box_release_full (job, job_clear);
}

/**
 * gst_cl_job_get_context: (skip)
 * @job: a job
 *
 * Returns: (transfer none): the context that @job runs on
 *
 * Since: 0.1
 */
GstClContext *
gst_cl_job_get_context (GstClJob *job)
{
  return job->context;
}

/**
 * gst_cl_job_set_frames: (skip)
 * @job: a job
 * @pts: the timestamp of the first frame
 * @frames: how many frames
 *
 * Says which frames the following commands work on, for their timing.
 *
 * Since: 0.1
 */
void
gst_cl_job_set_frames (GstClJob *job, GstClockTime pts, guint frames)
{
  job->origin.pts = pts;
  job->origin.frames = frames;
  job->origin.frames_id = new_frames_id ();
}

void
gst_cl_job_borrow (GstClJob *job, GstMemory *memory)
{
  if (!job->borrowed)
    job->borrowed =
        g_ptr_array_new_with_free_func ((GDestroyNotify) gst_memory_unref);
  g_ptr_array_add (job->borrowed, gst_memory_ref (memory));
}

gboolean
gst_cl_job_submit (GstClJob *job, const gchar *name, const GstClUse *uses,
    guint n_uses, GstClEnqueueFunc enqueue, gpointer data, GError **error)
{
  for (guint i = 0; i < n_uses; i++) {
    GstMemory *memory = uses[i].memory;

    g_return_val_if_fail (
        gst_cl_memory_get_context (memory) == job->context, FALSE);
    if (gst_cl_memory_get_storage (memory)->borrowed)
      gst_cl_job_borrow (job, memory);
  }
  return gst_cl_context_submit (job->context, &job->origin, name, uses, n_uses,
      enqueue, data, job->commands, error);
}

typedef struct {
  cl_kernel kernel;
  GstClGrid grid;
  const GstClArg *args;
  guint n_args;
  gboolean starts_at_once;
} Launch;

static const void *
arg_value (const GstClArg *arg)
{
  if (arg->memory)
    return &gst_cl_memory_get_storage (arg->memory)->device;
  return &arg->value;
}

static cl_int
enqueue_launch (const GstClEnqueue *to, gpointer data)
{
  const Launch *launch = data;
  const GstClGrid *grid = &launch->grid;

  for (guint i = 0; i < launch->n_args; i++) {
    const GstClArg *arg = &launch->args[i];
    cl_int status =
        clSetKernelArg (launch->kernel, i, arg->size, arg_value (arg));
    if (status != CL_SUCCESS)
      return status;
  }
  *to->has_started = launch->starts_at_once;
  return clEnqueueNDRangeKernel (to->queue, launch->kernel, 3,
      grid->offset[2] ? grid->offset : NULL, grid->items, grid->group,
      GST_CL_EVENTS (to));
}

/* A kernel that needs many registers may take smaller groups than its device.
 * If its work items cooperate, the groups must stay, so the compiler is told
 * their size. That program is left in @rebuilt. */
static GstClKernel *
fit_kernel (GstClContext *context, GstClProgram *program, const gchar *name,
    GstClGrid *grid, GstClProgram **rebuilt, GError **error)
{
  const gsize wanted = gst_cl_grid_get_group_size (grid);
  GstClKernel *kernel =
      gst_cl_program_get_kernel (program, context, name, error);

  if (!kernel || wanted <= kernel->max_group_size)
    return kernel;
  if (!gst_cl_program_uses_groups (program)) {
    gst_cl_grid_shrink_groups (grid, kernel->max_group_size);
    return kernel;
  }
  if (wanted <= context->device.max_group_size) {
    *rebuilt = gst_cl_program_for_group (program, context, grid->group, error);
    kernel = *rebuilt
        ? gst_cl_program_get_kernel (*rebuilt, context, name, error)
        : NULL;
    if (!kernel || wanted <= kernel->max_group_size)
      return kernel;
  }
  GST_CL_SET_ERROR (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
      "The kernel \"%s\" needs groups of %" G_GSIZE_FORMAT " work items, and "
      "%s allows it %" G_GSIZE_FORMAT ". Choose another device with "
      "GST_CL_DEVICE.",
      name, wanted, context->device.name, kernel->max_group_size);
  return NULL;
}

/**
 * gst_cl_job_launch: (skip)
 * @job: a job
 * @program: compiled for the job's context
 * @kernel: the name of one of its kernels
 * @range: the work items
 * @args: (array length=n_args): the kernel's arguments, in its order
 * @n_args: how many, at most 160
 * @error: return location for an error
 *
 * A kernel that cannot tell its group gets smaller ones if the device needs
 * that. On a GPU other than NVIDIA's, a long launch becomes several commands.
 *
 * Returns: whether the kernel was enqueued
 *
 * Since: 0.1
 */
gboolean
gst_cl_job_launch (GstClJob *job, GstClProgram *program, const gchar *kernel,
    const GstClRange *range, const GstClArg *args, guint n_args, GError **error)
{
  GstClUse uses[GST_CL_MAX_USES];
  guint n_uses = 0;

  g_return_val_if_fail (n_args <= GST_CL_MAX_USES, FALSE);

  const GstClDeviceInfo *device = &job->context->device;
  g_autoptr (GstClProgram) rebuilt = NULL;
  GstClGrid grid = gst_cl_grid_from_range (range);
  GstClKernel *found =
      fit_kernel (job->context, program, kernel, &grid, &rebuilt, error);
  if (!found)
    return FALSE;

  /* A driver may compile at a kernel's first launch. */
  g_autoptr (GstClDriverUse) use = NULL;
  if (!g_atomic_int_get (&found->has_run)) {
    use = gst_cl_driver_enter (error);
    if (!use)
      return FALSE;
    g_atomic_int_set (&found->has_run, TRUE);
  }

  for (guint i = 0; i < n_args; i++)
    if (args[i].memory)
      uses[n_uses++] = (GstClUse){ args[i].memory, args[i].access };

  const gsize n_pieces = gst_cl_grid_count_pieces (&grid, range->cost, device);
  for (gsize i = 0; i < n_pieces; i++) {
    /* NVIDIA needs no flush, which would add a tenth to a launch's time. */
    Launch launch = { found->handle, gst_cl_grid_get_piece (&grid, i, n_pieces),
      args, n_args, device->compute_capability > 0 };

    if (!gst_cl_job_submit (
            job, found->name, uses, n_uses, enqueue_launch, &launch, error))
      return FALSE;
  }
  return TRUE;
}

typedef struct {
  const GstClRows *from, *to;
  gsize region[3];
} Copy;

static cl_int
enqueue_copy (const GstClEnqueue *to, gpointer data)
{
  const Copy *copy = data;
  cl_mem source = gst_cl_memory_get_storage (copy->from->memory)->device;
  cl_mem target = gst_cl_memory_get_storage (copy->to->memory)->device;
  const gsize row_bytes = copy->region[0];

  if (copy->from->stride == row_bytes && copy->to->stride == row_bytes)
    return clEnqueueCopyBuffer (to->queue, source, target, copy->from->offset,
        copy->to->offset, row_bytes * copy->region[1], GST_CL_EVENTS (to));

  return clEnqueueCopyBufferRect (to->queue, source, target,
      (const gsize[]){ copy->from->offset, 0, 0 },
      (const gsize[]){ copy->to->offset, 0, 0 }, copy->region,
      copy->from->stride, 0, copy->to->stride, 0, GST_CL_EVENTS (to));
}

/**
 * gst_cl_job_copy: (skip)
 * @job: a job
 * @from: the rows to read
 * @to: the rows to write, in another memory, with %GST_MAP_WRITE access
 * @row_bytes: bytes to copy from each row
 * @rows: how many rows
 * @error: return location for an error
 *
 * Returns: whether a copy on the device was enqueued
 *
 * Since: 0.1
 */
gboolean
gst_cl_job_copy (GstClJob *job, const GstClRows *from, const GstClRows *to,
    gsize row_bytes, gsize rows, GError **error)
{
  const GstClUse uses[] = { { from->memory, GST_MAP_READ },
    { to->memory, GST_MAP_WRITE } };
  Copy copy = { from, to, { row_bytes, rows, 1 } };

  return gst_cl_job_submit (
      job, "copy", uses, G_N_ELEMENTS (uses), enqueue_copy, &copy, error);
}

gboolean
gst_cl_job_transfer (
    GstClJob *job, GstBuffer *buffer, GstClCommandKind kind, GError **error)
{
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory (buffer, i);

    if (gst_cl_memory_get_context (memory) &&
        !gst_cl_storage_transfer (gst_cl_memory_get_storage (memory), kind,
            &job->origin, job->commands, error))
      return FALSE;
  }
  return TRUE;
}

/**
 * gst_cl_job_add_timings: (skip)
 * @job: a job
 * @buffer: a writable buffer that @job helped to make
 *
 * Adds the job's commands so far to the buffer's timing meta.
 *
 * Since: 0.1
 */
void
gst_cl_job_add_timings (GstClJob *job, GstBuffer *buffer)
{
  for (guint i = 0; i < job->commands->len; i++)
    gst_cl_buffer_add_command (buffer, job->commands->pdata[i]);
}

void
gst_cl_job_add_host_copy (
    GstClJob *job, const gchar *name, gsize bytes, GstClockTime start)
{
  if (job->context->is_timed)
    g_ptr_array_add (job->commands,
        gst_cl_command_new (
            &(GstClCommand){ GST_CL_COMMAND_HOST_COPY, job->origin, name, bytes,
                start, .host_end = gst_util_get_timestamp () }));
}

gboolean
gst_cl_job_is_finished (GstClJob *job)
{
  for (guint i = job->commands->len; i-- > 0;)
    if (!gst_cl_command_is_finished (job->commands->pdata[i]))
      return FALSE;
  return TRUE;
}

gboolean
gst_cl_job_wait (GstClJob *job, GError **error)
{
  gboolean ok = TRUE;

  for (guint i = 0; i < job->commands->len; i++)
    ok &= gst_cl_command_wait (job->commands->pdata[i], ok ? error : NULL);
  return ok;
}
