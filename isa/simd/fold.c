#include "isa/simd/fold.h"

#include "isa/simd/half.h"
#include "isa/simd/keys.h"

/* A row is folded into this many partial results, whatever the vectors' width. */
enum { PARTIALS = 32, PARTIAL_VECTORS = PARTIALS / LANES, BATCH_ROWS = 64 };
/* Columns are folded in strips of at most this many vectors. */
enum { STRIP_VECTORS = 8, TREE_STRIP_BYTES = 512 };

/* What a loop is compiled for. A minimum is a maximum of other keys, and signs do not matter. */
struct kind {
    enum fold fold;
    pto_dtype type;
};

/* Sums and products of 16-bit floats are worked out in f32. */
ALWAYS_INLINE pto_dtype lane_type(struct kind kind)
{
    return kind.fold != FOLD_MAX && is_one_of(kind.type, FLOATS) ? PTO_F32 : kind.type;
}

ALWAYS_INLINE bool is_widened(struct kind kind)
{
    return lane_type(kind) != kind.type;
}

/* What one vector takes of the source. */
ALWAYS_INLINE int64_t source_bytes(struct kind kind)
{
    return is_widened(kind) ? VECTOR_BYTES / 2 : VECTOR_BYTES;
}

ALWAYS_INLINE vu8 load(const uint8_t *from, const struct order *order, struct kind kind)
{
    if (is_widened(kind))
        return (vu8)(kind.type == PTO_F16 ? f16_to_f32(*(const half_vu16 *)from)
                                          : bf16_to_f32(*(const half_vu16 *)from));
    return kind.fold == FOLD_MAX ? keys_of(*(const vu8 *)from, order, kind.type)
                                 : *(const vu8 *)from;
}

ALWAYS_INLINE void store(uint8_t *to, vu8 lanes, const struct order *order, struct kind kind)
{
    if (is_widened(kind))
        *(half_vu16 *)to = kind.type == PTO_F16 ? f32_to_f16(canonical_nans((vf32)lanes))
                                                : f32_to_bf16((vf32)lanes);
    else if (kind.fold == FOLD_MAX)
        *(vu8 *)to = elements_of(lanes, order, kind.type);
    else
        *(vu8 *)to = kind.type == PTO_F32 ? (vu8)canonical_nans((vf32)lanes) : lanes;
}

ALWAYS_INLINE vu8 combine(vu8 a, vu8 b, struct kind kind)
{
    if (kind.fold == FOLD_MAX)
        return greater_keys(a, b, kind.type);
    if (lane_type(kind) == PTO_F32)
        return (vu8)(kind.fold == FOLD_SUM ? (vf32)a + (vf32)b : (vf32)a * (vf32)b);
    return kind.fold == FOLD_SUM ? int_add(a, b, kind.type) : int_multiply(a, b, kind.type);
}

/* What changes no result. */
ALWAYS_INLINE vu8 identity(struct kind kind)
{
    if (kind.fold == FOLD_MAX)
        return int_splat(top_bit(kind.type), kind.type);
    if (lane_type(kind) == PTO_F32)
        return (vu8)SPLAT(vf32, kind.fold == FOLD_SUM ? -0.0F : 1.0F);
    return int_splat(kind.fold == FOLD_PRODUCT, kind.type);
}

ALWAYS_INLINE vu8 fold_partials(vu8 *partial, struct kind kind)
{
#pragma GCC unroll 8
    for (int half = PARTIAL_VECTORS / 2; half; half /= 2)
#pragma GCC unroll 8
        for (int i = 0; i < half; i++)
            partial[i] = combine(partial[i], partial[i + half], kind);
    vu8 result = partial[0];
#pragma GCC unroll 8
    for (int distance = VECTOR_BYTES / 2; distance >= lane_bytes(lane_type(kind)); distance /= 2)
        result = combine(result, next_bytes(result, distance), kind);
    return result;
}

/* A row is `whole` bytes that fill all partial results, and then `rest`. */
struct row_shape {
    int64_t whole, rest;
    vu8 last; /* the lanes of a last, partly filled vector */
};

/* The result is in the first lane. */
ALWAYS_INLINE vu8 fold_row(const uint8_t *from, const struct row_shape *shape,
                           const struct order *order, struct kind kind)
{
    const int64_t each = source_bytes(kind), step = PARTIAL_VECTORS * each;
    const uint8_t *end = from + shape->whole;
    vu8 partial[PARTIAL_VECTORS];
#pragma GCC unroll 8
    for (int i = 0; i < PARTIAL_VECTORS; i++)
        partial[i] = shape->whole ? load(from + i * each, order, kind) : identity(kind);
    for (from += step; from < end; from += step) {
#pragma GCC unroll 8
        for (int i = 0; i < PARTIAL_VECTORS; i++)
            partial[i] = combine(partial[i], load(from + i * each, order, kind), kind);
    }
#pragma GCC unroll 8
    for (int i = 0; i < PARTIAL_VECTORS; i++) {
        if (i * each >= shape->rest)
            break;
        vu8 lanes = load(end + i * each, order, kind);
        lanes =
            (i + 1) * each > shape->rest ? select_bytes(shape->last, lanes, identity(kind)) : lanes;
        partial[i] = combine(partial[i], lanes, kind);
    }
    return fold_partials(partial, kind);
}

/* Results become elements a batch at a time. */
ALWAYS_INLINE void fold_rows_of(uint8_t *to, int64_t step, struct grid grid, bool least,
                                struct kind kind)
{
    const struct order order = order_of(grid.dtype, kind.type, least);
    const int64_t bytes = lane_bytes(kind.type), lane = lane_bytes(lane_type(kind));
    const int64_t each = source_bytes(kind), rest = grid.cols * bytes % (PARTIAL_VECTORS * each);
    const struct row_shape shape = {grid.cols * bytes - rest, rest,
                                    first_bytes(rest % each * (VECTOR_BYTES / each))};

    for (int32_t first = 0; first < grid.rows; first += BATCH_ROWS) {
        int32_t count = MIN(BATCH_ROWS, grid.rows - first);
        _Alignas(VECTOR_BYTES) uint8_t results[BATCH_ROWS * sizeof(uint64_t)];
        for (int32_t i = 0; i < count; i++, grid.data += grid.pitch) {
            vu8 result = fold_row(grid.data, &shape, &order, kind);
            memcpy(results + i * lane, &result, (size_t)lane);
        }
        for (int64_t i = 0; i * VECTOR_BYTES < count * lane; i++)
            store(results + i * each, ((vu8 *)results)[i], &order, kind);
        if (step == bytes && count == BATCH_ROWS)
            memcpy(to + first * step, results, (size_t)(BATCH_ROWS * bytes));
        else
            for (int32_t i = 0; i < count; i++)
                memcpy(to + (first + i) * step, results + i * bytes, (size_t)bytes);
    }
}

/* Each step is rounded to the type. A NaN comes from 16 bits or from the CPU, so it has no low bits
 * to carry. */
ALWAYS_INLINE vu8 round_partial(vu8 lanes, struct kind kind)
{
    vu32 bits = (vu32)lanes;
    if (!is_widened(kind))
        return lanes;
    return kind.type == PTO_F16 ? (vu8)f16_to_f32(f32_to_f16((vf32)lanes))
                                : (vu8)((bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000);
}

ALWAYS_INLINE void fold_columns_of(uint8_t *to, struct grid grid, bool least, struct kind kind)
{
    const struct order order = order_of(grid.dtype, kind.type, least);
    const int64_t each = source_bytes(kind), row_bytes = (int64_t)grid.cols * lane_bytes(kind.type);
    /* Rounding makes a long chain, so more of them run side by side. */
    const int vectors = is_widened(kind) ? STRIP_VECTORS : STRIP_VECTORS / 2;

    for (int64_t done = 0; done < row_bytes; done += vectors * each) {
        const uint8_t *from = grid.data + done;
        vu8 partial[STRIP_VECTORS];
#pragma GCC unroll 8
        for (int i = 0; i < vectors; i++)
            partial[i] = load(from + i * each, &order, kind);
        for (int32_t row = 1; row < grid.rows; row++) {
            from += grid.pitch;
#pragma GCC unroll 8
            for (int i = 0; i < vectors; i++)
                partial[i] = round_partial(
                    combine(partial[i], load(from + i * each, &order, kind), kind), kind);
        }
        uint8_t edge[STRIP_VECTORS * VECTOR_BYTES];
        uint8_t *result = row_bytes - done < vectors * each ? edge : to + done;
#pragma GCC unroll 8
        for (int i = 0; i < vectors; i++)
            store(result + i * each, partial[i], &order, kind);
        if (result == edge)
            memcpy(to + done, edge, (size_t)(row_bytes - done));
    }
}

/* clang-format off */
#define ROW_KINDS(X) \
    X(SUM, F32) X(SUM, F16) X(SUM, I16) X(SUM, I32) X(SUM, I64) \
    X(PRODUCT, F32) X(PRODUCT, F16) X(PRODUCT, I16) X(PRODUCT, I32) \
    X(MAX, F32) X(MAX, F16) X(MAX, I8) X(MAX, I16) X(MAX, I32) X(MAX, I64)
#define COLUMN_KINDS(X) ROW_KINDS(X) X(SUM, BF16) X(SUM, I8) X(PRODUCT, BF16)
/* clang-format on */

#define KIND_NUMBER(fold, type) ((fold)*PTO_DTYPE_COUNT + (type))

static int kind_number(pto_dtype dtype, enum fold fold)
{
    static const pto_dtype integers[] = {[1] = PTO_I8, [2] = PTO_I16, [4] = PTO_I32, [8] = PTO_I64};
    pto_dtype type = dtype_is_float(dtype) ? dtype : integers[lane_bytes(dtype)];
    if (fold < FOLD_MAX)
        return (int)KIND_NUMBER(fold, type);
    return KIND_NUMBER(FOLD_MAX, type == PTO_BF16 ? PTO_F16 : type);
}

void fold_rows(void *to, int64_t step, const struct grid *grid, enum fold fold)
{
    switch (kind_number(grid->dtype, fold)) {
#define FOLD_ROWS(how, type) \
    case KIND_NUMBER(FOLD_##how, PTO_##type): \
        fold_rows_of(to, step, *grid, fold == FOLD_MIN, (struct kind){FOLD_##how, PTO_##type}); \
        break;
        ROW_KINDS(FOLD_ROWS)
    default:
        g_assert_not_reached();
    }
}

void fold_columns(void *to, const struct grid *grid, enum fold fold)
{
    switch (kind_number(grid->dtype, fold)) {
#define FOLD_COLUMNS(how, type) \
    case KIND_NUMBER(FOLD_##how, PTO_##type): \
        fold_columns_of(to, *grid, fold == FOLD_MIN, (struct kind){FOLD_##how, PTO_##type}); \
        break;
        COLUMN_KINDS(FOLD_COLUMNS)
    default:
        g_assert_not_reached();
    }
}

/* Sum `index` of a level of the tree; level 0 is the rows themselves. */
static void sum_subtree(void *to, const struct grid *strip, int level, int32_t index,
                        bool odd_joins_first)
{
    int32_t below = strip->rows >> (level - 1);
    bool takes_odd = below % 2 && index == (odd_joins_first ? 0 : below / 2 - 1);
    const int32_t children[] = {2 * index, 2 * index + 1, below - 1};
    struct grid pair = {strip->data + children[0] * strip->pitch, strip->pitch, 2, strip->cols,
                        strip->dtype};
    /* The last row is the slack. */
    uint8_t sums[G_N_ELEMENTS(children) + 1][TREE_STRIP_BYTES];

    if (level > 1 || takes_odd) {
        pair = (struct grid){sums[0], TREE_STRIP_BYTES, 2 + takes_odd, strip->cols, strip->dtype};
        for (int i = 0; i < pair.rows; i++)
            if (level > 1)
                sum_subtree(sums[i], strip, level - 1, children[i], odd_joins_first);
            else
                memcpy(sums[i], strip->data + children[i] * strip->pitch,
                       (size_t)dtype_bytes(strip->dtype, strip->cols));
    }
    fold_columns(to, &pair, FOLD_SUM);
}

void sum_columns_as_tree(void *to, const struct grid *grid, bool odd_joins_first)
{
    int32_t width = TREE_STRIP_BYTES * 8 / dtype_bits(grid->dtype);
    int levels = (int)g_bit_storage((gulong)grid->rows) - 1;
    for (int32_t col = 0; col < grid->cols; col += width) {
        int64_t done = dtype_bytes(grid->dtype, col);
        struct grid strip = *grid;
        strip.data += done;
        strip.cols = MIN(width, grid->cols - col);
        if (levels)
            sum_subtree((uint8_t *)to + done, &strip, levels, 0, odd_joins_first);
        else
            fold_columns((uint8_t *)to + done, &strip, FOLD_SUM);
    }
}
