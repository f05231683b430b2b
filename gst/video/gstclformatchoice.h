/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Negotiation for elements whose output can have any format. */
#pragma once

#include <gst/cl/cl.h>

/* @caps in any format, colorimetry and chroma siting. */
GstCaps *gst_cl_caps_in_any_format (const GstCaps *caps);

/* Takes @candidates, and returns the one that loses least of a frame like
 * @ideal, with its format, colorimetry and chroma siting fixed. */
GstCaps *gst_cl_choose_format (GstCaps *candidates, const GstVideoInfo *ideal);

/* The same for frames of @caps, which stay as they are if they can. */
GstCaps *gst_cl_choose_nearest_format (GstCaps *candidates, GstCaps *caps);

/* Whether the transfer function is PQ or HLG. */
gboolean gst_cl_has_hdr_transfer (const GstVideoInfo *info);
