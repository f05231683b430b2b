/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcatchup.h"

#include <gst/base/gstbasesink.h>
#include <gst/cl/cl.h>

/* A sink says that it minds lateness only in QoS events, which come after the
 * first drops. So this looks for one, and gets its @latency. */
static gboolean
leads_to_strict_sink (GstPad *source_pad, gpointer latency)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (source_pad);
  g_autoptr (GstElement) next = peer ? gst_pad_get_parent_element (peer) : NULL;

  if (!GST_IS_BASE_SINK (next))
    return peer && gst_pad_forward (peer, leads_to_strict_sink, latency);

  GstBaseSink *sink = GST_BASE_SINK (next);

  *(GstClockTime *) latency = gst_base_sink_get_latency (sink);
  return gst_base_sink_get_sync (sink) &&
      (gst_base_sink_get_max_lateness (sink) >= 0 ||
          gst_base_sink_is_qos_enabled (sink));
}

static GstClockTime
query_latency (GstPad *source_pad)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean is_live = FALSE;
  GstClockTime latency = 0;

  if (gst_pad_query (source_pad, query))
    gst_query_parse_latency (query, &is_live, &latency, NULL);
  return is_live ? latency : 0;
}

/* The running time that a strict sink is showing now, or else 0. */
static GstClockTime
find_present (GstBaseTransform *element, gboolean is_first)
{
  GstClockTime latency = 0;

  GST_OBJECT_LOCK (element);
  const gboolean is_playing = GST_STATE (element) == GST_STATE_PLAYING;
  GST_OBJECT_UNLOCK (element);
  if (!is_playing || !leads_to_strict_sink (element->srcpad, &latency))
    return 0;
  /* A sink is told the latency only once it has a frame. */
  if (is_first && latency == 0)
    latency = query_latency (element->srcpad);

  const GstClockTime now =
      gst_element_get_current_running_time (GST_ELEMENT (element));
  return GST_CLOCK_TIME_IS_VALID (now) && now > latency ? now - latency : 0;
}

/* Some drivers compile a kernel only as it runs, which would make the new
 * timestamp late too. The last timing is known when the slice is done. */
static void
wait_until_done (GstBuffer *slice)
{
  GstClTiming last;

  gst_cl_buffer_get_timing (
      slice, gst_cl_buffer_get_n_timings (slice) - 1, &last);
}

void
gst_cl_catch_up_stamp (
    GstClCatchUp *self, GstBaseTransform *element, GstBuffer *slice)
{
  const GstSegment *segment = &element->segment;

  if (segment->format != GST_FORMAT_TIME || segment->rate < 0)
    return;

  const GstClockTime due = gst_segment_to_running_time (
      segment, GST_FORMAT_TIME, GST_BUFFER_PTS (slice));
  const GstClockTime earliest = self->earliest;
  const gboolean is_first = !self->has_begun;

  *self = (GstClCatchUp){ .has_begun = TRUE };
  if (!GST_CLOCK_TIME_IS_VALID (due) ||
      (due >= earliest && due >= find_present (element, is_first)))
    return;
  wait_until_done (slice);

  const GstClockTime present = find_present (element, is_first);
  const GstClockTime possible = MAX (MAX (due, earliest), present);
  /* A sink would clip what lies past the end of the segment. */
  const GstClockTime pts = gst_segment_position_from_running_time (
      segment, GST_FORMAT_TIME, possible);
  if (pts >= segment->stop)
    return;

  GST_BUFFER_PTS (slice) = pts;
  GST_BUFFER_DTS (slice) = GST_CLOCK_TIME_NONE; /* sinks would prefer it */
  self->earliest = possible +
      (GST_BUFFER_DURATION_IS_VALID (slice)
              ? (GstClockTime) (GST_BUFFER_DURATION (slice) / segment->rate / 2)
              : 1);
}
