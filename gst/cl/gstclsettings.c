/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclsettings-private.h"

static GstClSettings *
allocate (guint count)
{
  GstClSettings *settings = g_atomic_rc_box_alloc0 (
      sizeof (GstClSettings) + count * sizeof (GstClSetting));

  settings->count = count;
  return settings;
}

static void
setting_init (GstClSetting *setting, GParamSpec *spec, const GValue *value,
    gboolean is_set)
{
  setting->spec = spec;
  setting->is_set = is_set;
  g_value_copy (value, g_value_init (&setting->value, spec->value_type));
}

GstClSettings *
gst_cl_settings_new (const GPtrArray *specs)
{
  GstClSettings *settings = allocate (specs ? specs->len : 0);

  for (guint i = 0; specs && i < specs->len; i++)
    setting_init (&settings->entries[i], specs->pdata[i],
        g_param_spec_get_default_value (specs->pdata[i]), FALSE);
  return settings;
}

static const GstClSetting *
find (const GstClSettings *settings, const gchar *name)
{
  for (guint i = 0; i < settings->count; i++)
    if (g_str_equal (settings->entries[i].spec->name, name))
      return &settings->entries[i];
  g_error ("there is no setting \"%s\"", name);
}

GstClSettings *
gst_cl_settings_copy_with (
    const GstClSettings *settings, const gchar *name, const GValue *value)
{
  const GstClSetting *changed = find (settings, name);
  GstClSettings *copy = allocate (settings->count);

  for (guint i = 0; i < settings->count; i++) {
    const GstClSetting *old = &settings->entries[i];
    setting_init (&copy->entries[i], old->spec,
        old == changed ? value : &old->value, old == changed || old->is_set);
  }
  return copy;
}

/**
 * gst_cl_settings_ref: (skip)
 * @settings: settings
 *
 * Returns: (transfer full): @settings
 */
GstClSettings *
gst_cl_settings_ref (GstClSettings *settings)
{
  return g_atomic_rc_box_acquire (settings);
}

static void
settings_clear (gpointer data)
{
  GstClSettings *settings = data;

  for (guint i = 0; i < settings->count; i++)
    g_value_unset (&settings->entries[i].value);
}

/**
 * gst_cl_settings_unref: (skip)
 * @settings: (transfer full): settings
 */
void
gst_cl_settings_unref (GstClSettings *settings)
{
  g_atomic_rc_box_release_full (settings, settings_clear);
}

/**
 * gst_cl_settings_get: (skip)
 * @settings: settings
 * @name: a property installed with gst_cl_filter_class_install_setting()
 *
 * Returns: (transfer none): its value
 */
const GValue *
gst_cl_settings_get (const GstClSettings *settings, const gchar *name)
{
  return &find (settings, name)->value;
}

/**
 * gst_cl_settings_get_number: (skip)
 * @settings: settings
 * @name: a numeric, boolean or enumerated property
 *
 * Returns: its value
 */
gdouble
gst_cl_settings_get_number (const GstClSettings *settings, const gchar *name)
{
  const GValue *value = gst_cl_settings_get (settings, name);
  GValue number = G_VALUE_INIT;

  if (G_VALUE_HOLDS_ENUM (value))
    return g_value_get_enum (value);
  if (G_VALUE_HOLDS_BOOLEAN (value))
    return g_value_get_boolean (value);
  g_value_transform (value, g_value_init (&number, G_TYPE_DOUBLE));
  return g_value_get_double (&number);
}

/**
 * gst_cl_settings_is_set: (skip)
 * @settings: settings
 * @name: a property
 *
 * Returns: whether the property was ever set, even to its default
 */
gboolean
gst_cl_settings_is_set (const GstClSettings *settings, const gchar *name)
{
  return find (settings, name)->is_set;
}
