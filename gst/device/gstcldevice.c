/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cldevice
 *
 * Passes buffers through, and chooses the device for the OpenCL elements after
 * it.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! cldevice device=cpu ! clsepia ! autovideosink
 * ]|
 */
#include "elements.h"

#define GST_TYPE_CL_DEVICE (gst_cl_device_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClDevice, gst_cl_device, GST, CL_DEVICE, GstBaseTransform)

struct _GstClDevice {
  GstBaseTransform parent;

  /* Guarded by the object lock. */
  gchar *selector; /* NULL until it is set */
  GstContext *shared_context;
};

enum {
  PROP_DEVICE = 1,
  PROP_DEVICE_NAME,
};

G_DEFINE_FINAL_TYPE (GstClDevice, gst_cl_device, GST_TYPE_BASE_TRANSFORM)
GST_ELEMENT_REGISTER_DEFINE (
    cldevice, "cldevice", GST_RANK_NONE, GST_TYPE_CL_DEVICE)

static void
gst_cl_device_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstClDevice *self = GST_CL_DEVICE (object);

  GST_OBJECT_LOCK (self);
  g_free (self->selector);
  self->selector = g_value_dup_string (value);
  GST_OBJECT_UNLOCK (self);
}

static void
gst_cl_device_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstClDevice *self = GST_CL_DEVICE (object);
  const gchar *from_environment = g_getenv ("GST_CL_DEVICE");

  GST_OBJECT_LOCK (self);
  GstClContext *context = gst_cl_context_from_shared (self->shared_context);
  if (id == PROP_DEVICE_NAME)
    g_value_set_string (
        value, context ? gst_cl_context_get_device (context)->name : NULL);
  else if (self->selector)
    g_value_set_string (value, self->selector);
  else
    g_value_set_string (value, from_environment ? from_environment : "auto");
  GST_OBJECT_UNLOCK (self);
}

/* Takes @shared, which may be NULL. */
static void
offer_context (GstClDevice *self, GstContext *shared)
{
  GST_OBJECT_LOCK (self);
  g_autoptr (GstContext) old = self->shared_context;
  self->shared_context = shared;
  GST_OBJECT_UNLOCK (self);
  g_object_notify (G_OBJECT (self), "device-name");
}

static gboolean
choose_context (GstClDevice *self)
{
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (self);
  g_autofree gchar *selector = g_strdup (self->selector);
  GST_OBJECT_UNLOCK (self);

  GstContext *shared =
      gst_cl_element_choose_context (GST_ELEMENT (self), selector, &error);
  if (!shared) {
    GST_ELEMENT_ERROR (
        self, RESOURCE, NOT_FOUND, ("%s", error->message), (NULL));
    return FALSE;
  }
  offer_context (self, shared);
  return TRUE;
}

/* The elements downstream start first, so the context is there from READY. */
static GstStateChangeReturn
gst_cl_device_change_state (GstElement *element, GstStateChange transition)
{
  GstClDevice *self = GST_CL_DEVICE (element);

  if (transition == GST_STATE_CHANGE_NULL_TO_READY && !choose_context (self))
    return GST_STATE_CHANGE_FAILURE;
  if (transition == GST_STATE_CHANGE_READY_TO_NULL)
    offer_context (self, NULL);
  return GST_ELEMENT_CLASS (gst_cl_device_parent_class)
      ->change_state (element, transition);
}

/* The device may have been set in READY. Filters look again at their caps. */
static gboolean
gst_cl_device_start (GstBaseTransform *transform)
{
  return choose_context (GST_CL_DEVICE (transform));
}

static gboolean
gst_cl_device_query (
    GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  GstClDevice *self = GST_CL_DEVICE (transform);

  if (!gst_cl_is_context_query (query))
    return GST_BASE_TRANSFORM_CLASS (gst_cl_device_parent_class)
        ->query (transform, direction, query);

  /* Elements upstream get neither this device nor one beyond it. */
  GST_OBJECT_LOCK (self);
  const gboolean answered = direction == GST_PAD_SRC && self->shared_context;
  if (answered)
    gst_query_set_context (query, self->shared_context);
  GST_OBJECT_UNLOCK (self);
  return answered;
}

static void
gst_cl_device_finalize (GObject *object)
{
  g_free (GST_CL_DEVICE (object)->selector);

  G_OBJECT_CLASS (gst_cl_device_parent_class)->finalize (object);
}

static void
gst_cl_device_class_init (GstClDeviceClass *klass)
{
  static GstStaticPadTemplate sink = GST_STATIC_PAD_TEMPLATE (
      "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);
  static GstStaticPadTemplate src = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  object_class->set_property = gst_cl_device_set_property;
  object_class->get_property = gst_cl_device_get_property;
  object_class->finalize = gst_cl_device_finalize;
  element_class->change_state = gst_cl_device_change_state;
  GST_BASE_TRANSFORM_CLASS (klass)->start = gst_cl_device_start;
  GST_BASE_TRANSFORM_CLASS (klass)->query = gst_cl_device_query;

  g_object_class_install_property (object_class, PROP_DEVICE,
      g_param_spec_string ("device", "Device",
          "auto (the best GPU, else a CPU), gpu, cpu, an index or part of a "
          "name. GST_CL_DEVICE sets the default",
          "auto", GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_DEVICE_NAME,
      g_param_spec_string ("device-name", "Device name",
          "The device in use, from the READY state on", NULL,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));

  gst_element_class_add_static_pad_template (element_class, &sink);
  gst_element_class_add_static_pad_template (element_class, &src);
  gst_element_class_set_static_metadata (element_class, "OpenCL device",
      "Generic/Hardware", "Chooses the device for the OpenCL elements after it",
      GST_CL_AUTHOR);
}

static void
gst_cl_device_init (GstClDevice *self)
{
}
