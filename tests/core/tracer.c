/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <glib/gstdio.h>
#include <json-glib/json-glib.h>
#include <math.h>
#include <signal.h>

#include "gst/tracer/gstcltimingtable.h"
#include "tests/support/support.h"

enum {
  FRAMES = 25,
};

#define AWKWARD_NAME "a \"b\"\\, %s"

typedef struct {
  gchar *log;
  GPtrArray *records;
  JsonParser *timeline;
} Trace;

static Trace trace;

/* Returns what @command logged. Tracers load in gst_init(), so this takes
 * another process. */
static gchar *
log_traced (const gchar *tracers, const gchar *emulation, const gchar *command)
{
  gchar *log = NULL;
  gint status;

  g_setenv ("GST_TRACERS", tracers, TRUE);
  g_setenv ("GST_CL_EMULATE_GPU", emulation, TRUE);
  fail_unless (g_spawn_command_line_sync (command, NULL, &log, &status, NULL));
  fail_unless (g_spawn_check_wait_status (status, NULL), "%.1000s", log);
  return log;
}

static void
run_traced (void)
{
  g_autofree gchar *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree gchar *path = g_build_filename (folder, "a, b.json", NULL);
  g_autofree gchar *tracers = g_strdup_printf ("cltiming(file=\"%s\")", path);

  g_setenv ("GST_DEBUG", "GST_TRACER:7", TRUE);
  trace.log = log_traced (tracers, "1",
      "gst-launch-1.0 -q videotestsrc num-buffers=25 ! "
      "video/x-raw,format=BGRA,width=96,height=24 ! clsepia name=first ! queue "
      "! "
      "clmask 'name=\"a \\\"b\\\"\\\\, %s\"' ! fakesink");

  trace.timeline = json_parser_new ();
  fail_unless (json_parser_load_from_file (trace.timeline, path, NULL));
  g_remove (path);
  g_rmdir (folder);

  g_auto (GStrv) lines = g_strsplit (trace.log, "\n", -1);
  trace.records =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_structure_free);
  for (gchar **line = lines; *line; line++) {
    const gchar *start = strstr (*line, " cl-");
    if (start && !strstr (start, "cl-host") &&
        !strstr (*line, "gst_tracer_record_build_format"))
      g_ptr_array_add (
          trace.records, gst_structure_new_from_string (start + 1));
  }
}

static void
free_trace (void)
{
  g_free (trace.log);
  g_ptr_array_unref (trace.records);
  g_object_unref (trace.timeline);
}

static guint64
number (const GstStructure *record, const gchar *field)
{
  guint64 value;

  fail_unless (
      gst_structure_get_uint64 (record, field, &value), "no %s", field);
  return value;
}

GST_START_TEST (logs_every_command_of_every_buffer)
{
  static const gchar *const expected[][4] = {
    { "cl-transfer", "first", "direction", "upload" },
    { "cl-kernel", "first", "kernel", "sepia" },
    { "cl-kernel", AWKWARD_NAME, "kernel", "mask" },
    { "cl-transfer", AWKWARD_NAME, "direction", "download" },
  };

  fail_unless_equals_int (trace.records->len, 4 * FRAMES);
  for (guint e = 0; e < G_N_ELEMENTS (expected); e++) {
    guint frame = 0;

    for (guint i = 0; i < trace.records->len; i++) {
      const GstStructure *record = trace.records->pdata[i];

      if (g_strcmp0 (gst_structure_get_string (record, expected[e][2]),
              expected[e][3]) != 0)
        continue;
      fail_unless (gst_structure_has_name (record, expected[e][0]));
      fail_unless_equals_string (
          gst_structure_get_string (record, "element"), expected[e][1]);
      fail_unless_equals_uint64 (
          number (record, "pts"), frame * GST_SECOND / 30);
      fail_unless (number (record, "queued") <= number (record, "submit"));
      fail_unless_equals_uint64 (number (record, "duration"),
          number (record, "end") - number (record, "start"));
      frame++;
    }
    fail_unless_equals_int (frame, FRAMES);
  }
}
GST_END_TEST

GST_START_TEST (table_and_timeline_agree_with_the_records)
{
  JsonArray *events = json_object_get_array_member (
      json_node_get_object (json_parser_get_root (trace.timeline)),
      "traceEvents");
  gdouble total = 0, longest = 0, in_timeline = 0;
  gboolean has_track = FALSE;

  for (guint i = 0; i < trace.records->len; i++) {
    if (g_strcmp0 (gst_structure_get_string (trace.records->pdata[i], "kernel"),
            "sepia") == 0) {
      total += number (trace.records->pdata[i], "duration") / 1e3;
      longest =
          MAX (longest, number (trace.records->pdata[i], "duration") / 1e3);
    }
  }
  g_autofree gchar *row =
      g_strdup_printf ("*\nfirst * sepia * %d * %.1f * %.1f *%%\n*", FRAMES,
          total / FRAMES, longest);
  fail_unless (g_pattern_match_simple (row, strstr (trace.log, "\nelement ")),
      "no row %s", row);

  for (guint i = 0; i < json_array_get_length (events); i++) {
    JsonObject *event = json_array_get_object_element (events, i);
    const gchar *name = json_object_get_string_member (event, "name");

    if (g_str_equal (name, "sepia"))
      in_timeline += json_object_get_double_member (event, "dur");
    if (g_str_equal (name, "thread_name"))
      has_track |= g_str_equal (AWKWARD_NAME " kernels",
          json_object_get_string_member (
              json_object_get_object_member (event, "args"), "name"));
  }
  fail_unless (fabs (in_timeline - total) < 1e-3);
  fail_unless (has_track);
}
GST_END_TEST

GST_START_TEST (the_table_says_where_the_time_went)
{
  static const gchar *const lines[] = {
    "*\nfirst * compile * 1 *",
    "*\nfirst: 25 frames, * a second\n*",
    "*\nThe device was busy with kernels for *% of * s, compiles aside.\n*",
  };

  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    fail_unless (
        g_pattern_match_simple (lines[i], strstr (trace.log, "\nelement ")),
        "no %s", lines[i]);
  fail_unless (strstr (
      trace.log, "cl-host, element=(string)first, task=(string)compile"));
}
GST_END_TEST

/* Three long launches in two pieces each, between compiles and a short kernel.
 */
GST_START_TEST (rates_count_frames_and_leave_out_compiles)
{
  static const struct {
    GstClCommandKind kind;
    const gchar *name;
    gsize frames_id;
    guint64 start_ms, end_ms;
  } commands[] = {
    { GST_CL_COMMAND_COMPILE, "compile", 0, 1000, 2000 },
    { GST_CL_COMMAND_KERNEL, "short", 0, 2100, 2200 },
    { GST_CL_COMMAND_COMPILE, "compile", 0, 2150, 7000 },
    { GST_CL_COMMAND_KERNEL, "long", 0, 7100, 7200 },
    { GST_CL_COMMAND_KERNEL, "long", 0, 7200, 7300 },
    { GST_CL_COMMAND_KERNEL, "long", 1, 7300, 7400 },
    { GST_CL_COMMAND_KERNEL, "long", 1, 7400, 7500 },
    { GST_CL_COMMAND_KERNEL, "long", 2, 7700, 7800 },
    { GST_CL_COMMAND_KERNEL, "long", 2, 7800, 7900 },
    { GST_CL_COMMAND_COMPILE, "compile", 0, 9000, 9900 },
  };
  GstClTimingTable *table = gst_cl_timing_table_new ();

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    gst_cl_timing_table_add (table,
        &(GstClTiming){ commands[i].kind, "filter", commands[i].name,
            .frames = 4, .frames_id = commands[i].frames_id,
            .start = commands[i].start_ms * GST_MSECOND,
            .end = commands[i].end_ms * GST_MSECOND });

  g_autofree gchar *text = gst_cl_timing_table_finish (table);
  fail_unless (g_str_has_suffix (text,
                   "\nfilter: 12 frames, 10.0 a second\nThe device was busy "
                   "with kernels for 70.0% of 1.000 s, compiles aside.\n"),
      "%s", text);
  gst_cl_timing_table_free (table);
}
GST_END_TEST

/* An emulated integrated GPU cuts each of these launches into pieces. */
GST_START_TEST (frames_without_timestamps_count_once)
{
  g_autofree gchar *log = log_traced ("cltiming", "integrated",
      "gst-launch-1.0 -q fakesrc num-buffers=4 sizetype=fixed sizemax=524288 "
      "filltype=zero ! "
      "video/x-raw,format=GRAY8,width=1024,height=512,framerate=0/1 ! "
      "clbackproject name=slices batch=1 ! fakesink");

  fail_unless (strstr (log, "\nslices: 4 frames, "), "%.1000s", log);
}
GST_END_TEST

static guint
count_events (const gchar *path)
{
  g_autoptr (JsonParser) parser = json_parser_new ();

  fail_unless (json_parser_load_from_file (parser, path, NULL));
  return json_array_get_length (json_object_get_array_member (
      json_node_get_object (json_parser_get_root (parser)), "traceEvents"));
}

GST_START_TEST (a_process_that_is_killed_leaves_its_tables_and_timeline)
{
  g_autofree gchar *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree gchar *path = g_build_filename (folder, "tr\u00e1ce 1.json", NULL);
  g_autofree gchar *tracers =
      g_strdup_printf ("cltiming(file=%s,interval=0.1)", path);

  g_setenv ("GST_TRACERS", tracers, TRUE);
  g_autoptr (GSubprocess) process =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL, "gst-launch-1.0",
          "-q", "videotestsrc", "is-live=true", "!",
          "video/x-raw,format=BGRA,width=96,height=24", "!", "clsepia", "!",
          "fakesink", NULL);
  g_autoptr (GDataInputStream) lines =
      g_data_input_stream_new (g_subprocess_get_stderr_pipe (process));

  for (guint tables = 0; tables < 3;) {
    g_autofree gchar *line =
        g_data_input_stream_read_line (lines, NULL, NULL, NULL);

    fail_unless (line != NULL);
    tables += g_str_has_prefix (line, "The device was busy");
  }
  g_subprocess_send_signal (process, SIGTERM);
  g_subprocess_wait (process, NULL, NULL);

  const guint events = count_events (path);
  fail_unless (events > 3);
  fail_unless (g_spawn_command_line_sync (
      "gst-launch-1.0 -q fakesrc num-buffers=1 ! fakesink", NULL, NULL, NULL,
      NULL));
  fail_unless_equals_int (count_events (path), events);
  g_remove (path);
  g_rmdir (folder);
}
GST_END_TEST

static Suite *
tracer_suite (void)
{
  Suite *suite = suite_create ("tracer");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_checked_fixture (tests, run_traced, free_trace);
  tcase_add_test (tests, logs_every_command_of_every_buffer);
  tcase_add_test (tests, table_and_timeline_agree_with_the_records);
  tcase_add_test (tests, the_table_says_where_the_time_went);

  TCase *table = tcase_create ("table");
  suite_add_tcase (suite, table);
  tcase_add_test (table, rates_count_frames_and_leave_out_compiles);
  tcase_add_test (table, frames_without_timestamps_count_once);

  TCase *killed = tcase_create ("killed");
  suite_add_tcase (suite, killed);
  tcase_add_test (
      killed, a_process_that_is_killed_leaves_its_tables_and_timeline);
  return suite;
}

GST_CHECK_MAIN (tracer)
