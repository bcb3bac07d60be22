/* The text of a kernel's source, for quoting. */
#ifndef SIM_RECORD_SOURCE_H
#define SIM_RECORD_SOURCE_H

/* The lines of a file as valid UTF-8, without their ends and with no control character but tabs;
 * NULL if it cannot be read. Free it with g_strfreev. */
char **source_lines(const char *file);
/* One of them, counted from 1, or NULL. Free it with g_free. */
char *source_line(const char *file, int line);

/* A name that tells nothing of the host: the path below `folder`, which may be NULL, or else the
 * last part. Free it with g_free. */
char *source_name(const char *file, const char *folder);

#endif
