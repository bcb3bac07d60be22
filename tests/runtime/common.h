#ifndef TESTS_RUNTIME_COMMON_H
#define TESTS_RUNTIME_COMMON_H

#include "tests/support/kernels.h"

#define SYNC(from, to) (set_flag(from, to, EVENT_ID0), wait_flag(from, to, EVENT_ID0))

/* Runs the statement that follows on a new machine of each built-in chip. */
#define ON_BOTH_DEVICES(index) \
    for (int index = 0; index < 2 && (start_machine(both_devices[index]), true); index++)

/* Every element is `factor` times its place in row order. */
static inline void assert_counts_times(pto_tensor tensor, float factor)
{
    const float *values = tensor_data(tensor);
    for (int64_t i = 0; i < pto_rows(tensor) * pto_cols(tensor); i++)
        if (values[i] != factor * (float)i)
            fail_msg("element %ld is %g, not %g", (long)i, values[i], factor * (float)i);
}

#endif
