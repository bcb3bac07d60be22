/* A kernel and cases that the command's tests share. */
#ifndef TESTS_CLI_SAMPLES_H
#define TESTS_CLI_SAMPLES_H

#include "tests/support/command.h"

#include <jansson.h>

enum { SAMPLE_ROWS = 64, SAMPLE_COLS = 64, SAMPLE_ELEMENTS = SAMPLE_ROWS * SAMPLE_COLS };
enum { LOAD_LINE = 16, MULTIPLY_LINE = 17 };

#define SAMPLE_TYPE "dtype: f32, shape: [64, 64]"

/* Enters a new folder with scale.c, in which out = x * factor. Its defines are ROWS, the rows of a
 * tile; RACY, which drops the flags; and FIRST, a statement to run first. want.bin holds 0, 0.5, 1
 * and so on, and case.yaml compares `out` with it. */
void enter_sample(void);
/* Writes case.yaml: x is 0, 1, 2 and so on, and `out` has these keys besides its type. */
void write_case(const char *out_keys, const char *more_lines);

/* The value at a path such as "outputs.out.digest" or "lines.0" in what a command printed. It lasts
 * until the next call. NULL if there is none. */
const json_t *json_at(const struct outcome *outcome, const char *path);
#define text_at(outcome, path) json_string_value(json_at(outcome, path))
#define integer_at(outcome, path) json_integer_value(json_at(outcome, path))

#define assert_refused(outcome, message) assert_contains(assert_status(outcome, 2)->err, message)

#endif
