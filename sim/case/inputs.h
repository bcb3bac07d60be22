/* What a compiled library or a result depends on, as digests. */
#ifndef SIM_CASE_INPUTS_H
#define SIM_CASE_INPUTS_H

#include <glib.h>
#include <stdbool.h>

/* Covers the command line, the programs that it names, the variables that steer a compiler, the
 * working directory, the source and ptosim itself. The first `compiler_words` words are $CC. */
char *inputs_key(char *const *command, guint compiler_words, const char *source);

/* The files in a rule that the compiler wrote for make. */
char **inputs_parse_rule(const char *rule);

/* Covers the key and the bytes of the files and the library. NULL if one cannot be read. */
char *inputs_seal(const char *key, char *const *files, const char *library);

/* Covers a text, ptosim itself, and the last change to each of `files`, which may be NULL. */
char *inputs_fingerprint(const char *text, char *const *files);

/* Whether a file was written after a time from g_get_real_time. */
bool inputs_changed_since(char *const *files, int64_t microseconds);

#endif
