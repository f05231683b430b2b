/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gsthdf5chunks.h"

#include <libdeflate.h>

#include "gstfloatioutil.h"

/* HDF5 2 gave this name to a function with another parameter. */
#if H5_VERSION_GE(2, 0, 0)
#undef H5Dread_chunk
#define H5Dread_chunk H5Dread_chunk1
#endif

/* Each thread holds a chunk twice. */
#define MAX_CHUNK_SIZE ((gsize) 64 * 1024 * 1024)

typedef struct {
  const GstHdf5Chunks *chunks;
  const hsize_t *start, *count;
  guint8 *data;
  hsize_t first[3], across[3]; /* in chunks */
} Job;

static gsize
chunk_samples (const GstHdf5Chunks *chunks)
{
  return chunks->size[0] * chunks->size[1] * chunks->size[2];
}

static gboolean
filter_is (hid_t layout, gint index, H5Z_filter_t filter)
{
  return index < H5Pget_nfilters (layout) &&
      H5Pget_filter2 (layout, index, NULL, NULL, NULL, 0, NULL, NULL) == filter;
}

gboolean
gst_hdf5_chunks_init (GstHdf5Chunks *chunks, hid_t dataset, hid_t type)
{
  g_auto (GstHdf5Id) layout = H5Dget_create_plist (dataset);
  g_auto (GstHdf5Id) stored_type = H5Dget_type (dataset);

  chunks->dataset = dataset;
  chunks->sample_size = H5Tget_size (type);
  chunks->shuffled = filter_is (layout, 0, H5Z_FILTER_SHUFFLE);
  chunks->deflated = filter_is (layout, chunks->shuffled, H5Z_FILTER_DEFLATE);
  return H5Tequal (stored_type, type) > 0 &&
      H5Pget_layout (layout) == H5D_CHUNKED &&
      H5Pget_chunk (layout, 3, chunks->size) == 3 &&
      chunk_samples (chunks) * chunks->sample_size <= MAX_CHUNK_SIZE &&
      (chunks->deflated || !chunks->shuffled) &&
      H5Pget_nfilters (layout) == chunks->shuffled + chunks->deflated;
}

/* The caller has entered the library on behalf of all the threads. */
static gboolean
read_stored (hid_t dataset, const hsize_t origin[3], GByteArray *stored)
{
  static GMutex turn;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&turn);
  guint32 skipped_filters = 0;
  hsize_t size = 0;
  herr_t status = -1;

  H5E_BEGIN_TRY
  {
    if (H5Dget_chunk_storage_size (dataset, origin, &size) >= 0 && size > 0 &&
        size <= 2 * MAX_CHUNK_SIZE)
      status = H5Dread_chunk (dataset, H5P_DEFAULT, origin, &skipped_filters,
          g_byte_array_set_size (stored, size)->data);
    H5Eclear2 (H5E_DEFAULT);
  }
  H5E_END_TRY;
  return status >= 0 && skipped_filters == 0;
}

/* Shuffling stores the first byte of every sample, then the second, and
 * so on. */
static inline void
unshuffle (guint8 *restrict out, const guint8 *restrict in, gsize plane_size,
    gsize count, gsize sample_size)
{
  for (gsize i = 0; i < count; i++) {
    out[i * sample_size] = in[i];
    out[i * sample_size + 1] = in[plane_size + i];
    if (sample_size == 4) {
      out[i * sample_size + 2] = in[2 * plane_size + i];
      out[i * sample_size + 3] = in[3 * plane_size + i];
    }
  }
}

static void
store_chunk (const Job *job, const hsize_t origin[3], const guint8 *samples)
{
  const GstHdf5Chunks *chunks = job->chunks;
  const hsize_t *start = job->start, *count = job->count, *size = chunks->size;
  gsize sample_size = chunks->sample_size;
  hsize_t low[3], high[3];

  for (gint axis = 0; axis < 3; axis++) {
    low[axis] = MAX (origin[axis], start[axis]);
    high[axis] = MIN (origin[axis] + size[axis], start[axis] + count[axis]);
  }
  for (hsize_t z = low[0]; z < high[0]; z++) {
    for (hsize_t y = low[1]; y < high[1]; y++) {
      gsize from = ((z - origin[0]) * size[1] + y - origin[1]) * size[2] +
          low[2] - origin[2];
      gsize to = ((z - start[0]) * count[1] + y - start[1]) * count[2] +
          low[2] - start[2];
      guint8 *out = job->data + to * sample_size;
      gsize length = high[2] - low[2];

      if (!chunks->shuffled || sample_size == 1)
        memcpy (out, samples + from * sample_size, length * sample_size);
      else if (sample_size == 2)
        unshuffle (out, samples + from, chunk_samples (chunks), length, 2);
      else
        unshuffle (out, samples + from, chunk_samples (chunks), length, 4);
    }
  }
}

static gboolean
decode_chunks (gconstpointer data, guint first, guint end, GError **error)
{
  const Job *job = data;
  const GstHdf5Chunks *chunks = job->chunks;
  gsize size = chunk_samples (chunks) * chunks->sample_size;
  struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor ();
  g_autoptr (GByteArray) stored = g_byte_array_new ();
  g_autofree guint8 *inflated = chunks->deflated ? g_malloc (size) : NULL;
  gboolean ok = inflater != NULL;

  for (guint i = first; ok && i < end; i++) {
    hsize_t origin[3], rest = i;

    for (gint axis = 2; axis >= 0; rest /= job->across[axis--])
      origin[axis] =
          (job->first[axis] + rest % job->across[axis]) * chunks->size[axis];
    ok = read_stored (chunks->dataset, origin, stored);
    if (ok && inflated)
      ok = libdeflate_zlib_decompress (inflater, stored->data, stored->len,
               inflated, size, NULL) == LIBDEFLATE_SUCCESS;
    else if (ok)
      ok = stored->len == size;
    if (ok)
      store_chunk (job, origin, inflated ? inflated : stored->data);
  }
  libdeflate_free_decompressor (inflater);
  if (!ok)
    g_set_error_literal (
        error, GST_STREAM_ERROR, GST_STREAM_ERROR_DECODE, "Unusual chunk");
  return ok;
}

gboolean
gst_hdf5_chunks_read (const GstHdf5Chunks *chunks, const hsize_t start[3],
    const hsize_t count[3], gpointer data)
{
  Job job = { chunks, start, count, data };
  guint64 total = 1;

  for (gint axis = 0; axis < 3; axis++) {
    job.first[axis] = start[axis] / chunks->size[axis];
    job.across[axis] = (start[axis] + count[axis] - 1) / chunks->size[axis] +
        1 - job.first[axis];
    total *= job.across[axis];
  }
  if (total > G_MAXUINT)
    return FALSE;
  /* With nothing to inflate, threads would only queue for the library. */
  if (!chunks->deflated)
    return decode_chunks (&job, 0, total, NULL);
  return gst_floatio_run_parallel (decode_chunks, &job, 0, total,
      total * chunk_samples (chunks) * chunks->sample_size, NULL);
}
