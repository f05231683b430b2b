/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <glib/gstdio.h>
#include <math.h>

#include "hdf5fixture.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#define TEST_FILTER 305 /* in the range kept for tests */

GST_START_TEST (every_way_of_saving_reads_alike)
{
  const hid_t types[] = { H5T_STD_U8LE, H5T_STD_U16LE, H5T_STD_U16BE,
    H5T_STD_I16LE, H5T_STD_U32LE, H5T_IEEE_F32LE, H5T_IEEE_F64BE };
  static const hsize_t chunks[][3] = { { 0 }, { 1, HEIGHT, WIDTH },
    { 3, 7, 16 }, { 7, 1, WIDTH } };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (chunks); i++) {
    const hsize_t *chunk = chunks[i / 2];
    gboolean swap = i % 2;

    create_file ("a.h5");
    write_stack_as ("any/name", 0, 7, types[__i__],
        chunk[0] ? compressed_chunks (chunk[swap], chunk[!swap], chunk[2])
                 : H5P_DEFAULT,
        swap);
    close_file ();

    g_autoptr (Run) run = run_source (SOURCE " first-row=5 rows=9");
    assert_caps (run, "width=37,height=9");
    assert_caps (run,
        __i__ == 0      ? "format=GRAY8"
            : __i__ < 3 ? "format=GRAY16_LE"
                        : "format=GRAY_F32LE");
    assert_kinds (run, "ppppppp");
    ck_assert (!run->warning);
    for (guint frame = 0; frame < 7; frame++)
      assert_scan_frame (run, frame, frame, 5);
  }
}
GST_END_TEST

static hid_t
draw_layout (GRand *random, const hsize_t size[3])
{
  gint filters = g_rand_int_range (random, -1, 4);
  hsize_t chunk[3];

  for (gint axis = 0; axis < 3; axis++)
    chunk[axis] = g_rand_int_range (random, 0, 4)
        ? size[axis] / g_rand_int_range (random, 2, 12) + 1
        : size[axis];
  return filters < 0 ? H5P_DEFAULT
                     : chunks_of (chunk, filters & 1, filters & 2);
}

/* Enough frames for several slabs. The flats are sent first, so the slabs are
 * also entered in the middle and out of order. */
GST_START_TEST (random_chunks_and_rows_read_alike)
{
  const hid_t types[] = { H5T_STD_U8LE, H5T_STD_U16LE, H5T_IEEE_F32LE };
  g_autoptr (GRand) random = g_rand_new_with_seed (__i__);
  guint frames = g_rand_int_range (random, 100, 400);
  guint height = g_rand_int_range (random, 1, 40);
  guint first_row = g_rand_int_range (random, 0, height / 2 + 1);
  hsize_t size[] = { height, height, g_rand_int_range (random, 1, 100) };
  gboolean as_sinograms = __i__ % 2;
  g_autofree gdouble *keys = g_new0 (gdouble, frames);
  guint flats = 0;

  for (guint i = 50; i < frames; i += 51, flats++)
    keys[i] = 1;
  size[as_sinograms] = frames;
  create_file ("a.h5");
  write_scan ("data/data", 0, size, types[__i__ % 3],
      draw_layout (random, size), as_sinograms);
  write_list ("data/image_key", H5T_STD_U8LE, frames, keys);
  close_file ();

  g_autoptr (Run) run = run_source (SOURCE " first-row=%u rows=%d", first_row,
      g_rand_int_range (random, 0, 40));
  ck_assert_uint_eq (run->buffers->len, frames);
  for (guint i = 0, flat = 0, projection = flats; i < frames; i++)
    assert_scan_frame (run, keys[i] ? flat++ : projection++, i, first_row);
}
GST_END_TEST

GST_START_TEST (data_exchange_in_any_units)
{
  static const gdouble degrees[] = { 0, 70.5, 180 };
  static const gchar *const units[] = { "degrees", "Radians", NULL, NULL };
  gdouble scale = __i__ % 2 ? G_PI / 180 : 1;

  create_file ("a.h5");
  write_stack ("exchange/data", 3, 3);
  write_stack ("exchange/data_dark", 0, 1);
  write_stack_as (
      "exchange/data_white", 1, 2, H5T_IEEE_F32LE, H5P_DEFAULT, FALSE);
  write_list ("exchange/theta", H5T_IEEE_F32LE, 3,
      (gdouble[]){ 0, degrees[1] * scale, degrees[2] * scale });
  if (units[__i__])
    write_text_attribute ("exchange/theta", "units", units[__i__], __i__);
  close_file ();

  g_autoptr (Run) run = run_source (SOURCE);
  assert_caps (run, "format=GRAY_F32LE");
  assert_kinds (run, "dffppp");
  for (guint i = 0; i < 6; i++)
    assert_scan_frame (run, i, i, 0);
  for (guint i = 0; i < 3; i++)
    assert_angle (run, 3 + i, degrees[i]);
  ck_assert_int_eq (run->warning != NULL, __i__ == 3);
}
GST_END_TEST

static void
write_nxtomo (const gchar *path, gboolean virtual)
{
  const hsize_t size[] = { 8, HEIGHT, WIDTH };
  const gchar *data = "entry/tomo/instrument/detector/data";

  create_file (path);
  if (virtual) {
    hid_t layout = H5Pcreate (H5P_DATASET_CREATE);
    hid_t space = H5Screate_simple (3, size, NULL);

    H5Pset_virtual (layout, space, "raw.h5", "frames", space);
    H5Sclose (space);
    write_array (data, H5T_STD_U16LE, layout, 3, size, NULL);
  } else {
    link_to_file (data, "raw.h5", "frames");
  }
  link_to_file ("aaa", "gone.h5", "x");
  link_to_file ("entry/camera", "gone.h5", "x");
  write_list ("entry/tomo/instrument/detector/image_key", H5T_STD_I32LE, 8,
      (gdouble[]){ 1, 2, 0, 3, 0, 0, 1, 2 });
  write_list ("entry/tomo/sample/rotation_angle", H5T_IEEE_F64LE, 8,
      (gdouble[]){ NAN, 0, -90, 0, 11, 90, 0, 0 });
  close_file ();
}

GST_START_TEST (nxtomo_with_frames_in_another_file)
{
  static const guint order[] = { 1, 7, 0, 6, 2, 4, 5 };

  g_mkdir ("scan", 0700);
  create_file ("scan/raw.h5");
  write_stack_as (
      "frames", 0, 8, H5T_STD_U16LE, compressed_chunks (3, 8, 8), FALSE);
  close_file ();
  write_nxtomo ("scan/a.nxs", __i__);

  g_autoptr (Run) run = run_source ("hdf5src location=scan/a.nxs");
  assert_kinds (run, "ddffppp");
  for (guint i = 0; i < G_N_ELEMENTS (order); i++)
    assert_scan_frame (run, i, order[i], 0);
  assert_angle (run, 4, -90);
  assert_angle (run, 5, 11);
  assert_angle (run, 6, 90);

  g_remove ("scan/raw.h5");
  assert_refused ("hdf5src location=scan/a.nxs", "a.nxs", "raw.h5");
}
GST_END_TEST

GST_START_TEST (one_of_several_entries_is_chosen)
{
  create_file ("a.h5");
  write_stack ("one/data/data", 0, 1);
  write_list ("one/data/image_key", H5T_STD_U8LE, 1, (gdouble[]){ 0 });
  write_stack ("two/instrument/detector/data", 4, 3);
  write_list ("two/instrument/detector/image_key", H5T_STD_I8LE, 3,
      (gdouble[]){ 1, 0, 0 });
  write_list ("two/instrument/detector/image_key_control", H5T_STD_I8LE, 3,
      (gdouble[]){ 1, 0, -1 });
  close_file ();
  assert_refused (
      SOURCE, "a.h5", "/one/data/data, /two/instrument/detector/data");

  g_autoptr (Run) run =
      run_source (SOURCE " dataset=two/instrument/detector/data");
  assert_kinds (run, "fp");
  assert_scan_frame (run, 1, 5, 0);
}
GST_END_TEST

GST_START_TEST (unusable_angles_are_refused)
{
  static const struct {
    gdouble values[3];
    guint count;
    const gchar *units, *cause;
  } cases[] = {
    { { 0, 90, 180 }, 3, "deg", "3 values for 2 projections" },
    { { 0, NAN }, 2, "deg", "projection 1 is not finite" },
    { { 0, 0 }, 2, "deg", "every angle is 0" },
    { { 0, 90 }, 2, "mm", "neither degrees nor radians" },
  };

  create_file ("a.h5");
  write_stack ("exchange/data", 0, 2);
  write_list ("exchange/theta", H5T_IEEE_F64LE, cases[__i__].count,
      cases[__i__].values);
  write_text_attribute ("exchange/theta", "units", cases[__i__].units, FALSE);
  close_file ();
  assert_refused (SOURCE, "a.h5:/exchange/theta", cases[__i__].cause);

  g_autoptr (Run) run = run_source (SOURCE " read-angles=false");
  ck_assert (!gst_structure_has_field (run_scan_meta (run, 1), "angle"));
}
GST_END_TEST

static size_t
pass_through (unsigned flags, size_t count, const unsigned values[],
    size_t size, size_t *allocated, void **data)
{
  return size;
}

GST_START_TEST (missing_plugin_is_named)
{
  hid_t layout = compressed_chunks (1, 4, 4);

  H5Zregister (&(H5Z_class2_t){ H5Z_CLASS_T_VERS, TEST_FILTER, 1, 1, "squeeze",
      NULL, NULL, pass_through });
  H5Pset_filter (layout, TEST_FILTER, H5Z_FLAG_MANDATORY, 0, NULL);
  create_file ("a.h5");
  write_stack_as ("data", 0, 2, H5T_STD_U8LE, layout, FALSE);
  close_file ();
  ck_assert (H5Zunregister (TEST_FILTER) >= 0);
  assert_refused (SOURCE, "a.h5", "plugin 305 \"squeeze\"");
}
GST_END_TEST

GST_START_TEST (large_chunks_decode_and_damage_is_found)
{
  const hsize_t size[] = { 19, 200, 301 };
  const hsize_t chunk[] = { __i__ == 0 ? 1 : 4, 64, 128 };

  create_file ("a.h5");
  write_scan ("data", 0, size, H5T_STD_U16LE,
      chunks_of (chunk, FALSE, __i__ < 2), FALSE);
  close_file ();

  g_autoptr (Run) run = run_source (SOURCE " first-row=3");
  for (guint i = 0; i < size[0]; i++)
    assert_scan_frame (run, i, i, 3);
  if (__i__ < 2) {
    damage_file ("a.h5", 0.9);
    assert_refused (SOURCE, "a.h5:/data", "damaged");
  }
}
GST_END_TEST

/* Frames this large are read ahead, on several threads, and past the library.
 * A float dark widens the format of all. */
GST_START_TEST (large_frames_read_alike_in_every_layout)
{
  static const hsize_t size[] = { 5, 330, 411 };
  static const struct {
    hsize_t chunk[3];
    gboolean shuffled, deflated;
  } layouts[] = { { { 0 } }, { { 1, 330, 411 } }, { { 2, 100, 411 } },
    { { 1, 64, 128 } }, { { 1, 330, 411 }, TRUE, TRUE },
    { { 1, 50, 411 }, FALSE, TRUE }, { { 1, 64, 128 }, TRUE, TRUE },
    { { 3, 64, 128 }, TRUE, TRUE } };
  const hid_t types[] = { H5T_STD_U16LE, H5T_IEEE_F32LE, H5T_STD_I16LE };
  guint layout = __i__ % G_N_ELEMENTS (layouts);
  guint variant = __i__ / G_N_ELEMENTS (layouts), darks = variant == 3;

  create_file ("a.h5");
  write_scan ("exchange/data", darks, size, types[variant % 3],
      layout ? chunks_of (layouts[layout].chunk, layouts[layout].shuffled,
                   layouts[layout].deflated)
             : H5P_DEFAULT,
      FALSE);
  if (darks)
    write_scan ("exchange/data_dark", 0, (hsize_t[]){ 1, size[1], size[2] },
        H5T_IEEE_F32LE, H5P_DEFAULT, FALSE);
  close_file ();

  g_autoptr (Run) run = run_source (SOURCE " first-row=3 rows=325");
  ck_assert_uint_eq (run->buffers->len, size[0] + darks);
  for (guint i = 0; i < run->buffers->len; i++)
    assert_scan_frame (run, i, i, 3);
}
GST_END_TEST

GST_START_TEST (large_sinograms_read_as_projections)
{
  create_file ("a.h5");
  write_scan ("data", 0, (hsize_t[]){ 9, 200, 301 }, H5T_STD_U16LE,
      __i__ ? chunks_of ((hsize_t[]){ 2, 150, 301 }, FALSE, FALSE)
            : H5P_DEFAULT,
      TRUE);
  close_file ();

  g_autoptr (Run) run = run_source (SOURCE " first-row=3");
  for (guint i = 0; i < 200; i++)
    assert_scan_frame (run, i, i, 3);
}
GST_END_TEST

/* The layout message of version 3 and class 2 gets a version of the future. */
GST_START_TEST (newer_format_is_named)
{
  static const guint8 message[] = { 3, 2, 4 };
  g_autofree gchar *bytes = NULL;
  gsize size, offset = 0;
  const hid_t access = H5Pcreate (H5P_FILE_ACCESS);

  /* Later formats have a checksum, which would fail first. */
  H5Pset_libver_bounds (access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST);
  create_file_as ("a.h5", H5P_DEFAULT, access);
  H5Pclose (access);
  write_stack_as (
      "frames", 0, 2, H5T_STD_U16LE, compressed_chunks (1, 9, 9), FALSE);
  close_file ();
  ck_assert (g_file_get_contents ("a.h5", &bytes, &size, NULL));
  while (memcmp (bytes + offset, message, sizeof message) != 0)
    ck_assert_uint_lt (++offset + sizeof message, size);
  overwrite ("a.h5", offset, &(guint8){ 99 }, 1);
#ifdef __SANITIZE_ADDRESS__
  __lsan_disable (); /* libhdf5 1.10 leaks the dataset that it cannot open */
#endif
  assert_refused (SOURCE, "a.h5:/frames", "newer libhdf5");
#ifdef __SANITIZE_ADDRESS__
  __lsan_enable ();
#endif
}
GST_END_TEST

GST_START_TEST (unwritten_dataset_is_refused)
{
  create_file ("a.h5");
  write_array ("data", H5T_STD_U8LE,
      __i__ ? H5P_DEFAULT : compressed_chunks (1, 4, 4), 3,
      (hsize_t[]){ 2, 4, 4 }, NULL);
  close_file ();
  assert_refused (SOURCE, "a.h5:/data", "never written");
}
GST_END_TEST

GST_START_TEST (unusable_input_is_refused)
{
  assert_refused (SOURCE, "a.h5", "No such file");
  write_text ("a.h5", "text");
  assert_refused (SOURCE, "a.h5", "not HDF5");

  create_file ("a.h5");
  write_stack ("linked/data", 0, 2);
  link_to_file ("linked/data_white", "flats.h5", "data");
  write_stack ("sizes/data", 0, 2);
  write_array ("sizes/data_dark", H5T_STD_U8LE, H5P_DEFAULT, 2,
      (hsize_t[]){ 3, 4 }, NULL);
  write_list ("list", H5T_STD_U8LE, 1, (gdouble[]){ 0 });
  close_file ();
  assert_refused (SOURCE, "a.h5", "set dataset to one of /linked/data, /sizes");
  assert_refused (SOURCE " dataset=/x/y", "a.h5", "no dataset /x/y");
  assert_refused (SOURCE " dataset=list", "a.h5:/list", "3 dimensions");
  assert_refused (SOURCE " dataset=sizes", "a.h5:/sizes", "not a dataset");
  assert_refused (SOURCE " dataset=linked/data", "data_white", "flats.h5");
  assert_refused (SOURCE " dataset=sizes/data", "data_dark", "differ in size");
  cut_file ("a.h5", 0.9);
  assert_refused (SOURCE, "a.h5", "truncated");
}
GST_END_TEST

GST_START_TEST (header_past_the_limits_is_refused)
{
  static const struct {
    hsize_t size[3], chunk[3];
    const gchar *cause;
  } cases[] = {
    { { 1, 1, 32769 }, { 1, 1, 1 },
        "32769x1, but a side must be from 1 to 32768" },
    { { 1, (1ULL << 32) + 1, 1 }, { 1, 1, 1 }, "1x4294967297" },
    { { (1 << 24) + 1, 1, 1 }, { 1, 1, 1 }, "at most 16777216" },
    { { 2000000000, 4, 4 }, { 1, 1, 1 }, "at most 16777216" },
    { { 1, 32768, 32768 }, { 1, 64, 64 }, "does not fit in memory" },
    { { 9000, 1024, 1024 }, { 9000, 1, 64 }, "set rows lower" },
  };

  create_file ("a.h5");
  write_array ("data", H5T_STD_U16LE,
      chunks_of (cases[__i__].chunk, FALSE, TRUE), 3, cases[__i__].size, NULL);

  /* One chunk, so that the frames count as written. */
  hid_t dataset = H5Dopen2 (file, "data", H5P_DEFAULT);
  H5Dwrite_chunk (dataset, H5P_DEFAULT, 0, (hsize_t[3]){ 0 }, 1, "");
  H5Dclose (dataset);
  close_file ();
  assert_refused_in_little_memory (SOURCE, "a.h5", cases[__i__].cause);
}
GST_END_TEST

GST_START_TEST (real_sample_reads)
{
  g_autoptr (Run) run = run_source (
      "hdf5src location=\"%s/tooth.h5\"", g_getenv ("GST_CL_SAMPLES"));

  assert_caps (run, "format=GRAY_F32LE,width=640,height=2");
  ck_assert_uint_eq (run->buffers->len, 201);
  assert_angle (run, 20, 0);
}
GST_END_TEST

static Suite *
hdf5src_suite (void)
{
  Suite *suite = suite_create ("hdf5src");
  TCase *tests = add_case_in_temporary_folder (suite);

  tcase_add_loop_test (tests, every_way_of_saving_reads_alike, 0, 7);
  tcase_add_loop_test (tests, random_chunks_and_rows_read_alike, 0, 60);
  tcase_add_loop_test (tests, data_exchange_in_any_units, 0, 4);
  tcase_add_loop_test (tests, nxtomo_with_frames_in_another_file, 0, 2);
  tcase_add_test (tests, one_of_several_entries_is_chosen);
  tcase_add_loop_test (tests, unusable_angles_are_refused, 0, 4);
  tcase_add_test (tests, newer_format_is_named);
  tcase_add_test (tests, missing_plugin_is_named);
  tcase_add_loop_test (tests, large_chunks_decode_and_damage_is_found, 0, 3);
  tcase_add_loop_test (tests, large_frames_read_alike_in_every_layout, 0, 32);
  tcase_add_loop_test (tests, large_sinograms_read_as_projections, 0, 2);
  tcase_add_loop_test (tests, unwritten_dataset_is_refused, 0, 2);
  tcase_add_test (tests, unusable_input_is_refused);
  tcase_add_loop_test (
      tests, header_past_the_limits_is_refused, 0, MALLOC_CAN_FAIL ? 6 : 4);

  TCase *samples = add_sample_case (suite, "hdf5src");
  if (samples)
    tcase_add_test (samples, real_sample_reads);
  return suite;
}

GST_CHECK_MAIN (hdf5src)
