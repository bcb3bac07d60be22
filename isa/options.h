/* The groups and names of the options in <ptosim/options.h>. */
#ifndef ISA_OPTIONS_H
#define ISA_OPTIONS_H

#include <ptosim/options.h>

/* clang-format off */
/* A form names a group in lower case and in brackets: [round]. */
#define OPTION_GROUPS(X) \
    X(ROUND) X(SAT) X(SET_CTRL) X(CMP) X(ATOMIC) X(PRECISION) X(PHASE) X(RELU) X(TF32) \
    X(ACC_TO_VEC) X(CACHE) X(INDEXING) X(OOB) X(CONFLICT) X(EXEC) X(AXIS) X(PATTERN) X(FILL) \
    X(FILL_WITH) X(PIECES) X(COUNTING) X(TRIANGLE) X(ROUNDS) X(BYTE) X(EXHAUSTED) X(FMATRIX) \
    X(QUANT) X(SCALE_ALG) X(STORE_MODE) X(INTERLEAVE) X(OUT_TYPE) X(SPLIT) X(CORES) X(SYNC_MODE) \
    X(FORMAT)

#define OPTION_GROUP(name) GROUP_##name,
enum option_group { OPTION_GROUPS(OPTION_GROUP) GROUP_COUNT };
/* clang-format on */

enum option_group option_group(enum pto_option_code code);
/* As kernels write it: "PTO_CAST_RINT". */
const char *option_name(enum pto_option_code code);
/* In upper case. */
const char *option_group_name(enum option_group group);

#endif
