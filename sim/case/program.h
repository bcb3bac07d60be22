/* The code of a case: compiled, loaded, and matched with the case's arguments. */
#ifndef SIM_CASE_PROGRAM_H
#define SIM_CASE_PROGRAM_H

#include "sim/case/case.h"

#include <ptosim/launch.h>
#include <ptosim/reference.h>

enum { MAX_KERNEL_PARAMETERS = 16, NO_TENSOR = -1 };

struct bound_launch {
    const pto_kernel *kernel;
    int64_t blocks;
    void *packed; /* the kernel's arguments, with all but the tensors in place */
    int tensor[MAX_KERNEL_PARAMETERS]; /* for each parameter, the case's argument or NO_TENSOR */
};

struct program {
    struct bound_launch *launches; /* one for each of the case's */
    guint launch_count;
    /* For each scalar argument, the value that a kernel gets; the kind of others is 0. */
    struct number *numbers;
    void (*reference)(const pto_case *c); /* or NULL */
    GString *identity;                    /* changes when any of the code does */
};

/* The compiler's warnings are appended. The code stays loaded until the process ends. */
struct program *program_load(const struct case_file *spec, bool with_reference, GString *warnings,
                             GError **error);
void program_free(struct program *program);
typedef struct program program_code; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(program_code, program_free)

/* Its first step, and the one that checks and packs the arguments once the kernels are known. */
struct program *program_create(const struct case_file *spec);
bool program_bind(struct program *program, const struct case_file *spec, GError **error);

#endif
