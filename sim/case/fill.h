/* Values that a case asks for in place of a file. An element depends on the rule and its own index
 * alone, so a fill has the same bits on every host, however it is split. */
#ifndef SIM_CASE_FILL_H
#define SIM_CASE_FILL_H

#include "isa/level.h"
#include "isa/number.h"

enum fill_kind { FILL_NONE, FILL_CONSTANT, FILL_UNIFORM, FILL_NORMAL, FILL_INTEGERS, FILL_IOTA };

struct fill {
    enum fill_kind kind;
    /* The constant; the ends of a range; the mean and the deviation; the start and the step. */
    struct number first, second;
    uint64_t seed;
};

/* A range of FILL_UNIFORM lacks its upper end until it is rounded to the type, and one of
 * FILL_INTEGERS has it. Only floating-point types take FILL_UNIFORM and FILL_NORMAL.
 * 0 threads is one for each CPU. */
void fill_elements(const struct fill *fill, pto_dtype dtype, void *data, int64_t count,
                   int threads);

/* The same for `count` elements from an index that is a multiple of FILL_RUN_ELEMENTS. */
enum { FILL_RUN_ELEMENTS = 1024 };
void fill_part(const struct fill *fill, pto_dtype dtype, void *data, int64_t first, int64_t count)
    PER_LEVEL(fill_part);

#endif
