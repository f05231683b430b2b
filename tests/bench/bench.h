/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Times real pipelines beside their peers. Times are seconds a frame, and NAN
 * where something could not run. */
#pragma once

#include <gst/cl/cl.h>
#include <math.h>

typedef enum {
  BENCH_DEVICE,   /* frames start and end on the device */
  BENCH_POOL,     /* host to host, with the source writing into our pool */
  BENCH_PAGEABLE, /* host to host, from ordinary memory */
} BenchMemory;

extern const gchar *const bench_memory_names[];

typedef struct {
  const gchar *format;
  gint width, height;
  BenchMemory memory;
  const gchar *fields; /* more caps fields, or NULL */
  guint batch;         /* frames that come out together; 0 means 1 */
  /* Fills a frame in the default layout. NULL gives uniform noise. */
  void (*fill) (const GstVideoInfo *info, guint8 *data, GRand *random);
  gboolean is_brief; /* times a tenth as long */
} BenchFrames;

typedef struct {
  gdouble wall;    /* of the whole pipeline */
  gdouble kernels; /* by the device's clock, or NAN for other plugins */
} BenchTime;

/* Each benchmark program defines this. */
void bench_run (void);

GstClContext *bench_context (void);
gboolean bench_on_cpu (void);

/* The sizes from 360p to 8K and an odd one, ended by a width of 0. */
extern const struct BenchSize {
  gint width, height;
} bench_sizes[];

/* Whether the command line selects the row "NAME FORMAT WxH MEMORY". A CPU has
 * one memory, so it runs only the pageable rows. */
gboolean bench_wants (const gchar *name, const BenchFrames *frames);

/* The same for a row that runs only if a pattern starts as its name does. */
gboolean bench_names (const gchar *name, const BenchFrames *frames);

/* Parts of a launch line: the frames' caps, and all that follows the filter. */
gchar *bench_describe_frames (const BenchFrames *frames);
gchar *bench_describe_ending (const BenchFrames *frames);

/* In system memory. */
GstCaps *bench_make_caps (const BenchFrames *frames);

/* Enough different frames that no cache holds them, as GBytes. */
GPtrArray *bench_make_frames (const BenchFrames *frames);

/* Runs appsrc ! @launch ! fakesink. "benchcopy" is a plain copy kernel. */
BenchTime bench_pipeline (const BenchFrames *frames, const gchar *launch);

/* The same in two steps, to use the frames for several pipelines. */
typedef struct {
  BenchFrames frames;
  GPtrArray *memories;
} BenchInput;

BenchInput *bench_input_new (const BenchFrames *frames);
BenchTime bench_input_run (BenchInput *input, const gchar *launch);
void bench_input_free (BenchInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BenchInput, bench_input_free)

/* Runs @launch in gst-launch-1.0, given an @estimate of its time. Stock
 * elements can only repeat one frame for free, and not from a pool or in
 * floats. */
BenchTime bench_gst_launch (
    const BenchFrames *frames, const gchar *launch, gdouble estimate);

/* Runs $FFMPEG or ffmpeg. @before is applied once to each input frame and
 * @filters to every frame; either may use the OpenCL device. */
gdouble bench_ffmpeg (const BenchFrames *frames, const gchar *pixel_format,
    const gchar *before, const gchar *filters);

/* Prints a row. @limit is a copy of the same frames. @peer may be NULL. */
void bench_report (const gchar *name, const BenchFrames *frames, BenchTime ours,
    BenchTime limit, const gchar *peer, gdouble peer_time);

/* Says once why something did not run. */
void bench_skip (const gchar *what, const gchar *why);

gdouble bench_median (gdouble *values, guint count);
void bench_register_copy (void);
