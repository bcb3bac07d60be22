/* What every call of the host API shares: the lock, its source line, and the ways that it fails. */
#ifndef SIM_HOST_CALL_H
#define SIM_HOST_CALL_H

#include "sim/host/state.h"
#include "sim/record/phrases.h"

/* Holds the lock until the function returns, and then prints the new diagnostics. */
#define HOST_CALL_AS(name) \
    __attribute__((cleanup(call_leave), unused)) bool in_call = call_enter(name)
#define HOST_CALL() HOST_CALL_AS(__func__)

/* Returns from the caller with the code of a step that failed. */
#define TRY(step) \
    do { \
        aclError failed = (step); \
        if (failed) \
            return failed; \
    } while (0)

bool call_enter(const char *name);
/* For where waiting could never end. If it returns true, call_leave must follow. */
bool call_try_enter(const char *name);
void call_leave(bool *unused);
const struct site *call_site(void);

/* Each sets the thread's message and returns `code`. Most programs drop the code, so a refusal is
 * also a warning. A mistake is an error, which fails the next synchronise call too. */
aclError fail_quietly(aclError code, const char *format, ...) G_GNUC_PRINTF(2, 3);
aclError refuse(aclError code, const char *format, ...) G_GNUC_PRINTF(2, 3);
aclError mistake(aclError code, const char *format, ...) G_GNUC_PRINTF(2, 3);
aclError require_pointer(const void *pointer, const char *what);

/* A diagnostic of the host's. All but `at` and `message` may be NULL. */
struct finding {
    enum fault_code code;
    enum severity severity;
    const struct site *at, *other;
    const char *message, *other_message, *mend;
};

void report(const struct finding *finding);
/* Reports an error, and fails the call with it. */
aclError report_and_fail(aclError code, const struct finding *finding);

/* Both keep an earlier failure. */
void failure_set(struct failure *failure, aclError code, const struct diagnostic *cause);
void failure_move(struct failure *to, struct failure *from);
void failure_clear(struct failure *failure);

#endif
