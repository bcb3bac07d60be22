/* Comparisons, which make masks of one bit for each element. */
#include "isa/form.h"
#include "isa/simd/lanewise.h"
#include "isa/simd/predicate.h"

enum { WORD_BITS = 64 };

typedef vu8 predicate(vu8 a, vu8 b, pto_dtype type);

/* The bits for up to a word's worth of elements, from the start of a chunk. */
ALWAYS_INLINE uint64_t compare_word(struct place at, int64_t count, predicate *holds)
{
    int lanes = VECTOR_BYTES / lane_bytes(at.type), each_chunk = CHUNK_BYTES / lane_bytes(at.type);
    uint64_t word = 0;
#pragma GCC unroll 4
    for (int bit = 0; bit < count; bit += each_chunk, at.chunk++)
#pragma GCC unroll 2
        for (int vector = 0; vector < CHUNK_BYTES / VECTOR_BYTES; vector++) {
            at.offset = vector * VECTOR_BYTES;
            word |= mask_to_bits(holds(bits_of(at, 0), bits_of(at, 1), at.type), at.type)
                    << (bit + vector * lanes);
        }
    return word;
}

/* The sweep's type and length are those of the sources. The last byte's spare bits are cleared. */
ALWAYS_INLINE void compare_as(const struct sweep *shared, pto_dtype type, predicate *holds,
                              uint64_t flip)
{
    const struct sweep sweep = *shared;
    int64_t cols = sweep.row_bytes / lane_bytes(type), words = cols / WORD_BITS;
    int rest = (int)(cols % WORD_BITS);
    uint64_t wanted = ~(UINT64_MAX << rest), kept = UINT64_MAX << 1 << (MAX(rest - 1, 0) | 7);
    for (int64_t row = 0; row < sweep.rows; row++) {
        uint64_t *to = (uint64_t *)(sweep.data + row * sweep.pitch);
        struct place at = {&sweep, row, .type = type};
        for (int64_t word = 0; word < words; word++, at.chunk += lane_bytes(type))
            to[word] = compare_word(at, WORD_BITS, holds) ^ flip;
        if (rest)
            to[words] = (to[words] & kept) | ((compare_word(at, rest, holds) ^ flip) & wanted);
    }
}

/* A signed type that is not in `types` takes the loop of the unsigned one. */
ALWAYS_INLINE void compare_in(const struct sweep *sweep, uint32_t types, predicate *holds,
                              uint64_t flip)
{
#define COMPARE(name, also) \
    if ((types & name) && is_one_of(sweep->dtype, name | (also & ~types))) \
        compare_as(sweep, PTO_##name, holds, flip);
    /* clang-format off */
    COMPARE(F32, 0) COMPARE(F16, 0) COMPARE(BF16, 0)
    COMPARE(I8, 0) COMPARE(I16, 0) COMPARE(I32, 0) COMPARE(I64, 0)
    COMPARE(U8, I8) COMPARE(U16, I16) COMPARE(U32, I32) COMPARE(U64, I64)
    /* clang-format on */
}

static __attribute__((noinline)) void compare_equal(const struct sweep *sweep, uint64_t flip)
{
    compare_in(sweep, FLOATS | U8 | U16 | U32 | U64, lanes_equal, flip);
}

static void sweep_equal(const struct sweep *sweep)
{
    compare_equal(sweep, 0);
}

static void sweep_unequal(const struct sweep *sweep)
{
    compare_equal(sweep, UINT64_MAX);
}

static void sweep_less(const struct sweep *sweep)
{
    compare_in(sweep, ALL_NUMBERS, lanes_less, 0);
}

static void sweep_at_most(const struct sweep *sweep)
{
    compare_in(sweep, ALL_NUMBERS, lanes_at_most, 0);
}

ALWAYS_INLINE vu8 both_clear(vu8 a, vu8 b, pto_dtype type)
{
    return int_is_zero(a | b, type);
}

static void sweep_marks(const struct sweep *sweep)
{
    struct sweep of_integers = *sweep;
    if (dtype_is_float(sweep->dtype))
        of_integers.dtype = sweep->dtype == PTO_F32 ? PTO_U32 : PTO_U16;
    compare_in(&of_integers, U8 | U16 | U32 | U64, both_clear, UINT64_MAX);
}

/* In whole elements of the mask. */
static int32_t mask_cols(const struct op *op)
{
    return count_of_units(op->view[1].cols, dtype_bits(op->view[0].dtype));
}

/* Clears the bytes that the last element of a wide mask has to spare. `op` may be the marks. */
static void clear_spare_bytes(const struct op *op)
{
    const struct view *mask = &op->view[0], *src = &op->view[1];
    if (dtype_bits(mask->dtype) == 8)
        return;
    int64_t used = (src->cols + 7) / 8, spare = dtype_bytes(mask->dtype, mask_cols(op)) - used;
    for (int64_t row = 0; spare && row < src->rows; row++)
        memset((uint8_t *)view_row(mask, row) + used, 0, (size_t)spare);
}

static void compute_compare(const struct op *op)
{
    const struct lanewise *how = op->detail;
    lanewise_run(plan_of(op), op, NULL, how->sweep);
    clear_spare_bytes(op);
}

static void flow_compare(const struct op *op, const struct op *marks)
{
    lanewise_run_flow(plan_of(op), op, marks, sweep_marks);
    clear_spare_bytes(marks);
}

static const struct lanewise equal = {sweep_equal}, unequal = {sweep_unequal}, less = {sweep_less},
                             at_most = {sweep_at_most};

static bool choose_mode(struct op *op, struct plan *plan, struct fault *fault)
{
    enum pto_option_code mode = op->option[GROUP_CMP];
    if (!mode)
        return fault_set(fault, FAULT_TYPE, "it needs a mode, such as PTO_CMP_LT");
    if (op->rules->set == SET_A2A3 && op->dtype == PTO_I32 && mode >= PTO_OPTION_CMP_LT) {
        op->flawed = true;
        fault_set(fault, FAULT_TYPE, "%s takes %s on i32 for PTO_CMP_EQ; a5 has all modes",
                  op->rules->device_name, option_name(mode));
        fault_mend(fault, "convert to f32 with TCVT first");
        mode = PTO_OPTION_CMP_EQ;
    }
    if (mode == PTO_OPTION_CMP_GT || mode == PTO_OPTION_CMP_GE) {
        struct source first = plan->source[0];
        plan->source[0] = plan->source[1];
        plan->source[1] = first;
    }
    static const struct lanewise *const of_mode[] = {&equal,   &unequal, &less,
                                                     &at_most, &less,    &at_most};
    op->detail = of_mode[mode - PTO_OPTION_CMP_EQ];
    return true;
}

/* a2a3 compares whole repeats, and inverts whole rows of the mask for NE. */
static void clobber_rest_of_mask(struct op *op, bool inverts)
{
    const struct view *mask = &op->view[0], *src = &op->view[1];
    int64_t repeats = count_of_units(src->cols, repeat_elements(src));
    int64_t room = dtype_bytes(mask->dtype, mask->capacity_cols);
    int64_t end = inverts ? room : MIN(room, repeats * REPEAT_BYTES / dtype_bits(src->dtype));
    int64_t used = dtype_bytes(mask->dtype, mask_cols(op));
    op_access_region(op, 0,
                     region_make(mask->address + (uint64_t)used, (uint64_t)(end - used),
                                 (uint64_t)src->rows, (uint64_t)mask->pitch),
                     ACCESS_WRITE | ACCESS_CLOBBER);
    if (inverts)
        op_add_pass(op, (struct pass){.unit = UNIT_LOGIC,
                                      .dtype = PTO_U16,
                                      .reads = 1,
                                      .writes = 1,
                                      .rows = 1,
                                      .cols = (int32_t)(src->rows * mask->pitch / 2)});
}

static bool prepare_compare(struct op *op, enum reach second, struct fault *fault)
{
    const struct view *src = &op->view[1];
    bool is_number = op->form->operand[2].role == ROLE_VALUE;
    struct plan *plan = plan_of(op);
    *plan = (struct plan){src->rows, src->cols, op->dtype, .count = 2,
                          .source = {{1, REACH_SAME}, {2, second, is_number}}};
    if (!require_all_in_vec(op, fault) || !require_type(op, 0, INTS | INT64S, fault) ||
        !require_layout(op, 0, PTO_ND, fault) || !require_layout(op, 1, PTO_ND, fault) ||
        !lanewise_read(op, plan->source[0], 1, fault) ||
        !lanewise_read(op, plan->source[1], 1, fault))
        return false;
    if (!op->access_count)
        return true;
    unsigned streamed = second == REACH_SAME ? VIEW_BIT(1) | VIEW_BIT(2) : VIEW_BIT(1);
    if (!require_valid_covers(op, 0, src->rows, mask_cols(op), 1, fault) ||
        !lanewise_write(op, 0, src->rows, mask_cols(op), streamed, fault) ||
        !choose_mode(op, plan, fault))
        return false;

    op_add_pass(op, (struct pass){.unit = UNIT_COMPARE,
                                  .dtype = op->dtype,
                                  .reads = (uint16_t)streamed,
                                  .rows = src->rows,
                                  .cols = src->cols});
    if (op->rules->set == SET_A2A3)
        clobber_rest_of_mask(op, op->detail == &unequal);
    op->borrows_flag = op->rules->multi_pass && second == REACH_SCALAR && !is_number;
    op->compute = compute_compare;
    op->flow = flow_compare;
    return true;
}

static bool prepare_with_tile(struct op *op, struct fault *fault)
{
    return prepare_compare(op, REACH_SAME, fault);
}

static bool prepare_with_scalar(struct op *op, struct fault *fault)
{
    if (!prepare_compare(op, REACH_SCALAR, fault))
        return false;
    if (op->rules->set == SET_A2A3 && is_one_of(op->dtype, INT16S))
        plan_of(op)->dtype = PTO_F16;
    return true;
}

static const struct family with_tile = {"Comparing and selecting", prepare_with_tile};
static const struct family with_scalar = {"Comparing and selecting", prepare_with_scalar};

INSTRUCTION(
    TCMP, .family = &with_tile, .forms = "mask src0* src1 [cmp]",
    .types = {F32 | F16 | I32, ALL_NUMBERS},
    .meaning = "Bit j of the mask's row i is whether src0[i, j] and src1[i, j] stand as the mode, "
               "such as PTO_CMP_LT, says.",
    .constraints =
        "All are PTO_ND tiles in PTO_VEC, and src0's valid region counts. The mask has any integer "
        "type, lowest bit first; the spare bits of a row's last element are 0 here, but need not "
        "be on a chip. a2a3 leaves the rest of the last repeat's bits undefined, and for "
        "PTO_CMP_NE the rest of the row. A NaN satisfies only PTO_CMP_NE. On i32, a2a3 silently "
        "takes the other modes for PTO_CMP_EQ, which is reported.");
INSTRUCTION(TCMPS, .family = &with_scalar,
            .forms = "mask src* s:value [cmp] | mask src* s_tile [cmp]",
            .types = {F32 | F16 | INT16S | I32, ALL_NUMBERS},
            .meaning = "TCMP with a scalar, or with the first element of s_tile.",
            .constraints = "a2a3 compares the bits of 16-bit integers as if they were f16.");
