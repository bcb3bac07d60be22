/* Running the built command as a user would, in a folder that the program deletes at its end. */
#ifndef TESTS_SUPPORT_COMMAND_H
#define TESTS_SUPPORT_COMMAND_H

#include "tests/support/test.h"

#define PTOSIM_PATH BUILD_DIR "/bin/ptosim"

/* It lasts until the next program runs. */
struct outcome {
    int status; /* or 128 plus the signal that ended it */
    char *out, *err;
};

/* Makes an empty folder the working directory. All of a program's folders share a compile cache,
 * which is not the user's. */
void enter_new_folder(void);

/* Both make the folders that are missing. */
void write_text(const char *path, const char *format, ...) G_GNUC_PRINTF(2, 3);
void write_bytes(const char *path, const void *bytes, size_t count);
/* It lasts until the next call. */
const char *read_text(const char *path);
bool file_exists(const char *path);

/* ptosim("run", "case.yaml", "--json") */
#define ptosim(...) run_program((const char *const[]){PTOSIM_PATH __VA_OPT__(, ) __VA_ARGS__, NULL})
/* Runs a line in sh, where `ptosim` is the built command. */
#define shell(line) run_program((const char *const[]){"sh", "-c", line, NULL})
const struct outcome *run_program(const char *const *arguments);

/* Prints the output if the status is another. Returns the outcome. */
#define assert_status(outcome, wanted) check_status(outcome, wanted, __FILE__, __LINE__)
const struct outcome *check_status(const struct outcome *outcome, int wanted, const char *file,
                                   int line);

#endif
