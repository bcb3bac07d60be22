/* The operand lists that an instruction accepts, parsed from its row. */
#ifndef ISA_FORM_H
#define ISA_FORM_H

#include "isa/instruction.h"

enum role {
    ROLE_TILE,
    ROLE_GM,
    ROLE_VALUE,
    ROLE_INT,
    ROLE_IMAGE,
    ROLE_FIFO,
    ROLE_COUNTS,
    ROLE_POINTER
};

struct form {
    int index; /* among the row's forms */
    int count;
    struct {
        char name[16];
        enum role role;
    } operand[MAX_OPERANDS];
    int typed;        /* the operand whose type the row lists, or -1 */
    uint64_t options; /* bit g is enum option_group g */
};

enum { MAX_FORMS = 10 };

struct forms {
    int count;
    struct form form[MAX_FORMS];
};

const struct forms *instruction_forms(const struct instruction *instruction);

static inline pto_operand_kind operand_kind(uint64_t kinds, int operand)
{
    return operand < 16 ? (pto_operand_kind)(kinds >> (4 * operand) & 15) : PTO_OPERAND_END;
}

/* The first form that takes operands of these kinds, packed as for pto_issue. */
const struct form *form_match(const struct instruction *instruction, uint64_t kinds,
                              struct fault *fault);

/* The position of the operand with this name, or -1. */
int form_find(const struct form *form, const char *name);

/* Appends "TLOAD(dst, pto_tensor gm)". In full it has the options too, and a star on the operand
 * whose type counts. */
void form_describe(GString *text, const struct instruction *instruction, const struct form *form,
                   bool in_full);

#endif
