/* The values that kernels and host programs pass to ptosim. */
#ifndef PTOSIM_TYPES_H
#define PTOSIM_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define PTO_API extern "C" __attribute__((visibility("default")))
#else
#define PTO_API extern __attribute__((visibility("default")))
#endif

typedef enum __attribute__((packed)) pto_dtype {
    PTO_F32,
    PTO_F16,
    PTO_BF16,
    PTO_I8,
    PTO_U8,
    PTO_I16,
    PTO_U16,
    PTO_I32,
    PTO_U32,
    PTO_I64,
    PTO_U64,
    PTO_F8E4M3,
    PTO_F8E5M2,
    PTO_F8E8M0,
    PTO_HIF8,
    /* Sizes of 4-bit types count elements. The even element is the low nibble. */
    PTO_F4E2M1,
    PTO_F4E1M2,
    PTO_I4,
    /* For files and comparison only: no instruction takes these. */
    PTO_F64,
    PTO_C64,
    PTO_C128,
    PTO_DTYPE_COUNT
} pto_dtype;

typedef enum __attribute__((packed)) pto_buffer {
    PTO_VEC,
    PTO_MAT,
    PTO_LEFT,
    PTO_RIGHT,
    PTO_ACC,
    PTO_BIAS,
    PTO_SCALING,
    PTO_LEFT_SCALE,
    PTO_RIGHT_SCALE,
    PTO_BUFFER_COUNT
} pto_buffer;

/* In a fractal layout the first letter orders the boxes and the second the elements of a box:
 * Z by rows, N by columns. */
typedef enum __attribute__((packed)) pto_layout {
    PTO_DEFAULT_LAYOUT,
    PTO_ND, /* row-major */
    PTO_DN, /* column-major */
    PTO_NZ,
    PTO_ZN,
    PTO_ZZ,
    PTO_NN,
    PTO_LAYOUT_COUNT
} pto_layout;

typedef enum __attribute__((packed)) pto_pad {
    PTO_PAD_NONE,
    PTO_PAD_ZERO,
    PTO_PAD_MIN,
    PTO_PAD_MAX,
    PTO_PAD_CUSTOM, /* the tile's pad_value */
    PTO_PAD_COUNT
} pto_pad;

/* The pipes of a vector core come first. */
typedef enum pto_pipe {
    PIPE_S,
    PIPE_V,
    PIPE_MTE2,
    PIPE_MTE3,
    PIPE_M,
    PIPE_MTE1,
    PIPE_FIX,
    PIPE_ALL
} pto_pipe;

typedef enum pto_kernel_kind { PTO_VECTOR, PTO_CUBE, PTO_MIXED } pto_kernel_kind;

/* A rectangle in an on-chip buffer. Copies name the same bytes. Make one with PTO_TILE. */
typedef struct pto_tile {
    pto_dtype dtype;
    pto_buffer where;
    pto_layout layout;
    pto_pad pad;
    float pad_value;
    int32_t rows, cols;
    int32_t valid[2];
    int32_t origin[2]; /* where TSUBVIEW put the valid region's corner */
    int32_t offset;    /* bytes, when `room` is 0 */
    uint32_t room;     /* names the room that the tile gets at first use; 0 after TASSIGN */
    uint32_t identity; /* of its PTO_TILE; a view has its source's */
} pto_tile;

/* A view of global memory, with strides in elements. Make one with PTO_TENSOR. */
typedef struct pto_tensor {
    void *data;
    int64_t shape[5];
    int64_t stride[5];
    pto_dtype dtype;
    pto_layout layout;
    /* A window may leave its tensor as long as nothing is accessed through it. */
    bool outside;
    int32_t corner[2];
    int32_t parent[2];
} pto_tensor;

/* The end of one instruction, for later instructions of the same core. Zero waits for nothing. */
typedef struct pto_event {
    uint32_t lane;
    uint32_t position;
} pto_event;

/* The records that an exhausted TMRGSORT took from each list. */
typedef struct pto_merge_counts {
    uint16_t taken[4];
} pto_merge_counts;

#endif
