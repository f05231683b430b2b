/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clblur
 *
 * Blurs or pixelates a frame, the regions that a detector attached to it, or
 * all but those.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! clblur sigma=12 ! autovideosink
 * ]|
 *
 * Since: 0.3
 */
#include "gst/video/color/gstclcolorchange.h"
#include "gst/video/elements.h"
#include "gst/video/gstclconverter.h"
#include "gstclblurrer.h"
#include "region.h"

GST_DEBUG_CATEGORY_STATIC (gst_cl_blur_debug);
#define GST_CAT_DEFAULT gst_cl_blur_debug

/* For a frame, which has no region's size to follow. */
#define FRAME_SIGMA 8
#define FRAME_BLOCK_SIZE 16

#define MAX_SIGMA 256
#define MAX_BLOCK_SIZE 4096
#define SCRATCH_ROW_MULTIPLE 16

G_DECLARE_FINAL_TYPE (GstClBlur, gst_cl_blur, GST, CL_BLUR, GstClPixelFilter)

struct _GstClBlur {
  GstClPixelFilter parent;

  GstClBlurrer *blurrer;
  /* Where the blur goes first if the output has other codes, or is v210. */
  GstVideoInfo detour_info;
  GstClFrame detour;
};

G_DEFINE_FINAL_TYPE (GstClBlur, gst_cl_blur, GST_TYPE_CL_PIXEL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clblur, "clblur", GST_RANK_NONE, gst_cl_blur_get_type ())

static const GEnumValue methods[] = {
  { GST_CL_BLUR_GAUSSIAN, "A Gaussian of `sigma`", "gaussian" },
  { GST_CL_BLUR_PIXELATE, "The mean of each square of `block-size`",
      "pixelate" },
  { 0 },
};

static const GEnumValue areas[] = {
  { GST_CL_BLUR_FRAME, "The whole frame", "frame" },
  { GST_CL_BLUR_ROI, "The regions of interest in each buffer's metas", "roi" },
  { GST_CL_BLUR_OUTSIDE_ROI, "All but those regions", "outside-roi" },
  { 0 },
};

static void
request_clear (GstClBlurRequest *request)
{
  gst_cl_regions_clear (&request->regions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClBlurRequest, request_clear)

/* Returns whether there is anything to blur. */
static gboolean
request_init (GstClBlurRequest *request, GstClFilter *filter, GstBuffer *input)
{
  g_autoptr (GstClSettings) settings = gst_cl_filter_get_settings (filter);
  const GstClBlurMethod method =
      gst_cl_settings_get_number (settings, "method");
  const gboolean pixelates = method == GST_CL_BLUR_PIXELATE;
  const gdouble least = pixelates ? 1 : 0;

  *request = (GstClBlurRequest){ method,
    gst_cl_settings_get_number (settings, pixelates ? "block-size" : "sigma"),
    gst_cl_settings_get_number (settings, "region") };
  if (request->strength < least)
    request->strength = request->area == GST_CL_BLUR_ROI ? GST_CL_BLUR_AUTO
        : pixelates                                      ? FRAME_BLOCK_SIZE
                                                         : FRAME_SIGMA;
  if (request->area == GST_CL_BLUR_FRAME)
    return request->strength != least;

  gst_cl_regions_init (&request->regions, input,
      gst_cl_filter_get_info (filter, GST_PAD_SINK), settings);
  return request->strength != least &&
      (request->area != GST_CL_BLUR_ROI || request->regions.list->len > 0);
}

static GstClChange
gst_cl_blur_predict_change (GstClFilter *filter, GstBuffer *input)
{
  g_auto (GstClBlurRequest) request = { 0 };

  if (!request_init (&request, filter, input))
    return GST_CL_CHANGES_NOTHING;
  return request.area == GST_CL_BLUR_ROI ? GST_CL_CHANGES_PART
                                         : GST_CL_CHANGES_FRAME;
}

/* The parent class runs the class's kernel, which copies and converts. */
static gboolean
copy_frame (GstClFilter *filter, GstClJob *job, const GstClFrame *from,
    const GstClFrame *to, GError **error)
{
  return from == to ||
      GST_CL_FILTER_CLASS (gst_cl_blur_parent_class)
          ->filter (filter, job, from->buffer, from, to, error);
}

static gboolean
gst_cl_blur_filter (GstClFilter *filter, GstClJob *job, GstBuffer *input,
    const GstClFrame *in, const GstClFrame *out, GError **error)
{
  GstClBlur *self = GST_CL_BLUR (filter);
  const GstClFrame *target = self->detour.buffer ? &self->detour : out;
  g_auto (GstClBlurRequest) request = { 0 };

  if (!request_init (&request, filter, input))
    return copy_frame (filter, job, in, out, error);

  const GstClFrame *source = request.area == GST_CL_BLUR_ROI ? target : in;
  GstClFrame fielded = *target;

  /* A new frame does not know its fields, and regions are read from it. */
  fielded.is_interlaced = in->is_interlaced;
  fielded.is_bottom_field = in->is_bottom_field;
  return copy_frame (filter, job, in, source, error) &&
      gst_cl_blurrer_run (self->blurrer, job, &request,
          source == target ? &fielded : in, &fielded, error) &&
      (target == out || copy_frame (filter, job, &fielded, out, error));
}

/* The kernels for regions run only on a frame that has one. */
static gboolean
gst_cl_blur_warm_up (GstClFilter *filter, GstClJob *job, const GstClFrame *in,
    const GstClFrame *out, GError **error)
{
  g_autoptr (GstClSettings) settings = gst_cl_filter_get_settings (filter);
  g_autoptr (GstBuffer) input = gst_cl_regions_make_sample (in->info, settings);

  return gst_cl_blur_filter (filter, job, input, in, out, error);
}

static void
gst_cl_blur_release (GstClFilter *filter)
{
  GstClBlur *self = GST_CL_BLUR (filter);

  g_clear_pointer (&self->blurrer, gst_cl_blurrer_free);
  gst_cl_frame_clear (&self->detour);
}

static gboolean
gst_cl_blur_configure (
    GstClFilter *filter, GstCaps *in_caps, GstCaps *out_caps, GError **error)
{
  GstClBlur *self = GST_CL_BLUR (filter);
  GstClContext *context = gst_cl_filter_get_context (filter);
  const GstVideoInfo *in = gst_cl_filter_get_info (filter, GST_PAD_SINK);
  const gboolean is_v210 = GST_VIDEO_INFO_FORMAT (in) == GST_VIDEO_FORMAT_v210;

  gst_cl_blur_release (filter);
  self->blurrer = gst_cl_blurrer_new (
      context, in->finfo, gst_cl_caps_are_premultiplied (in_caps));
  if (!is_v210 &&
      gst_cl_same_encoding (in, gst_cl_filter_get_info (filter, GST_PAD_SRC)))
    return TRUE;

  /* Neighbouring blocks of v210 share words, so none can be written alone. */
  self->detour_info = *in;
  if (is_v210) {
    gst_video_info_set_interlaced_format (&self->detour_info,
        GST_VIDEO_FORMAT_I422_10LE, in->interlace_mode, in->width, in->height);
    self->detour_info.colorimetry = in->colorimetry;
    self->detour_info.chroma_site = in->chroma_site;
  }
  gst_cl_video_info_pad_rows (&self->detour_info, SCRATCH_ROW_MULTIPLE);
  GST_DEBUG_OBJECT (
      self, "blurs in %s, and then converts", self->detour_info.finfo->name);
  return gst_cl_frame_init_scratch (
      &self->detour, context, &self->detour_info, error);
}

static void
gst_cl_blur_class_init (GstClBlurClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);
  GstClPixelFilterClass *pixel_class = GST_CL_PIXEL_FILTER_CLASS (klass);
  GParamSpec *settings[] = {
    g_param_spec_enum ("method", "Method", "How detail is removed",
        g_enum_register_static ("GstClBlurMethod", methods),
        GST_CL_BLUR_GAUSSIAN, GST_CL_PARAM_LIVE),
    g_param_spec_double ("sigma", "Sigma",
        "The Gaussian's standard deviation, in pixels. -1 is a sixth of each "
        "region's longer side, and otherwise " G_STRINGIFY (FRAME_SIGMA),
        -1, MAX_SIGMA, -1, GST_CL_PARAM_LIVE),
    g_param_spec_uint ("block-size", "Block size",
        "The side of the squares, in pixels. 0 is a sixth of each region's "
        "longer side, and otherwise " G_STRINGIFY (FRAME_BLOCK_SIZE),
        0, MAX_BLOCK_SIZE, 0, GST_CL_PARAM_LIVE),
    g_param_spec_enum ("region", "Region", "What is blurred",
        g_enum_register_static ("GstClBlurRegion", areas), GST_CL_BLUR_FRAME,
        GST_CL_PARAM_LIVE),
    g_param_spec_double ("feather", "Feather",
        "The width of the fade outside each region's edge, in pixels", 0,
        GST_CL_MAX_SIDE, 0, GST_CL_PARAM_LIVE),
  };

  GST_DEBUG_CATEGORY_INIT (gst_cl_blur_debug, "clblur", 0, "OpenCL blur");
  pixel_class->source = "#include \"pixel.h\"\n"
                        "#define copy(block, params) copy_block (block)\n"
                        "BLOCK_KERNEL (blur_copy, copy)";
  pixel_class->kernel = "blur_copy";
  filter_class->configure = gst_cl_blur_configure;
  filter_class->warm_up = gst_cl_blur_warm_up;
  filter_class->predict_change = gst_cl_blur_predict_change;
  filter_class->filter = gst_cl_blur_filter;
  filter_class->release = gst_cl_blur_release;

  for (guint i = 0; i < G_N_ELEMENTS (settings); i++)
    gst_cl_filter_class_install_setting (filter_class, settings[i]);
  gst_cl_regions_install_settings (filter_class);
  gst_cl_filter_class_add_pads (
      filter_class, GST_CL_FORMATS_ALL, GST_CL_FORMATS_ALL);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL blur", GST_CL_EFFECT_CLASSIFICATION,
      "Blurs or pixelates a frame or its regions of interest", GST_CL_AUTHOR);
}

static void
gst_cl_blur_init (GstClBlur *self)
{
}
