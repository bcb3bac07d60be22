/* Listing the positions at which a row is greater than its threshold, or equal to it. */
#include "isa/composite.h"
#include "isa/simd/gather.h"
#include "isa/simd/keys.h"
#include "isa/simd/predicate.h"
#include "isa/simd/produce.h"

enum { DST, SRC, K, COUNTS, TMP, OFFSET };

/* k has a sign if src has. */
static int64_t threshold_of(const struct op *op, int32_t row)
{
    const struct view *k = &op->view[K];
    uint64_t bits = element_load(k->data, k->dtype, row);
    bool has_sign = dtype_is_float(op->dtype) || dtype_is_signed(op->dtype);
    return !has_sign ? (int64_t)bits : dtype_bits(k->dtype) == 16 ? (int16_t)bits : (int32_t)bits;
}

/* The piece and the threshold as keys of one order. */
static int32_t make_keys(vi32 *keys, const struct op *op, struct piece piece, int64_t threshold)
{
    const struct view *src = &op->view[SRC];
    if (!dtype_is_float(op->dtype)) {
        int32_t flip = dtype_is_signed(op->dtype) ? 0 : INT32_MIN;
        convert_vectors(keys, flip ? PTO_U32 : PTO_I32, piece_start(src, piece), op->dtype,
                        piece.count, (struct cast){0});
        for (int i = 0; flip && i * LANES < piece.count; i++)
            keys[i] ^= flip;
        return (int32_t)threshold ^ flip;
    }
    const vf32 *values = piece_values(src, piece, (vf32 *)keys);
    int32_t infinity = (int32_t)infinity_bits(PTO_F32);
    for (int i = 0; i * LANES < piece.count; i++)
        keys[i] = rank_floats((vi32)values[i], infinity, INT32_MIN);
    return rank_floats((vi32)SPLAT(vf32, (float)threshold), infinity, INT32_MIN)[0];
}

/* Returns how many there are. `to` may be NULL. */
static int32_t list_matches(uint32_t *to, const struct op *op, int32_t row)
{
    const struct view *src = &op->view[SRC];
    uint32_t start =
        (uint32_t)op->number[OFFSET].natural + (uint32_t)(row * (src->pitch / element_bytes(src)));
    bool equal = op_has(op, GROUP_CMP, PTO_OPTION_CMP_EQ);
    int32_t count = 0;
    for (int32_t col = 0; col < src->cols; col += PIECE) {
        struct piece piece = {row, col, MIN(PIECE, src->cols - col)};
        vi32 keys[PIECE / LANES];
        int32_t bar = make_keys(keys, op, piece, threshold_of(op, row));
        for (int first = 0; first < piece.count; first += 64) {
            int left = MIN(64, piece.count - first);
            uint64_t found = 0;
            for (int i = 0; i < left; i += LANES) {
                vi32 lanes = keys[(first + i) / LANES];
                found |= mask_to_bits((vu8)(equal ? lanes == bar : lanes > bar), PTO_I32) << i;
            }
            for (found &= UINT64_MAX >> (64 - left); found; found &= found - 1, count++)
                if (to)
                    to[count] = start + (uint32_t)(col + first + __builtin_ctzll(found));
        }
    }
    return count;
}

static void compute_matches(const struct op *op)
{
    uint32_t unit = op->rules->set == SET_A5 ? sizeof(uint32_t) : 1;
    for (int32_t row = 0; row < op->view[SRC].rows; row++)
        ((uint32_t *)op->view[COUNTS].data)[row] =
            unit * (uint32_t)list_matches(view_row(&op->view[DST], row), op, row);
}

static void flow_matches(const struct op *op, const struct op *marks)
{
    const struct view *src = &marks->view[SRC], *dst = &marks->view[DST];
    for (int32_t row = 0; row < src->rows; row++) {
        bool undefined =
            marks_any(src, row, 0, 1, src->cols) || marks_any(&marks->view[K], 0, row, 1, 1);
        marks_set(dst, row, 0, 1, undefined ? dst->cols : list_matches(NULL, op, row), undefined);
        marks_set(&marks->view[COUNTS], 0, row, 1, 1, undefined);
    }
}

static bool check_matches_fit(const struct op *op, GArray *accesses, struct fault *fault)
{
    (void)accesses;
    for (int32_t row = 0; row < op->view[SRC].rows; row++) {
        int32_t count = list_matches(NULL, op, row);
        if (count > op->view[DST].cols)
            return fault_set(fault, FAULT_BOUNDS,
                             "row %d of src has %d matches, and dst has %d columns", row, count,
                             op->view[DST].cols);
    }
    return true;
}

/* a2a3 keeps a mask, every position and the converted thresholds in tmp. */
static void plan_matches(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    bool stepwise = op->rules->multi_pass;
    int64_t elements = (int64_t)src->capacity_rows * src->capacity_cols;
    op_stream(op, UNIT_SCALAR_LOOP, NO_VIEW, TMP, 1, elements, stepwise);
    op_stream(op, UNIT_COMPARE, SRC, NO_VIEW, stepwise ? 1 : src->rows, src->cols,
              stepwise ? src->rows : 1);
    op_stream(op, UNIT_COMPRESS, NO_VIEW, DST, 1, src->cols, src->rows);
    op->borrows_flag = stepwise;
    int64_t mask_bytes = src->rows * in_whole_units(count_of_units(src->cols, 8), BLOCK_BYTES);
    if (stepwise)
        use_scratch(op, TMP, mask_bytes + elements * 4 + dtype_bytes(op->dtype, src->rows), fault);
}

static bool check_comparison(const struct op *op, struct fault *fault)
{
    bool equal = op_has(op, GROUP_CMP, PTO_OPTION_CMP_EQ);
    if (op->option[GROUP_CMP] && !equal && !op_has(op, GROUP_CMP, PTO_OPTION_CMP_GT))
        return fault_set(fault, FAULT_TYPE, "it compares by PTO_CMP_GT or PTO_CMP_EQ, not by %s",
                         option_name(op->option[GROUP_CMP]));
    uint32_t on_a2a3 = F32 | F16 | (equal ? I32 : 0);
    return require_type(op, SRC, F32 | F16 | INTS, fault) &&
           ((on_a2a3 >> op->dtype & 1) ||
            require_set(op, SET_A5, "this comparison of integers", fault)) &&
           require_type(op, DST, INT32S, fault) && require_type(op, COUNTS, INT32S, fault) &&
           require_type(op, K, INT16S | INT32S, fault);
}

bool prepare_compare_gather(struct op *op, struct fault *fault)
{
    struct view *dst = &op->view[DST];
    const struct view *src = &op->view[SRC];
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC), fault) || !check_comparison(op, fault))
        return false;
    if (view_is_empty(src))
        return true;
    if (!take_part(op, DST, src->rows, 1, SRC, fault) || !take_flat(op, K, src->rows, SRC, fault) ||
        !take_flat(op, COUNTS, src->rows, SRC, fault))
        return false;
    dst->cols = MIN(src->cols, dst->capacity_cols);
    op_access(op, DST, ACCESS_WRITE | ACCESS_PARTIAL);
    op_access(op, COUNTS, ACCESS_WRITE);
    for (int source = SRC; source <= K; source++) {
        op_access(op, source, ACCESS_READ);
        forbid_overlap(op, DST, source, fault);
        forbid_overlap(op, COUNTS, source, fault);
    }
    forbid_overlap(op, DST, COUNTS, fault);
    /* A source that changed under it could overrun dst. */
    if (op->flawed)
        return false;
    op->compute = compute_matches;
    op->flow = flow_matches;
    op->locate = dst->cols < src->cols ? check_matches_fit : NULL;
    plan_matches(op, fault);
    return true;
}
