/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/plugin.h"

#include "gstclbackproject.h"
#include "gstclscanmeta.h"
#include "scan/elements.h"

gboolean
gst_cl_register_tomo_features (GstPlugin *plugin)
{
  gst_cl_scan_meta_register ();
  return GST_ELEMENT_REGISTER (clbackproject, plugin) &&
      gst_cl_register_scan_features (plugin);
}
