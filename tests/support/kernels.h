/* Running a kernel of the same file on a machine, with no streams, and reading its diagnostics. */
#ifndef TESTS_SUPPORT_KERNELS_H
#define TESTS_SUPPORT_KERNELS_H

#include "sim/runtime/machine.h"
#include "tests/support/test.h"

#include <ptosim/kernel.h>

/* Replaces the last machine and all its tensors. `settings` is as for device_load. */
void start_machine_with(const char *name, const char *const *settings,
                        struct machine_options options);
void start_machine(const char *name);
struct machine *test_machine(void);

/* A tensor of zeros, or one that is not yet defined. */
pto_tensor new_tensor(pto_dtype dtype, int64_t rows, int64_t cols);
pto_tensor new_undefined_tensor(pto_dtype dtype, int64_t rows, int64_t cols);
/* An f32 tensor in which each element holds its place in row order. */
pto_tensor new_counting_tensor(int64_t rows, int64_t cols);
/* Where the test reads and writes a tensor. */
void *tensor_data(pto_tensor tensor);

/* RUN_KERNEL(name, blocks, arguments...). The result lasts until the next run. */
#define RUN_KERNEL(name, blocks, ...) \
    run_kernel(pto_kernel_##name(), blocks, &(struct pto_packed_##name){__VA_ARGS__})
const struct launch_result *run_kernel(const pto_kernel *kernel, int64_t blocks,
                                       const void *arguments);

/* Not even a warning. */
#define assert_clean(result) check_clean(result, __FILE__, __LINE__)
/* Gives the first diagnostic with this code that has `text` anywhere in its printed form. */
#define assert_reports(result, code, text) check_reports(result, code, text, __FILE__, __LINE__)
void check_clean(const struct launch_result *result, const char *file, int line);
const struct diagnostic *check_reports(const struct launch_result *result, enum fault_code code,
                                       const char *text, const char *file, int line);

/* For a loop over both built-in chips. */
extern const char *const both_devices[2];

#endif
