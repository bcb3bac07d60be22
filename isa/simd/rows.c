#include "isa/instruction.h"

#include <instruction_list.h>

#define DECLARE_ROW(name) extern const struct instruction row_##name PER_LEVEL(row_##name);
INSTRUCTION_LIST(DECLARE_ROW)

#define ROW_ADDRESS(name) &row_##name,
const struct instruction *const instruction_rows[] = {INSTRUCTION_LIST(ROW_ADDRESS) NULL};
