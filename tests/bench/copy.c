/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The limit for any filter: an element that only copies its frames' bytes. */
#include "bench.h"

G_DECLARE_FINAL_TYPE (BenchCopy, bench_copy, BENCH, COPY, GstClFilter)

struct _BenchCopy {
  GstClFilter parent;
};

G_DEFINE_FINAL_TYPE (BenchCopy, bench_copy, GST_TYPE_CL_FILTER)

static const gchar source[] =
    "typedef UNIT __attribute__ ((aligned (ALIGNMENT))) Unit;\n"
    "kernel void copy (global const uchar *restrict in, global uchar *restrict "
    "out, uint count)\n"
    "{\n"
    "  const uint first = get_global_id (0) * RUN;\n"
    "  for (uint i = first; i < min (first + RUN, count); i++)\n"
    "    ((global Unit *) out)[i] = ((global const Unit *) in)[i];\n"
    "}\n";

static gboolean
bench_copy_filter (GstClFilter *self, GstClJob *job, GstBuffer *input,
    const GstClFrame *in, const GstClFrame *out, GError **error)
{
  const gboolean cpu = bench_on_cpu ();
  const gsize run = cpu ? 512 : 1, unit = cpu ? 32 : 16;
  g_autoptr (GstClProgram) program =
      gst_cl_program_get (gst_cl_job_get_context (job), source,
          cpu ? "-DRUN=512 -DUNIT=uint8 -DALIGNMENT=1"
              : "-DRUN=1 -DUNIT=uint4 -DALIGNMENT=16",
          error);
  if (!program)
    return FALSE;

  /* Borrowed frames come as a memory for each plane; ours as one. */
  for (guint p = 0; p < gst_buffer_n_memory (in->buffer); p++) {
    GstMemory *from = gst_buffer_peek_memory (in->buffer, p);
    const gsize count = MIN (from->size, out->planes[0].memory->size) / unit;
    const GstClRange range = { { (count + run - 1) / run }, { cpu ? 1 : 256 } };
    const GstClArg args[] = { GST_CL_ARG_IN (uchar, from),
      GST_CL_ARG_OUT (uchar, out->planes[0].memory), GST_CL_ARG_UINT (count) };

    if (!gst_cl_job_launch (
            job, program, "copy", &range, args, G_N_ELEMENTS (args), error))
      return FALSE;
  }
  return TRUE;
}

static void
bench_copy_class_init (BenchCopyClass *klass)
{
  GST_CL_FILTER_CLASS (klass)->filter = bench_copy_filter;
  gst_cl_filter_class_add_pads (
      GST_CL_FILTER_CLASS (klass), GST_CL_FORMATS_ALL, GST_CL_FORMATS_ALL);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Copy",
      "Filter/Video", "Copies frames", "The gst-opencl developers");
}

static void
bench_copy_init (BenchCopy *self)
{
}

void
bench_register_copy (void)
{
  gst_element_register (
      NULL, "benchcopy", GST_RANK_NONE, bench_copy_get_type ());
}
