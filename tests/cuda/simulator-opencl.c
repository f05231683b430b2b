/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gives any OpenCL device the first simulated GPU's UUID and memory. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300

#include <CL/cl_ext.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../support/real.h"
#include "simulator.h"

static SimulatedSharing sharing;

void
simulator_set_sharing (SimulatedSharing value)
{
  sharing = value;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
cl_int
clGetDeviceInfo (cl_device_id id, cl_device_info key, size_t size, void *value,
    size_t *size_used)
{
  static const gchar extensions[] = "cl_khr_external_memory_opaque_fd";

  if (key == CL_DEVICE_UUID_KHR) {
    memset (value, 0, size);
    *(guint8 *) value = SIMULATED_UUID (0);
    return CL_SUCCESS;
  }
  if (key != CL_DEVICE_EXTENSIONS || sharing == SIMULATE_NO_EXTENSION)
    return REAL (clGetDeviceInfo) (id, key, size, value, size_used);

  if (value)
    g_strlcpy (value, extensions, size);
  if (size_used)
    *size_used = sizeof (extensions);
  return CL_SUCCESS;
}

static cl_int
hand_over (cl_command_queue queue, cl_uint count, const cl_mem *buffers,
    cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  return CL_SUCCESS;
}

void *
clGetExtensionFunctionAddressForPlatform (
    cl_platform_id platform, const char *name)
{
  return g_str_has_suffix (name, "ExternalMemObjectsKHR")
      ? (void *) hand_over
      : REAL (clGetExtensionFunctionAddressForPlatform) (platform, name);
}

static void
unmap (cl_mem buffer, void *data)
{
  g_autoptr (GBytes) bytes = data;

  munmap ((gpointer) g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

cl_mem
clCreateBufferWithProperties (cl_context context,
    const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
    void *host, cl_int *status)
{
  const gint fd = properties[1];

  g_assert (properties[0] == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR && !host);
  host = mmap (NULL, size, PROT_READ | PROT_WRITE,
      sharing == SIMULATE_SEPARATE_BYTES ? MAP_PRIVATE : MAP_SHARED, fd, 0);
  g_assert (host != MAP_FAILED);
  close (fd);

  cl_mem buffer = REAL (clCreateBuffer) (
      context, flags | CL_MEM_USE_HOST_PTR, size, host, status);
  REAL (clSetMemObjectDestructorCallback)
  (buffer, unmap, g_bytes_new_static (host, size));
  return buffer;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
