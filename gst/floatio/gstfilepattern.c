/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstfilepattern.h"

#include "gstfloatioutil.h"

/* Returns the end of the conversion that @text starts with, or NULL. */
static const gchar *
parse_conversion (const gchar *text, GstFilePattern *pattern)
{
  if (*text++ != '%')
    return NULL;

  gsize length = strspn (text, "0123456789");
  if (length > 3 || !text[length] || !strchr ("diu", text[length]))
    return NULL;
  pattern->zero_padded = *text == '0';
  pattern->digits = g_ascii_strtoll (text, NULL, 10);
  return text + length + 1;
}

GstFilePattern *
gst_file_pattern_new (const gchar *location, GError **error)
{
  g_autoptr (GstFilePattern) pattern = g_new0 (GstFilePattern, 1);
  const gchar *separator = strrchr (location, G_DIR_SEPARATOR);
  const gchar *next = separator ? separator + 1 : location;
  g_autoptr (GString) text = g_string_new_len (location, next - location);

  while (*next) {
    const gchar *end = parse_conversion (next, pattern);

    if (!end) {
      g_string_append_c (text, *next);
      next += g_str_has_prefix (next, "%%") ? 2 : 1;
    } else if (pattern->prefix) {
      gst_floatio_fail_resource (error, SETTINGS, location,
          "a pattern takes one number; write %%%% for a percent sign");
      return NULL;
    } else {
      pattern->prefix = g_strdup (text->str);
      g_string_truncate (text, 0);
      next = end;
    }
  }
  *(pattern->prefix ? &pattern->suffix : &pattern->prefix) =
      g_strdup (text->str);
  return g_steal_pointer (&pattern);
}

void
gst_file_pattern_free (GstFilePattern *pattern)
{
  g_free (pattern->prefix);
  g_free (pattern->suffix);
  g_free (pattern);
}

gchar *
gst_file_pattern_format (const GstFilePattern *pattern, guint number)
{
  if (!pattern->suffix)
    return g_strdup (pattern->prefix);
  return g_strdup_printf (pattern->zero_padded ? "%s%0*u%s" : "%s%*u%s",
      pattern->prefix, pattern->digits, number, pattern->suffix);
}
