/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses how the pixel layer is compiled and launched for two frames. */
#include "gstclpixelvariant-private.h"

#include <gst/cl/core/gstclmemory-private.h>

enum {
  WIDEST_ACCESS = 16,
  CPU_LANES = 16,
  GATHER_LANES = 4,
  /* Rows in a block of a neighbourhood filter, which share their loads. */
  NEIGHBOURHOOD_ROWS = 4,
  NARROW_NEIGHBOURHOOD_ROWS = 6,
  GPU_GROUP_WIDTH = 32,
  GPU_GROUP_HEIGHT = 4,
  /* Operations to load a pixel and use it. */
  COST_OF_A_READ = 16,
  /* Three blocks of two pixels fill four words of v210. */
  V210_LANES = 2,
  V210_BLOCKS = 3,
};

static guint
row_alignment (const GstClFrame *frame)
{
  gsize bits = WIDEST_ACCESS;

  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (frame->info); p++) {
    const GstClRows *plane = &frame->planes[p];
    const GstClStorage *storage = gst_cl_memory_get_storage (plane->memory);

    bits |= plane->offset | plane->stride;
    /* Kernels may read a row's padding, which the last row can lack. */
    if (plane->offset +
            gst_cl_video_info_rows (frame->info, p) * plane->stride >
        storage->size)
      bits |= storage->size;
    if (storage->borrowed)
      bits |= (guintptr) storage->host;
  }
  return bits & -bits;
}

/* All the SDR curves share one program. */
static GstVideoTransferFunction
transfer_class (const GstVideoInfo *info)
{
  const GstVideoTransferFunction transfer = info->colorimetry.transfer;

  return transfer == GST_VIDEO_TRANSFER_SMPTE2084 ||
          transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67 ||
          transfer == GST_VIDEO_TRANSFER_GAMMA10
      ? transfer
      : GST_VIDEO_TRANSFER_UNKNOWN;
}

/* What makes no difference to the codes is left out, to share programs. */
static GstClPixelSide
describe_side (const GstClFrame *frame, gboolean is_cpu)
{
  const GstVideoInfo *info = frame->info;

  /* A CPU does not mind unaligned vectors, so one program serves all. */
  return (GstClPixelSide){ info->finfo, info->colorimetry.range,
    info->colorimetry.matrix,
    info->finfo->w_sub[1] ? info->chroma_site & GST_VIDEO_CHROMA_SITE_COSITED
                          : 0,
    transfer_class (info), is_cpu ? 1 : row_alignment (frame) };
}

/* A GPU is fastest when neighbouring work items store next to each other, with
 * one access each. Its cache makes up for loads that do not. */
static guint
gpu_lanes (const GstVideoInfo *in, const GstVideoInfo *out)
{
  const guint in_bytes = GST_VIDEO_INFO_COMP_PSTRIDE (in, 0);
  const guint out_bytes = GST_VIDEO_INFO_COMP_PSTRIDE (out, 0);

  if (GST_VIDEO_INFO_FORMAT (out) == GST_VIDEO_FORMAT_v210)
    return V210_LANES;
  if (out_bytes > 4)
    return 2;
  return MAX (in_bytes, out_bytes) > 2 ? 4 : 8;
}

static gboolean
is_ragged (
    const GstClPixelVariant *variant, const GstVideoInfo *info, guint rows)
{
  return variant->resizes ||
      info->width % (variant->lanes * variant->item_blocks) ||
      GST_VIDEO_INFO_FIELD_HEIGHT (info) % (rows * variant->fields);
}

/* A narrow block without edges leaves NVIDIA's GPUs the registers for more
 * rows. */
static guint
default_gpu_rows (const GstClPixelVariant *variant, const GstVideoInfo *info)
{
  const gboolean is_narrow = variant->lanes <= 4 && variant->reach == 1 &&
      !variant->in.format->w_sub[1] && !variant->out.format->w_sub[1];

  if (!variant->reach)
    return 2;
  return is_narrow && variant->has_ptx &&
          !is_ragged (variant, info, NARROW_NEIGHBOURHOOD_ROWS)
      ? NARROW_NEIGHBOURHOOD_ROWS
      : NEIGHBOURHOOD_ROWS;
}

static gboolean
has_room_for_row (const GstClFrame *frame, guint index)
{
  const GstClRows *plane = &frame->planes[index];
  const gsize end = plane->offset +
      gst_cl_video_info_rows (frame->info, index) * plane->stride +
      gst_cl_video_info_row_bytes (frame->info, index);

  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (frame->info); p++)
    if (frame->planes[p].memory == plane->memory &&
        frame->planes[p].offset > plane->offset &&
        frame->planes[p].offset < end)
      return FALSE;
  return end <= plane->memory->offset + plane->memory->size;
}

/* At heights such as 486, GStreamer's layout of interlaced 4:2:0 has one more
 * row of chroma, and its elements read the last line's from there. */
static gboolean
has_spare_chroma_row (const GstClFrame *frame)
{
  const GstVideoFormatInfo *format = frame->info->finfo;

  return format->h_sub[1] && frame->info->height % 4 == 2 &&
      has_room_for_row (frame, format->plane[1]) &&
      has_room_for_row (frame, format->plane[2]);
}

GstClPixelVariant
gst_cl_pixel_variant_choose (const GstClPixelTraits *traits,
    const GstClDeviceInfo *device, const GstClFrame *in, const GstClFrame *out,
    gboolean resizes)
{
  const GstClFrame *target = out ? out : in;
  const gboolean is_lone_field =
      in->info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
  GstClPixelVariant variant = {
    .in = describe_side (in, device->is_cpu),
    .out = describe_side (target, device->is_cpu),
    .is_cpu = device->is_cpu,
    .has_ptx = device->compute_capability > 0,
    .lanes = CPU_LANES,
    .item_blocks = 1,
    .reach = traits->reach,
    .bridges = traits->bridges,
    .resizes = resizes,
    .ragged = TRUE,
    .fields = out ? gst_cl_frame_count_fields (in) : 1,
    .is_lone_field = is_lone_field,
    .is_bottom_field = is_lone_field && in->is_bottom_field,
  };

  variant.has_spare_chroma_row =
      variant.fields > 1 && has_spare_chroma_row (target);
  if (device->is_cpu)
    return variant;

  variant.lanes = gpu_lanes (in->info, target->info);
  if (traits->gpu_lanes)
    variant.lanes = MIN (variant.lanes, traits->gpu_lanes);
  if (traits->gathers && !variant.has_ptx)
    variant.lanes = MIN (variant.lanes, GATHER_LANES);
  if (out && GST_VIDEO_INFO_FORMAT (out->info) == GST_VIDEO_FORMAT_v210)
    variant.item_blocks = V210_BLOCKS;
  variant.gpu_rows = traits->gpu_rows ? traits->gpu_rows
                                      : default_gpu_rows (&variant, in->info);
  variant.ragged = is_ragged (&variant, in->info, variant.gpu_rows);
  return variant;
}

static gsize
count_pieces (gsize length, guint piece)
{
  return (length + piece - 1) / piece;
}

/* A CPU work item sweeps whole rows; a GPU one does a single block. */
GstClRange
gst_cl_pixel_variant_get_range (const GstClPixelVariant *variant,
    const GstClDeviceInfo *device, const GstVideoInfo *info)
{
  const gsize rows =
      count_pieces (GST_VIDEO_INFO_FIELD_HEIGHT (info), variant->fields);
  const gsize group_width = MIN (GPU_GROUP_WIDTH, device->max_group_size);
  const gsize window = 2 * variant->reach + 1;

  if (variant->is_cpu)
    return (
        GstClRange){ .items = { count_pieces (rows, GST_CL_PIXEL_CPU_BAND) } };
  return (GstClRange){
    { count_pieces (info->width, variant->lanes * variant->item_blocks),
        count_pieces (rows, variant->gpu_rows) },
    { group_width,
        MIN (GPU_GROUP_HEIGHT, device->max_group_size / group_width) },
    window * window * variant->lanes * variant->gpu_rows * COST_OF_A_READ
  };
}
