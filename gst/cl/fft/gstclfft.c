/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclfft.h"

#include <locale.h>

#include "gst/cl/gstcljob-private.h"

static cl_int launch_in_job (cl_command_queue queue, cl_kernel kernel,
    cl_uint axes, const size_t *offset, const size_t *items,
    const size_t *group, cl_uint n_waits, const cl_event *waits,
    cl_event *event);

/* VkFFT neither waits for events nor gives any, so its launches are diverted
 * into a job, which orders and times them like all others. It would also change
 * the locale of the whole process, and restore it from freed memory. */
#define clEnqueueNDRangeKernel launch_in_job
#define setlocale(category, locale) ((void) (locale), (char *) NULL)
#define VKFFT_BACKEND 3
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-value"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <vkFFT.h>
#pragma GCC diagnostic pop
#undef clEnqueueNDRangeKernel

struct _GstClFft {
  GstMemory *memory;
  guint64 size;
  VkFFTApplication plan;
};

/* What VkFFT is given in place of a queue. */
typedef struct {
  GstClFft *fft;
  GstClJob *job;
  const gchar *name;
  GError **error;

  cl_kernel kernel;
  cl_uint axes;
  const size_t *offset, *items, *group;
} Run;

static cl_int
enqueue (const GstClEnqueue *to, gpointer data)
{
  const Run *run = data;

  return clEnqueueNDRangeKernel (to->queue, run->kernel, run->axes, run->offset,
      run->items, run->group, GST_CL_EVENTS (to));
}

static cl_int
launch_in_job (cl_command_queue queue, cl_kernel kernel, cl_uint axes,
    const size_t *offset, const size_t *items, const size_t *group,
    cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  Run *run = (Run *) queue;
  const GstClUse use = { run->fft->memory, GST_MAP_READWRITE };

  run->kernel = kernel;
  run->axes = axes;
  run->offset = offset;
  run->items = items;
  run->group = group;
  return gst_cl_job_submit (
             run->job, run->name, &use, 1, enqueue, run, run->error)
      ? CL_SUCCESS
      : CL_INVALID_OPERATION;
}

static gboolean
check (VkFFTResult result, GstMemory *memory, GError **error)
{
  if (result != VKFFT_SUCCESS && !*error)
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
        "VkFFT failed with error %d on %s. Update the driver, or choose "
        "another device with GST_CL_DEVICE.",
        result, gst_cl_memory_get_context (memory)->device.name);
  return result == VKFFT_SUCCESS;
}

/* VkFFT prints the numbers in its kernels with sprintf(). */
static VkFFTResult
make_plan (VkFFTApplication *plan, const VkFFTConfiguration *configuration)
{
  locale_t plain = newlocale (LC_ALL_MASK, "C", NULL);
  locale_t previous = uselocale (plain);
  const VkFFTResult result = initializeVkFFT (plan, *configuration);

  uselocale (previous);
  freelocale (plain);
  return result;
}

/**
 * gst_cl_fft_new: (skip)
 * @memory: OpenCL memory that holds the rows, without gaps
 * @length: complex numbers in a row, a power of two
 * @rows: how many rows
 * @error: return location for an error, not %NULL
 *
 * Returns: (transfer full) (nullable): the compiled transforms
 */
GstClFft *
gst_cl_fft_new (GstMemory *memory, guint length, guint rows, GError **error)
{
  GstClContext *context = gst_cl_memory_get_context (memory);
  g_autofree GstClFft *fft = g_new0 (GstClFft, 1);

  fft->size = (guint64) length * rows * sizeof (cl_float2);
  const VkFFTConfiguration configuration = {
    .FFTdim = 1,
    .size = { length },
    .numberBatches = rows,
    .platform = &context->device.platform,
    .device = &context->device.id,
    .context = &context->handle,
    .buffer = &gst_cl_memory_get_storage (memory)->device,
    .bufferSize = &fft->size,
    /* A CPU has no instruction for sines. */
    .useLUT = (context->device.type & CL_DEVICE_TYPE_CPU) != 0,
  };

  if (!check (make_plan (&fft->plan, &configuration), memory, error))
    return NULL;
  fft->memory = gst_memory_ref (memory);
  return g_steal_pointer (&fft);
}

/**
 * gst_cl_fft_free: (skip)
 * @fft: (transfer full): transforms, which may still be running
 */
void
gst_cl_fft_free (GstClFft *fft)
{
  deleteVkFFT (&fft->plan);
  gst_memory_unref (fft->memory);
  g_free (fft);
}

/**
 * gst_cl_fft_run: (skip)
 * @fft: the transforms
 * @job: a job on the context of their memory
 * @direction: which transform
 * @error: return location for an error, not %NULL
 *
 * Returns: whether the transform of every row was enqueued
 */
gboolean
gst_cl_fft_run (
    GstClFft *fft, GstClJob *job, GstClFftDirection direction, GError **error)
{
  Run run = { fft, job,
    direction == GST_CL_FFT_FORWARD ? "fft_forward" : "fft_inverse", error };
  cl_command_queue queue = (cl_command_queue) &run;
  VkFFTLaunchParams launch = { .commandQueue = &queue };

  return check (
      VkFFTAppend (&fft->plan, direction, &launch), fft->memory, error);
}
