/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Draws random chains, formats, sizes and strides. Each filter must match its
 * reference, and the chain must equal its filters run one by one. Also checks
 * interlaced frames. */
#include "references.h"

enum {
  CASES = 24,
  LONGEST_CHAIN = 4,
};

typedef struct {
  gchar *launch;
  PixelFunc reference;
  gdouble tolerance;
  union {
    SepiaSettings sepia;
    SobelSettings sobel;
    NoiseSettings noise;
    MaskSettings mask;
  } settings;
} Stage;

/* Few enough digits that %g prints it exactly. */
static gdouble
fraction (GRand *random)
{
  return g_rand_int_range (random, 1, 64) / 64.0;
}

static Stage
draw_stage (GRand *random, gboolean is_gray)
{
  static const gchar *const modes[] = { "luma", "channels" };
  static const gchar *const shapes[] = { "circle", "rectangle" };
  const gboolean choice = g_rand_boolean (random);
  const gdouble u = fraction (random), v = fraction (random);
  const guint bits = g_rand_int (random);

  switch (g_rand_int_range (random, is_gray ? 1 : 0, 4)) {
    case 0:
      return (Stage){ g_strdup_printf (
                          "clsepia intensity=%g tint=\"<1.0,%g,1.0>\"", u, v),
        sepia_reference, 0.35, { .sepia = { u, { 1, v, 1 } } } };
    case 1:
      return (Stage){ g_strdup_printf (
                          "clsobel mode=%s scale=%g", modes[choice], u),
        sobel_reference, 0.01, { .sobel = { choice, u, -1 } } };
    case 2:
      return (Stage){ g_strdup_printf (
                          "clnoise temporal=false mode=%s seed=%u sigma=%g",
                          modes[choice], bits, 64 * u),
        noise_reference, 0.1, { .noise = { choice, bits, 64 * u } } };
    default:
      return (Stage){ g_strdup_printf ("clmask shape=%s center-x=%g width=%g "
                                       "feather=%d color=%u invert=%d",
                          shapes[choice], u, v, bits & 3, bits, bits >> 2 & 1),
        mask_reference, 0.01,
        { .mask = {
              shapes[choice], u, 0.5, v, 1, bits & 3, bits, bits >> 2 & 1 } } };
  }
}

GST_START_TEST (random_chain)
{
  static const gchar *const joints[] = { "!", "! queue !", "! video/x-raw !",
    "! cldownload ! clupload !" };
  const gchar *offset = g_getenv ("GST_CL_TEST_SEED");
  const guint32 seed =
      __i__ + (offset ? CASES * g_ascii_strtoull (offset, NULL, 10) : 0);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  const gchar *format =
      test_format (g_rand_int_range (random, 0, test_format_count (TRUE)));
  const gint width = g_rand_int_range (random, 1, 180);
  const gint height = g_rand_int_range (random, 1, 70);
  g_autoptr (Picture) first = picture_new (format, width, height, "");
  g_autoptr (Picture) last = NULL;
  g_autoptr (GString) chain = g_string_new ("identity");

  picture_randomize (first, seed);
  for (gint left = g_rand_int_range (random, 2, LONGEST_CHAIN + 1); left > 0;
       left--) {
    const Stage stage =
        draw_stage (random, GST_VIDEO_INFO_IS_GRAY (&first->info));
    const Picture *in = last ? last : first;
    g_autoptr (Picture) expected = picture_new_from_caps (first->caps);
    Picture *out =
        filter_picture (stage.launch, in, g_rand_int_range (random, 0, 40));

    picture_fill (
        expected, stage.reference, &(Reference){ in, &stage.settings });
    assert_picture_near (out, expected,
        0.5 + stage.tolerance * picture_codes_per_8_bit_code (out));
    g_string_append_printf (chain, " %s %s",
        joints[g_rand_int_range (random, 0, G_N_ELEMENTS (joints))],
        stage.launch);
    g_clear_pointer (&last, picture_free);
    last = out;
    g_free (stage.launch);
  }

  g_autoptr (Picture) chained =
      filter_picture (chain->str, first, g_rand_int_range (random, 0, 40));
  assert_picture_near (chained, last, 0);
}
GST_END_TEST

static Picture *
field_of (const Picture *frame, gint field)
{
  Picture *picture =
      picture_new ("I420", frame->info.width, frame->info.height / 2, "");

  for (guint c = 0; c < 3; c++) {
    const gsize columns = GST_VIDEO_INFO_COMP_WIDTH (&frame->info, c);
    for (gint y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (&picture->info, c); y++)
      memcpy (picture->codes[c] + y * columns,
          frame->codes[c] + (2 * y + field) * columns,
          columns * sizeof (gdouble));
  }
  return picture;
}

#define INTERLACED "interlace-mode=interleaved"

GST_START_TEST (fields_do_not_mix)
{
  static const gchar *const filters[] = { "clsepia", "clsobel scale=0.2" };
  g_autoptr (Picture) in = picture_new ("I420", 70, 36, INTERLACED);

  picture_randomize (in, 1);
  g_autoptr (Picture) out = filter_picture (filters[__i__], in, 5);
  for (gint field = 0; field < 2; field++) {
    g_autoptr (Picture) alone = field_of (in, field);
    g_autoptr (Picture) expected = filter_picture (filters[__i__], alone, 0);
    g_autoptr (Picture) actual = field_of (out, field);
    assert_picture_near (actual, expected, 0);
  }
}
GST_END_TEST

GST_START_TEST (fields_keep_their_place_in_the_frame)
{
  static const gchar chain[] =
      "clnoise ! clmask width=0.7 center-y=0.4 feather=3";
  g_autoptr (Picture) interlaced = picture_new ("I420", 170, 100, INTERLACED);
  g_autoptr (Picture) progressive = picture_new ("I420", 170, 100, "");

  picture_randomize (interlaced, 1);
  picture_randomize (progressive, 1);
  g_autoptr (Picture) actual = filter_picture (chain, interlaced, 0);
  g_autoptr (Picture) expected = filter_picture (chain, progressive, 0);
  for (guint i = 0; i < 170 * 100; i++)
    fail_if (actual->codes[0][i] != expected->codes[0][i],
        "luma sample %u differs", i);
}
GST_END_TEST

static Suite *
chains_suite (void)
{
  Suite *suite = suite_create ("chains");
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  tcase_add_loop_test (tests, random_chain, 0, CASES);
  tcase_add_loop_test (tests, fields_do_not_mix, 0, 2);
  tcase_add_test (tests, fields_keep_their_place_in_the_frame);
  return suite;
}

GST_CHECK_MAIN (chains)
