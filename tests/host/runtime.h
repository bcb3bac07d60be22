/* A fresh runtime for each test, with its diagnostics kept in the log, and work to give it. */
#ifndef TESTS_HOST_RUNTIME_H
#define TESTS_HOST_RUNTIME_H

#include "sim/host/host.h"
#include "tests/support/test.h"

#include <ptosim/kernel.h>
#include <ptosim/ptosim.h>

/* The kernels work on rows of this many floats. */
enum { ROW = 256, ROW_BYTES = ROW * sizeof(float), MIB = 1 << 20 };

#define assert_ok(call) assert_int_equal(call, ACL_SUCCESS)

/* Each ends the runtime before it. `setting` is as for device_load, or NULL. */
void start_runtime_on(const char *name, const char *setting);
void start_runtime(void);
/* On one thread, since launches that race would race on the host too. */
void start_runtime_for_races(void);
void stop_runtime(void);

aclrtStream new_stream(void);
aclrtEvent recorded_event(aclrtStream stream);
/* Device memory is set to zero. */
float *new_device_memory(size_t bytes);
float *new_pinned_memory(size_t bytes);
float *new_managed_memory(size_t bytes);
/* With a synchronous copy. */
float read_float(const float *data);

/* to = from + constant, and to = constant. */
aclError launch_add(aclrtStream stream, float *to, const float *from, int64_t rows, float constant);
aclError launch_fill(aclrtStream stream, pto_tensor to, float constant);
pto_tensor rows_of(float *data, int64_t rows);

/* Simulated microseconds until the context's streams are done. */
double time_to_finish(void);

/* All diagnostics so far, as they would be printed. It lasts until the next call. */
const char *diagnostics_text(void);
#define assert_no_diagnostics() assert_string_equal(diagnostics_text(), "")

#endif
