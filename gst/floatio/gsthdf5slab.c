/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gsthdf5slab.h"

guint8 *
gst_hdf5_slab_find_tile (
    const GstHdf5Slab *slab, const hsize_t point[3], GstHdf5Box *tile)
{
  const GstHdf5Box *box = &slab->box;
  gsize before[3];

  *tile = *box;
  if (!slab->grid)
    return slab->data;
  for (gint axis = 0; axis < 3; axis++) {
    hsize_t origin = point[axis] - point[axis] % slab->grid[axis];
    hsize_t end =
        MIN (origin + slab->grid[axis], box->start[axis] + box->count[axis]);

    tile->start[axis] = MAX (origin, box->start[axis]);
    tile->count[axis] = end - tile->start[axis];
    before[axis] = tile->start[axis] - box->start[axis];
  }

  gsize layers = before[0] * box->count[1] * box->count[2];
  gsize bands = tile->count[0] * before[1] * box->count[2];
  gsize tiles = tile->count[0] * tile->count[1] * before[2];
  return slab->data + (layers + bands + tiles) * slab->sample_size;
}

/* h5py's automatic chunks have rows so short that a call to memcpy() would
 * take longer than the copy. */
static inline void
copy_row (guint8 *out, const guint8 *in, gsize size)
{
  if (size < 8 || size > 64) {
    memcpy (out, in, size);
    return;
  }
  for (gsize i = 0; i < size - 8; i += 8)
    memcpy (out + i, in + i, 8);
  memcpy (out + size - 8, in + size - 8, 8);
}

static inline void
copy_rows (guint8 *out, gsize out_stride, const guint8 *in, gsize in_stride,
    gsize size, gsize rows)
{
  if (out_stride == size && in_stride == size) {
    memcpy (out, in, rows * size);
    return;
  }
  for (gsize y = 0; y < rows; y++)
    copy_row (out + y * out_stride, in + y * in_stride, size);
}

void
gst_hdf5_slab_copy_frame (
    const GstHdf5Slab *slab, gint axis, guint index, const GstFrame *frame)
{
  gsize row_size = slab->box.count[2] * slab->sample_size;
  hsize_t point[3] = { 0 };
  GstHdf5Box tile;

  point[axis] = index;
  for (guint y = 0; y < frame->shape.height; y += tile.count[!axis]) {
    point[!axis] = slab->box.start[!axis] + y;

    const guint8 *in = gst_hdf5_slab_find_tile (slab, point, &tile);
    guint8 *out = gst_frame_row (frame, y);
    /* These two count a tile's rows. */
    const gsize steps[] = { tile.count[1], 1 };
    gsize first = (index - tile.start[axis]) * steps[axis];

    for (gsize x = 0, size; x < row_size; x += size) {
      size = MIN (tile.count[2] * slab->sample_size, row_size - x);
      copy_rows (out + x, frame->stride, in + first * size, steps[!axis] * size,
          size, tile.count[!axis]);
      in += tile.count[0] * tile.count[1] * size;
    }
  }
}
