/* The errors of input and output files. */
#ifndef SIM_FILES_ERROR_H
#define SIM_FILES_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define FILES_ERROR g_quark_from_static_string("ptosim-files")

/* Sets "path: message" and returns false. */
bool file_fail(GError **error, const char *path, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The same for errno: "path: cannot read: No such file or directory". */
bool file_fail_errno(GError **error, const char *path, const char *verb);

#endif
