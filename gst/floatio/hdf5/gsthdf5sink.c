/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-hdf5sink
 *
 * Writes a volume as a NeXus NXtomoproc file, with its voxel size and the
 * settings that made it.
 *
 * |[
 * gst-launch-1.0 hdf5src location=scan.h5 ! clflatfield ! clsinogram ! \
 *     clrampfilter ! clbackproject ! hdf5sink location=volume.nx
 * ]|
 *
 * Since: 0.3
 */
#define _GNU_SOURCE /* memfd_create() */
#include <sys/mman.h>
#include <unistd.h>

#include "gstnxtomoproc.h"
#include <gst/floatio/gstfileio.h>
#include <gst/floatio/sink/gstframesink.h>

/* The library's first objects fit before the pixels. */
#define PIXELS_OFFSET 16384

G_DECLARE_FINAL_TYPE (GstHdf5Sink, gst_hdf5_sink, GST, HDF5_SINK, GstFrameSink)

struct _GstHdf5Sink {
  GstFrameSink parent;
};

G_DEFINE_FINAL_TYPE (GstHdf5Sink, gst_hdf5_sink, GST_TYPE_FRAME_SINK)
GST_ELEMENT_REGISTER_DEFINE (
    hdf5sink, "hdf5sink", GST_RANK_NONE, gst_hdf5_sink_get_type ());

/* Has the library make the file in @fd, with a hole for the pixels. Returns the
 * hole's offset. */
static haddr_t
make_outline (gint fd, const GstVolume *volume)
{
  g_autofree gchar *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  g_auto (GstHdf5Id) access = H5Pcreate (H5P_FILE_ACCESS);

  /* The default driver refuses a file that has no real name. */
  H5Pset_fapl_stdio (access);
  H5Pset_alignment (access, PIXELS_OFFSET, PIXELS_OFFSET);

  hid_t file = H5Fcreate (path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
  haddr_t offset = file < 0 ? HADDR_UNDEF : gst_nxtomoproc_write (file, volume);
  return H5Fclose (file) < 0 ? HADDR_UNDEF : offset;
}

static gboolean
copy_bytes (gint source, guint64 from, const GstOutputFile *file, guint64 to,
    gsize size, GError **error)
{
  g_autofree gpointer bytes = g_malloc (size);

  return gst_file_read_at (source, bytes, size, from, file->name, error) &&
      gst_file_write_at (file->fd, bytes, size, to, file->name, error);
}

static gboolean
copy_outline (gint outline, guint64 offset, guint64 size,
    const GstOutputFile *file, GError **error)
{
  guint64 end = lseek (outline, 0, SEEK_END);

  /* The library aligns only what is large, so a tiny volume has to move. */
  if (offset == HADDR_UNDEF ||
      (offset != PIXELS_OFFSET && size > PIXELS_OFFSET))
    return gst_floatio_fail_resource (
        error, WRITE, file->name, "libhdf5 cannot describe the volume");
  return (offset == PIXELS_OFFSET ||
             copy_bytes (file->fd, PIXELS_OFFSET, file, offset, size, error)) &&
      copy_bytes (outline, 0, file, 0, offset, error) &&
      copy_bytes (outline, offset + size, file, offset + size,
          end - offset - size, error) &&
      (ftruncate (file->fd, end) == 0 ||
          gst_file_fail_to_write (file->name, error));
}

/* The library works in memory. It writes on one thread only, and after a full
 * disk it cannot close its file and crashes at exit. */
static gboolean
gst_hdf5_sink_complete (GstElement *sink, const GstVolume *volume,
    const GstOutputFile *file, GError **error)
{
  gint outline = memfd_create ("hdf5sink", MFD_CLOEXEC);

  if (outline < 0)
    return gst_file_fail_to_write (file->name, error);
  gst_hdf5_enter ();
  haddr_t offset = make_outline (outline, volume);
  gst_hdf5_leave ();

  gboolean ok = copy_outline (outline, offset,
      volume->length * gst_volume_frame_get_size (volume->frames), file, error);
  close (outline);
  return ok;
}

static void
gst_hdf5_sink_read_part (const gchar *path, GstVolumePart *part)
{
  gst_hdf5_enter ();
  hid_t file = H5Fopen (path, H5F_ACC_RDONLY, H5P_DEFAULT);
  if (file >= 0)
    gst_nxtomoproc_read_part (file, part);
  gst_hdf5_release (file);
  gst_hdf5_leave ();
}

static void
gst_hdf5_sink_class_init (GstHdf5SinkClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  GST_FRAME_SINK_CLASS (klass)->format = (GstVolumeFormat){
    .pixels_offset = PIXELS_OFFSET,
    .needs_one_shape = TRUE,
    .complete = gst_hdf5_sink_complete,
    .read_part = gst_hdf5_sink_read_part,
  };
  gst_floatio_class_describe (element_class, GST_PAD_SINK,
      GST_FRAME_CAPS ("{ " GST_FRAME_GRAY_FORMATS " }"),
      "One file for all frames, or a pattern such as slice-%04d.h5");
  gst_element_class_set_static_metadata (element_class, "HDF5 sink",
      "Sink/File/Video", "Writes a volume as a NeXus NXtomoproc file",
      GST_FLOATIO_AUTHOR);
}

static void
gst_hdf5_sink_init (GstHdf5Sink *self)
{
}
