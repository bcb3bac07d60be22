/* Numbers and names as people type them, in files and on the command line. */
#ifndef SIM_FILES_SPELLING_H
#define SIM_FILES_SPELLING_H

#include <glib.h>
#include <ptosim/types.h>

/* 196608, 196_608, 0x30000, 0o17, 0b101, 192KiB, 1.5 MiB, 1e3 or 4096.0. */
bool parse_integer(const char *text, int64_t *value);
bool parse_unsigned(const char *text, uint64_t *value);
/* All of those, and 0.5, 5e-1, inf, -.inf or nan, in any locale. */
bool parse_real(const char *text, double *value);
/* Seconds above 0, or `none` for infinity. */
bool parse_time_limit(const char *text, double *seconds);
/* true, yes or on; false, no or off. */
bool parse_bool(const char *text, bool *value);
/* Our names and those of NumPy, PyTorch and C: f16, float16, fp16, half, PTO_F16. */
bool parse_dtype(const char *text, pto_dtype *dtype);

/* To end a message about a text that is not a number: "; write ...", or "". */
const char *number_advice(const char *text);
/* To end a message about a text that is not a type. The caller frees it. */
char *dtype_advice(const char *text);
/* To end a message about an unknown name: "; did you mean `x`?", or else a list of `names`, which
 * ends with NULL. The caller frees it. */
char *name_advice(const char *text, const char *const *names);

/* Upper and lower case are the same, and so are `-` and `_`. */
bool same_name(const char *a, const char *b);
/* The place of `text` in `names`, which ends with NULL, or -1. */
int name_index(const char *text, const char *const *names);

/* Appends 196608 as "192KiB", and a size that is no whole number of any unit as it is. */
void append_size(GString *text, int64_t bytes);
/* Appends the fewest digits that read back as `value`, in any locale. */
void append_real(GString *text, double value);

#endif
