/* The folder of compiled kernels. Only its user can enter it, and its files appear whole, so runs
 * share it without locks. */
#ifndef SIM_CASE_CACHE_H
#define SIM_CASE_CACHE_H

#include <glib.h>
#include <stdbool.h>

enum { CACHE_MAX_BYTES = 256 << 20, CACHE_MAX_FILES = 2048 };

/* Makes it if need be. */
char *cache_folder(GError **error);
/* Marks a file as just used. Returns false if it is gone. */
bool cache_touch(const char *path);
/* Deletes the files that were used longest ago, if there are too many or they are too large. */
void cache_trim(const char *folder);

#endif
