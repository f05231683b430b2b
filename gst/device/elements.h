/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/cl/cl.h>

#include "gst/plugin.h"

GST_ELEMENT_REGISTER_DECLARE (cldevice);
GST_ELEMENT_REGISTER_DECLARE (clupload);
GST_ELEMENT_REGISTER_DECLARE (cldownload);
GST_DEVICE_PROVIDER_REGISTER_DECLARE (cldeviceprovider);
