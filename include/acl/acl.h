/* The host API, under the names and numbers that Ascend programs use. Any thread may call it.
 * docs/host.md describes how it behaves. */
#ifndef PTOSIM_ACL_H
#define PTOSIM_ACL_H

#include <acl/acl_base.h>
#include <acl/acl_rt.h>

/* The configuration file must exist if it is named, and is not read. */
PTO_API aclError aclInit(const char *config_path);
/* Runs what is still queued, lists leaks and frees everything. aclInit may follow. */
PTO_API aclError aclFinalize(void);
/* Finalises when it has been called as often as aclInit. `remaining` may be NULL. */
PTO_API aclError aclFinalizeReference(uint64_t *remaining);

/* Why this thread's last call failed, or NULL. Each message is returned once, and stays valid until
 * the thread asks again. */
PTO_API const char *aclGetRecentErrMsg(void);

#endif
