/* A matrix of elements in one address space: a tile or a tensor, as an instruction sees it. */
#ifndef MEMORY_VIEW_H
#define MEMORY_VIEW_H

#include "memory/dtype.h"
#include "memory/region.h"
#include "memory/space.h"

/* The unit that layouts and instructions are defined in. */
enum { BLOCK_BYTES = 32, BOX_SIDE = 16 };
/* MX scales have boxes of 16 by this. */
enum { SCALE_BOX_SIDE = 2 };

/* An on-chip buffer, and its shadow, has this many spare bytes at its end, and one thread has it
 * at a time. So a loop may load whole vectors past a row's end, and store them back unchanged.
 * Neither holds for global memory. */
enum { ON_CHIP_SLACK_BYTES = 512 };

struct view {
    uint8_t *data;    /* element (0, 0), bound just before the instruction computes */
    uint64_t address; /* of element (0, 0) */
    enum space space;
    pto_dtype dtype;
    pto_layout layout;
    pto_pad pad;
    float pad_value;
    int32_t rows, cols; /* the valid region */
    int32_t capacity_rows, capacity_cols;
    /* Bytes from one row (PTO_ND), column (PTO_DN), column of boxes (PTO_NZ, PTO_NN) or row of
     * boxes (PTO_ZN, PTO_ZZ) to the next. */
    int64_t pitch;
    int32_t box_rows, box_cols; /* 1 x 1 in a plain layout */
    /* Set for a tensor whose five dimensions fold into no matrix with one pitch. */
    bool scattered;
    int64_t shape[5], stride[5]; /* of a tensor, in elements */
};

static inline bool layout_is_fractal(pto_layout layout)
{
    return layout >= PTO_NZ;
}

/* Whether neighbours in a row, rather than in a column, are neighbours in memory. */
static inline bool layout_has_row_lines(pto_layout layout)
{
    return layout == PTO_ND || layout == PTO_NZ || layout == PTO_ZZ;
}

/* In a tensor these are for MX scales. Its strides are then as in PTO_ND and PTO_DN. */
static inline bool layout_is_of_scales(pto_layout layout)
{
    return layout == PTO_ZZ || layout == PTO_NN;
}

/* As kernels write it: "PTO_ND". */
const char *layout_name(pto_layout layout);
pto_layout layout_transposed(pto_layout layout);

/* Fills in the box and the pitch from the space, type, layout and capacity. */
void view_lay_out_tile(struct view *view);

/* The rows and columns that a tensor's five dimensions stand for. They saturate. */
int64_t tensor_rows(const pto_tensor *tensor);
int64_t tensor_cols(const pto_tensor *tensor);
/* The tensor's sizes must fit a view's. The address is left at 0. */
struct view view_of_tensor(const pto_tensor *tensor);

/* Elements from (0, 0) to (row, col), in any layout. For slow paths. */
int64_t view_offset(const struct view *view, int64_t row, int64_t col);

/* The part of a view from (row, col), which starts a box and a byte, with a new valid size. */
struct view view_window(const struct view *view, int32_t row, int32_t col, int32_t rows,
                        int32_t cols);

/* The same bytes with rows and columns swapped. The view is not scattered. */
struct view view_transposed(const struct view *view);

/* A packed matrix in memory of the caller's own. */
struct view view_of_bytes(void *data, pto_dtype dtype, pto_layout layout, int32_t rows,
                          int32_t cols);

/* The least region that holds the valid elements; in a fractal layout it takes in the rest of the
 * boxes at the edge. For a scattered tensor it is the whole span. */
struct region view_region(const struct view *view);
/* Whether view_region holds nothing but valid elements. */
bool view_region_is_exact(const struct view *view);
/* From element (0, 0) to the end of the tile's capacity. */
struct region view_capacity_region(const struct view *view);

/* Calls `visit` with each matrix that a tensor is made of, and where its corner is in the whole:
 * once, unless the tensor is scattered. */
void view_each_matrix(const struct view *view,
                      void (*visit)(const struct view *part, int32_t row, int32_t col,
                                    void *context),
                      void *context);

static inline bool view_is_empty(const struct view *view)
{
    return view->rows == 0 || view->cols == 0;
}

static inline void *view_row(const struct view *view, int64_t row)
{
    return view->data + row * view->pitch;
}

#endif
