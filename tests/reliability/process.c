/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Processes that exit, fork or have no home. Each test is a process of its own.
 */
#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/support.h"

#define SOURCE "videotestsrc ! video/x-raw,format=RGBA,width=96,height=24 ! "

static GstElement *pipeline;

static void
finish_recording (void)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  g_usleep (50000);
  gst_element_send_event (pipeline, gst_event_new_eos ());
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  _exit (GST_MESSAGE_TYPE (message) != GST_MESSAGE_EOS);
}

/* Returns from main() @microseconds after the pipeline has started. */
static int
exit_while_playing (const gchar *launch, gboolean prerolls, gulong microseconds)
{
  gst_init (NULL, NULL);

  pipeline = gst_parse_launch (launch, NULL);
  if (strstr (launch, "name=recording"))
    atexit (finish_recording);
  if (gst_element_set_state (pipeline, GST_STATE_PLAYING) ==
          GST_STATE_CHANGE_FAILURE ||
      (prerolls &&
          gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE) !=
              GST_STATE_CHANGE_SUCCESS))
    return EXIT_FAILURE;
  g_usleep (microseconds);
  return EXIT_SUCCESS;
}

static void
assert_exits (const gchar *launch, gboolean prerolls, guint microseconds)
{
  g_autofree gchar *self = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree gchar *delay = g_strdup_printf ("%u", microseconds);
  const gchar *argv[] = { self, launch, prerolls ? "playing" : "starting",
    delay, NULL };
  gint status = -1;

  g_spawn_sync (
      NULL, (gchar **) argv, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL);
  fail_unless (status == 0, "status %d after %u us", status, microseconds);
}

/* Only our filters call GL, since a stock GL element can crash an exit by
 * itself. */
GST_START_TEST (exit_beside_gl)
{
  g_setenv ("GST_GL_PLATFORM", "egl", TRUE);
  g_setenv ("GST_GL_WINDOW", "egl-device", TRUE);
  assert_exits ("videotestsrc ! clsepia ! video/x-raw(memory:GLMemory) ! "
                "clsepia ! fakesink",
      TRUE, 100 + 300 * __i__);
}
GST_END_TEST

/* No cache has this kernel. */
GST_START_TEST (exit_during_a_compile)
{
  g_autofree gchar *launch = g_strdup_printf (SOURCE
      "clkernel source=\"r = g * %" G_GINT64_FORMAT ".0;\" ! fakesink",
      g_get_real_time ());

  assert_exits (launch, FALSE, 20000 << __i__);
}
GST_END_TEST

GST_START_TEST (an_exit_handler_can_finish_a_recording)
{
  assert_exits (SOURCE "clsepia ! fakesink name=recording", TRUE, 1000);
  /* Here the pools grow after the exit has begun. */
  assert_exits ("videotestsrc is-live=true ! video/x-raw,framerate=100/1 ! "
                "clsepia ! queue ! identity sleep-time=30000 ! "
                "fakesink name=recording",
      TRUE, 0);
}
GST_END_TEST

GST_START_TEST (a_child_of_a_user_of_devices_is_told_so)
{
  gint status = -1;

  g_array_unref (gst_cl_list_devices (NULL));
  const pid_t child = fork ();
  if (child == 0) {
    g_autoptr (GError) error = NULL;

    _exit (
        gst_cl_context_new (NULL, &error) || !strstr (error->message, "fork"));
  }
  waitpid (child, &status, 0);
  fail_unless_equals_int (status, 0);
}
GST_END_TEST

static const gchar *const unusable_caches[] = { "HOME=/dev/null/home",
  "POCL_CACHE_DIR=/dev/null/cache", "POCL_CACHE_DIR=" };

GST_START_TEST (a_service_without_a_home_runs)
{
  g_autofree gchar *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree gchar *command =
      g_strdup_printf ("env -u XDG_CACHE_HOME -u POCL_CACHE_DIR "
                       "%s TMPDIR=%s gst-launch-1.0 -q "
                       "videotestsrc num-buffers=1 ! clupload ! fakesink",
          unusable_caches[__i__], folder);
  g_autofree gchar *remove = g_strconcat ("rm -r ", folder, NULL);
  gint status = -1;

  g_spawn_command_line_sync (command, NULL, NULL, &status, NULL);
  g_spawn_command_line_sync (remove, NULL, NULL, NULL, NULL);
  fail_unless_equals_int (status, 0);
}
GST_END_TEST

int
main (int argc, char **argv)
{
  if (argc == 4)
    return exit_while_playing (argv[1], g_str_equal (argv[2], "playing"),
        g_ascii_strtoull (argv[3], NULL, 10));

  gst_check_init (&argc, &argv);
  Suite *suite = suite_create ("process");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, exit_beside_gl, 0, HAVE_GL ? 10 : 0);
  tcase_add_loop_test (tests, exit_during_a_compile, 0, 6);
  tcase_add_test (tests, an_exit_handler_can_finish_a_recording);
  tcase_add_test (tests, a_child_of_a_user_of_devices_is_told_so);
  tcase_add_loop_test (
      tests, a_service_without_a_home_runs, 0, G_N_ELEMENTS (unusable_caches));
  return gst_check_run_suite (suite, "process", __FILE__);
}
