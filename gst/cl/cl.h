/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/cl/gstclbatchfilter.h>
#include <gst/cl/gstclbufferpool.h>
#include <gst/cl/gstclcontext.h>
#include <gst/cl/gstclcontextlookup.h>
#include <gst/cl/gstclinterop.h>
#include <gst/cl/gstclmemory.h>
#include <gst/cl/gstclpixelfilter.h>
#include <gst/cl/gstcltimingmeta.h>
