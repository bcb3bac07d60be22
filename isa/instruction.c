#include "isa/instruction.h"

#include <instruction_list.h>
#include <stdlib.h>

#define ROW_INDEX(name) INDEX_OF_##name,
enum { INSTRUCTION_LIST(ROW_INDEX) ROW_COUNT };

static const struct instruction *const *rows(void)
{
    return *AT_LEVEL(instruction_rows);
}

size_t instruction_count(void)
{
    return ROW_COUNT;
}

const struct instruction *instruction_at(size_t index)
{
    return rows()[index];
}

static int compare_with_row(const void *mnemonic, const void *row)
{
    return strcmp(mnemonic, (*(const struct instruction *const *)row)->mnemonic);
}

const struct instruction *instruction_find(const char *mnemonic)
{
    const struct instruction *const *row =
        bsearch(mnemonic, rows(), ROW_COUNT, sizeof(void *), compare_with_row);
    return row ? *row : NULL;
}

uint32_t instruction_types(const struct instruction *instruction, const struct isa_rules *rules)
{
    return instruction->on_paper && !rules->paper_instructions ? 0 : instruction->types[rules->set];
}

const char *instruction_set_name(enum instruction_set set)
{
    return set == SET_A5 ? "a5" : "a2a3";
}
