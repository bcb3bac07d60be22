/* The driver of the instructions that compute each element of dst from one element of each source.
 * A row's `detail` is a `struct lanewise`, and its family decides which elements those are. */
#ifndef ISA_SIMD_LANEWISE_H
#define ISA_SIMD_LANEWISE_H

#include "isa/composite.h"
#include "isa/simd/sweep.h"

/* What a pass of a composite instruction touches. */
enum { FIRST = 1, SECOND = 2, THIRD = 4, DST = 16, TMP = 32 };

struct step {
    enum unit unit;
    uint8_t writes, reads;
    uint8_t times; /* 0 is once */
};

struct lanewise {
    /* The sources are the form's operands after dst, but for tmp. */
    void (*sweep)(const struct sweep *sweep);
    /* Where the hardware's way depends on the type, an option or the device: the one to take. */
    const struct lanewise *(*variant)(const struct op *op);
    bool reads_dst;    /* as one more source */
    bool narrow_first; /* the first source is f16, for an f32 dst */
    /* How marks spread, if not from any bit to its whole element. The sweep's sources are the marks
     * of each source, and then the values of each. */
    void (*flow)(const struct sweep *sweep);

    /* The hardware makes one pass through `unit`, unless there are steps. A device that is not
     * multi-pass takes the steps `in_registers`. */
    enum unit unit;
    struct step steps[MAX_PASSES], in_registers[MAX_PASSES];

    /* The rest holds on a multi-pass device alone. */
    bool by_row;         /* each step takes one row at a time */
    bool spreads_scalar; /* it starts by filling dst with the scalar, if there is one */
    uint8_t apart;       /* the sources that dst may not overlap */
    int64_t (*scratch_bytes)(const struct op *op);
    /* What it does to each tile that it reads; only for a variant that is chosen there. */
    void (*damage)(const struct sweep *sweep);
};

/* The types that most arithmetic has on a2a3, and on a5. */
enum { BASIC_TYPES = F32 | F16 | I16 | I32, ALL_NUMBERS = FLOATS | INTS | INT64S };

extern const struct family tile_by_tile PER_LEVEL(tile_by_tile);
extern const struct family tile_by_scalar PER_LEVEL(tile_by_scalar);
extern const struct family tile_by_column PER_LEVEL(tile_by_column);
extern const struct family tile_by_row PER_LEVEL(tile_by_row);
extern const struct family tile_by_part PER_LEVEL(tile_by_part);

/* ---- For the families ---- */

/* Which element of a source goes to element (i, j) of dst. */
enum __attribute__((packed)) reach {
    REACH_SAME,   /* (i, j) */
    REACH_SCALAR, /* a number, or (0, 0) */
    REACH_ROW,    /* (0, j) */
    REACH_COLUMN, /* (i, 0) */
    REACH_BLOCK,  /* (i, j mod the elements in a block) */
    REACH_NARROW, /* (i, j), of half the size */
    REACH_BIT     /* bit j of row i */
};

struct source {
    uint8_t operand;
    enum reach reach;
    bool is_number;
    bool is_marks; /* a flow reads its marks, not its values */
};

/* One sweep, as `prepare` works it out. A column-major tile counts as its transpose. */
struct plan {
    int32_t rows, cols;
    pto_dtype dtype;
    uint8_t dst, count;
    struct source source[MAX_STREAMS];
};

/* An op's parameters have room for two. */
static inline struct plan *plan_of(const struct op *op)
{
    return (struct plan *)op->parameter;
}

/* Picks the variant, and plans for all of dst with REACH_SAME for each tile. */
struct plan *lanewise_plan(struct op *op) PER_LEVEL(lanewise_plan);
/* Checks and declares all that the plan and the `struct lanewise` call for. */
bool lanewise_prepare(struct op *op, struct fault *fault) PER_LEVEL(lanewise_prepare);

/* The parts of lanewise_prepare, for the families that differ. */
bool require_plain(const struct op *op, int view, struct fault *fault) PER_LEVEL(require_plain);
/* Checks a source against the valid region of the view `like`, and declares its read. */
bool lanewise_read(struct op *op, struct source source, int like, struct fault *fault)
    PER_LEVEL(lanewise_read);
/* Declares the write of a view, and stops the run if it overlaps a view that has been accessed.
 * Those in `in_place`, a bit for each, may be the very same elements. */
bool lanewise_write(struct op *op, int view, int32_t rows, int32_t cols, unsigned in_place,
                    struct fault *fault) PER_LEVEL(lanewise_write);
void lanewise_add_work(struct op *op, const struct plan *plan) PER_LEVEL(lanewise_add_work);
/* Makes one long row of a plan whose tiles have no gaps. */
void lanewise_fold(const struct op *op, struct plan *plan) PER_LEVEL(lanewise_fold);

/* For `scratch_bytes`: a tmp of this many rows of at least this size. */
int64_t scratch_rows(const struct op *op, int64_t rows, int64_t row_bytes) PER_LEVEL(scratch_rows);
int64_t scratch_like_dst(const struct op *op) PER_LEVEL(scratch_like_dst);

/* ---- Running a plan ---- */

/* It writes the op's values or, if there are `marks`, those. */
void lanewise_run(const struct plan *plan, const struct op *op, const struct op *marks,
                  void (*sweep)(const struct sweep *)) PER_LEVEL(lanewise_run);
/* `flow` is as in `struct lanewise`. */
void lanewise_run_flow(const struct plan *plan, const struct op *op, const struct op *marks,
                       void (*flow)(const struct sweep *)) PER_LEVEL(lanewise_run_flow);
void lanewise_compute(const struct op *op) PER_LEVEL(lanewise_compute);
void lanewise_flow(const struct op *op, const struct op *marks) PER_LEVEL(lanewise_flow);

/* The first source, as it is. */
void sweep_copy(const struct sweep *sweep) PER_LEVEL(sweep_copy);

#endif
