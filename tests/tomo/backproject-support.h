/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Drives clbackproject, and compares its slices with a float64 reference. */
#pragma once

#include "tests/support/support.h"

#define SLICE_DURATION (GST_SECOND / 25)

typedef struct {
  const gchar *name;
  gdouble limit; /* relative L2 error on white noise */
} Precision;

extern const Precision precisions[3];

/* What the reference computes. scan_new() gives the element's defaults. */
typedef struct {
  gint bins, rows;
  gdouble axis;
  gdouble start, range;
  const gdouble *angles;  /* instead of start and range */
  const gdouble *weights; /* radians for each row, instead of pi / rows */
  gint roi_x, roi_y, width, height;
} Scan;

Scan scan_new (gint bins, gint rows);

void set_scan_caps (GstHarness *h, const Scan *scan, const gchar *format);

/* A harness that is not live, for "clbackproject @properties". */
GstHarness *backproject_new (const Scan *scan, const gchar *properties, ...)
    G_GNUC_PRINTF (2, 3);

/* White noise from -1 to 1. Each @index has its own, and its own timestamp. */
GstBuffer *noise_sinogram (const Scan *scan, guint index);

/* Takes @values, which g_malloc() gave. */
GstBuffer *wrap_sinogram (const Scan *scan, gfloat *values, guint index);

gfloat *copy_floats (GstBuffer *buffer);

void push_noise (GstHarness *h, const Scan *scan, guint first, guint count);

/* Ends the stream, and checks that @slices are waiting. */
void finish (GstHarness *h, guint slices);

/* Checks the size, timestamp and pixels of the next slice. */
void expect_slice (
    GstHarness *h, const Scan *scan, GstBuffer *sinogram, gdouble limit);

void expect_noise (
    GstHarness *h, const Scan *scan, guint first, guint count, gdouble limit);
