/* A record's operands, as one line for people. */
#ifndef SIM_TRACE_OPERANDS_H
#define SIM_TRACE_OPERANDS_H

#include "sim/record/record.h"

enum { OPERANDS_BYTES = 2048 };

/* Writes UTF-8 such as "dst: UB 0x8000 f32 8x64; src: x+0x2000 f32 8x64", and a NUL. Returns where
 * that is. */
char *put_operands(char at[static OPERANDS_BYTES], const struct record *record);

/* "UB", "L0A". */
const char *space_label(enum space space);

#endif
