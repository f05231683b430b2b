/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "elements.h"
#include "scan-config.h"

gboolean
gst_cl_register_scan_features (GstPlugin *plugin)
{
  gboolean ok = GST_ELEMENT_REGISTER (clflatfield, plugin);

  ok &= GST_ELEMENT_REGISTER (clsinogram, plugin);
  ok &= GST_ELEMENT_REGISTER (clringfilter, plugin);
#ifdef HAVE_VKFFT
  ok &= GST_ELEMENT_REGISTER (clrampfilter, plugin);
#endif
  return ok;
}
