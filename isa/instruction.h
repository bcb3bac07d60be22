/* The instruction table. Its rows stand in isa/families/, beside their arithmetic; the build
 * gathers them, and makes the macros of <ptosim/kernel.h> from them. */
#ifndef ISA_INSTRUCTION_H
#define ISA_INSTRUCTION_H

#include "isa/level.h"
#include "isa/op.h"

/* Sets of element types. */
#define TYPE_BIT(name) (UINT32_C(1) << PTO_##name)
enum {
    F32 = TYPE_BIT(F32),
    F16 = TYPE_BIT(F16),
    BF16 = TYPE_BIT(BF16),
    I8 = TYPE_BIT(I8),
    U8 = TYPE_BIT(U8),
    I16 = TYPE_BIT(I16),
    U16 = TYPE_BIT(U16),
    I32 = TYPE_BIT(I32),
    U32 = TYPE_BIT(U32),
    I64 = TYPE_BIT(I64),
    U64 = TYPE_BIT(U64),
    F8E4M3 = TYPE_BIT(F8E4M3),
    F8E5M2 = TYPE_BIT(F8E5M2),
    F8E8M0 = TYPE_BIT(F8E8M0),
    HIF8 = TYPE_BIT(HIF8),
    F4E2M1 = TYPE_BIT(F4E2M1),
    F4E1M2 = TYPE_BIT(F4E1M2),
    I4 = TYPE_BIT(I4),
    FLOATS = F32 | F16 | BF16,
    INT8S = I8 | U8,
    INT16S = I16 | U16,
    INT32S = I32 | U32,
    INT64S = I64 | U64,
    INTS = INT8S | INT16S | INT32S,
    FLOAT8S = F8E4M3 | F8E5M2 | HIF8,
    FLOAT4S = F4E2M1 | F4E1M2,
    ANY_TYPE = FLOATS | INTS | INT64S | FLOAT8S | F8E8M0 | FLOAT4S | I4
};

#define ON(pipe) (1U << PIPE_##pipe)

/* What the instructions of one driver have in common. */
struct family {
    const char *name; /* a heading of the reference */
    /* Checks the operands, then fills in the op's accesses, work, `compute` and `flow`. It may
     * not look at `data`, a tensor's address or a `:value`. NULL for the instructions that the
     * runtime carries out itself. */
    bool (*prepare)(struct op *op, struct fault *fault);
    /* Where two forms take the same kinds of operand: which one a call means. May be NULL. */
    const struct form *(*choose_form)(const struct form *matched, void *const *operands);
    const char *constraints; /* sentences for the reference */
};

struct instruction {
    const char *mnemonic;
    const struct family *family;
    /* "dst src s:value [precision] | dst s:value src". An operand is a tile unless it is marked
     * :gm (a tensor), :value (a number used as data), :int (a number that shapes the instruction),
     * :image, :fifo, :counts or :pointer. A star marks the operand whose type `types` lists, if
     * that is not the first tile or tensor: "dst src*". */
    const char *forms;
    uint32_t types[SET_COUNT]; /* none where the set lacks the instruction */
    unsigned pipes;            /* those it may run on; the op starts with the lowest; 0 is V */
    const char *meaning;
    const char *constraints; /* beyond the family's; may be NULL */
    const void *detail;      /* the family's own description of this row */
    bool on_paper;           /* no chip has it: `types` holds only where a device enables it */
    bool uses_latches;       /* it reads or sets registers of the core, so it is never cached */
    /* How many leading operands the call changes in place: 0, 1 or 2. The build reads this, so it
     * comes first in a row. */
    int changes;
};

/* INSTRUCTION(TADD, .family = ..., ...); it must start its line. */
#define INSTRUCTION(name, ...) \
    extern const struct instruction row_##name PER_LEVEL(row_##name); \
    const struct instruction row_##name = {.mnemonic = #name, __VA_ARGS__}

extern const struct instruction *const instruction_rows[] PER_LEVEL(instruction_rows);

/* The rows of the chosen CPU level, sorted by mnemonic. */
size_t instruction_count(void);
const struct instruction *instruction_at(size_t index);
const struct instruction *instruction_find(const char *mnemonic);
/* The types that a device with these rules takes; none if it lacks the instruction. */
uint32_t instruction_types(const struct instruction *instruction, const struct isa_rules *rules);

#endif
