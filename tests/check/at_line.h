/* For generated programs, each of whose steps needs a source line of its own. */
#ifndef TESTS_CHECK_AT_LINE_H
#define TESTS_CHECK_AT_LINE_H

#include <ptosim/kernel.h>

#define PROGRAM_FILE "program"

/* AT_LINE(line, TADD, c, a, b) */
#define AT_LINE(line, mnemonic, ...) \
    pto_issue(#mnemonic, PROGRAM_FILE, line, PTO_KINDS_(__VA_ARGS__), \
              PTO_OPERANDS_(PTO_COPIES_(__VA_ARGS__)))

#define GET_AT_LINE(line, x, row, col) \
    pto_read_float((pto_operand_kind)PTO_KIND_(x), PTO_COPY_(x), row, col, PROGRAM_FILE, line)
#define SET_AT_LINE(line, x, row, col) \
    pto_write((pto_operand_kind)PTO_KIND_(x), PTO_COPY_(x), row, col, PTO_OPERAND_REAL, \
              PTO_COPY_(1.0), PROGRAM_FILE, line)

#endif
