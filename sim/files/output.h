/* Files that are written whole or not at all. Until the commit the bytes go to a file without a
 * name, so a full disk, Ctrl-C or a kill leaves an earlier file as it was. */
#ifndef SIM_FILES_OUTPUT_H
#define SIM_FILES_OUTPUT_H

#include "sim/files/error.h"

#include <stdio.h>

struct output;

/* Fails at once if the folder is missing or read-only. A link is followed. A pipe or a device, such
 * as /dev/stdout, is written directly. */
struct output *output_open(const char *path, GError **error);
/* The same for an output that output_restart can empty. A pipe gets its bytes at the commit. */
struct output *output_open_restartable(const char *path, GError **error);
void output_restart(struct output *output);
/* Errors in writing to it need no checks: the commit reports them. */
FILE *output_stream(const struct output *output);
/* Each of these two frees the output. The second accepts NULL. */
bool output_commit(struct output *output, GError **error);
void output_abandon(struct output *output);

bool output_write_file(const char *path, const void *bytes, size_t size, GError **error);

#endif
