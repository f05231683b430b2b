/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclatlas.h"

#include <gst/cl/core/gstclerror.h>
#include <gst/video/gstclmemoryring.h>
#include <string.h>

#include "gstclrectangles.h"
#include "gstclsprite.h"
#include "kernels/video/overlayatlas.h"

#define MAX_ATLAS_BYTES (1u << 30)

/* A visible rectangle. Its sequence number changes with its pixels. */
typedef struct {
  guint seqnum;
  Layer layer;
} Entry;

struct _GstClAtlas {
  GstClContext *context;
  gint width, height;
  GArray *entries; /* of the current memory, or NULL */
  GHashTable *repeats;
  GstClMemoryRing ring;
};

GstClAtlas *
gst_cl_atlas_new (GstClContext *context, const GstVideoInfo *info)
{
  return g_memdup2 (
      &(GstClAtlas){ gst_object_ref (context), info->width, info->height },
      sizeof (GstClAtlas));
}

void
gst_cl_atlas_free (GstClAtlas *atlas)
{
  gst_cl_memory_ring_clear (&atlas->ring);
  g_clear_pointer (&atlas->entries, g_array_unref);
  g_clear_pointer (&atlas->repeats, g_hash_table_unref);
  gst_object_unref (atlas->context);
  g_free (atlas);
}

static gboolean
add_if_visible (const GstClAtlas *atlas, GstVideoOverlayRectangle *rectangle,
    GArray *entries, GPtrArray *rectangles, GError **error)
{
  const gfloat opacity =
      gst_video_overlay_rectangle_get_global_alpha (rectangle);
  guint width, height;
  gint x, y;

  gst_video_overlay_rectangle_get_render_rectangle (
      rectangle, &x, &y, &width, &height);
  if (!width || !height || opacity <= 0 || x >= atlas->width ||
      y >= atlas->height || (gint64) x + width <= 0 || (gint64) y + height <= 0)
    return TRUE;

  const Entry entry = { gst_video_overlay_rectangle_get_seqnum (rectangle),
    { x, y, (gint) width, (gint) height, opacity } };
  g_array_append_val (entries, entry);
  g_ptr_array_add (rectangles, rectangle);
  return gst_cl_sprite_check_size ("An overlay", width, height, error);
}

static gboolean
list_visible (GstClAtlas *atlas, GstBuffer *buffer, GArray *entries,
    GPtrArray *rectangles, GError **error)
{
  g_autoptr (GPtrArray) all = gst_cl_list_rectangles (buffer, &atlas->repeats);

  for (guint i = 0; i < all->len; i++)
    if (!add_if_visible (atlas, all->pdata[i], entries, rectangles, error))
      return FALSE;
  return TRUE;
}

static gboolean
render (GstVideoOverlayRectangle *rectangle, Layer *layer, guint32 *words,
    GError **error)
{
  const GstVideoOverlayFormatFlags flags =
      gst_cl_rectangle_own_flags (rectangle);
  GstBuffer *pixels =
      gst_video_overlay_rectangle_get_pixels_unscaled_argb (rectangle, flags);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (pixels);
  GstVideoFrame frame;
  GstVideoInfo info;

  gst_video_info_set_format (&info, meta->format, meta->width, meta->height);
  if (!gst_cl_buffer_map_frame (pixels, &info, &frame, GST_MAP_READ, error)) {
    g_prefix_error (error, "Cannot read an overlay. ");
    return FALSE;
  }
  layer->is_premultiplied = gst_cl_sprite_render (
      &(GstClSprite){ frame.data[0], info.width, info.height,
          frame.info.stride[0],
          (flags & GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA) != 0 },
      words + layer->first_word, layer->width, layer->height);
  gst_video_frame_unmap (&frame);
  return TRUE;
}

static gint
count_bands (const GstClAtlas *atlas)
{
  return (atlas->height + BAND_LINES - 1) / BAND_LINES;
}

static gboolean
reaches_band (const Layer *layer, gint band)
{
  return layer->y < (band + 1) * BAND_LINES &&
      layer->y + layer->height > band * BAND_LINES;
}

/* Lists the layers of each band in @words, unless that is NULL. Returns how
 * many words the lists take. */
static gsize
write_bands (
    const GstClAtlas *atlas, const Layer *layers, guint count, guint32 *words)
{
  gsize next = count_bands (atlas) + 1;

  for (gint band = 0; band < count_bands (atlas); band++) {
    if (words)
      words[band] = next;
    for (const Layer *layer = layers; layer < layers + count; layer++) {
      if (!reaches_band (layer, band))
        continue;
      if (words)
        memcpy (words + next, layer, sizeof (Layer));
      next += LAYER_WORDS;
    }
  }
  if (words)
    words[count_bands (atlas)] = next;
  return next;
}

static gboolean
fill (GstClAtlas *atlas, GArray *entries, GPtrArray *rectangles, GError **error)
{
  g_autofree Layer *layers = g_new0 (Layer, entries->len + 1);
  GstMapInfo map;

  for (guint i = 0; i < entries->len; i++)
    layers[i] = g_array_index (entries, Entry, i).layer;

  guint64 words = write_bands (atlas, layers, entries->len, NULL);
  for (guint i = 0; i < entries->len; i++) {
    layers[i].first_word = (gint) words;
    words += (guint64) layers[i].width * layers[i].height;
  }
  if (words > MAX_ATLAS_BYTES / sizeof (guint32))
    return GST_CL_SET_ERROR (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "The %u overlays of a frame take more than the limit of 1 GiB.",
        entries->len);

  if (!gst_cl_memory_ring_map_next (
          &atlas->ring, atlas->context, words * sizeof (guint32), &map, error))
    return FALSE;

  gboolean ok = TRUE;
  for (guint i = 0; ok && i < entries->len; i++)
    ok = render (rectangles->pdata[i], &layers[i], (guint32 *) map.data, error);
  write_bands (atlas, layers, entries->len, (guint32 *) map.data);
  gst_memory_unmap (map.memory, &map);
  return ok;
}

static gboolean
is_current (const GstClAtlas *atlas, const GArray *entries)
{
  return atlas->entries && atlas->entries->len == entries->len &&
      (!entries->len ||
          memcmp (atlas->entries->data, entries->data,
              entries->len * sizeof (Entry)) == 0);
}

GstMemory *
gst_cl_atlas_update (GstClAtlas *atlas, GstBuffer *buffer, GError **error)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autoptr (GPtrArray) rectangles = g_ptr_array_new ();

  if (!list_visible (atlas, buffer, entries, rectangles, error))
    return NULL;
  if (!is_current (atlas, entries)) {
    g_clear_pointer (&atlas->entries, g_array_unref);
    if (!fill (atlas, entries, rectangles, error))
      return NULL;
    atlas->entries = g_steal_pointer (&entries);
  }
  return gst_cl_memory_ring_get_current (&atlas->ring);
}
