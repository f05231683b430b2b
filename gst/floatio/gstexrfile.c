/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstexrfile.h"

#include <ImfCRgbaFile.h>
#include <openexr.h>

#include "gstfloatioutil.h"

enum {
  RED,
  GREEN,
  BLUE,
  ALPHA,
  COMPONENTS
};

struct GstExrFile {
  gchar *path;
  exr_context_t context;
  int part;
  exr_attr_box2i_t data, display;
  gboolean tiled;
  int32_t chunk_width, chunk_height;
  gint channels[COMPONENTS]; /* index in the file, or -1 */
  gboolean needs_rgba_reader;
};

typedef struct {
  const GstExrFile *file;
  const GstFrame *frame;
} Job;

/* The library reports from the thread that called it. */
static GPrivate last_message = G_PRIVATE_INIT (g_free);

static void
keep_message (exr_const_context_t context, exr_result_t code, const char *text)
{
  GST_DEBUG ("OpenEXR: %s", text);
  g_private_replace (&last_message, g_strdup (text));
}

static gboolean
check (const GstExrFile *file, exr_result_t result, GError **error)
{
  const gchar *message = g_private_get (&last_message);

  if (result == EXR_ERR_SUCCESS)
    return TRUE;
  if (!message)
    message = exr_get_default_error_message (result);
  if (result == EXR_ERR_FILE_ACCESS)
    gst_floatio_fail_resource (error, OPEN_READ, file->path, "%s", message);
  else
    gst_floatio_fail_stream (error, DECODE, file->path,
        "cut short, damaged or not OpenEXR (%s)", message);
  g_private_replace (&last_message, NULL);
  return FALSE;
}

static gint
find_channel (
    const exr_attr_chlist_t *list, const gchar *layer, const gchar *name)
{
  g_autofree gchar *wanted = g_strconcat (layer, name, NULL);

  for (gint i = 0; i < list->num_channels; i++) {
    if (g_ascii_strcasecmp (list->entries[i].name.str, wanted) == 0)
      return i;
  }
  return -1;
}

/* Blender's multilayer files hold the picture in "VIEWLAYER.Combined.". */
static gchar *
find_picture_layer (const exr_attr_chlist_t *list)
{
  for (gint i = 0; i < list->num_channels; i++) {
    const exr_attr_string_t *name = &list->entries[i].name;

    if (find_channel (list, "", "R") < 0 &&
        g_str_has_suffix (name->str, ".Combined.R"))
      return g_strndup (name->str, name->length - 1);
  }
  return g_strdup ("");
}

static gboolean
choose_channels (GstExrFile *file, const exr_attr_chlist_t *list)
{
  static const gchar *const names[] = { "R", "G", "B", "A" };
  g_autofree gchar *layer = find_picture_layer (list);
  gint *channels = file->channels;

  for (gint c = 0; c < COMPONENTS; c++)
    channels[c] = find_channel (list, layer, names[c]);
  if (MAX (channels[RED], MAX (channels[GREEN], channels[BLUE])) < 0) {
    gint grey = list->num_channels == 1 ? 0 : find_channel (list, "", "Y");

    if (grey < 0)
      return FALSE;
    channels[RED] = channels[GREEN] = channels[BLUE] = grey;
    if (channels[ALPHA] == grey)
      channels[ALPHA] = -1;
    file->needs_rgba_reader = find_channel (list, "", "RY") >= 0;
  }
  return TRUE;
}

static gboolean
choose_part (GstExrFile *file, GError **error)
{
  g_autoptr (GString) found = g_string_new (NULL);
  int parts = 0;

  exr_get_count (file->context, &parts);
  for (file->part = 0; file->part < parts; file->part++) {
    const exr_attr_chlist_t *list;
    exr_storage_t storage;

    if (!check (
            file, exr_get_channels (file->context, file->part, &list), error) ||
        !check (
            file, exr_get_storage (file->context, file->part, &storage), error))
      return FALSE;
    file->tiled = storage == EXR_STORAGE_TILED;
    if (!file->tiled && storage != EXR_STORAGE_SCANLINE) {
      g_string_append (found, " (deep data)");
      continue;
    }
    if (choose_channels (file, list))
      return TRUE;
    for (gint i = 0; i < list->num_channels; i++)
      g_string_append_printf (found, " %s", list->entries[i].name.str);
  }
  return gst_floatio_fail_stream (error, FORMAT, file->path,
      "no flat image with R, G, B or Y channels; the file has%s", found->str);
}

/* OpenEXRCore 3.1 does not decode DWA, nor rebuild colour from luminance and
 * chroma. The library's older C interface does both, at the 16 bits that such
 * files hold, but sees only the plain channels of the first part. */
static gboolean
choose_reader (GstExrFile *file, GError **error)
{
  exr_compression_t compression = EXR_COMPRESSION_NONE;
  const exr_attr_chlist_t *list;

  exr_get_compression (file->context, file->part, &compression);
  exr_get_channels (file->context, file->part, &list);
  file->needs_rgba_reader |= compression == EXR_COMPRESSION_DWAA ||
      compression == EXR_COMPRESSION_DWAB;

  for (gint c = 0; c < COMPONENTS; c++) {
    if (file->channels[c] < 0)
      continue;

    const exr_attr_chlist_entry_t *channel = &list->entries[file->channels[c]];
    if (channel->x_sampling != 1 || channel->y_sampling != 1)
      return gst_floatio_fail_stream (error, FORMAT, file->path,
          "the subsampled channel %s is not supported", channel->name.str);
    if (file->needs_rgba_reader &&
        (file->part > 0 || channel->name.length != 1 ||
            !strchr ("RGBAY", channel->name.str[0])))
      return gst_floatio_fail_stream (error, CODEC_NOT_FOUND, file->path,
          "DWA compression and chroma are supported only for the plain "
          "channels of the first part, not for %s; save it with ZIP or PIZ",
          channel->name.str);
  }
  return TRUE;
}

static guint
span (int32_t min, int32_t max)
{
  return CLAMP ((gint64) max - min + 1, 0, G_MAXUINT);
}

static gboolean
read_geometry (GstExrFile *file, GError **error)
{
  exr_context_t context = file->context;
  exr_result_t result;

  exr_get_data_window (context, file->part, &file->data);
  exr_get_display_window (context, file->part, &file->display);
  file->chunk_width = span (file->data.min.x, file->data.max.x);
  if (file->tiled)
    result = exr_get_tile_sizes (
        context, file->part, 0, 0, &file->chunk_width, &file->chunk_height);
  else
    result =
        exr_get_scanlines_per_chunk (context, file->part, &file->chunk_height);
  return check (file, result, error);
}

static void
describe (const GstExrFile *file, GstExrInfo *info)
{
  const exr_attr_box2i_t *display = &file->display;
  exr_attr_chromaticities_t xy;
  exr_attr_rational_t rate;

  *info = (GstExrInfo){
    .shape = { GST_FRAME_RGBA_F32, span (display->min.x, display->max.x),
        span (display->min.y, display->max.y) },
    .primaries =
        *gst_video_color_primaries_get_info (GST_VIDEO_COLOR_PRIMARIES_BT709),
    .pixel_aspect_ratio = 1,
  };
  exr_get_pixel_aspect_ratio (
      file->context, file->part, &info->pixel_aspect_ratio);
  if (exr_attr_get_chromaticities (
          file->context, file->part, "chromaticities", &xy) == EXR_ERR_SUCCESS)
    info->primaries =
        (GstVideoColorPrimariesInfo){ GST_VIDEO_COLOR_PRIMARIES_UNKNOWN,
          xy.white_x, xy.white_y, xy.red_x, xy.red_y, xy.green_x, xy.green_y,
          xy.blue_x, xy.blue_y };
  if (exr_attr_get_rational (file->context, file->part, "framesPerSecond",
          &rate) == EXR_ERR_SUCCESS) {
    info->fps_n = rate.num;
    info->fps_d = MIN (rate.denom, G_MAXINT);
  }
}

GstExrFile *
gst_exr_file_open (const gchar *path, GstExrInfo *info, GError **error)
{
  exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
  g_autoptr (GstExrFile) file = g_new0 (GstExrFile, 1);

  options.error_handler_fn = keep_message;
  options.max_image_width = options.max_image_height = 2 * GST_FRAME_MAX_SIDE;
  file->path = g_strdup (path);
  g_private_replace (&last_message, NULL);
  if (!check (file, exr_start_read (&file->context, path, &options), error) ||
      !choose_part (file, error) || !choose_reader (file, error) ||
      !read_geometry (file, error))
    return NULL;
  describe (file, info);
  return g_steal_pointer (&file);
}

void
gst_exr_file_close (GstExrFile *file)
{
  exr_finish (&file->context);
  g_free (file->path);
  g_free (file);
}

/* Stores one component of the @count pixels from (@x, @y) on that are in the
 * display window. @step is in samples. */
static void
store_run (const Job *job, gint component, gint64 x, gint64 y, gint64 count,
    const guint8 *samples, GstSampleType type, gsize step)
{
  const exr_attr_box2i_t *display = &job->file->display;
  gint64 first = MAX (x, display->min.x);
  gint64 last = MIN (x + count - 1, display->max.x);
  gsize sample_size = type == GST_SAMPLE_F16 ? 2 : 4;

  if (y < display->min.y || y > display->max.y || first > last)
    return;

  gfloat *row = gst_frame_row (job->frame, y - display->min.y);
  gst_samples_to_float (row + (first - display->min.x) * COMPONENTS + component,
      COMPONENTS, samples + (first - x) * step * sample_size, step, type,
      last - first + 1);
}

/* The library's own unpacking cannot clip, and in 3.1 its fast paths write to
 * channels that were not asked for. */
static void
store_chunk (
    const Job *job, const exr_decode_pipeline_t *decoder, gint x, gint top)
{
  static const GstSampleType types[] = { [EXR_PIXEL_UINT] = GST_SAMPLE_U32,
    [EXR_PIXEL_HALF] = GST_SAMPLE_F16,
    [EXR_PIXEL_FLOAT] = GST_SAMPLE_F32 };
  const guint8 *samples = decoder->unpacked_buffer;

  for (gint y = top; y < top + decoder->chunk.height; y++) {
    for (gint i = 0; i < decoder->channel_count; i++) {
      const exr_coding_channel_info_t *channel = &decoder->channels[i];

      if (y % channel->y_samples != 0)
        continue;
      for (gint c = 0; c < COMPONENTS; c++) {
        if (job->file->channels[c] == i)
          store_run (job, c, x, y, channel->width, samples,
              types[channel->data_type], 1);
      }
      samples += (gsize) channel->width * channel->bytes_per_element;
    }
  }
}

static exr_result_t
decode_chunk (
    const Job *job, exr_decode_pipeline_t *decoder, gint column, gint row)
{
  const GstExrFile *file = job->file;
  exr_const_context_t context = file->context;
  gint top = file->data.min.y + row * file->chunk_height;
  exr_chunk_info_t chunk;
  exr_result_t result = file->tiled
      ? exr_read_tile_chunk_info (
            context, file->part, column, row, 0, 0, &chunk)
      : exr_read_scanline_chunk_info (context, file->part, top, &chunk);

  if (result == EXR_ERR_SUCCESS)
    result = decoder->channels
        ? exr_decoding_update (context, file->part, &chunk, decoder)
        : exr_decoding_initialize (context, file->part, &chunk, decoder);
  if (result == EXR_ERR_SUCCESS)
    result =
        exr_decoding_choose_default_routines (context, file->part, decoder);
  if (result != EXR_ERR_SUCCESS)
    return result;
  /* 3.1 takes a chunk that is empty or short for uninitialised pixels. */
  if (chunk.packed_size == 0 ||
      (chunk.compression == EXR_COMPRESSION_NONE &&
          chunk.packed_size != chunk.unpacked_size))
    return EXR_ERR_BAD_CHUNK_LEADER;

  decoder->unpack_and_convert_fn = NULL;
  /* A chunk that would not shrink is stored as it is. 3.1 forgets so
   * for B44. */
  if (chunk.packed_size == chunk.unpacked_size)
    decoder->decompress_fn = NULL;
  result = exr_decoding_run (context, file->part, decoder);
  if (result == EXR_ERR_SUCCESS)
    store_chunk (
        job, decoder, file->data.min.x + column * file->chunk_width, top);
  return result;
}

static gboolean
decode_chunk_rows (gconstpointer data, guint first, guint end, GError **error)
{
  const Job *job = data;
  const GstExrFile *file = job->file;
  guint columns = (file->data.max.x - file->data.min.x) / file->chunk_width + 1;
  exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
  gboolean ok = TRUE;

  g_private_replace (&last_message, NULL);
  for (guint row = first; ok && row < end; row++) {
    for (guint column = 0; ok && column < columns; column++)
      ok = check (file, decode_chunk (job, &decoder, column, row), error);
  }
  exr_decoding_destroy (file->context, &decoder);
  return ok;
}

static gboolean
decode_chunk_rows_as_rgba (
    gconstpointer data, guint first, guint end, GError **error)
{
  const Job *job = data;
  const GstExrFile *file = job->file;
  const exr_attr_box2i_t *window = &file->data;
  guint width = span (window->min.x, window->max.x);
  gint top = window->min.y + (gint) first * file->chunk_height;
  gint bottom = MIN (
      window->min.y + (gint64) end * file->chunk_height - 1, window->max.y);
  g_autofree ImfRgba *line = g_new (ImfRgba, width);
  ImfInputFile *input = ImfOpenInputFile (file->path);
  gboolean ok =
      input && ImfInputSetFrameBuffer (input, line - window->min.x, 1, 0);

  for (gint y = top; ok && y <= bottom; y++) {
    ok = ImfInputReadPixels (input, y, y);
    for (gint c = 0; ok && c < COMPONENTS; c++)
      store_run (job, c, window->min.x, y, width,
          (const guint8 *) line + c * sizeof (ImfHalf), GST_SAMPLE_F16,
          COMPONENTS);
  }
  if (!ok)
    gst_floatio_fail_stream (error, DECODE, file->path,
        "cut short or damaged (%s)", ImfErrorMessage ());
  if (input)
    ImfCloseInputFile (input);
  return ok;
}

/* What the file does not cover is black, and opaque unless it has alpha. */
static void
fill_background (const GstExrFile *file, const GstFrame *frame)
{
  const gfloat pixel[COMPONENTS] = { [ALPHA] = file->channels[ALPHA] < 0 };
  gboolean covered =
      memcmp (&file->data, &file->display, sizeof file->data) == 0;

  for (gint c = 0; c < COMPONENTS; c++)
    covered &= file->channels[c] >= 0;
  for (guint y = 0; !covered && y < frame->shape.height; y++) {
    guint8 *row = gst_frame_row (frame, y);

    for (guint x = 0; x < frame->shape.width; x++)
      memcpy (row + x * sizeof pixel, pixel, sizeof pixel);
  }
}

gboolean
gst_exr_file_read (
    const GstExrFile *file, const GstFrame *frame, GError **error)
{
  guint rows = (file->data.max.y - file->data.min.y) / file->chunk_height + 1;
  Job job = { file, frame };

  fill_background (file, frame);
  return gst_floatio_run_parallel (
      file->needs_rgba_reader ? decode_chunk_rows_as_rgba : decode_chunk_rows,
      &job, 0, rows, gst_frame_shape_size (&frame->shape), error);
}
