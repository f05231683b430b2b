/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Divides a frame into blocks of LANES by ROWS pixels, and gives them to work
 * items. */
#include "vector.h"

/* The host chooses a GPU's rows. For a CPU, a source may define CPU_ROWS as 2
 * or 4 before it includes this. */
#if IS_CPU
#ifdef CPU_ROWS
#define ROWS CPU_ROWS
#elif REACH
#define ROWS 4
#else
#define ROWS (1 << (IN_Y_SUB | OUT_Y_SUB))
#endif
#if CPU_BAND % ROWS || ROWS < (1 << (IN_Y_SUB | OUT_Y_SUB))
#error "CPU_ROWS must be 2 or 4"
#endif
#endif

typedef struct {
  global const uchar *in[4];
  global uchar *out[4];
  uint in_stride[4], out_stride[4];
} Planes;

/* Where a work item is. @x is its first column, and @y the current row. With
 * two FIELDS, rows and heights are those of its field. */
typedef struct {
  const Planes *planes; /* kept apart: NVIDIA's compiler is slow to copy it */
  int width, height, frame_height; /* of the output */
  int in_width, in_height, in_frame_height;
  int x, y;
  /* y in two parts, so that the compiler sees which rows are equal. */
  int top, row;
  int phase;   /* where the block starts in a word of v210 output, 0 to 2 */
  uint *held;  /* on a GPU, four words of v210 for each row, not yet stored */
  int is_edge; /* whether it may overhang; a constant in each copy of a kernel's
                  body */
  int kept;    /* see PIXEL_KERNEL_KEEPING */
} Block;

#define PARAM_FIELD(type, name) type name;
#define PARAM_ARGUMENT(type, name) , type param_##name
#define PARAM_VALUE(type, name) , param_##name

/* The filter's settings and whatever else its element passed. */
typedef struct {
  int never_empty_;
  EACH_PARAM (PARAM_FIELD)
} Params;

INLINE Block
rows_below (Block block, int rows)
{
  block.y += rows;
  block.row += rows;
  return block;
}

/* The column of each lane. */
INLINE intN
columns (Block block)
{
  return block.x + lane_numbers ();
}

/* The block at @x and @y. @index is x / LANES, or that modulo 3, for v210.
 * @is_edge turns on clamped loads and guarded stores. */
INLINE Block
placed (Block block, int x, int y, uint index, bool is_edge)
{
  block.x = x;
  block.y = block.top = y;
  block.phase = index % 3 * (2 * LANES) % 3;
  block.is_edge = is_edge;
  return block;
}

/* The pixels beside an inner block that a CPU can load without clamping. Chroma
 * is interpolated from one more, and v210 is loaded in whole words. */
#define LOAD_MARGIN (REACH + IN_X_SUB)
#define V210_MARGIN (IS_CPU && IN_IS_V210 ? 4 : 0)
#define INNER_MARGIN (IS_CPU ? LOAD_MARGIN + V210_MARGIN : 0)

/* Whether unclamped loads and whole stores stay inside the frame. */
INLINE bool
is_inner (Block block, int x, int y)
{
  return x >= INNER_MARGIN && x + LANES + INNER_MARGIN <= block.width &&
      y + ROWS <= block.height;
}

/* Calls @visit on each block of this work item. */
#if IS_CPU
#define VISIT_BLOCKS(visit, frames, params) \
  const int band = get_global_id (0) * CPU_BAND; \
  KEEP_ROLLED \
  for (int y = band; y < band + CPU_BAND && y < frames.height; y += ROWS) \
    for (int x = 0; x < frames.width; x += LANES) { \
      for (; is_inner (frames, x, y); x += LANES) \
        visit (placed (frames, x, y, x / LANES, false), params); \
      if (x < frames.width) \
        visit (placed (frames, x, y, x / LANES, true), params); \
    }
#else
/* A GPU's code for edges is nearly as quick as that for inner blocks, so one
 * copy serves a ragged frame and compiles sooner. Not so for v210. */
#define HAS_INNER_BLOCKS (!IS_RAGGED || IN_IS_V210 || OUT_IS_V210)

#define VISIT_BLOCKS(visit, frames, params) \
  const int x = get_global_id (0) * (ITEM_BLOCKS * LANES); \
  const int y = get_global_id (1) * ROWS; \
  if (x >= frames.width || y >= frames.height) \
    return; \
  if (!HAS_INNER_BLOCKS) { \
    visit (placed (frames, x, y, 0, true), params); \
  } else if (!IS_RAGGED || \
      is_inner (frames, x + (ITEM_BLOCKS - 1) * LANES, y)) { \
    uint held[4 * ROWS]; \
    Block item = frames; \
    item.held = held; \
    UNROLL \
    for (int i = 0; i < ITEM_BLOCKS; i++) \
      visit (placed (item, x + i * LANES, y, i, false), params); \
  } else { \
    KEEP_ROLLED \
    for (int i = 0; i < ITEM_BLOCKS && x + i * LANES < frames.width; i++) \
      visit (placed (frames, x + i * LANES, y, i, true), params); \
  }
#endif

/* Which of the two FIELDS of an interleaved frame a work item is in. */
#define FIELD (FIELDS > 1 ? (uint) get_global_id (2) : 0)

/* The lines of the picture from one row to the next. */
#define LINE_STEP (IS_LONE_FIELD ? 2 : FIELDS)

/* The line of the whole picture for row @y of a field. */
INLINE int
frame_row (int y)
{
  return LINE_STEP * y + FIELD + IS_BOTTOM_FIELD;
}

/* This field's share of a frame's @rows. */
INLINE int
field_rows (int rows)
{
  return LINE_STEP > 1 ? (rows + 1 - FIELD) >> 1 : rows;
}

/* Defines kernel @name, which calls void visit (Block, Params) on each block.
 * Only the kernel that the host asks for is compiled. */
#define BLOCK_KERNEL(name, visit) \
  INLINE void name##_visit (Block block, Params params) \
  { \
    visit (block, params); \
  }

/* A plane, as GST_CL_ARG_ROWS passes it. A frame is under 4 GiB. */
#define PLANE_ARGUMENTS(type, name) \
  global type *restrict name, ulong name##_offset, ulong name##_stride
#define PLANE_START(name) name + (name##_offset + FIELD * name##_stride)
#define PLANE_STRIDE(name) FIELDS *(uint) name##_stride

#define ARGUMENTS_1(type, side) PLANE_ARGUMENTS (type, side##0)
#define ARGUMENTS_2(type, side) \
  ARGUMENTS_1 (type, side), PLANE_ARGUMENTS (type, side##1)
#define ARGUMENTS_3(type, side) \
  ARGUMENTS_2 (type, side), PLANE_ARGUMENTS (type, side##2)
#define ARGUMENTS_4(type, side) \
  ARGUMENTS_3 (type, side), PLANE_ARGUMENTS (type, side##3)

/* The first plane stands in for those that a format lacks. */
#define PLANES_1(F, side) F (side##0), F (side##0), F (side##0), F (side##0)
#define PLANES_2(F, side) F (side##0), F (side##1), F (side##0), F (side##0)
#define PLANES_3(F, side) F (side##0), F (side##1), F (side##2), F (side##0)
#define PLANES_4(F, side) F (side##0), F (side##1), F (side##2), F (side##3)
#define IN_LIST(F) PASTE (PLANES_, IN_PLANES) (F, in)
#define OUT_LIST(F) PASTE (PLANES_, OUT_PLANES) (F, out)

/* A kernel's parameter list, and the Block and Params that it amounts to. */
#define KERNEL_ARGUMENTS \
  PASTE (ARGUMENTS_, IN_PLANES) \
  (const uchar, in), PASTE (ARGUMENTS_, OUT_PLANES) (uchar, out), \
      int4 sizes EACH_PARAM (PARAM_ARGUMENT)
#define DECLARE_ARGUMENTS(frames, params) \
  const int2 in_size = RESIZES ? sizes.zw : sizes.xy; \
  const Planes frames##_planes = { { IN_LIST (PLANE_START) }, \
    { OUT_LIST (PLANE_START) }, { IN_LIST (PLANE_STRIDE) }, \
    { OUT_LIST (PLANE_STRIDE) } }; \
  const Block frames = { &frames##_planes, sizes.x, field_rows (sizes.y), \
    sizes.y, in_size.x, field_rows (in_size.y), in_size.y }; \
  const Params params = { 0 EACH_PARAM (PARAM_VALUE) }

#define INSTANTIATE(name) \
  kernel ALREADY_IN_VECTORS void name (KERNEL_ARGUMENTS) \
  { \
    DECLARE_ARGUMENTS (frames, params); \
    VISIT_BLOCKS (name##_visit, frames, params) \
  }
