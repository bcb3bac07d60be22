/* Turns any bytes into a kernel of instructions, flags and scalar accesses, and runs it. Most
 * operands are plausible, so that calls get past the first checks; some are anything at all. */
#ifndef TESTS_SUPPORT_CALLS_H
#define TESTS_SUPPORT_CALLS_H

#include <stddef.h>
#include <stdint.h>

/* Returns how many instructions were accepted, or -1 after printing what must never happen: a
 * crash, a hang, or a diagnostic with no text. */
int64_t run_calls(const uint8_t *bytes, size_t count);
/* Frees the machines that the runs share. */
void end_calls(void);

#endif
