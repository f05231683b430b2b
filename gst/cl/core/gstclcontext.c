/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcontext-private.h"
#include "gstcltiming-private.h"

G_DEFINE_FINAL_TYPE (GstClContext, gst_cl_context, GST_TYPE_OBJECT)

static void
close_handles (GstClContext *self)
{
  gst_cl_driver_forget_queue (self->queues[GST_CL_QUEUE_COMPUTE]);
  for (guint i = 0; i < GST_CL_N_QUEUES; i++) {
    if (self->queues[i])
      clFinish (self->queues[i]);
    g_clear_pointer (&self->queues[i], clReleaseCommandQueue);
  }
  g_clear_pointer (&self->handle, clReleaseContext);
}

static void
gst_cl_context_finalize (GObject *object)
{
  GstClContext *self = GST_CL_CONTEXT (object);

  g_clear_pointer (&self->programs, g_hash_table_unref);
  if (gst_cl_driver_check_fork (NULL))
    close_handles (self);
  g_mutex_clear (&self->programs_lock);
  g_mutex_clear (&self->submit_lock);

  G_OBJECT_CLASS (gst_cl_context_parent_class)->finalize (object);
}

static void
gst_cl_context_class_init (GstClContextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cl_context_finalize;
}

static void
gst_cl_context_init (GstClContext *self)
{
  g_mutex_init (&self->submit_lock);
  g_mutex_init (&self->programs_lock);
}

/**
 * gst_cl_context_new:
 * @selector: (nullable): which device, as for gst_cl_select_device()
 * @error: return location for an error
 *
 * Chooses a device. The OpenCL context itself is created by
 * gst_cl_context_open(), which the first filter calls once it has its caps.
 *
 * Returns: (transfer full): a new context
 *
 * Since: 0.1
 */
GstClContext *
gst_cl_context_new (const gchar *selector, GError **error)
{
  GstClDeviceInfo device;

  if (!gst_cl_select_device (selector, &device, error))
    return NULL;

  GstClContext *self = g_object_new (GST_TYPE_CL_CONTEXT, NULL);
  self->device = device;
  GST_INFO_OBJECT (self, "using %s (%s)", device.name, device.platform_name);
  return gst_object_ref_sink (self);
}

cl_int
gst_cl_context_create_queues (GstClContext *self)
{
  self->is_timed = gst_cl_timing_is_wanted ();

  const cl_command_queue_properties properties =
      self->is_timed ? CL_QUEUE_PROFILING_ENABLE : 0;
  cl_int status = CL_SUCCESS;

  for (guint i = 0; i < GST_CL_N_QUEUES && status == CL_SUCCESS; i++)
    if (!self->queues[i])
      self->queues[i] = clCreateCommandQueue (
          self->handle, self->device.id, properties, &status);

  if (status == CL_SUCCESS && (self->device.type & CL_DEVICE_TYPE_CPU))
    gst_cl_driver_watch_queue (self->queues[GST_CL_QUEUE_COMPUTE]);
  gst_cl_driver_watch_exit ();
  return status;
}

gboolean
gst_cl_context_is_open (GstClContext *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->submit_lock);

  return self->handle != NULL;
}

gboolean
gst_cl_context_open_with_properties (
    GstClContext *self, const cl_context_properties *properties, GError **error)
{
  /* Every allocation comes here, and a pool may still grow during an exit. In a
   * forked child the context's lock may be held for ever. */
  if (!gst_cl_driver_check_fork (error))
    return FALSE;
  if (gst_cl_context_is_open (self))
    return TRUE;

  g_autoptr (GstClDriverUse) use = gst_cl_driver_enter (error);
  if (!use)
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->submit_lock);
  cl_context_properties all[16] = { CL_CONTEXT_PLATFORM,
    (cl_context_properties) self->device.platform };
  cl_int status;

  if (self->handle)
    return TRUE;

  for (guint i = 0; properties && properties[i]; i += 2) {
    g_assert (i + 4 < G_N_ELEMENTS (all));
    all[i + 2] = properties[i];
    all[i + 3] = properties[i + 1];
  }

  self->handle =
      clCreateContext (all, 1, &self->device.id, NULL, NULL, &status);
  if (status == CL_SUCCESS)
    status = gst_cl_context_create_queues (self);
  if (status != CL_SUCCESS)
    close_handles (self);
  return gst_cl_check (status, error, "open %s", self->device.name);
}

/**
 * gst_cl_context_open:
 * @self: a context
 * @error: return location for an error
 *
 * Creates the OpenCL context and queues, unless they exist.
 *
 * Returns: whether the context is open
 *
 * Since: 0.1
 */
gboolean
gst_cl_context_open (GstClContext *self, GError **error)
{
  g_return_val_if_fail (GST_IS_CL_CONTEXT (self), FALSE);

  return gst_cl_context_open_with_properties (self, NULL, error);
}

/**
 * gst_cl_context_get_device:
 * @self: a context
 *
 * Returns: (transfer none): the context's device
 *
 * Since: 0.1
 */
const GstClDeviceInfo *
gst_cl_context_get_device (GstClContext *self)
{
  g_return_val_if_fail (GST_IS_CL_CONTEXT (self), NULL);

  return &self->device;
}
