/* Compiling a C file with $CC, through the cache. */
#ifndef SIM_CASE_COMPILE_H
#define SIM_CASE_COMPILE_H

#include <glib.h>
#include <stdbool.h>

/* The compiler refused the source; the message holds what it said. */
#define COMPILE_ERROR g_quark_from_static_string("ptosim-compile")

struct compile_request {
    const char *source;
    char *const *defines; /* NAME=VALUE, ending with NULL; the caller has checked the names */
    /* A kernel spends its time in ptosim, so optimising it would only delay its result. */
    bool optimise;
    /* These two are added to, also when the compiler need not run. */
    GString *warnings;
    GPtrArray *files; /* the paths of the source and its headers; it owns them */
};

/* Returns the path of a shared library. */
char *compile(const struct compile_request *request, GError **error);

#endif
