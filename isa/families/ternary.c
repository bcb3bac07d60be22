/* Instructions of three operands: a product and a sum, or two sums. */
#include "isa/form.h"
#include "isa/simd/lanewise.h"
#include "isa/simd/real.h"

/* The hardware tests of TAXPY expect a rounded product on a2a3, and an exact one on a5. */
static bool rounds_product(const struct op *op)
{
    return op->rules->set == SET_A2A3;
}

ALWAYS_INLINE vf32 in_two_steps(struct place at, int factor, int addend)
{
    return rounded_to(at.type, floats_of(at, 0) * floats_of(at, factor)) + floats_of(at, addend);
}

/* A product of two f16 is exact as an f32. */
ALWAYS_INLINE vf32 in_one_step(struct place at, int factor, int addend)
{
    vf32 a = floats_of(at, 0), b = floats_of(at, factor), c = floats_of(at, addend);
    return at.type == PTO_F32 ? fused_multiply_add(a, b, c) : a * b + c;
}

#define ON_DST .reads_dst = true, .unit = UNIT_MUL_ADD

/* ---- dst is the addend ---- */

ALWAYS_INLINE vf32 add_rounded(struct place at)
{
    return in_two_steps(at, 1, 2);
}

static void sweep_add_rounded(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, add_rounded);
}

ALWAYS_INLINE vf32 add_fused(struct place at)
{
    return in_one_step(at, 1, 2);
}

static void sweep_add_fused(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, add_fused);
}

static const struct lanewise *choose_accumulation(const struct op *op)
{
    static const struct lanewise rounded = {sweep_add_rounded, ON_DST};
    static const struct lanewise fused = {sweep_add_fused, ON_DST};
    /* a5's hardware test of TMULADDDST fails with an exact product of f16. */
    bool halves = op->dtype == PTO_F16 && op->form->operand[2].role == ROLE_TILE;
    return rounds_product(op) || halves ? &rounded : &fused;
}

static const struct lanewise accumulation = {.variant = choose_accumulation};

INSTRUCTION(TMULADDDST, .family = &tile_by_tile, .detail = &accumulation, .forms = "dst src0 src1",
            .types = {F32 | F16, F32 | F16}, .meaning = "dst = src0 * src1 + dst.",
            .constraints = "a2a3 rounds the product before it adds, and a5 does so only for f16. "
                           "An f16 sum is made in f32.");

ALWAYS_INLINE vf32 add_widened(struct place at)
{
    vf32 scalar = rounded_to(PTO_F16, floats_of(at, 1));
    return f16_to_f32(narrow_bits_of(at, 0)) * scalar + floats_of(at, 2);
}

static void sweep_add_widened(const struct sweep *sweep)
{
    sweep_floats(sweep, F32, add_widened);
}

ALWAYS_INLINE vu8 widened_marks(struct place at)
{
    return (vu8)((widen_16_bits(narrow_bits_of(at, 0)) | (vu32)bits_of(at, 2)) != 0);
}

static void sweep_widened_marks(const struct sweep *sweep)
{
    sweep_as(sweep, PTO_U32, NULL, widened_marks);
}

static const struct lanewise *choose_axpy(const struct op *op)
{
    static const struct lanewise widening = {sweep_add_widened, ON_DST, .narrow_first = true,
                                             .flow = sweep_widened_marks};
    return op->dtype == PTO_F32 && op->view[1].dtype == PTO_F16 ? &widening
                                                                : choose_accumulation(op);
}

static const struct lanewise axpy = {.variant = choose_axpy};

INSTRUCTION(TAXPY, .family = &tile_by_scalar, .detail = &axpy, .forms = "dst src s:value",
            .types = {F32 | F16, F32 | F16}, .meaning = "dst = src * s + dst.",
            .constraints =
                "An f16 src may feed an f32 dst; s has src's type. Only a2a3 rounds the product.");

/* ---- dst is a factor ---- */

ALWAYS_INLINE vf32 scale_rounded(struct place at)
{
    return in_two_steps(at, 2, 1);
}

static void sweep_scale_rounded(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, scale_rounded);
}

ALWAYS_INLINE vf32 scale_fused(struct place at)
{
    return in_one_step(at, 2, 1);
}

static void sweep_scale_fused(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, scale_fused);
}

static const struct lanewise *choose_scaling(const struct op *op)
{
    static const struct lanewise rounded = {sweep_scale_rounded, ON_DST};
    static const struct lanewise fused = {sweep_scale_fused, ON_DST};
    return rounds_product(op) ? &rounded : &fused;
}

static const struct lanewise scaling = {.variant = choose_scaling};

INSTRUCTION(TFUSEDMULADD, .family = &tile_by_tile, .detail = &scaling, .forms = "dst src0 src1",
            .types = {F32 | F16, F32 | F16}, .meaning = "dst = src0 * dst + src1.",
            .constraints = "Only a2a3 rounds the product.");

ALWAYS_INLINE vf32 rectify_rounded(struct place at)
{
    return rectified(scale_rounded(at));
}

static void sweep_rectify_rounded(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, rectify_rounded);
}

ALWAYS_INLINE vf32 rectify_fused(struct place at)
{
    return rectified(scale_fused(at));
}

static void sweep_rectify_fused(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, rectify_fused);
}

static const struct lanewise *choose_rectified_scaling(const struct op *op)
{
    static const struct lanewise rounded = {sweep_rectify_rounded, ON_DST};
    static const struct lanewise fused = {sweep_rectify_fused, ON_DST};
    return rounds_product(op) ? &rounded : &fused;
}

static const struct lanewise rectified_scaling = {.variant = choose_rectified_scaling};

INSTRUCTION(TFUSEDMULADDRELU, .family = &tile_by_tile, .detail = &rectified_scaling,
            .forms = "dst src0 src1", .types = {F32 | F16, F32 | F16},
            .meaning = "dst = max(src0 * dst + src1, 0).",
            .constraints = "Only a2a3 rounds the product.");

/* ---- Two sums ---- */

ALWAYS_INLINE vf32 add_twice_floats(struct place at)
{
    return rounded_to(at.type, floats_of(at, 0) + floats_of(at, 1)) + floats_of(at, 2);
}

ALWAYS_INLINE vu8 add_twice_ints(struct place at)
{
    return int_add(int_add(bits_of(at, 0), bits_of(at, 1), at.type), bits_of(at, 2), at.type);
}

static void sweep_add_twice(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, add_twice_floats);
    sweep_ints(sweep, INT16S | INT32S, EITHER_SIGN, add_twice_ints);
}

ALWAYS_INLINE vf32 subtract_add_floats(struct place at)
{
    return rounded_to(at.type, floats_of(at, 0) - floats_of(at, 1)) + floats_of(at, 2);
}

ALWAYS_INLINE vu8 subtract_add_ints(struct place at)
{
    return int_add(int_subtract(bits_of(at, 0), bits_of(at, 1), at.type), bits_of(at, 2), at.type);
}

static void sweep_subtract_add(const struct sweep *sweep)
{
    sweep_floats(sweep, F32 | F16, subtract_add_floats);
    sweep_ints(sweep, INT16S | INT32S, EITHER_SIGN, subtract_add_ints);
}

#define TWO_SUMS \
    { \
        {UNIT_ADD, DST, FIRST | SECOND}, \
        { \
            UNIT_ADD, DST, DST | THIRD \
        } \
    }

static const struct lanewise sum_of_three = {sweep_add_twice, .steps = TWO_SUMS,
                                             .in_registers = TWO_SUMS};
static const struct lanewise difference_and_sum = {sweep_subtract_add, .steps = TWO_SUMS,
                                                   .in_registers = TWO_SUMS};

INSTRUCTION(TADDC, .family = &tile_by_tile, .detail = &sum_of_three, .on_paper = true,
            .forms = "dst src0 src1 src2", .types = {BASIC_TYPES, BASIC_TYPES},
            .meaning = "dst = (src0 + src1) + src2.");
INSTRUCTION(TSUBC, .family = &tile_by_tile, .detail = &difference_and_sum, .on_paper = true,
            .forms = "dst src0 src1 src2", .types = {BASIC_TYPES, BASIC_TYPES},
            .meaning = "dst = (src0 - src1) + src2.");
INSTRUCTION(TADDSC, .family = &tile_by_scalar, .detail = &sum_of_three, .on_paper = true,
            .forms = "dst src0 s:value src1", .types = {BASIC_TYPES, BASIC_TYPES},
            .meaning = "dst = (src0 + s) + src1.");
INSTRUCTION(TSUBSC, .family = &tile_by_scalar, .detail = &difference_and_sum, .on_paper = true,
            .forms = "dst src0 s:value src1", .types = {BASIC_TYPES, BASIC_TYPES},
            .meaning = "dst = (src0 - s) + src1.");
