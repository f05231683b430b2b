/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclsourcepath.h"

#include <gst/cl/cl.h>
#include <gst/common/gstpadneighbours.h>

/* clscale refuses the query itself while it turns frames. */
static gboolean
may_flip (GstPad *pad)
{
  g_autoptr (GstObject) element = gst_pad_get_parent (pad);

  return GST_IS_VIDEO_DIRECTION (element) && !GST_IS_CL_FILTER (element);
}

/* A caps filter may allow no other height than that of the selection. */
static gboolean
has_free_height (GstPad *source_pad)
{
  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (source_pad, NULL);

  return gst_caps_is_any (caps) ||
      (!gst_caps_is_empty (caps) &&
          !gst_structure_has_field_typed (
              gst_caps_get_structure (caps, 0), "height", G_TYPE_INT));
}

gboolean
gst_cl_source_path_is_direct (GstPad *sink_pad)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sink_pad);

  while (peer) {
    g_auto (GValue) input = G_VALUE_INIT;
    g_auto (GValue) output = G_VALUE_INIT;
    const guint inputs = gst_cl_pad_count_links (peer, &input);

    if (inputs != 1 ||
        gst_cl_pad_count_links (g_value_get_object (&input), &output) != 1)
      return inputs == 0 && has_free_height (peer);
    if (may_flip (peer))
      return FALSE;
    gst_object_unref (peer);
    peer = gst_pad_get_peer (g_value_get_object (&input));
  }
  return FALSE;
}
