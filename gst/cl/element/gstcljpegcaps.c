/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* JPEG is full-range BT.601 with centred chroma. jpegenc takes any Y'CbCr for
 * that, and its caps do not say so: video would come out with grey for black
 * and white. So this looks at what the elements downstream are. */
#include "gstcljpegcaps-private.h"

#include <gst/cl/core/gstclformat.h>
#include <gst/common/gstpadneighbours.h>

/* Looks through queues, bins and filters of raw video, but not through a tee:
 * its other branches may want video. */
static gboolean
leads_to_jpeg (GstPad *pad) /* NOLINT(misc-no-recursion) */
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
  g_auto (GValue) link = G_VALUE_INIT;

  if (!peer || gst_cl_pad_count_links (peer, &link) != 1)
    return FALSE;

  GstPad *next = g_value_get_object (&link);
  g_autoptr (GstCaps) gives = gst_pad_get_pad_template_caps (next);
  const GstStructure *first =
      gst_caps_get_size (gives) ? gst_caps_get_structure (gives, 0) : NULL;

  if (!first || GST_IS_PROXY_PAD (next) ||
      gst_structure_has_name (first, "video/x-raw"))
    return leads_to_jpeg (next);
  return gst_structure_has_name (first, "image/jpeg");
}

GstCaps *
gst_cl_caps_suit_jpeg (GstCaps *chosen, const GstCaps *candidates,
    const GstCaps *in_caps, GstPad *pad)
{
  g_autoptr (GstCaps) given = chosen;
  g_autoptr (GstCaps) jpeg = gst_caps_fixate (gst_caps_copy (given));
  GstVideoInfo in, info;

  if (!GST_PAD_IS_SRC (pad) || !gst_caps_is_fixed (jpeg) ||
      !leads_to_jpeg (pad) ||
      !gst_cl_video_info_from_caps (&info, jpeg, NULL) ||
      !GST_VIDEO_INFO_IS_YUV (&info))
    return g_steal_pointer (&given);

  info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT601;
  /* JPEG is shown as sRGB, so a filter that changes the curve aims at that. */
  if (gst_cl_video_info_from_caps (&in, in_caps, NULL) &&
      in.colorimetry.transfer != GST_VIDEO_TRANSFER_UNKNOWN &&
      in.colorimetry.transfer != info.colorimetry.transfer)
    info.colorimetry.transfer = GST_VIDEO_TRANSFER_SRGB;

  g_autofree gchar *color = gst_video_colorimetry_to_string (&info.colorimetry);
  gst_caps_set_simple (jpeg, "colorimetry", G_TYPE_STRING, color, NULL);
  if (info.finfo->w_sub[1] &&
      (info.chroma_site & GST_VIDEO_CHROMA_SITE_COSITED))
    gst_caps_set_simple (jpeg, "chroma-site", G_TYPE_STRING, "jpeg", NULL);

  const gboolean can = gst_caps_can_intersect (jpeg, candidates);
  GST_DEBUG_OBJECT (pad, "a JPEG encoder follows, and %s have its colorimetry",
      can ? "will" : "cannot");
  return gst_caps_ref (can ? jpeg : given);
}
