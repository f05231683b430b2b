/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What every element of the plugin needs: properties, errors and threads. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

GST_DEBUG_CATEGORY_EXTERN (gst_floatio_debug);
#define GST_CAT_DEFAULT gst_floatio_debug

#define GST_FLOATIO_AUTHOR "The gst-opencl authors"
#define GST_FLOATIO_PARAM_FLAGS \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)

/* Installs a property that needs no field and no accessor. The element reads
 * it with g_object_get() when it starts. */
void gst_floatio_install_property (gpointer klass, GParamSpec *pspec);

/* These set @error to "FILE: cause" and return FALSE. */
gboolean gst_floatio_fail (GError **error, GQuark domain, gint code,
    const gchar *file, const gchar *format, ...) G_GNUC_PRINTF (5, 6);
#define gst_floatio_fail_resource(error, code, ...) \
  gst_floatio_fail ( \
      error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_##code, __VA_ARGS__)
#define gst_floatio_fail_stream(error, code, ...) \
  gst_floatio_fail ( \
      error, GST_STREAM_ERROR, GST_STREAM_ERROR_##code, __VA_ARGS__)

void gst_floatio_post_error (gpointer element, const GError *error);

/* Returns the element's location, or NULL with @error if it has none. */
gchar *gst_floatio_get_location (gpointer element, GError **error);

typedef gboolean (*GstFloatioRangeFunc) (
    gconstpointer data, guint first, guint end, GError **error);

/* Shares the items from @first up to @end among as many threads as @bytes of
 * work are worth, and waits. Fails with the error of the earliest range. */
gboolean gst_floatio_run_parallel (GstFloatioRangeFunc func, gconstpointer data,
    guint first, guint end, gsize bytes, GError **error);

GST_ELEMENT_REGISTER_DECLARE (exrsrc);
GST_ELEMENT_REGISTER_DECLARE (hdf5src);
GST_ELEMENT_REGISTER_DECLARE (tiffsink);
GST_ELEMENT_REGISTER_DECLARE (tiffsrc);

G_END_DECLS
