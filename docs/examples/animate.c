/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Opens a mask like an iris over two seconds, with a controller. The argument
 * is the sink to use.
 *
 *   cc animate.c $(pkg-config --cflags --libs gstreamer-controller-1.0) */
#include <gst/controller/controller.h>

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  g_autofree gchar *launch =
      g_strconcat ("videotestsrc num-buffers=60 ! clmask name=iris height=2 "
                   "feather=10 ! videoconvert ! ",
          argc > 1 ? argv[1] : "autovideosink", NULL);
  g_autoptr (GstElement) pipeline = gst_parse_launch (launch, &error);
  if (error)
    g_error ("%s", error->message);

  g_autoptr (GstElement) iris =
      gst_bin_get_by_name (GST_BIN (pipeline), "iris");
  g_autoptr (GstControlSource) opening =
      gst_interpolation_control_source_new ();
  GstTimedValueControlSource *points = GST_TIMED_VALUE_CONTROL_SOURCE (opening);

  g_object_set (opening, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (points, 0, 0);
  gst_timed_value_control_source_set (points, 2 * GST_SECOND, 1.25);
  gst_object_add_control_binding (GST_OBJECT (iris),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (iris), "width", opening));

  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    g_error ("%s", error->message);
  }

  gdouble width;
  g_object_get (iris, "width", &width, NULL);
  g_print ("The last frame had width=%.2f\n", width);
  return 0;
}
