/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clupload
 *
 * clupload puts frames on the device, and cldownload takes them off it. Filters
 * do both by themselves, so these serve to choose where it happens: before a
 * `tee`, say, or for an `appsink` that wants OpenCL memory.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! clupload ! queue ! clsobel ! cldownload ! \
 *     autovideosink
 * ]|
 */
#include "elements.h"

G_DECLARE_FINAL_TYPE (GstClUpload, gst_cl_upload, GST, CL_UPLOAD, GstClFilter)
G_DECLARE_FINAL_TYPE (
    GstClDownload, gst_cl_download, GST, CL_DOWNLOAD, GstClFilter)

struct _GstClUpload {
  GstClFilter parent;
};

struct _GstClDownload {
  GstClFilter parent;
};

G_DEFINE_FINAL_TYPE (GstClUpload, gst_cl_upload, GST_TYPE_CL_FILTER)
G_DEFINE_FINAL_TYPE (GstClDownload, gst_cl_download, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clupload, "clupload", GST_RANK_NONE, gst_cl_upload_get_type ())
GST_ELEMENT_REGISTER_DEFINE (
    cldownload, "cldownload", GST_RANK_NONE, gst_cl_download_get_type ())

/* A filter without kernels moves frames into the memory of its source pad. */
static void
transfer_class_init (gpointer klass, GstClMemoryKinds destination,
    const gchar *name, const gchar *description)
{
  gst_cl_filter_class_add_pad (
      klass, GST_PAD_SINK, GST_CL_FORMATS_ALL, GST_CL_MEMORY_ANY);
  gst_cl_filter_class_add_pad (
      klass, GST_PAD_SRC, GST_CL_FORMATS_ALL, destination);
  gst_element_class_set_static_metadata (
      klass, name, "Filter/Video/Hardware", description, GST_CL_AUTHOR);
}

static void
gst_cl_upload_class_init (GstClUploadClass *klass)
{
  transfer_class_init (klass, GST_CL_MEMORY_OPENCL, "OpenCL uploader",
      "Puts frames on the OpenCL device");
}

static void
gst_cl_download_class_init (GstClDownloadClass *klass)
{
  transfer_class_init (klass, GST_CL_MEMORY_SYSTEM, "OpenCL downloader",
      "Takes frames off the OpenCL device");
}

static void
gst_cl_upload_init (GstClUpload *self)
{
}

static void
gst_cl_download_init (GstClDownload *self)
{
}
