/* One recipe in one type and size, repeated by a kernel of one block. */
#ifndef TESTS_BENCH_TRIAL_H
#define TESTS_BENCH_TRIAL_H

#include "tests/bench/operands.h"
#include "tests/bench/recipes.h"

struct trial {
    const struct recipe *recipe;
    pto_dtype dtype;
    struct size size;
};

struct trial_result {
    const char *fault; /* NULL if it ran */
    double seconds;    /* with the barrier that the device needs between two repeats */
    int64_t bytes;     /* of its operands */
    uint64_t digest;   /* of all that it wrote */
};

/* Those that the recipe can be tried in, as for an instruction's row. */
uint32_t recipe_types(const struct recipe *recipe);

struct trial_result trial_time(const struct trial *trial);
struct trial_result trial_digest(const struct trial *trial);

#endif
