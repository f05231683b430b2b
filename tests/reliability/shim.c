/* SPDX-License-Identifier: LGPL-2.1-or-later */
#define _GNU_SOURCE
#include "shim.h"
#include "../support/real.h"

#include <pthread.h>
#include <string.h>

static GMutex lock;
static struct {
  gint countdown;
  cl_int status;
  gboolean for_good;
  const gchar *only, *first_failed;
} plan;
static gint live_objects;
static const gchar *blamed;
static struct {
  cl_device_info key;
  const gchar *answer;
} lie;

void
shim_answer (cl_device_info key, const gchar *answer)
{
  lie = (__typeof__ (lie)){ key, answer };
}

void
shim_fail_at (gint index, cl_int status, gboolean for_good)
{
  g_mutex_lock (&lock);
  plan = (__typeof__ (plan)){ index, status, for_good };
  g_mutex_unlock (&lock);
}

void
shim_fail_next (const gchar *name, cl_int status)
{
  g_mutex_lock (&lock);
  plan = (__typeof__ (plan)){ .status = status, .only = name };
  g_mutex_unlock (&lock);
}

const gchar *
shim_stop (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  plan.status = CL_SUCCESS;
  return plan.first_failed;
}

void
shim_blame (const gchar *word)
{
  blamed = word;
}

gint
shim_live_objects (void)
{
  return g_atomic_int_get (&live_objects);
}

static cl_int
fate (const gchar *name)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  gchar thread[16] = "";

  /* A warm-up may fail with no harm, and its calls come in no fixed order. */
  pthread_getname_np (pthread_self (), thread, sizeof (thread));
  if (plan.status == CL_SUCCESS || g_str_equal (thread, "cl-warm-up") ||
      (plan.only && !g_str_equal (name, plan.only)))
    return CL_SUCCESS;

  const gint countdown = plan.countdown--;
  if (countdown == 0)
    plan.first_failed = name;
  return countdown == 0 || (countdown < 0 && plan.for_good) ? plan.status
                                                            : CL_SUCCESS;
}

#define CALL(name, parameters, arguments) \
  cl_int name parameters \
  { \
    const cl_int failure = fate (#name); \
    return failure ? failure : REAL (name) arguments; \
  }

#define CREATE(type, name, parameters, arguments) \
  type name parameters \
  { \
    const cl_int failure = fate (#name); \
    if (failure && status) \
      *status = failure; \
    type object = failure ? NULL : REAL (name) arguments; \
    g_atomic_int_add (&live_objects, object != NULL); \
    return object; \
  }

#define ENQUEUE(name, parameters, arguments) \
  cl_int name parameters \
  { \
    cl_int status = fate (#name); \
    if (!status) \
      status = REAL (name) arguments; \
    g_atomic_int_add (&live_objects, !status && event); \
    return status; \
  }

#define RELEASE(type, name) \
  cl_int name (type object) \
  { \
    g_atomic_int_add (&live_objects, -1); \
    return REAL (name) (object); \
  }

#define INFO size_t size, void *value, size_t *size_used
#define INFO_ARGS size, value, size_used
#define EVENTS cl_uint n_waits, const cl_event *waits, cl_event *event
#define EVENT_ARGS n_waits, waits, event

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* clang-format off */
CALL (clGetPlatformIDs, (cl_uint n, cl_platform_id *ids, cl_uint *count), (n, ids, count))
CALL (clGetPlatformInfo, (cl_platform_id id, cl_platform_info key, INFO), (id, key, INFO_ARGS))
CALL (clGetDeviceIDs,
    (cl_platform_id id, cl_device_type type, cl_uint n, cl_device_id *ids, cl_uint *count),
    (id, type, n, ids, count))
CALL (clGetEventInfo, (cl_event event, cl_event_info key, INFO), (event, key, INFO_ARGS))
CALL (clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
    (kernel, index, size, value))
CALL (clBuildProgram,
    (cl_program program, cl_uint n, const cl_device_id *ids, const char *options,
        void (*notify) (cl_program, void *), void *data),
    (program, n, ids, options, notify, data))

CREATE (cl_context, clCreateContext,
    (const cl_context_properties *properties, cl_uint n, const cl_device_id *ids,
        void (*notify) (const char *, const void *, size_t, void *), void *data, cl_int *status),
    (properties, n, ids, notify, data, status))
CREATE (cl_command_queue, clCreateCommandQueue,
    (cl_context context, cl_device_id id, cl_command_queue_properties flags, cl_int *status),
    (context, id, flags, status))
CREATE (cl_mem, clCreateBuffer,
    (cl_context context, cl_mem_flags flags, size_t size, void *data, cl_int *status),
    (context, flags, size, data, status))
CREATE (cl_program, clCreateProgramWithSource,
    (cl_context context, cl_uint n, const char **texts, const size_t *sizes, cl_int *status),
    (context, n, texts, sizes, status))
CREATE (cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *status),
    (program, name, status))
CREATE (void *, clEnqueueMapBuffer,
    (cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
        size_t size, EVENTS, cl_int *status),
    (queue, buffer, blocks, flags, offset, size, EVENT_ARGS, status))

ENQUEUE (clEnqueueNDRangeKernel,
    (cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
        const size_t *items, const size_t *group, EVENTS),
    (queue, kernel, axes, offset, items, group, EVENT_ARGS))
ENQUEUE (clEnqueueReadBuffer,
    (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
        void *data, EVENTS),
    (queue, buffer, blocks, offset, size, data, EVENT_ARGS))
ENQUEUE (clEnqueueWriteBuffer,
    (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
        const void *data, EVENTS),
    (queue, buffer, blocks, offset, size, data, EVENT_ARGS))
ENQUEUE (clEnqueueCopyBuffer,
    (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
        size_t size, EVENTS),
    (queue, from, to, from_offset, to_offset, size, EVENT_ARGS))
ENQUEUE (clEnqueueCopyBufferRect,
    (cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
        const size_t *to_origin, const size_t *region, size_t from_row, size_t from_slice,
        size_t to_row, size_t to_slice, EVENTS),
    (queue, from, to, from_origin, to_origin, region, from_row, from_slice, to_row, to_slice,
        EVENT_ARGS))
ENQUEUE (clEnqueueMarkerWithWaitList, (cl_command_queue queue, EVENTS), (queue, EVENT_ARGS))

RELEASE (cl_context, clReleaseContext)
RELEASE (cl_command_queue, clReleaseCommandQueue)
RELEASE (cl_mem, clReleaseMemObject)
RELEASE (cl_program, clReleaseProgram)
RELEASE (cl_kernel, clReleaseKernel)
RELEASE (cl_event, clReleaseEvent)
/* clang-format on */

cl_int
clEnqueueUnmapMemObject (
    cl_command_queue queue, cl_mem buffer, void *data, EVENTS)
{
  g_atomic_int_add (&live_objects, -1);
  return REAL (clEnqueueUnmapMemObject) (queue, buffer, data, EVENT_ARGS);
}

cl_int
clGetDeviceInfo (cl_device_id id, cl_device_info key, INFO)
{
  const cl_int failure = fate ("clGetDeviceInfo");

  if (failure || key != lie.key)
    return failure ? failure : REAL (clGetDeviceInfo) (id, key, INFO_ARGS);
  if (!lie.answer)
    return CL_INVALID_VALUE;
  memset (value, 0, size);
  g_strlcpy (value, lie.answer, size);
  return CL_SUCCESS;
}

cl_int
clGetProgramBuildInfo (
    cl_program program, cl_device_id id, cl_program_build_info key, INFO)
{
  static gchar source[1 << 20];
  guint line = 1;

  if (!blamed)
    return REAL (clGetProgramBuildInfo) (program, id, key, INFO_ARGS);

  clGetProgramInfo (program, CL_PROGRAM_SOURCE, sizeof (source), source, NULL);
  for (const gchar *c = strstr (source, blamed); c > source; c--)
    line += *c == '\n';
  const gint length = g_snprintf (value, size, "<kernel>:%u:5: error", line);
  if (size_used)
    *size_used = length + 1;
  return CL_SUCCESS;
}

/* A command that failed has stopped too, so the real wait comes first. */
cl_int
clWaitForEvents (cl_uint count, const cl_event *events)
{
  const cl_int status = REAL (clWaitForEvents) (count, events);

  return status ? status : fate ("clWaitForEvents");
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
