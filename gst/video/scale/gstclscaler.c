/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Prepares and launches kernels/scale/scale.cl. Sizes are arguments and tables,
 * so that few programs serve them all. */
#include "gstclscaler.h"

#include <string.h>

#include <gst/video/elements.h>

enum {
  MAIN,
  CHROMA,
  PARTS,
};

enum {
  GPU_GROUP = 128,
  /* The floats in one load from local memory. */
  GPU_RUN = 4,
  /* At half the size its inputs are 32 blocks of 8, so no item waits. */
  GPU_WIDE_TILE = 120,
  /* The lanes of a CPU's vector, as the kernel checks. */
  CPU_BAND = 16,
  /* The columns that a CPU turns together: a cache line of bytes. */
  CPU_STRIP = 64,
};

/* What the tables are made for. It can be compared with memcmp(). */
typedef struct {
  GstClPlacement placement;
  GstClScaleMethod method;
  gint fields;
  gint in_width, in_height;
} Task;

struct _GstClScaler {
  gboolean is_premultiplied;

  Task task;
  gchar *source;
  GstClPixelPass *pass;
  GstMemory *tables;
  GstClParams params;
  GstClRange range;
};

/* Outputs along the input's rows, and down its columns. */
typedef struct {
  gint u, v;
} Extent;

typedef struct {
  gboolean moves;
  gint origin[2]; /* if it moves: the input for its first output */
  Extent tile, tiles;
} Part;

GstClScaler *
gst_cl_scaler_new (gboolean is_premultiplied)
{
  GstClScaler *scaler = g_new0 (GstClScaler, 1);

  scaler->is_premultiplied = is_premultiplied;
  return scaler;
}

void
gst_cl_scaler_free (GstClScaler *scaler)
{
  g_clear_pointer (&scaler->tables, gst_memory_unref);
  g_clear_pointer (&scaler->pass, gst_cl_pixel_pass_free);
  g_free (scaler->source);
  g_free (scaler);
}

gboolean
gst_cl_scaler_writes (const GstVideoFormatInfo *format)
{
  return format->n_planes > 1 || !format->w_sub[1];
}

static GstClSampling
describe_axis (const GstVideoInfo *info, const GstVideoRectangle *picture,
    gboolean is_chroma, gboolean is_vertical, gint fields)
{
  if (is_vertical)
    return (GstClSampling){ info->height, picture->y, picture->h,
      is_chroma && info->finfo->h_sub[1],
      (info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0, fields };
  return (GstClSampling){ info->width, picture->x, picture->w,
    is_chroma && info->finfo->w_sub[1],
    (info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0, 1 };
}

/* Whether the input's vertical or horizontal axis runs backwards. */
static gboolean
mirrors (const GstClTurn *turn, gboolean is_vertical)
{
  return is_vertical != turn->transposes ? turn->mirrors_y : turn->mirrors_x;
}

typedef struct {
  const Task *task;
  const GstClDeviceInfo *device;
  const GstVideoInfo *in, *out;
  GArray *words;
  gboolean blends; /* some output has more than one input */
} Plan;

/* Two outputs are summed together where most of their inputs are common.
 * Not so floats: a weight of 0 does not keep out a neighbour's NaN. */
static gint
count_sharing (const Plan *plan)
{
  const GstClScaleMethod method = plan->task->method;

  return method == GST_CL_SCALE_NEAREST || method == GST_CL_SCALE_AREA ||
          gst_cl_video_info_is_float (plan->in)
      ? 1
      : 2;
}

static GstClTapsLayout
choose_layout (const Plan *plan, gboolean is_vertical)
{
  if (is_vertical)
    return (GstClTapsLayout){ count_sharing (plan), 0 };
  if (plan->device->is_cpu || count_sharing (plan) == 1)
    return (GstClTapsLayout){ 1, 1 };
  return (GstClTapsLayout){ 2, GPU_RUN };
}

static GstClTaps
add_table (
    Plan *plan, gboolean to_chroma, gboolean from_chroma, gboolean is_vertical)
{
  const Task *task = plan->task;
  const GstClPlacement *placement = &task->placement;
  const GstClSampling in = describe_axis (
      plan->in, &placement->crop, from_chroma, is_vertical, task->fields);
  const GstClSampling out = describe_axis (plan->out, &placement->picture,
      to_chroma, is_vertical != placement->turn.transposes, task->fields);

  const GstClTaps table = gst_cl_taps_append (plan->words, task->method, &in,
      &out, mirrors (&placement->turn, is_vertical), task->fields,
      choose_layout (plan, is_vertical));
  plan->blends |= table.blends;
  return table;
}

static gboolean
keeps_codes (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return in->finfo == out->finfo &&
      in->colorimetry.range == out->colorimetry.range &&
      in->colorimetry.matrix == out->colorimetry.matrix;
}

/* Adds the tables from each of the input's grids to a part. */
static Part
add_part (Plan *plan, GstClParams *params, gboolean is_chroma)
{
  static const gchar *const names[PARTS][PARTS][2] = {
    { { "across-0", "down-0" }, { "across-1", "down-1" } },
    { { "across-2", "down-2" }, { "across-3", "down-3" } },
  };
  const gboolean exists = !is_chroma || plan->out->finfo->w_sub[1];
  Part part = { .moves = exists && keeps_codes (plan->in, plan->out) &&
        !gst_cl_placement_has_borders (&plan->task->placement, plan->out) };

  for (gint grid = MAIN; grid < PARTS; grid++) {
    for (gint axis = 0; axis < 2; axis++) {
      GstClTaps table = { 0 };

      if (exists && (grid == MAIN || plan->in->finfo->w_sub[1]))
        table = add_table (plan, is_chroma, grid == CHROMA, axis);
      gst_cl_params_set (params, names[is_chroma][grid][axis],
          GST_CL_ARG_INT4 (table.offset, table.taps, table.step));
      if (grid == is_chroma) {
        part.moves &= table.only_moves;
        part.origin[axis] = table.first_input;
      }
    }
  }
  return part;
}

static gint
group_size (const GstClDeviceInfo *device)
{
  return MIN (gst_cl_lone_group_size (device), GPU_GROUP);
}

static gboolean
has_one_main_channel (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return GST_VIDEO_INFO_IS_GRAY (in) ||
      (!GST_VIDEO_INFO_HAS_ALPHA (in) && out->finfo->w_sub[1] &&
          in->colorimetry.matrix == out->colorimetry.matrix);
}

/* On a GPU, as large as fits 32 KiB of local memory. Where rows become columns
 * it is nearer a square, so that both are long. */
static Extent
resampled_tile (const Plan *plan, gboolean is_chroma)
{
  const gboolean is_light = has_one_main_channel (plan->in, plan->out);
  Extent tile = { is_light ? GPU_WIDE_TILE : 64, 8 };

  if (plan->device->is_cpu)
    return (Extent){ GST_CL_MAX_SIDE, CPU_BAND };
  if (plan->task->placement.turn.transposes)
    tile = (Extent){ is_light ? 64 : 32, 16 };
  return (Extent){ MIN (tile.u, group_size (plan->device)),
    is_light && !is_chroma ? 2 * tile.v : tile.v };
}

static Extent
moved_tile (const Plan *plan)
{
  if (!plan->device->is_cpu)
    return (Extent){ 128, 64 };
  return plan->task->placement.turn.transposes
      ? (Extent){ CPU_STRIP, GST_CL_MAX_SIDE }
      : (Extent){ GST_CL_MAX_SIDE, CPU_BAND };
}

static void
divide_part (const Plan *plan, Part *part, gboolean is_chroma)
{
  const gboolean transposes = plan->task->placement.turn.transposes;
  const gint width = GST_VIDEO_INFO_COMP_WIDTH (plan->out, is_chroma);
  const gint height = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT (plan->out->finfo,
      is_chroma, (plan->out->height - 1) / plan->task->fields + 1);

  part->tile =
      part->moves ? moved_tile (plan) : resampled_tile (plan, is_chroma);
  if (!is_chroma || plan->out->finfo->w_sub[1])
    part->tiles =
        (Extent){ ((transposes ? height : width) - 1) / part->tile.u + 1,
          ((transposes ? width : height) - 1) / part->tile.v + 1 };
}

static void
choose_program (GstClScaler *scaler, const Plan *plan, const Part *parts)
{
  const GstClPlacement *placement = &plan->task->placement;
  g_autofree gchar *source = g_strdup_printf (
      "#define SHARING %d\n#define RUN %d\n"
      "#define TRANSPOSES %d\n#define WEIGHTS_BY_ALPHA %d\n#define HAS_BORDERS "
      "%d\n"
      "#define MOVES_MAIN %d\n#define MOVES_CHROMA %d\n#define GROUP %d\n"
      "#define TILE_U %d\n#define MAIN_TILE_V %d\n#define CHROMA_TILE_V %d\n"
      "#define MOVE_U %d\n#define MOVE_V %d\n#include \"scale.cl\"",
      count_sharing (plan), choose_layout (plan, FALSE).run,
      placement->turn.transposes,
      plan->blends && GST_VIDEO_INFO_HAS_ALPHA (plan->in) &&
          !scaler->is_premultiplied,
      gst_cl_placement_has_borders (placement, plan->out), parts[MAIN].moves,
      parts[CHROMA].moves, group_size (plan->device),
      resampled_tile (plan, FALSE).u, resampled_tile (plan, FALSE).v,
      resampled_tile (plan, TRUE).v, moved_tile (plan).u, moved_tile (plan).v);

  if (g_strcmp0 (source, scaler->source) == 0)
    return;
  g_clear_pointer (&scaler->pass, gst_cl_pixel_pass_free);
  scaler->pass = gst_cl_pixel_pass_new (source, 0);
  g_free (scaler->source);
  scaler->source = g_steal_pointer (&source);
}

static gboolean
prepare (GstClScaler *scaler, GstClContext *context, const GstVideoInfo *in,
    const GstVideoInfo *out, GError **error)
{
  const GstClPlacement *placement = &scaler->task.placement;
  const GstVideoRectangle *picture = &placement->picture;
  g_autoptr (GArray) words = g_array_new (FALSE, TRUE, sizeof (gint32));
  Plan plan = { &scaler->task, gst_cl_context_get_device (context), in, out,
    words };
  GstClParams *params = &scaler->params;
  const gsize group = group_size (plan.device);
  Part parts[PARTS];

  scaler->range = (GstClRange){ .group = { group } };
  for (gint p = MAIN; p < PARTS; p++) {
    parts[p] = add_part (&plan, params, p == CHROMA);
    divide_part (&plan, &parts[p], p == CHROMA);
    scaler->range.items[0] += group * parts[p].tiles.u * parts[p].tiles.v;
  }
  choose_program (scaler, &plan, parts);

  g_clear_pointer (&scaler->tables, gst_memory_unref);
  scaler->tables = gst_cl_memory_new_from_data (
      context, words->data, words->len * sizeof (gint32), error);
  gst_cl_params_set (params, "tables", GST_CL_ARG_IN (int, scaler->tables));
  gst_cl_params_set (params, "tiles",
      GST_CL_ARG_INT4 (parts[MAIN].tiles.u, parts[MAIN].tiles.v,
          parts[CHROMA].tiles.u, parts[CHROMA].tiles.v));
  gst_cl_params_set (params, "origins",
      GST_CL_ARG_INT4 (parts[MAIN].origin[0], parts[MAIN].origin[1],
          parts[CHROMA].origin[0], parts[CHROMA].origin[1]));
  gst_cl_params_set (params, "steps",
      GST_CL_ARG_INT2 (mirrors (&placement->turn, FALSE) ? -1 : 1,
          mirrors (&placement->turn, TRUE) ? -1 : 1));
  gst_cl_params_set (params, "picture",
      GST_CL_ARG_INT4 (picture->x, picture->y, picture->x + picture->w,
          picture->y + picture->h));
  return scaler->tables != NULL;
}

gboolean
gst_cl_scaler_run (GstClScaler *scaler, GstClJob *job,
    const GstClPlacement *placement, GstClScaleMethod method,
    const GstClFrame *in, const GstClFrame *out, GError **error)
{
  const gboolean is_lone_field =
      in->info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
  const Task task = { *placement, method,
    is_lone_field ? 2 : gst_cl_frame_count_fields (in), in->info->width,
    in->info->height };

  if (!scaler->tables || memcmp (&task, &scaler->task, sizeof (task)) != 0) {
    scaler->task = task;
    if (!prepare (
            scaler, gst_cl_job_get_context (job), in->info, out->info, error))
      return FALSE;
  }
  return gst_cl_pixel_pass_run_range (scaler->pass, job, "scale",
      &scaler->range, in, out, &scaler->params, error);
}
