/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* As much of the CUDA driver's binary interface as we and GStreamer's headers
 * name, so that building needs no CUDA toolkit. */
#pragma once

#include <stddef.h>

#define CUDAAPI

typedef int CUresult, CUdevice, CUmemAllocationHandleType,
    CUmemAllocationGranularity_flags;
typedef unsigned long long CUdeviceptr, CUmemGenericAllocationHandle;
typedef struct CUctx_st *CUcontext;
typedef struct CUevent_st *CUevent;
typedef struct CUstream_st *CUstream;

/* Each thread's own stream, which also waits for the default stream. */
#define CU_STREAM_PER_THREAD ((CUstream) 2)

enum {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_OUT_OF_MEMORY = 2,
  CUDA_ERROR_NOT_READY = 600,
  CU_CTX_SCHED_AUTO = 0,
  CU_CTX_SCHED_BLOCKING_SYNC = 4,
  CU_CTX_SCHED_MASK = 7,
  CU_EVENT_DISABLE_TIMING = 2,
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE = 2,
  CU_MEM_ACCESS_FLAGS_PROT_READWRITE = 3,
  CU_MEM_ALLOCATION_TYPE_PINNED = 1,
  CU_MEM_ALLOC_GRANULARITY_MINIMUM = 0,
  CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR = 1,
  CU_MEM_LOCATION_TYPE_DEVICE = 1,
};

typedef struct {
  unsigned char bytes[16];
} CUuuid;

/* One end of a copy. */
typedef struct {
  size_t x_bytes, y;
  int memory_type;
  void *host;
  CUdeviceptr device;
  void *array;
  size_t pitch;
} CUmemcpyEnd;

typedef struct {
  CUmemcpyEnd from, to;
  size_t row_bytes, rows;
} CUDA_MEMCPY2D;

typedef struct {
  int type, id;
} CUmemLocation;

typedef struct {
  int type;
  CUmemAllocationHandleType handle_types;
  CUmemLocation location;
  void *win32_metadata;
  unsigned char flags[8];
} CUmemAllocationProp;

typedef struct {
  CUmemLocation location;
  int flags;
} CUmemAccessDesc;

/* Only GStreamer's prototypes need the rest. */
typedef int CUdevice_attribute, CUfilter_mode, CUgraphicsMapResourceFlags,
    CUgraphicsRegisterFlags, CUlimit, CUmemPool_attribute;
typedef unsigned long long CUtexObject;
typedef void *CUarray, *CUexternalMemory, *CUexternalSemaphore, *CUfunction,
    *CUgraphicsResource, *CUmemoryPool, *CUmipmappedArray, *CUmodule;
typedef struct CUunused CUDA_EXTERNAL_MEMORY_BUFFER_DESC,
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC, CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC,
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC, CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS,
    CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, CUDA_RESOURCE_DESC,
    CUDA_RESOURCE_VIEW_DESC, CUDA_TEXTURE_DESC, CUipcEventHandle,
    CUipcMemHandle, CUmemPoolProps;
