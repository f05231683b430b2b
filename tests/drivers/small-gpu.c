/* SPDX-License-Identifier: LGPL-2.1-or-later */
#define _GNU_SOURCE
#include "small-gpu.h"
#include "tests/support/real.h"

#include <CL/cl_ext.h>

SmallGpu small_gpu;

static gsize
group_limit (cl_kernel kernel)
{
  gsize required[3] = { 0 };

  REAL (clGetKernelWorkGroupInfo)
  (kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof (required), required,
      NULL);
  return required[0] && !small_gpu.ignores_required_group
      ? SMALL_GPU_GROUP
      : SMALL_GPU_KERNEL_GROUP;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
cl_int
clGetDeviceInfo (cl_device_id id, cl_device_info key, size_t size, void *value,
    size_t *size_used)
{
  if (key == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV ||
      key == CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)
    return CL_INVALID_VALUE;

  const cl_int status =
      REAL (clGetDeviceInfo) (id, key, size, value, size_used);
  if (!small_gpu.is_on || !value)
    return status;

  if (key == CL_DEVICE_MAX_WORK_GROUP_SIZE)
    *(size_t *) value = SMALL_GPU_GROUP;
  else if (key == CL_DEVICE_LOCAL_MEM_SIZE)
    *(cl_ulong *) value = SMALL_GPU_LOCAL_MEMORY;
  else if (key == CL_DEVICE_MAX_COMPUTE_UNITS)
    *(cl_uint *) value = 1;
  return status;
}

cl_int
clGetKernelWorkGroupInfo (cl_kernel kernel, cl_device_id id,
    cl_kernel_work_group_info key, size_t size, void *value, size_t *size_used)
{
  const cl_int status =
      REAL (clGetKernelWorkGroupInfo) (kernel, id, key, size, value, size_used);

  if (small_gpu.is_on && key == CL_KERNEL_WORK_GROUP_SIZE)
    *(size_t *) value = group_limit (kernel);
  return status;
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel, cl_uint axes,
    const size_t *offset, const size_t *items, const size_t *group,
    cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  if (small_gpu.is_on && group[0] * group[1] * group[2] > group_limit (kernel))
    return CL_INVALID_WORK_GROUP_SIZE;

  g_atomic_int_inc (&small_gpu.launches);
  return REAL (clEnqueueNDRangeKernel) (
      queue, kernel, axes, offset, items, group, n_waits, waits, event);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
