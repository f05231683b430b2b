/* SPDX-License-Identifier: LGPL-2.1-or-later */
#define _GNU_SOURCE
#include "simulator.h"

#include <cuda.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  N_DEVICES = 2,
  GRANULARITY = 1 << 16,
  PITCH_MULTIPLE = 512,
  /* An address is the host's with the GPU above it, so the host cannot use it.
   */
  DEVICE_SHIFT = 56,
  INVALID_VALUE = 1,
  NOT_SUPPORTED = 801,
};

struct CUctx_st {
  CUdevice device;
  unsigned flags;
};

struct CUevent_st {
  guint looks;
  CUstream stream;
};

typedef struct {
  CUstream stream;
  CUDA_MEMCPY2D copy;
} Pending;

static GMutex lock;
static GQueue pending;
static gsize host_bytes;
static gint live_objects, countdown = -1;
static gboolean has_failed;
static __thread CUcontext stack[8];
static __thread guint depth;

gboolean
simulator_fail_at (gint index)
{
  const gboolean came_to_pass = has_failed;

  countdown = index;
  has_failed = FALSE;
  return came_to_pass;
}

gint
simulator_live_objects (void)
{
  return g_atomic_int_get (&live_objects);
}

gsize
simulator_host_bytes (void)
{
  return host_bytes;
}

#define MAY_FAIL() \
  if (countdown >= 0 && countdown-- == 0) { \
    has_failed = TRUE; \
    return CUDA_ERROR_OUT_OF_MEMORY; \
  }

static CUresult
count (gint change)
{
  g_atomic_int_add (&live_objects, change);
  return CUDA_SUCCESS;
}

static CUdevice
current_device (void)
{
  g_assert (depth > 0);
  return stack[depth - 1]->device;
}

static CUdeviceptr
address_of (gpointer host)
{
  return (guintptr) host |
      (CUdeviceptr) (current_device () + 1) << DEVICE_SHIFT;
}

static gpointer
host_of (CUdeviceptr address)
{
  g_assert_cmpint (address >> DEVICE_SHIFT, ==, current_device () + 1);
  return (gpointer) (guintptr) (address & ((1ull << DEVICE_SHIFT) - 1));
}

static void
resolve (CUmemcpyEnd *end, gsize row_bytes, gsize rows)
{
  g_assert_cmpuint (end->pitch, >=, row_bytes);
  if (end->memory_type == CU_MEMORYTYPE_DEVICE)
    end->host = host_of (end->device);
  else
    host_bytes += row_bytes * rows;
}

/* Every stream also waits for the default one. */
static CUresult
run_pending (CUstream stream)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  for (GList *link = pending.head, *next; link; link = next) {
    const Pending *each = link->data;
    const CUDA_MEMCPY2D *copy = &each->copy;

    next = link->next;
    if (stream && each->stream && each->stream != stream)
      continue;
    for (gsize y = 0; y < copy->rows; y++)
      memcpy ((guint8 *) copy->to.host + y * copy->to.pitch,
          (guint8 *) copy->from.host + y * copy->from.pitch, copy->row_bytes);
    g_free (link->data);
    g_queue_delete_link (&pending, link);
  }
  return CUDA_SUCCESS;
}

static CUresult
enqueue (const CUDA_MEMCPY2D *copy, CUstream stream)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Pending *added = g_new (Pending, 1);

  *added = (Pending){ stream, *copy };
  resolve (&added->copy.from, copy->row_bytes, copy->rows);
  resolve (&added->copy.to, copy->row_bytes, copy->rows);
  g_queue_push_tail (&pending, added);
  return CUDA_SUCCESS;
}

/* clang-format off */
#define CALL(name, parameters, ...) \
  CUresult name parameters { __VA_ARGS__; return CUDA_SUCCESS; }

CALL (cuInit, (unsigned flags))
CALL (cuDriverGetVersion, (int *version), *version = 12000)
CALL (cuGetErrorName, (CUresult result, const char **name), *name = "SIMULATED_ERROR")
CALL (cuGetErrorString, (CUresult result, const char **text), *text = "simulated error")
CALL (cuDeviceGetCount, (int *devices), *devices = N_DEVICES)
CALL (cuDeviceGet, (CUdevice *device, int index), *device = index)
CALL (cuDeviceGetName, (char *name, int size, CUdevice device), g_strlcpy (name, "GPU", size))
CALL (cuDeviceGetAttribute, (int *value, int key, CUdevice device), *value = 0)
CALL (cuDeviceGetUuid, (CUuuid *uuid, CUdevice device),
    *uuid = (CUuuid){ { SIMULATED_UUID (device) } })

CALL (cuCtxCreate_v2, (CUcontext *context, unsigned flags, CUdevice device),
    stack[depth++] = *context = g_memdup2 (&(struct CUctx_st){ device, flags }, sizeof (**context)))
CALL (cuCtxDestroy_v2, (CUcontext context), g_free (context))
CALL (cuCtxPushCurrent_v2, (CUcontext context),
    g_assert (depth < G_N_ELEMENTS (stack)); stack[depth++] = context)
CALL (cuCtxPopCurrent_v2, (CUcontext *context),
    g_assert (depth > 0); depth--; if (context) *context = stack[depth])
CALL (cuCtxGetFlags, (unsigned *flags), *flags = stack[depth - 1]->flags)
CALL (cuCtxSetFlags, (unsigned flags), stack[depth - 1]->flags = flags)
CALL (cuCtxGetDevice, (CUdevice *device), *device = current_device ())

CALL (cuStreamCreate, (CUstream *stream, unsigned flags), *stream = g_malloc (1))
CALL (cuStreamDestroy, (CUstream stream), g_free (stream))
CALL (cuStreamDestroy_v2, (CUstream stream), g_free (stream))
CALL (cuStreamSynchronize, (CUstream stream), run_pending (stream))
CALL (cuEventCreate, (CUevent *event, unsigned flags),
    *event = g_new0 (struct CUevent_st, 1); count (1))
CALL (cuEventRecord, (CUevent event, CUstream stream), event->stream = stream)
/* The first look always finds the work unfinished. */
CALL (cuEventQuery, (CUevent event), if (event->looks++ == 0) return CUDA_ERROR_NOT_READY; run_pending (event->stream); MAY_FAIL ())
CALL (cuEventDestroy_v2, (CUevent event), g_free (event); count (-1))

CALL (cuMemAllocHost_v2, (void **host, size_t size), *host = g_malloc (size); count (1))
CALL (cuMemFreeHost, (void *host), run_pending (NULL); g_free (host); count (-1))
CALL (cuMemAllocPitch_v2,
    (CUdeviceptr *address, size_t *pitch, size_t row_bytes, size_t rows, unsigned access),
    MAY_FAIL (); *pitch = (row_bytes + PITCH_MULTIPLE - 1) / PITCH_MULTIPLE * PITCH_MULTIPLE;
    *address = address_of (g_malloc0 (*pitch * rows)); count (1))
CALL (cuMemFree_v2, (CUdeviceptr address),
    run_pending (NULL); g_free (host_of (address)); count (-1))
CALL (cuMemcpy2DAsync_v2, (const CUDA_MEMCPY2D *copy, CUstream stream),
    if (copy->from.memory_type == copy->to.memory_type) { MAY_FAIL (); } enqueue (copy, stream))
CALL (cuMemcpy2D_v2, (const CUDA_MEMCPY2D *copy), enqueue (copy, NULL); run_pending (NULL))

CALL (cuMemGetAllocationGranularity,
    (size_t *granularity, const CUmemAllocationProp *properties, int which),
    MAY_FAIL (); *granularity = GRANULARITY)
CALL (cuMemCreate, (CUmemGenericAllocationHandle *handle, size_t size,
        const CUmemAllocationProp *properties, unsigned long long flags),
    MAY_FAIL (); g_assert (size % GRANULARITY == 0 && properties->location.id == current_device ());
    *handle = memfd_create ("cuda", MFD_CLOEXEC); count (1);
    if (ftruncate (*handle, size) != 0) return INVALID_VALUE)
CALL (cuMemRelease, (CUmemGenericAllocationHandle handle), close (handle); count (-1))
CALL (cuMemExportToShareableHandle,
    (void *fd, CUmemGenericAllocationHandle handle, int type, unsigned long long flags),
    MAY_FAIL (); *(int *) fd = dup (handle))
CALL (cuMemAddressReserve, (CUdeviceptr *address, size_t size, size_t alignment, CUdeviceptr hint,
        unsigned long long flags),
    MAY_FAIL (); count (1);
    *address = address_of (mmap (NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)))
CALL (cuMemAddressFree, (CUdeviceptr address, size_t size),
    munmap (host_of (address), size); count (-1))
CALL (cuMemMap, (CUdeviceptr address, size_t size, size_t offset,
        CUmemGenericAllocationHandle handle, unsigned long long flags),
    MAY_FAIL (); count (1);
    if (mmap (host_of (address), size, PROT_NONE, MAP_SHARED | MAP_FIXED, handle, 0) == MAP_FAILED)
      return INVALID_VALUE)
CALL (cuMemSetAccess, (CUdeviceptr address, size_t size, const CUmemAccessDesc *access, size_t n),
    MAY_FAIL (); mprotect (host_of (address), size, PROT_READ | PROT_WRITE))
CALL (cuMemUnmap, (CUdeviceptr address, size_t size),
    mprotect (host_of (address), size, PROT_NONE); count (-1))

/* GStreamer refuses a driver without these. */
#define ABSENT(name) CUresult name (void) { return NOT_SUPPORTED; }
ABSENT (cuCtxDisablePeerAccess) ABSENT (cuCtxEnablePeerAccess)
ABSENT (cuCtxGetLimit) ABSENT (cuCtxSetLimit)
ABSENT (cuCtxSynchronize) ABSENT (cuGLGetDevices_v2)
ABSENT (cuGraphicsGLRegisterBuffer) ABSENT (cuGraphicsGLRegisterImage)
ABSENT (cuGraphicsMapResources) ABSENT (cuGraphicsResourceGetMappedPointer_v2)
ABSENT (cuGraphicsResourceSetMapFlags_v2) ABSENT (cuGraphicsSubResourceGetMappedArray)
ABSENT (cuGraphicsUnmapResources) ABSENT (cuGraphicsUnregisterResource)
ABSENT (cuIpcCloseMemHandle) ABSENT (cuIpcGetEventHandle)
ABSENT (cuIpcGetMemHandle) ABSENT (cuIpcOpenEventHandle)
ABSENT (cuIpcOpenMemHandle) ABSENT (cuLaunchKernel)
ABSENT (cuMemAlloc_v2) ABSENT (cuMemcpyDtoDAsync_v2)
ABSENT (cuMemcpyDtoD_v2) ABSENT (cuMemcpyDtoHAsync_v2)
ABSENT (cuMemcpyDtoH_v2) ABSENT (cuMemcpyHtoDAsync_v2)
ABSENT (cuMemcpyHtoD_v2) ABSENT (cuMemsetD2D16Async)
ABSENT (cuMemsetD2D16_v2) ABSENT (cuMemsetD2D32Async)
ABSENT (cuMemsetD2D32_v2) ABSENT (cuMemsetD2D8Async)
ABSENT (cuMemsetD2D8_v2) ABSENT (cuModuleGetFunction)
ABSENT (cuModuleLoadData) ABSENT (cuModuleUnload)
ABSENT (cuTexObjectCreate) ABSENT (cuTexObjectDestroy)
ABSENT (cuDeviceCanAccessPeer) ABSENT (cuEventSynchronize)
    /* clang-format on */
