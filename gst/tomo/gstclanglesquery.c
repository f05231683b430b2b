/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclanglesquery.h"

#define QUERY_NAME "GstClAnglesQuery"

GArray *
gst_cl_angles_query_ask (GstPad *pad, guint rows)
{
  g_autoptr (GstQuery) query = gst_query_new_custom (GST_QUERY_CUSTOM,
      gst_structure_new (QUERY_NAME, "rows", G_TYPE_UINT, rows, NULL));
  GArray *angles = NULL;

  if (gst_pad_peer_query (pad, query))
    gst_structure_get (
        gst_query_get_structure (query), "angles", G_TYPE_ARRAY, &angles, NULL);
  return angles;
}

gboolean
gst_cl_angles_query_parse (GstQuery *query, guint *rows)
{
  const GstStructure *fields = gst_query_get_structure (query);

  return fields && gst_structure_has_name (fields, QUERY_NAME) &&
      gst_structure_get_uint (fields, "rows", rows);
}

void
gst_cl_angles_query_answer (GstQuery *query, GArray *angles)
{
  gst_structure_set (gst_query_writable_structure (query), "angles",
      G_TYPE_ARRAY, angles, NULL);
}
