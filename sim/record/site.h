/* A place in a kernel's source that issues one kind of thing. */
#ifndef SIM_RECORD_SITE_H
#define SIM_RECORD_SITE_H

#include <stdint.h>

/* There is one for each name, file and line, and it lasts as long as the process. */
struct site {
    const char *name; /* "TADD", "wait_flag", "aclrtMemcpy" */
    const char *file; /* empty where it is not known */
    int line;
    /* Counts up from 0, for tables. It depends on the threads' timing, so no result may. */
    uint32_t index;
};

/* Safe on any thread. */
const struct site *site_intern(const char *name, const char *file, int line);

/* By file, line and name. */
int site_compare(const struct site *a, const struct site *b);

#endif
