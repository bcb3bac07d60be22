/* How much an instruction asks of the hardware, in terms that name no instruction. The device file
 * prices each unit. */
#ifndef ISA_WORK_H
#define ISA_WORK_H

#include <ptosim/types.h>

/* clang-format off */
/* X(name, key in the device file) */
#define VECTOR_UNITS(X) \
    X(ADD, "add")                   /* add, subtract, max, min */ \
    X(MUL, "multiply") \
    X(MUL_ADD, "multiply_add") \
    X(LOGIC, "logic")               /* and, or, not, shifts, abs, relu */ \
    X(DIV, "divide") \
    X(EXP, "exp") \
    X(LOG, "log") \
    X(SQRT, "sqrt") \
    X(RSQRT, "rsqrt") \
    X(COMPARE, "compare") \
    X(SELECT, "select") \
    X(CONVERT, "convert")           /* counted in the wider type */ \
    X(COPY, "copy") \
    X(FILL, "fill") \
    X(BROADCAST, "broadcast")       /* one element to a block; counted as written */ \
    X(REDUCE, "reduce")             /* a repeat to one element */ \
    X(REDUCE_BLOCKS, "reduce_blocks") /* each block to one element */ \
    X(REDUCE_PAIRS, "reduce_pairs") \
    X(TRANSPOSE, "transpose") \
    X(COMPRESS, "compress")         /* gather by mask; counted as read */ \
    X(GATHER, "gather") \
    X(GATHER_BLOCKS, "gather_blocks") \
    X(SORT, "sort")                 /* counted in values */ \
    X(MERGE, "merge")               /* counted in records, as PTO_U64 */

#define PATH_UNITS(X) \
    X(GM_TO_VEC, "gm_to_vec") X(GM_TO_MAT, "gm_to_mat") X(GM_TO_MAT_FRACTAL, "gm_to_mat_fractal") \
    X(VEC_TO_GM, "vec_to_gm") X(MAT_TO_GM, "mat_to_gm") X(ACC_TO_GM, "acc_to_gm") \
    X(MAT_TO_LEFT, "mat_to_left") X(MAT_TO_RIGHT, "mat_to_right") \
    X(MAT_TO_RIGHT_TRANSPOSED, "mat_to_right_transposed") X(IMG2COL, "img2col") \
    X(MAT_TO_SCALE, "mat_to_scale") X(MAT_TO_BIAS, "mat_to_bias") \
    X(MAT_TO_SCALING, "mat_to_scaling") X(MAT_FILL, "mat_fill") X(ACC_TO_MAT, "acc_to_mat") \
    X(ACC_TO_VEC, "acc_to_vec") X(VEC_TO_MAT, "vec_to_mat")

#define UNIT_NAME(name, key) UNIT_##name,
enum __attribute__((packed)) unit {
    VECTOR_UNITS(UNIT_NAME)
    PATH_UNITS(UNIT_NAME)
    UNIT_MATMUL,
    UNIT_MATMUL_TF32,
    UNIT_SCALAR_LOOP,   /* the scalar unit reads, computes and writes each element */
    UNIT_SCALAR_ACCESS, /* one scalar read or write */
    UNIT_PREFETCH,      /* the off-core engine pulls global memory into L2 */
    UNIT_COUNT,
    UNIT_FIRST_PATH = UNIT_GM_TO_VEC
};
/* clang-format on */

/* One trip of rows x cols elements through a unit. On a path they are counted as written. */
struct pass {
    enum unit unit;
    pto_dtype dtype;
    /* Bit i is op->view[i]: the tiles streamed in step, whose addresses decide bank conflicts. */
    uint16_t reads, writes;
    int32_t rows, cols;
    int32_t depth; /* k of a matmul; the input rows that one img2col box spans */
    int32_t times; /* how often it runs, each waiting for the one before; 0 is once */
};

enum { MAX_PASSES = 8 };

/* The passes run one after another. */
struct work {
    int count;
    struct pass pass[MAX_PASSES];
};

#endif
