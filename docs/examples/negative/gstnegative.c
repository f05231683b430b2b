/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A filter of your own, in a plugin of your own. It takes every format and kind
 * of memory, and shows in the timing tracer.
 *
 *   meson setup build && meson compile -C build
 *   GST_PLUGIN_PATH=build gst-launch-1.0 videotestsrc ! negative \
 *       ! autovideosink */
#include <gst/cl/cl.h>

G_DECLARE_FINAL_TYPE (MyNegative, my_negative, MY, NEGATIVE, GstClPixelFilter)

struct _MyNegative {
  GstClPixelFilter parent;
};

G_DEFINE_FINAL_TYPE (MyNegative, my_negative, GST_TYPE_CL_PIXEL_FILTER)

static const gchar source[] =
    "#include \"pixel.h\"\n"
    "INLINE Pixels negate (Block block, Params params) {\n"
    "  Pixels rgb = load_rgb (block, 0, 0);\n"
    "  FOR_COLORS (i)\n"
    "    rgb.c[i] = params.white - rgb.c[i];\n"
    "  return from_rgb (rgb);\n"
    "}\n"
    "PIXEL_KERNEL (negative, negate)\n";

static void
my_negative_class_init (MyNegativeClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  GST_CL_PIXEL_FILTER_CLASS (klass)->source = source;
  GST_CL_PIXEL_FILTER_CLASS (klass)->kernel = "negative";

  gst_cl_filter_class_install_setting (filter_class,
      g_param_spec_double (
          "white", "White", "What black becomes", 0, 1, 1, GST_CL_PARAM_LIVE));
  gst_cl_filter_class_add_pads (
      filter_class, GST_CL_FORMATS_ALL, GST_CL_FORMATS_ALL);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Negative",
      "Filter/Effect/Video", "Inverts the colours",
      "The gst-opencl developers");
}

static void
my_negative_init (MyNegative *self)
{
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_element_register (
      plugin, "negative", GST_RANK_NONE, my_negative_get_type ());
}

#ifndef PACKAGE
#define PACKAGE "gst-negative"
#endif

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, negative,
    "An example filter", plugin_init, "1.0", "LGPL", PACKAGE,
    "Unknown package origin")
