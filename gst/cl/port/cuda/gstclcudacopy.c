/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* CUDA and OpenCL have no semaphore in common without Vulkan, so the streaming
 * thread keeps the two in order, and sleeps while it waits for either. */
#include "gstclcudacopy.h"

#include <gst/cl/core/gstclpoll-private.h>

#include "gstclcudasharedmemory.h"

/* The neighbour's own stream has its unfinished work on @memory. */
static CUstream
stream_of (GstCudaMemory *memory, gboolean imports)
{
#if GST_CHECK_VERSION(1, 24, 0)
  GstCudaStream *stream = gst_cuda_memory_get_stream (memory);

  if (stream)
    return gst_cuda_stream_get_handle (stream);
  /* Downstream may still be reading the last frame in it, on any stream. Only
   * the default stream waits for them all. */
  if (!imports)
    return NULL;
#endif
  return CU_STREAM_PER_THREAD;
}

typedef struct {
  CUevent event;
  CUresult result;
} Marker;

static gboolean
has_passed (gpointer data)
{
  Marker *marker = data;

  marker->result = gst_cl_cuda.EventQuery (marker->event);
  return marker->result != CUDA_ERROR_NOT_READY;
}

/* CUDA's own waits spin, or else wake through a second thread, which takes more
 * CPU than this. */
static CUresult
finish (CUstream stream)
{
  Marker marker;

  marker.result =
      gst_cl_cuda.EventCreate (&marker.event, CU_EVENT_DISABLE_TIMING);
  if (marker.result != CUDA_SUCCESS)
    return marker.result;
  marker.result = gst_cl_cuda.EventRecord (marker.event, stream);
  if (marker.result == CUDA_SUCCESS)
    gst_cl_poll_coarsely (has_passed, &marker);
  gst_cl_cuda.EventDestroy (marker.event);
  return marker.result;
}

/* @start is the first byte of @frame's memory, on the host or on the GPU. */
static CUDA_MEMCPY2D
describe_plane (const GstVideoFrame *mapped, const GstClFrame *frame,
    guint plane, CUmemcpyEnd start, gboolean imports)
{
  const CUmemcpyEnd theirs = { .memory_type = CU_MEMORYTYPE_DEVICE,
    .device = (guintptr) mapped->data[plane],
    .pitch = mapped->info.stride[plane] };
  CUmemcpyEnd ours = start;

  if (ours.host)
    ours.host = (guint8 *) ours.host + frame->planes[plane].offset;
  else
    ours.device += frame->planes[plane].offset;
  ours.pitch = frame->planes[plane].stride;
  return (CUDA_MEMCPY2D){ imports ? theirs : ours, imports ? ours : theirs,
    gst_cl_video_info_row_bytes (frame->info, plane),
    gst_cl_video_info_rows (frame->info, plane) };
}

static gboolean
is_rows_after (const CUmemcpyEnd *next, const CUmemcpyEnd *first, gsize rows)
{
  return next->pitch == first->pitch &&
      next->device + (guintptr) next->host ==
      first->device + (guintptr) first->host + rows * first->pitch;
}

/* Starting a copy takes longer than the copy, so planes that follow each other,
 * as those of NV12 mostly do, go in one. */
static CUresult
copy_planes (const GstVideoFrame *mapped, const GstClFrame *frame,
    CUmemcpyEnd start, gboolean imports, CUstream stream)
{
  CUDA_MEMCPY2D copy = describe_plane (mapped, frame, 0, start, imports);
  CUresult result = CUDA_SUCCESS;

  for (guint p = 1;
       p < GST_VIDEO_INFO_N_PLANES (frame->info) && result == CUDA_SUCCESS;
       p++) {
    const CUDA_MEMCPY2D next =
        describe_plane (mapped, frame, p, start, imports);

    if (next.row_bytes == copy.row_bytes &&
        is_rows_after (&next.from, &copy.from, copy.rows) &&
        is_rows_after (&next.to, &copy.to, copy.rows)) {
      copy.rows += next.rows;
      continue;
    }
    result = CuMemcpy2DAsync (&copy, stream);
    copy = next;
  }
  if (result == CUDA_SUCCESS)
    result = CuMemcpy2DAsync (&copy, stream);

  /* Also after a failure, since earlier planes are under way. */
  const CUresult finished = finish (stream);
  return result == CUDA_SUCCESS ? finished : result;
}

/* Waits until CUDA may use @frame, and says where it is. */
static gboolean
take_frame (GstClJob *job, const GstClFrame *frame, gboolean is_shared,
    GstMapFlags access, CUmemcpyEnd *start, GError **error)
{
  GstMemory *memory = frame->planes[0].memory;
  GstClStorage *storage = gst_cl_memory_get_storage (memory);

  if (access == GST_MAP_READ &&
      !gst_cl_job_transfer (job, frame->buffer,
          is_shared ? GST_CL_COMMAND_UPLOAD : GST_CL_COMMAND_DOWNLOAD, error))
    return FALSE;

  if (!is_shared) {
    start->memory_type = CU_MEMORYTYPE_HOST;
    start->host = gst_cl_storage_map (storage, access, error);
    return start->host != NULL;
  }
  start->memory_type = CU_MEMORYTYPE_DEVICE;
  start->device = gst_cl_cuda_shared_memory_get_address (memory);
  if (access == GST_MAP_WRITE)
    gst_cl_storage_mark_device_written (storage);
  return gst_cl_storage_wait (storage, error);
}

gboolean
gst_cl_cuda_copy (GstClJob *job, GstBuffer *buffer, const GstClFrame *frame,
    gboolean is_shared, GstMapFlags access, GError **error)
{
  g_autoptr (GstClDriverUse) use = gst_cl_driver_enter (error);
  if (!use)
    return FALSE;

  GstCudaMemory *memory =
      GST_CUDA_MEMORY_CAST (gst_buffer_peek_memory (buffer, 0));
  const gboolean imports = access == GST_MAP_WRITE;
  CUmemcpyEnd start = { 0 };
  GstVideoFrame mapped;

  if (!take_frame (job, frame, is_shared, access, &start, error))
    return FALSE;

  /* Without a video meta, only the memory knows its pitch. */
  GstVideoInfo layout = memory->info;
  layout.width = frame->info->width;
  layout.height = frame->info->height;

  const GstClockTime began = gst_util_get_timestamp ();
  if (!gst_cl_buffer_map_frame (buffer, &layout, &mapped,
          (imports ? GST_MAP_READ : GST_MAP_WRITE) | GST_MAP_CUDA, error))
    return FALSE;

  gboolean ok = gst_cl_cuda_push (memory->context, error);
  if (ok) {
    ok = gst_cl_cuda_check (copy_planes (&mapped, frame, start, imports,
                                stream_of (memory, imports)),
        error, "copy a frame");
    gst_cuda_context_pop (NULL);
  }
  gst_video_frame_unmap (&mapped);
#if GST_CHECK_VERSION(1, 24, 0)
  if (!imports)
    GST_MEMORY_FLAG_UNSET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_SYNC);
#endif

  static const gchar *const names[2][2] = {
    { "to-cuda:copy", "to-cuda:external-memory" },
    { "from-cuda:copy", "from-cuda:external-memory" },
  };
  gst_cl_job_add_host_copy (
      job, names[imports][is_shared], frame->info->size, began);
  return ok;
}
