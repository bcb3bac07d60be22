/* What is wrong with a kernel, as a code and a sentence. */
#ifndef ISA_FAULT_H
#define ISA_FAULT_H

#include <stdbool.h>

#define FAULT_CODES(X) \
    X(RACE, "race") \
    X(DEADLOCK, "deadlock") \
    X(FLAG, "flag") \
    X(PIPE, "pipe") \
    X(BOUNDS, "bounds") \
    X(CAPACITY, "capacity") \
    X(ALIGNMENT, "alignment") \
    X(SHAPE, "shape") \
    X(TYPE, "type") \
    X(SCRATCH, "scratch") \
    X(ALIAS, "alias") \
    X(UNDEFINED, "undefined") \
    X(CACHE, "cache") \
    X(HOST, "host") \
    X(CRASH, "crash") \
    X(LIMIT, "limit")

enum fault_code {
#define FAULT_CODE(name, text) FAULT_##name,
    FAULT_CODES(FAULT_CODE) FAULT_CODE_COUNT
};

struct fault {
    enum fault_code code;
    char message[400]; /* what happened: the operand, its value and the limit */
    char mend[240];    /* what to do, or empty */
};

const char *fault_code_name(enum fault_code code);

/* Both return false, so that a check can end with `return fault_set(...)` or, to add the mend,
 * `return fault_set(...) || fault_mend(...)`. */
bool fault_set(struct fault *fault, enum fault_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
bool fault_mend(struct fault *fault, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

#endif
