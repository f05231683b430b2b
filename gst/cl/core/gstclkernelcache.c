/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclkernelcache-private.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "gstclerror-private.h"

/* The cache holds machine code, so nobody else may be able to write there. */
static gboolean
is_private (const gchar *folder)
{
  GStatBuf status;

  return g_lstat (folder, &status) == 0 && S_ISDIR (status.st_mode) &&
      status.st_uid == geteuid () && (status.st_mode & 077) == 0;
}

/* Where PoCL would write. Its own folders are not made for it, since it may not
 * be installed. */
static gchar *
find_usual_folder (void)
{
  static const gchar *const deepest_first[] = { "pocl/kcache", "pocl" };

  if (g_getenv ("POCL_CACHE_DIR"))
    return g_strdup (g_getenv ("POCL_CACHE_DIR"));
  for (guint i = 0; i < G_N_ELEMENTS (deepest_first); i++) {
    g_autofree gchar *folder =
        g_build_filename (g_get_user_cache_dir (), deepest_first[i], NULL);

    if (g_file_test (folder, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&folder);
  }
  return g_strdup (g_get_user_cache_dir ());
}

static gpointer
ensure (gpointer unused)
{
  g_autofree gchar *usual = find_usual_folder ();

  if (g_mkdir_with_parents (usual, 0700) == 0 && g_access (usual, W_OK) == 0)
    return GINT_TO_POINTER (TRUE);

  g_autofree gchar *lasting = g_strdup_printf (
      "%s/gst-opencl-%u", g_get_tmp_dir (), (guint) geteuid ());
  g_mkdir (lasting, 0700);
  g_autofree gchar *folder = is_private (lasting)
      ? g_steal_pointer (&lasting)
      : g_dir_make_tmp ("gst-opencl-XXXXXX", NULL);

  GST_INFO ("\"%s\" is not writable, so PoCL's cache is %s", usual,
      GST_STR_NULL (folder));
  if (folder)
    g_setenv ("POCL_CACHE_DIR", folder, TRUE);
  return GINT_TO_POINTER (folder != NULL);
}

gboolean
gst_cl_ensure_kernel_cache (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, ensure, NULL) != NULL;
}
