/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A filter that runs a pixel pass itself, because it changes the size: it
 * stretches frames bilinearly to the size of the caps after it.
 *
 *   meson setup build && meson compile -C build
 *   GST_PLUGIN_PATH=build gst-launch-1.0 videotestsrc \
 *       ! video/x-raw,width=320,height=240 ! stretch \
 *       ! video/x-raw,width=800,height=200 ! videoconvert ! autovideosink */
#include <gst/cl/cl.h>

/* A work item's pixels: whole blocks on any device, and whole words of v210. */
#define TILE_WIDTH 48
#define TILE_HEIGHT 4

G_DECLARE_FINAL_TYPE (MyStretch, my_stretch, MY, STRETCH, GstClFilter)

struct _MyStretch {
  GstClFilter parent;
  GstClPixelPass *pass;
};

G_DEFINE_FINAL_TYPE (MyStretch, my_stretch, GST_TYPE_CL_FILTER)

static const gchar source[] =
    "#define OWN_ENTRY_POINT\n"
    "#include \"pixel.h\"\n"
    "INLINE Pixels resample (Block block, Params params) {\n"
    "  const float across = (float) block.in_width / block.width;\n"
    "  const float down = (float) block.in_height / block.height;\n"
    "  const floatN x = (to_floatN (columns (block)) + 0.5f) * across - 0.5f;\n"
    "  const floatN y = (block.y + 0.5f) * down - 0.5f;\n"
    "  return from_rgb (sample_rgb (block, x, y));\n"
    "}\n"
    "kernel void stretch (KERNEL_ARGUMENTS) {\n"
    "  DECLARE_ARGUMENTS (frames, params);\n"
    "  const int left = get_global_id (0) * params.tile.x;\n"
    "  const int top = get_global_id (1) * params.tile.y;\n"
    "  const int right = min (left + params.tile.x, frames.width);\n"
    "  const int bottom = min (top + params.tile.y, frames.height);\n"
    "  for (int y = top; y < bottom; y += ROWS)\n"
    "    for (int x = left; x < right; x += LANES) {\n"
    "      const Block block = placed (frames, x, y, x / LANES, true);\n"
    "      FILTER_BLOCK (resample, block, params)\n"
    "    }\n"
    "}\n";

static GstCaps *
my_stretch_transform_caps (
    GstClFilter *filter, GstPadDirection direction, GstCaps *caps)
{
  GstCaps *other = gst_caps_copy (caps);

  gst_caps_set_simple (other, "width", GST_TYPE_INT_RANGE, 1, G_MAXINT,
      "height", GST_TYPE_INT_RANGE, 1, G_MAXINT, NULL);
  /* The same size comes first, for a neighbour that takes any. */
  return gst_caps_merge (gst_caps_copy (caps), other);
}

static gboolean
my_stretch_filter (GstClFilter *filter, GstClJob *job, GstBuffer *input,
    const GstClFrame *in, const GstClFrame *out, GError **error)
{
  MyStretch *self = MY_STRETCH (filter);
  const GstClRange range = {
    .items = { (out->info->width + TILE_WIDTH - 1) / TILE_WIDTH,
        (out->info->height + TILE_HEIGHT - 1) / TILE_HEIGHT },
    .group = { 8, 8 },
  };
  GstClParams params = { 0 };

  if (!self->pass)
    self->pass = gst_cl_pixel_pass_new (source, 0);
  gst_cl_params_set (
      &params, "tile", GST_CL_ARG_INT2 (TILE_WIDTH, TILE_HEIGHT));
  return gst_cl_pixel_pass_run_range (
      self->pass, job, "stretch", &range, in, out, &params, error);
}

static void
my_stretch_release (GstClFilter *filter)
{
  g_clear_pointer (&MY_STRETCH (filter)->pass, gst_cl_pixel_pass_free);
}

static void
my_stretch_class_init (MyStretchClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  filter_class->transform_caps = my_stretch_transform_caps;
  filter_class->filter = my_stretch_filter;
  filter_class->release = my_stretch_release;

  gst_cl_filter_class_add_pads (
      filter_class, GST_CL_FORMATS_ALL, GST_CL_FORMATS_ALL);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Stretch",
      "Filter/Converter/Video", "Stretches frames to another size",
      "The gst-opencl developers");
}

static void
my_stretch_init (MyStretch *self)
{
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_element_register (
      plugin, "stretch", GST_RANK_NONE, my_stretch_get_type ());
}

#ifndef PACKAGE
#define PACKAGE "gst-stretch"
#endif

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, stretch,
    "An example filter", plugin_init, "1.0", "LGPL", PACKAGE,
    "Unknown package origin")
