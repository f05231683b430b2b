/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:provider-cldeviceprovider
 *
 * Lists the OpenCL devices. The element of each is a cldevice set to it.
 *
 * |[
 * gst-device-monitor-1.0 OpenCL
 * ]|
 */
#include "elements.h"

#define DEVICE_CLASS "Generic/Hardware/OpenCL"

G_DECLARE_FINAL_TYPE (
    GstClListedDevice, gst_cl_listed_device, GST, CL_LISTED_DEVICE, GstDevice)
G_DECLARE_FINAL_TYPE (GstClDeviceProvider, gst_cl_device_provider, GST,
    CL_DEVICE_PROVIDER, GstDeviceProvider)

struct _GstClListedDevice {
  GstDevice parent;
  guint index;
};

struct _GstClDeviceProvider {
  GstDeviceProvider parent;
};

G_DEFINE_FINAL_TYPE (GstClListedDevice, gst_cl_listed_device, GST_TYPE_DEVICE)
G_DEFINE_FINAL_TYPE (
    GstClDeviceProvider, gst_cl_device_provider, GST_TYPE_DEVICE_PROVIDER)
GST_DEVICE_PROVIDER_REGISTER_DEFINE (cldeviceprovider, "cldeviceprovider",
    GST_RANK_MARGINAL, gst_cl_device_provider_get_type ())

static gboolean
gst_cl_listed_device_reconfigure_element (
    GstDevice *device, GstElement *element)
{
  g_autofree gchar *index =
      g_strdup_printf ("%u", GST_CL_LISTED_DEVICE (device)->index);

  if (!g_str_equal (G_OBJECT_TYPE_NAME (element), "GstClDevice"))
    return FALSE;
  g_object_set (element, "device", index, NULL);
  return TRUE;
}

static GstElement *
gst_cl_listed_device_create_element (GstDevice *device, const gchar *name)
{
  GstElement *element = gst_element_factory_make ("cldevice", name);

  gst_cl_listed_device_reconfigure_element (device, element);
  return element;
}

static void
gst_cl_listed_device_class_init (GstClListedDeviceClass *klass)
{
  GST_DEVICE_CLASS (klass)->create_element =
      gst_cl_listed_device_create_element;
  GST_DEVICE_CLASS (klass)->reconfigure_element =
      gst_cl_listed_device_reconfigure_element;
}

static void
gst_cl_listed_device_init (GstClListedDevice *self)
{
}

static GstDevice *
listed_device_new (const GstClDeviceInfo *info, guint index)
{
  const gchar *type = info->type & CL_DEVICE_TYPE_GPU ? "gpu"
      : info->type & CL_DEVICE_TYPE_CPU               ? "cpu"
                                                      : "other";
  g_autoptr (GstCaps) caps =
      gst_caps_from_string ("video/x-raw(" GST_CAPS_FEATURE_MEMORY_OPENCL ")");
  g_autoptr (GstStructure) properties =
      gst_structure_new ("opencl-device", "device.api", G_TYPE_STRING, "opencl",
          "opencl.index", G_TYPE_UINT, index, "opencl.type", G_TYPE_STRING,
          type, "opencl.platform", G_TYPE_STRING, info->platform_name,
          "opencl.compute-units", G_TYPE_UINT, info->compute_units,
          "opencl.memory", G_TYPE_UINT64, info->global_memory, NULL);
  GstClListedDevice *device = g_object_new (gst_cl_listed_device_get_type (),
      "display-name", info->name, "device-class", DEVICE_CLASS, "caps", caps,
      "properties", properties, NULL);

  device->index = index;
  return GST_DEVICE (device);
}

static GList *
gst_cl_device_provider_probe (GstDeviceProvider *provider)
{
  g_autoptr (GArray) devices = gst_cl_list_devices (NULL);
  GList *list = NULL;

  for (guint i = 0; devices && i < devices->len; i++)
    list = g_list_append (list,
        listed_device_new (&g_array_index (devices, GstClDeviceInfo, i), i));
  return list;
}

static void
gst_cl_device_provider_class_init (GstClDeviceProviderClass *klass)
{
  GstDeviceProviderClass *provider_class = GST_DEVICE_PROVIDER_CLASS (klass);

  provider_class->probe = gst_cl_device_provider_probe;
  gst_device_provider_class_set_static_metadata (provider_class,
      "OpenCL device provider", DEVICE_CLASS, "Lists the OpenCL devices",
      GST_CL_AUTHOR);
}

static void
gst_cl_device_provider_init (GstClDeviceProvider *self)
{
}
