/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stores a filter's properties, so that no element has a get or set method. */
#include "gstclfilter-private.h"
#include "gstclsettings-private.h"

/* Needs the object lock. The final class is not known until after init. */
static GstClSettings *
current_settings (GstClFilter *self)
{
  GstClFilterPrivate *priv = gst_cl_filter_private (self);

  if (!priv->settings)
    priv->settings =
        gst_cl_settings_new (GST_CL_FILTER_GET_CLASS (self)->settings);
  return priv->settings;
}

/**
 * gst_cl_filter_get_settings: (skip)
 * @self: a filter, on any thread
 *
 * Returns: (transfer full): the values of its properties now
 */
GstClSettings *
gst_cl_filter_get_settings (GstClFilter *self)
{
  GST_OBJECT_LOCK (self);
  GstClSettings *settings = gst_cl_settings_ref (current_settings (self));
  GST_OBJECT_UNLOCK (self);
  return settings;
}

/**
 * gst_cl_filter_store_setting:
 * @self: a filter, on any thread
 * @name: one of its settings, which may be read-only
 * @value: the new value, of the setting's type
 *
 * Changes a setting without validating the value or notifying anyone.
 */
void
gst_cl_filter_store_setting (
    GstClFilter *self, const gchar *name, const GValue *value)
{
  GST_OBJECT_LOCK (self);
  g_autoptr (GstClSettings) old = current_settings (self);
  gst_cl_filter_private (self)->settings =
      gst_cl_settings_copy_with (old, name, value);
  GST_OBJECT_UNLOCK (self);
}

static void
set_setting (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_filter_store_setting (GST_CL_FILTER (object), spec->name, value);
}

static void
get_setting (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_autoptr (GstClSettings) settings =
      gst_cl_filter_get_settings (GST_CL_FILTER (object));

  g_value_copy (gst_cl_settings_get (settings, spec->name), value);
}

/**
 * gst_cl_filter_class_install_setting:
 * @klass: a final class that has no other properties of its own
 * @spec: (transfer floating): the property
 *
 * Installs a property whose value the base class keeps.
 */
void
gst_cl_filter_class_install_setting (GstClFilterClass *klass, GParamSpec *spec)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  if (!klass->settings)
    klass->settings = g_ptr_array_new ();
  g_ptr_array_add (klass->settings, spec);

  object_class->set_property = set_setting;
  object_class->get_property = get_setting;
  g_object_class_install_property (object_class, klass->settings->len, spec);
}
