/* What the functions of <ptosim/kernels.h> share. */
#ifndef KERNELS_HOST_LAUNCHING_H
#define KERNELS_HOST_LAUNCHING_H

#include <ptosim/kernel.h>
#include <ptosim/kernels.h>

/* Returns from the caller, with a message, unless its arguments meet the condition. */
#define REQUIRE(condition, wanted) \
    do { \
        if (!(condition)) \
            return refuse_arguments(__func__, wanted); \
    } while (0)

aclError refuse_arguments(const char *function, const char *wanted);

/* Whether every size is at least `least` and fits 31 bits, and their product fits 46. */
#define SIZES_FIT(least, ...) \
    sizes_fit(least, (const int64_t[]){__VA_ARGS__}, \
              sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))
bool sizes_fit(int64_t least, const int64_t *sizes, size_t count);

/* 1 if there is no device, so that the launch reports that. */
int64_t vector_cores(void);
int64_t cube_cores(void);

/* Waits for the stream, frees the workspace, and gives the first error. */
aclError finish_with_workspace(aclError launched, void *workspace, aclrtStream stream);

#endif
