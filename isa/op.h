/* One instruction with its operands checked and its effects worked out. The runtime keeps ops in a
 * cache, so only `data`, a tensor's `address` and `:value` numbers differ from use to use. */
#ifndef ISA_OP_H
#define ISA_OP_H

#include "isa/fault.h"
#include "isa/number.h"
#include "isa/options.h"
#include "isa/rules.h"
#include "isa/work.h"
#include "memory/view.h"

#include <glib.h>
#include <ptosim/issue.h>

struct allocation;
struct form;
struct instruction;
struct latches;

enum { MAX_OPERANDS = 8, MAX_VIEWS = 10, MAX_ACCESSES = 12, MAX_PARAMETERS = 12 };

enum access_mode {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_ATOMIC = 4,     /* with ACCESS_READ and ACCESS_WRITE */
    ACCESS_PARTIAL = 8,    /* a write that may leave some bits of its region as they were */
    ACCESS_CLOBBER = 16,   /* a write that leaves its region undefined: scratch */
    ACCESS_SCALAR = 32,    /* made by the scalar pipe, before the rest of the instruction */
    ACCESS_UNIT_FLAG = 64, /* the hardware orders it with other such accesses to L0C */
    /* A matmul's access that the cube orders after earlier matmuls without a barrier. */
    ACCESS_IN_ORDER = 128
};

struct access {
    struct region region;          /* in an op, a tensor's region counts from the view's address */
    struct allocation *allocation; /* of a tensor; filled in by the runtime */
    enum space space;
    uint8_t mode;
    uint8_t view; /* which of the op's views */
};

struct op {
    const struct instruction *instruction;
    const struct form *form;
    const struct isa_rules *rules;
    pto_dtype dtype; /* the type that the instruction's row was asked for */
    pto_pipe pipe;

    /* Writes the results. It cannot fail, and is NULL if there is nothing to write. */
    void (*compute)(const struct op *op);
    /* Carries undefined bits from sources to results: see isa/flow.h. */
    void (*flow)(const struct op *op, const struct op *marks);
    /* For accesses that depend on data: checks the indices, and appends each `struct access` that
     * `access` could not list, with a tensor's regions counted from its view's address. */
    bool (*locate)(const struct op *op, GArray *accesses, struct fault *fault);

    bool synchronous;  /* the kernel's code goes on only when it is complete */
    bool drains_pipes; /* it starts with a barrier on all pipes */
    bool drains_own_pipe;
    bool crosses_cores; /* it reaches into the buffer of another core of a mixed block */
    bool borrows_flag;  /* it sets and waits for id 0 between V and S itself */
    bool bypasses_l2;
    bool is_part;        /* of a FIFO's instruction, and no call of the kernel's own */
    bool answers_kernel; /* the kernel's code sees a result: a timing-only run cannot skip it */
    /* A scratch or alias fault, after which the run can go on. */
    bool flawed;

    int access_count;
    struct access access[MAX_ACCESSES];

    /* By the operand's position in the form. A family may add views after the last operand. */
    int view_count;
    struct view view[MAX_VIEWS];
    struct allocation *allocation[MAX_VIEWS]; /* of each tensor; filled in by the runtime */
    /* Bit i is set if operand i is a tile that was placed by hand; filled in by the runtime. */
    unsigned placed_by_hand;
    struct placed_tile {
        uint32_t identity;
        int32_t offset;
    } placing[MAX_OPERANDS];
    struct number number[MAX_OPERANDS];
    pto_geometry geometry; /* of the `:image` operand; of the last, if there are two */
    pto_geometry first_geometry;
    uint8_t option[GROUP_COUNT]; /* a pto_option_code, or 0 where the kernel gave none */
    /* The family's own: whatever it worked out once for `compute` to use. */
    int64_t parameter[MAX_PARAMETERS];
    const void *detail;

    struct work work;
    struct latches *latches; /* the core's; only while a row with `uses_latches` is prepared */
};

static inline bool op_has(const struct op *op, enum option_group group, enum pto_option_code code)
{
    return op->option[group] == code;
}

/* As the form names it. */
const char *op_operand_name(const struct op *op, int operand);

/* All that the op may touch, before it runs: one with `locate` may go anywhere in the operands that
 * it does not list. `accesses` has room for MAX_ACCESSES + MAX_VIEWS. Returns how many. */
int op_list_accesses(const struct op *op, struct access *accesses);

/* ---- For a family's prepare: what the instruction touches, and the work it does ---- */

/* Empty regions are dropped, and an op without accesses is not computed. */
/* The valid region of a view. Adds ACCESS_PARTIAL to a write whose region is not exact. */
void op_access(struct op *op, int view, unsigned mode);
/* The first rows x cols of a view. */
void op_access_part(struct op *op, int view, int32_t rows, int32_t cols, unsigned mode);
/* Any bytes in the view's space. */
void op_access_region(struct op *op, int view, struct region region, unsigned mode);

void op_add_pass(struct op *op, struct pass pass);

/* Adds a view of the device's hidden scratch, and returns its index. */
int op_add_hidden_scratch(struct op *op);

#endif
