/* What a host program can ask of the simulator itself. */
#ifndef PTOSIM_PTOSIM_H
#define PTOSIM_PTOSIM_H

#include <acl/acl.h>
#include <ptosim/compare.h>

PTO_API const char *pto_version(void);

/* The rest count from aclInit. After aclFinalize they keep their last values, with the leaks. */

/* The simulated clock. It moves only while the host waits for the device or polls it. */
PTO_API double pto_elapsed_cycles(void);
PTO_API double pto_elapsed_us(void);

/* Distinct diagnostics. `code` is a name such as "race", or NULL for all. */
PTO_API int64_t pto_error_count(const char *code);
PTO_API int64_t pto_warning_count(const char *code);

#endif
