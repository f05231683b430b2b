/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclbeamlog.h"

#include <math.h>

#include "gstclaverage.h"

#define PROBES GST_CL_BEAM_LOG_PROBES

enum {
  SLOTS = 256,
  /* The longest set, and as much again twice in queues. */
  REMEMBERED = 4 * GST_CL_MAX_SIDE,
};

/* A projection has lost the beam if its brightest parts transmit less than
 * MOST_WITHOUT_BEAM, and less than SUDDEN_DROP of the last good one's. A sample
 * that turns never darkens a whole frame so fast. Below LEAST_TO_DROP_FROM the
 * levels are noise. */
#define MOST_WITHOUT_BEAM 0.1
#define SUDDEN_DROP 0.25
#define LEAST_TO_DROP_FROM 0.002

/* A saturated frame is this much brighter than the flats, or more. */
#define LEAST_SATURATED 1.05

typedef struct {
  gfloat counts, dark, response, unused;
} Probe;

typedef struct {
  guint number;
  gdouble level; /* the transmission that a tenth of the probes exceed */
  gboolean is_saturated;
} Entry;

struct _GstClBeamLog {
  GstClWarnings *warnings;
  GstMemory *probes;
  Entry entries[SLOTS];
  guint pending; /* entries that are not judged yet */
  guint judged;
  gdouble last_good; /* a level, or NAN */
  guint8 is_unusable[REMEMBERED];
};

GstClBeamLog *
gst_cl_beam_log_new (
    GstClContext *context, GstClWarnings *warnings, GError **error)
{
  GstMemory *probes =
      gst_cl_memory_new (context, sizeof (Probe) * SLOTS * PROBES, error);

  if (!probes)
    return NULL;

  GstClBeamLog *self = g_new0 (GstClBeamLog, 1);
  self->warnings = warnings;
  self->probes = probes;
  self->last_good = NAN;
  return self;
}

void
gst_cl_beam_log_free (GstClBeamLog *self)
{
  gst_memory_unref (self->probes);
  g_free (self);
}

GstMemory *
gst_cl_beam_log_get_probes (const GstClBeamLog *self)
{
  return self->probes;
}

guint
gst_cl_beam_log_get_slot (const GstClBeamLog *self)
{
  return self->pending;
}

gboolean
gst_cl_beam_log_peek (
    GstClBeamLog *self, GstClBeamLevels *levels, GError **error)
{
  GstMapInfo map;

  if (!gst_cl_flatfield_map (self->probes, &map, error))
    return FALSE;

  const Probe *probes =
      (const Probe *) map.data + (gsize) self->pending * PROBES;
  *levels = (GstClBeamLevels){ 0 };
  for (guint i = 0; i < PROBES; i++) {
    const gdouble signal = probes[i].counts - probes[i].dark;

    if (isfinite (signal)) {
      levels->response += fabsf (probes[i].response) / PROBES;
      levels->signal += fabs (signal) / PROBES;
      levels->below_dark += MAX (-signal, 0) / PROBES;
      if (MIN (probes[i].dark, probes[i].counts) >
          2 * fabsf (probes[i].dark + probes[i].response))
        levels->swapped += 1.0 / PROBES;
    }
  }
  gst_memory_unmap (self->probes, &map);
  return TRUE;
}

/* The highest count of a camera of 8 bits or more. */
static gboolean
is_full_scale (gfloat counts)
{
  const guint next = counts >= 255 && counts < 1 << 24 ? counts + 1 : 3;

  return (next & (next - 1)) == 0;
}

/* Only probes that the beam falls on count. With none, the level is 1. */
static void
measure (Entry *entry, const Probe *probes)
{
  gdouble brightest[PROBES / 10 + 1] = { 0 }, mean_response = 0;
  guint lit = 0, saturated = 0;

  for (guint i = 0; i < PROBES; i++)
    mean_response += MAX (probes[i].response, 0) / PROBES;
  for (guint i = 0; i < PROBES; i++) {
    if (probes[i].response <= mean_response / 2)
      continue;

    gdouble value = (probes[i].counts - probes[i].dark) / probes[i].response;

    lit++;
    saturated += value > LEAST_SATURATED && is_full_scale (probes[i].counts);
    for (guint k = 0; k < G_N_ELEMENTS (brightest) && isfinite (value); k++) {
      const gdouble other = brightest[k];

      brightest[k] = MAX (other, value);
      value = MIN (other, value);
    }
  }
  entry->level = lit > 0 ? brightest[lit / 10] : 1;
  entry->is_saturated = 4 * saturated > 3 * lit;
}

static void
judge (GstClBeamLog *self, guint slot, gdouble *last_good)
{
  const Entry *entry = &self->entries[slot];
  const gboolean is_unusable = entry->is_saturated ||
      (*last_good > LEAST_TO_DROP_FROM &&
          entry->level < MIN (MOST_WITHOUT_BEAM, SUDDEN_DROP * *last_good));

  self->is_unusable[(self->judged + slot) % REMEMBERED] = is_unusable;
  if (!is_unusable)
    *last_good = entry->level;
}

/* The beam may be missing from the start, so the first projections are judged
 * backwards from the brightest. Returns the slot of that. */
static guint
judge_start (GstClBeamLog *self)
{
  guint brightest = 0;

  self->last_good = 0;
  for (guint slot = 0; slot < self->pending; slot++)
    if (!self->entries[slot].is_saturated &&
        self->entries[slot].level > self->last_good) {
      self->last_good = self->entries[slot].level;
      brightest = slot;
    }

  gdouble next_good = self->last_good;
  for (guint slot = brightest; slot-- > 0;)
    judge (self, slot, &next_good);
  return brightest;
}

static void
warn (GstClBeamLog *self, gboolean of_saturation)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint slot = 0; slot < self->pending; slot++) {
    const Entry *entry = &self->entries[slot];

    if (self->is_unusable[(self->judged + slot) % REMEMBERED] &&
        entry->is_saturated == of_saturation) {
      g_autofree gchar *name = g_strdup_printf ("%u", entry->number);

      if (gst_cl_warnings_is_new (self->warnings, name))
        g_array_append_val (numbers, entry->number);
    }
  }
  if (numbers->len == 0)
    return;

  g_autofree gchar *list = gst_cl_warnings_list (numbers);
  gst_cl_warnings_post (self->warnings,
      "Projection%s %s (counting from 0) %s %s. Sinograms leave %s out.",
      numbers->len > 1 ? "s" : "", list, numbers->len > 1 ? "are" : "is",
      of_saturation ? "saturated" : "without beam",
      numbers->len > 1 ? "them" : "it");
}

static gboolean
judge_pending (GstClBeamLog *self, GError **error)
{
  GstMapInfo map;

  if (self->pending == 0)
    return TRUE;
  if (!gst_cl_flatfield_map (self->probes, &map, error)) {
    self->judged += self->pending;
    self->pending = 0;
    return FALSE;
  }
  for (gsize slot = 0; slot < self->pending; slot++)
    measure (&self->entries[slot], (const Probe *) map.data + slot * PROBES);
  gst_memory_unmap (self->probes, &map);

  for (guint slot = isnan (self->last_good) ? judge_start (self) : 0;
       slot < self->pending; slot++)
    judge (self, slot, &self->last_good);
  warn (self, FALSE);
  warn (self, TRUE);
  self->judged += self->pending;
  self->pending = 0;
  return TRUE;
}

gboolean
gst_cl_beam_log_add (
    GstClBeamLog *self, guint number, guint *serial, GError **error)
{
  *serial = self->judged + self->pending;
  self->is_unusable[*serial % REMEMBERED] = FALSE;
  self->entries[self->pending++].number = number;
  return self->pending < SLOTS || judge_pending (self, error);
}

gboolean
gst_cl_beam_log_close (GstClBeamLog *self, GError **error)
{
  const gboolean ok = judge_pending (self, error);

  self->last_good = NAN;
  return ok;
}

gboolean
gst_cl_beam_log_is_unusable (const GstClBeamLog *self, guint serial)
{
  return self->is_unusable[serial % REMEMBERED];
}
