/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstclsettings.h"

typedef struct {
  GParamSpec *spec;
  GValue value;
  gboolean is_set;
} GstClSetting;

struct _GstClSettings {
  guint count;
  GstClSetting entries[];
};

/* The defaults of @specs, which may be NULL. */
GstClSettings *gst_cl_settings_new (const GPtrArray *specs);

GstClSettings *gst_cl_settings_copy_with (
    const GstClSettings *settings, const gchar *name, const GValue *value);
