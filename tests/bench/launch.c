/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Times a filter in gst-launch-1.0. */
#include <string.h>

#include "bench.h"

#define ELAPSED "Execution ended after 0:00:"
#define SECONDS 0.2

BenchTime
bench_gst_launch (
    const BenchFrames *frames, const gchar *launch, gdouble estimate)
{
  const gboolean on_device = frames->memory == BENCH_DEVICE;

  if (frames->memory == BENCH_POOL ||
      g_str_has_suffix (frames->format, "F32LE") || isnan (estimate))
    return (BenchTime){ NAN, NAN };

  const guint count = CLAMP (SECONDS / estimate, 10, 20000);
  g_autofree gchar *caps = bench_describe_frames (frames);
  g_autofree gchar *ending = bench_describe_ending (frames);
  g_autofree gchar *line =
      g_strdup_printf ("gst-launch-1.0 videotestsrc num-buffers=1 pattern=snow "
                       "! %s ! %s ! imagefreeze "
                       "num-buffers=%u ! %s ! %s",
          caps, on_device ? "clupload" : "identity drop-allocation=true", count,
          launch, ending);
  g_auto (GStrv) command = g_strsplit (line, " ", -1);
  g_autofree gchar *output = NULL;
  gint status = -1;

  g_setenv ("LC_ALL", "C", TRUE);
  g_spawn_sync (NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
      NULL, &status, NULL);

  /* That is the time from preroll to the end. */
  const gchar *elapsed = output ? strstr (output, ELAPSED) : NULL;
  if (!elapsed || status != 0) {
    bench_skip (line, "it failed");
    return (BenchTime){ NAN, NAN };
  }
  return (BenchTime){ g_ascii_strtod (elapsed + strlen (ELAPSED), NULL) / count,
    NAN };
}
