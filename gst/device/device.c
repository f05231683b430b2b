/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "elements.h"

gboolean
gst_cl_register_device_features (GstPlugin *plugin)
{
  return GST_ELEMENT_REGISTER (cldevice, plugin) &&
      GST_ELEMENT_REGISTER (clupload, plugin) &&
      GST_ELEMENT_REGISTER (cldownload, plugin) &&
      GST_DEVICE_PROVIDER_REGISTER (cldeviceprovider, plugin);
}
