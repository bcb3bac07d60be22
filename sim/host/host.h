/* The host runtime as the command drives it. Memory, streams and launches go through <acl/acl.h>
 * and pto_launch, as in any host program, and aclFinalize ends the run. */
#ifndef SIM_HOST_HOST_H
#define SIM_HOST_HOST_H

#include "sim/host/log.h"
#include "sim/runtime/machine.h"

/* In place of aclInit and aclrtSetDevice. It reads no environment variable and prints nothing;
 * diagnostics go to the log, and aclFinalize frees what is left without calling it a leak. The
 * device must last until then. */
void host_start(const struct device *device, const struct machine_options *options);

/* Sets `threads` and `limit_seconds` from PTOSIM_THREADS and PTOSIM_LIMIT where those are set, and
 * the CPU level from PTOSIM_SIMD. */
bool host_read_environment(struct machine_options *options, GError **error);

/* These last until aclFinalize. Use them while no other thread calls the runtime. */
struct machine *host_machine(void);
const struct run_log *host_log(void);
/* For naming an allocation, or for reading and writing its `data` at no simulated cost and past L2.
 * A writer also calls defined_mark. */
struct allocation *host_allocation(const void *device_pointer);

/* The kernels (const pto_kernel *) that this thread registers between the two calls, as a dlopen
 * does. The caller owns the array. */
void host_collect_kernels(void);
GPtrArray *host_collected_kernels(void);

#endif
