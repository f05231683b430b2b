/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Fails unless the plugin and this program use the same copy of the library. */
#include <gst/cl/cl.h>

int
main (void)
{
  gst_init (NULL, NULL);
  g_autoptr (GstElement) sepia = gst_element_factory_make ("clsepia", NULL);
  return !GST_IS_CL_PIXEL_FILTER (sepia);
}
