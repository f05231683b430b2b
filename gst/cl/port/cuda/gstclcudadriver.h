/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CUDA driver, which is loaded when a pad first meets CUDA memory. */
#pragma once

#include <gst/cl/core/gstclerror-private.h>
#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>

/* F (name, the suffix of its symbol, parameters). GStreamer's library has no
 * wrappers for most of them before 1.24. */
/* clang-format off */
#define GST_CL_CUDA_FUNCTIONS(F) \
  F (CtxGetDevice, , (CUdevice *device)) \
  F (CtxGetFlags, , (unsigned *flags)) \
  F (DeviceGetUuid, , (CUuuid *uuid, CUdevice device)) \
  F (EventCreate, , (CUevent *event, unsigned flags)) \
  F (EventDestroy, _v2, (CUevent event)) \
  F (EventRecord, , (CUevent event, CUstream stream)) \
  F (EventQuery, , (CUevent event)) \
  F (MemAddressFree, , (CUdeviceptr address, size_t size)) \
  F (MemAddressReserve, , (CUdeviceptr *address, size_t size, size_t alignment, \
      CUdeviceptr hint, unsigned long long flags)) \
  F (MemCreate, , (CUmemGenericAllocationHandle *handle, size_t size, \
      const CUmemAllocationProp *properties, unsigned long long flags)) \
  F (MemExportToShareableHandle, , (void *fd, CUmemGenericAllocationHandle handle, \
      CUmemAllocationHandleType type, unsigned long long flags)) \
  F (MemGetAllocationGranularity, , (size_t *granularity, \
      const CUmemAllocationProp *properties, CUmemAllocationGranularity_flags which)) \
  F (MemMap, , (CUdeviceptr address, size_t size, size_t offset, \
      CUmemGenericAllocationHandle handle, unsigned long long flags)) \
  F (MemRelease, , (CUmemGenericAllocationHandle handle)) \
  F (MemSetAccess, , (CUdeviceptr address, size_t size, \
      const CUmemAccessDesc *access, size_t count)) \
  F (MemUnmap, , (CUdeviceptr address, size_t size))
/* clang-format on */

typedef struct {
#define FIELD(name, suffix, parameters) CUresult (*name) parameters;
  GST_CL_CUDA_FUNCTIONS (FIELD)
#undef FIELD
  CUresult (*CtxSetFlags) (unsigned flags); /* NULL before CUDA 12.1 */
} GstClCudaDriver;

/* Filled by gst_cl_cuda_load(). */
extern GstClCudaDriver gst_cl_cuda;

/* Nothing else of CUDA, GStreamer's library included, works before this. */
gboolean gst_cl_cuda_load (GError **error);

/* As gst_cl_check(). */
#define gst_cl_cuda_check(...) gst_cl_cuda_check_at (GST_HERE, __VA_ARGS__)
gboolean gst_cl_cuda_check_at (const GstSourcePlace *place, CUresult result,
    GError **error, const gchar *action);
