/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Prints docs/reference.md from the plugin files given as arguments. It formats
 * every value itself, so that the text does not vary with
 * GStreamer's version. */
#include <gst/base/gstpushsrc.h>
#include <gst/cl/cl.h>
#include <gst/video/gstvideosink.h>
#include <stdio.h>

/* Text in a table cell. */
static void
print_text (const gchar *text)
{
  gboolean in_code = FALSE;

  for (; *text; text++) {
    in_code ^= *text == '`';
    if (*text == '|' || (!in_code && strchr ("\\*<[", *text)))
      putchar ('\\');
    putchar (*text);
  }
}

static void
print_value (const GValue *value)
{
  if (G_VALUE_HOLDS_STRING (value)) {
    const gchar *text = g_value_get_string (value);
    g_autofree gchar *code = g_strdup_printf ("`%s`", text ? text : "");
    print_text (text && *text ? code : "none");
  } else if (G_VALUE_HOLDS_BOOLEAN (value)) {
    printf ("%s", g_value_get_boolean (value) ? "true" : "false");
  } else if (G_VALUE_HOLDS_DOUBLE (value)) {
    printf ("%g", g_value_get_double (value));
  } else if (GST_VALUE_HOLDS_ARRAY (value)) {
    printf ("`<");
    for (guint i = 0; i < gst_value_array_get_size (value); i++)
      printf ("%s%g", i ? "," : "",
          g_value_get_double (gst_value_array_get_value (value, i)));
    printf (">`");
  } else if (G_VALUE_HOLDS_BOXED (value) && !g_value_get_boxed (value)) {
    printf ("none");
  } else {
    g_autofree gchar *text = gst_value_serialize (value);
    printf (G_VALUE_HOLDS_ENUM (value) ? "`%s`" : "%s", text);
  }
}

static void
print_range (const gchar *type, gdouble min, gdouble max)
{
  gboolean has_min = min > -G_MAXINT, has_max = max < G_MAXINT;

  if (has_min && has_max)
    printf ("%s, %.10g to %.10g", type, min, max);
  else if (has_min || has_max)
    printf ("%s, %.10g or %s", type, has_min ? min : max,
        has_min ? "more" : "less");
  else
    printf ("%s", type);
}

static void
print_type (GParamSpec *spec)
{
  if (GST_IS_PARAM_SPEC_ARRAY_LIST (spec)) {
    spec = GST_PARAM_SPEC_ARRAY_LIST (spec)->element_spec;
    printf (spec ? "array of " : "array");
    if (!spec)
      return;
  }

  if (G_IS_PARAM_SPEC_DOUBLE (spec)) {
    const GParamSpecDouble *range = G_PARAM_SPEC_DOUBLE (spec);
    print_range ("number", range->minimum, range->maximum);
  } else if (G_IS_PARAM_SPEC_INT (spec)) {
    const GParamSpecInt *range = G_PARAM_SPEC_INT (spec);
    print_range ("integer", range->minimum, range->maximum);
  } else if (G_IS_PARAM_SPEC_UINT (spec)) {
    const GParamSpecUInt *range = G_PARAM_SPEC_UINT (spec);
    print_range ("integer", range->minimum, range->maximum);
  } else if (G_IS_PARAM_SPEC_UINT64 (spec)) {
    const GParamSpecUInt64 *range = G_PARAM_SPEC_UINT64 (spec);
    print_range ("integer", (gdouble) range->minimum, (gdouble) range->maximum);
  } else if (GST_IS_PARAM_SPEC_FRACTION (spec)) {
    const GstParamSpecFraction *range = GST_PARAM_SPEC_FRACTION (spec);
    print_range ("fraction", (gdouble) range->min_num / range->min_den,
        (gdouble) range->max_num / range->max_den);
  } else if (G_IS_PARAM_SPEC_BOOLEAN (spec)) {
    printf ("boolean");
  } else if (G_IS_PARAM_SPEC_STRING (spec)) {
    printf ("text");
  } else if (G_IS_PARAM_SPEC_ENUM (spec)) {
    printf ("choice");
  } else if (G_IS_PARAM_SPEC_BOXED (spec)) {
    printf ("`%s`", g_type_name (spec->value_type));
  } else {
    g_error ("Teach print_type() about %s", G_PARAM_SPEC_TYPE_NAME (spec));
  }
}

static void
print_choices (const GEnumClass *choices)
{
  for (guint i = 0; i < choices->n_values; i++) {
    const GEnumValue *choice = &choices->values[i];

    printf ("<br>`%s`", choice->value_nick);
    /* GStreamer's own choices are described only by their names in C. */
    if (!g_str_has_prefix (choice->value_name, "GST_")) {
      printf (": ");
      print_text (choice->value_name);
    }
  }
}

static const gchar *
when_to_set (const GParamSpec *spec)
{
  if (!(spec->flags & G_PARAM_WRITABLE))
    return "read only";
  if (spec->flags & GST_PARAM_CONTROLLABLE)
    return "animated";
  return spec->flags & GST_PARAM_MUTABLE_PLAYING ? "live" : "stopped";
}

static void
print_property (GstElement *element, GParamSpec *spec)
{
  printf ("| `%s` | ", spec->name);
  print_type (spec);
  printf (" | ");
  if (spec->flags & G_PARAM_WRITABLE) {
    g_auto (GValue) value = G_VALUE_INIT;
    g_object_get_property (G_OBJECT (element), spec->name, &value);
    if (strstr (g_param_spec_get_blurb (spec), "0xAARRGGBB"))
      printf ("0x%08x", g_value_get_uint (&value));
    else
      print_value (&value);
  }
  printf (" | %s | ", when_to_set (spec));
  print_text (g_param_spec_get_blurb (spec));
  if (G_IS_PARAM_SPEC_ENUM (spec))
    print_choices (G_PARAM_SPEC_ENUM (spec)->enum_class);
  printf (" |\n");
}

static gboolean
is_common (const GParamSpec *spec)
{
  return spec->owner_type == GST_TYPE_CL_FILTER;
}

/* Neither common to all filters nor from one of GStreamer's base classes. */
static gboolean
is_own (const GParamSpec *spec)
{
  return !g_type_is_a (GST_TYPE_CL_FILTER, spec->owner_type) &&
      !g_type_is_a (GST_TYPE_PUSH_SRC, spec->owner_type) &&
      !g_type_is_a (GST_TYPE_VIDEO_SINK, spec->owner_type);
}

static int
compare_specs (const void *a, const void *b)
{
  return strcmp (
      (*(GParamSpec *const *) a)->name, (*(GParamSpec *const *) b)->name);
}

static void
print_properties (GstElement *element, gboolean (*wanted) (const GParamSpec *))
{
  guint count, printed = 0;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &count);

  qsort (specs, count, sizeof *specs, compare_specs);
  for (guint i = 0; i < count; i++) {
    if (!wanted (specs[i]))
      continue;
    if (!printed++)
      printf ("\n| property | values | default | set | meaning |\n"
              "|---|---|---|---|---|\n");
    print_property (element, specs[i]);
  }
}

/* Names the formats that @caps has, or those it lacks if that is shorter. */
static void
print_formats (const GstCaps *caps)
{
  g_auto (GStrv) formats = g_strsplit (GST_CL_FORMATS_ALL, ", ", -1);
  g_autoptr (GString) taken = g_string_new (NULL);
  g_autoptr (GString) refused = g_string_new (NULL);

  for (gchar **format = formats; *format; format++) {
    g_autoptr (GstCaps) one = gst_caps_new_simple (
        "video/x-raw", "format", G_TYPE_STRING, *format, NULL);
    gst_caps_set_features_simple (one, gst_caps_features_new_any ());
    GString *list = gst_caps_can_intersect (caps, one) ? taken : refused;
    g_string_append_printf (list, "%s%s", list->len ? ", " : "", *format);
  }
  if (taken->len <= refused->len)
    printf ("%s", taken->str);
  else
    printf ("all formats%s%s", refused->len ? " but " : "", refused->str);
}

static void
print_memories (const GstCaps *caps)
{
  static const gchar *const memories[][2] = {
    { "system", "video/x-raw" },
    { "OpenCL", "video/x-raw(" GST_CAPS_FEATURE_MEMORY_OPENCL ")" },
    { "GL", "video/x-raw(memory:GLMemory)" },
    { "CUDA", "video/x-raw(memory:CUDAMemory)" },
  };
  guint printed = 0;

  for (guint i = 0; i < G_N_ELEMENTS (memories); i++) {
    g_autoptr (GstCaps) memory = gst_caps_from_string (memories[i][1]);
    if (gst_caps_can_intersect (caps, memory))
      printf ("%s%s", printed++ ? ", " : "", memories[i][0]);
  }
}

static void
print_pad (GstElement *element, const gchar *name)
{
  GstPadTemplate *pad = gst_element_get_pad_template (element, name);

  if (!pad)
    return;
  printf ("- `%s` pad: ", name);
  if (gst_caps_is_any (pad->caps)) {
    printf ("anything\n");
    return;
  }
  print_formats (pad->caps);
  printf (" (memory: ");
  print_memories (pad->caps);
  printf (")\n");
}

static void
print_element (GstElementFactory *factory)
{
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_element_factory_create (factory, NULL));

  printf ("\n## %s\n\n%s.\n\n- Plugin `%s`, class `%s`\n",
      GST_OBJECT_NAME (factory),
      gst_element_get_metadata (element, GST_ELEMENT_METADATA_DESCRIPTION),
      gst_plugin_feature_get_plugin_name (GST_PLUGIN_FEATURE (factory)),
      gst_element_get_metadata (element, GST_ELEMENT_METADATA_KLASS));
  print_pad (element, "sink");
  print_pad (element, "src");
  print_properties (element, is_own);
}

static void
print_introduction (GList *factories)
{
  g_autoptr (GstElement) filter =
      gst_object_ref_sink (gst_element_factory_make ("clupload", NULL));

  printf ("# Element reference\n\n"
          "`./run reference` generates this page from the plugins. "
          "`gst-inspect-1.0 NAME` adds the full caps and the\n"
          "properties that GStreamer's base classes have.\n\n"
          "| element | name |\n|---|---|\n");
  for (GList *item = factories; item; item = item->next)
    printf ("| [`%s`](#%s) | %s |\n", GST_OBJECT_NAME (item->data),
        GST_OBJECT_NAME (item->data),
        gst_element_factory_get_metadata (
            item->data, GST_ELEMENT_METADATA_LONGNAME));
  printf ("\n\"All formats\" are " GST_CL_FORMATS_ALL ".\n"
          "[GL textures](gl.md) and [CUDA memory](cuda.md) come in fewer.\n\n"
          "A property is set while the element is *stopped*, or is *live* and "
          "can change while it plays.\n"
          "An *animated* one is live and also takes a `GstControlSource`.\n\n"
          "Every `cl` element but `cldevice` has these:\n");
  print_properties (filter, is_common);
}

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (GST_OBJECT_NAME (a), GST_OBJECT_NAME (b));
}

int
main (int argc, char **argv)
{
  /* Only the plugins given, with their built-in defaults. */
  g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE);
  g_unsetenv ("GST_CL_DEVICE");
  gst_init (NULL, NULL);

  g_autolist (GstPluginFeature) factories = NULL;
  for (int i = 1; i < argc; i++) {
    g_autoptr (GError) error = NULL;
    g_autoptr (GstPlugin) plugin = gst_plugin_load_file (argv[i], &error);
    if (!plugin) {
      g_printerr ("%s\n", error->message);
      return 1;
    }
    g_autolist (GstPluginFeature) features =
        gst_registry_get_feature_list_by_plugin (
            gst_registry_get (), gst_plugin_get_name (plugin));
    for (GList *item = features; item; item = item->next) {
      if (GST_IS_ELEMENT_FACTORY (item->data))
        factories = g_list_insert_sorted (
            factories, gst_object_ref (item->data), compare_names);
    }
  }

  print_introduction (factories);
  for (GList *item = factories; item; item = item->next)
    print_element (item->data);
  return 0;
}
