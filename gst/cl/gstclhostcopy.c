/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies frames on several threads: one is a tenth as fast as an upload. */
#include <string.h>

#include "gstclhostcopy-private.h"

enum {
  /* Below this, waking another thread takes longer than the copy. */
  BYTES_PER_THREAD = 256 << 10,
  BANDS_PER_THREAD = 3,
  MAX_THREADS = 12,
  YIELDS_BEFORE_SLEEP = 1000,
};

/* Threads take horizontal bands until none are left, so nobody waits for one
 * that is slow to wake. Such a thread must not touch the frames. */
typedef struct {
  const GstVideoInfo *info;
  const GstVideoFrame *from, *to;
  gint bands;
  gint taken, finished; /* atomic */
} Copy;

static void
copy_band (const Copy *copy, guint band)
{
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (copy->info); p++) {
    const gsize rows = gst_cl_video_info_rows (copy->info, p);
    const gsize first = rows * band / copy->bands;
    const gsize end = rows * (band + 1) / copy->bands;
    const gsize row_bytes = gst_cl_video_info_row_bytes (copy->info, p);
    const gsize from_stride = copy->from->info.stride[p];
    const gsize to_stride = copy->to->info.stride[p];
    const guint8 *from = copy->from->data[p];
    guint8 *to = copy->to->data[p];

    /* One long memcpy can bypass the cache. */
    const gsize step =
        from_stride == row_bytes && to_stride == row_bytes ? end - first : 1;
    for (gsize y = first; y < end; y += step)
      memcpy (to + y * to_stride, from + y * from_stride, step * row_bytes);
  }
}

static void
take_bands (Copy *copy)
{
  for (gint band; (band = g_atomic_int_add (&copy->taken, 1)) < copy->bands;) {
    copy_band (copy, band);
    g_atomic_int_inc (&copy->finished);
  }
}

static void
help (gpointer copy, gpointer unused)
{
  take_bands (copy);
  g_atomic_rc_box_release (copy);
}

GThreadPool *
gst_cl_host_copy_threads_new (void)
{
  return g_thread_pool_new (
      help, NULL, MIN (g_get_num_processors (), MAX_THREADS) - 1, FALSE, NULL);
}

void
gst_cl_host_copy (GThreadPool *threads, const GstVideoInfo *info,
    const GstVideoFrame *from, const GstVideoFrame *to)
{
  const gsize most = g_thread_pool_get_max_threads (threads) + 1;
  const gint count = CLAMP (info->size / BYTES_PER_THREAD, 1, most);
  Copy *copy = g_atomic_rc_box_new (Copy);

  *copy = (Copy){ info, from, to, count * BANDS_PER_THREAD };
  for (gint i = 1; i < count; i++)
    g_thread_pool_push (threads, g_atomic_rc_box_acquire (copy), NULL);
  take_bands (copy);
  /* The last bands take less time than being woken would, unless a helper needs
   * this core and has a lower priority. */
  for (guint i = 0; g_atomic_int_get (&copy->finished) < copy->bands; i++) {
    if (i < YIELDS_BEFORE_SLEEP)
      g_thread_yield ();
    else
      g_usleep (1);
  }
  g_atomic_rc_box_release (copy);
}
