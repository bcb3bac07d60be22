#include "isa/simd/fold.h"

#include "isa/simd/half.h"
#include "isa/simd/keys.h"

/* A row is folded into this many partial results, whatever the vectors' width. */
enum { PARTIALS = 32, PARTIAL_VECTORS = PARTIALS / LANES };
/* Columns are folded in strips of at most this many vectors. */
enum { STRIP_VECTORS = 8, TREE_STRIP_BYTES = 512 };

/* What a loop is compiled for. A minimum is a maximum of other keys. */
struct kind {
    enum fold fold;
    int bytes;
    bool is_float;
    pto_dtype narrow; /* f16 or bf16 if it is computed in f32, else f32 */
};

/* clang-format off */
#define FLOAT_KIND(fold, type, bytes) (struct kind){FOLD_##fold, bytes, true, PTO_##type}
#define INTEGER_KIND(fold, bytes) (struct kind){FOLD_##fold, bytes, false, PTO_F32}
/* clang-format on */

ALWAYS_INLINE int lane_bytes(struct kind kind)
{
    return kind.narrow == PTO_F32 ? kind.bytes : 4;
}

/* What one vector takes of the source. */
ALWAYS_INLINE int64_t source_bytes(struct kind kind)
{
    return VECTOR_BYTES / lane_bytes(kind) * kind.bytes;
}

ALWAYS_INLINE vu8 load(const uint8_t *from, const struct order *order, struct kind kind)
{
    if (kind.narrow == PTO_F16)
        return (vu8)f16_to_f32(*(const half_vu16 *)from);
    if (kind.narrow == PTO_BF16)
        return (vu8)bf16_to_f32(*(const half_vu16 *)from);
    vu8 bits = *(const vu8 *)from;
    return kind.fold == FOLD_MAX ? keys_of(bits, order, kind.bytes, kind.is_float) : bits;
}

ALWAYS_INLINE void store(uint8_t *to, vu8 lanes, const struct order *order, struct kind kind)
{
    if (kind.narrow == PTO_F16)
        *(half_vu16 *)to = f32_to_f16(canonical_nans((vf32)lanes));
    else if (kind.narrow == PTO_BF16)
        *(half_vu16 *)to = f32_to_bf16((vf32)lanes);
    else if (kind.fold == FOLD_MAX)
        *(vu8 *)to = elements_of(lanes, order, kind.bytes, kind.is_float);
    else
        *(vu8 *)to = kind.is_float ? (vu8)canonical_nans((vf32)lanes) : lanes;
}

ALWAYS_INLINE vu8 combine(vu8 a, vu8 b, struct kind kind)
{
    if (kind.fold == FOLD_MAX)
        return greater_keys(a, b, kind.bytes);
    if (kind.is_float)
        return (vu8)(kind.fold == FOLD_SUM ? (vf32)a + (vf32)b : (vf32)a * (vf32)b);
    return kind.fold == FOLD_SUM ? IN_LANES(kind.bytes, u, a, +, b)
                                 : IN_LANES(kind.bytes, u, a, *, b);
}

/* What changes no result. */
ALWAYS_INLINE vu8 identity(struct kind kind)
{
    if (kind.fold == FOLD_MAX)
        return splat_lanes(top_bit(kind.bytes), kind.bytes);
    if (kind.is_float)
        return (vu8)SPLAT(vf32, kind.fold == FOLD_SUM ? -0.0F : 1.0F);
    return splat_lanes(kind.fold == FOLD_PRODUCT, kind.bytes);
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
    for (int distance = VECTOR_BYTES / 2; distance >= lane_bytes(kind); distance /= 2)
        result = combine(result, next_bytes(result, distance), kind);
    return result;
}

ALWAYS_INLINE void fold_rows_of(uint8_t *to, int64_t step, struct grid grid, bool least,
                                struct kind kind)
{
    const struct order order = order_of(grid.dtype, kind.bytes, least);
    const int64_t each = source_bytes(kind), row_bytes = (int64_t)grid.cols * kind.bytes;
    const int64_t rest = row_bytes % (PARTIAL_VECTORS * each), whole = row_bytes - rest;
    const vu8 last = first_bytes(rest % each * (VECTOR_BYTES / each));

    for (int32_t row = 0; row < grid.rows; row++, grid.data += grid.pitch, to += step) {
        vu8 partial[PARTIAL_VECTORS];
#pragma GCC unroll 8
        for (int i = 0; i < PARTIAL_VECTORS; i++)
            partial[i] = identity(kind);
        const uint8_t *from = grid.data;
        for (; from < grid.data + whole; from += PARTIAL_VECTORS * each)
#pragma GCC unroll 8
            for (int i = 0; i < PARTIAL_VECTORS; i++)
                partial[i] = combine(partial[i], load(from + i * each, &order, kind), kind);
#pragma GCC unroll 8
        for (int i = 0; i < PARTIAL_VECTORS; i++) {
            if (i * each >= rest)
                break;
            vu8 lanes = load(from + i * each, &order, kind);
            lanes = (i + 1) * each > rest ? select_bytes(last, lanes, identity(kind)) : lanes;
            partial[i] = combine(partial[i], lanes, kind);
        }
        uint8_t result[VECTOR_BYTES];
        store(result, fold_partials(partial, kind), &order, kind);
        memcpy(to, result, (size_t)kind.bytes);
    }
}

/* Each step is rounded to the type. */
ALWAYS_INLINE vu8 round_partial(vu8 lanes, struct kind kind)
{
    if (kind.narrow == PTO_F16)
        return (vu8)f16_to_f32(f32_to_f16((vf32)lanes));
    return kind.narrow == PTO_BF16 ? (vu8)bf16_to_f32(f32_to_bf16((vf32)lanes)) : lanes;
}

ALWAYS_INLINE void fold_columns_of(uint8_t *to, struct grid grid, bool least, struct kind kind)
{
    const struct order order = order_of(grid.dtype, kind.bytes, least);
    const int64_t each = source_bytes(kind), row_bytes = (int64_t)grid.cols * kind.bytes;
    /* Rounding makes a long chain, so more of them run side by side. */
    const int vectors = kind.narrow == PTO_F32 ? STRIP_VECTORS / 2 : STRIP_VECTORS;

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
    X(FLOAT_KIND(SUM, F32, 4)) X(FLOAT_KIND(SUM, F16, 2)) \
    X(INTEGER_KIND(SUM, 2)) X(INTEGER_KIND(SUM, 4)) X(INTEGER_KIND(SUM, 8)) \
    X(FLOAT_KIND(PRODUCT, F32, 4)) X(FLOAT_KIND(PRODUCT, F16, 2)) \
    X(INTEGER_KIND(PRODUCT, 2)) X(INTEGER_KIND(PRODUCT, 4)) \
    X(FLOAT_KIND(MAX, F32, 4)) X(FLOAT_KIND(MAX, F32, 2)) \
    X(INTEGER_KIND(MAX, 1)) X(INTEGER_KIND(MAX, 2)) X(INTEGER_KIND(MAX, 4)) X(INTEGER_KIND(MAX, 8))
#define COLUMN_KINDS(X) \
    ROW_KINDS(X) X(FLOAT_KIND(SUM, BF16, 2)) X(FLOAT_KIND(PRODUCT, BF16, 2)) X(INTEGER_KIND(SUM, 1))
/* clang-format on */

ALWAYS_INLINE struct kind kind_of(pto_dtype dtype, enum fold fold)
{
    bool is_float = dtype_is_float(dtype);
    return (struct kind){MIN(fold, FOLD_MAX), dtype_bits(dtype) / 8, is_float,
                         is_float && fold < FOLD_MAX ? dtype : PTO_F32};
}

ALWAYS_INLINE unsigned kind_number(struct kind kind)
{
    return kind.fold | (unsigned)kind.bytes << 2 | kind.is_float << 6 | kind.narrow << 7;
}

void fold_rows(void *to, int64_t step, const struct grid *grid, enum fold fold)
{
    unsigned wanted = kind_number(kind_of(grid->dtype, fold));
#define TRY_ROWS(kind) \
    if (wanted == kind_number(kind)) \
        fold_rows_of(to, step, *grid, fold == FOLD_MIN, kind); \
    else
    ROW_KINDS(TRY_ROWS) g_assert_not_reached();
}

void fold_columns(void *to, const struct grid *grid, enum fold fold)
{
    unsigned wanted = kind_number(kind_of(grid->dtype, fold));
#define TRY_COLUMNS(kind) \
    if (wanted == kind_number(kind)) \
        fold_columns_of(to, *grid, fold == FOLD_MIN, kind); \
    else
    COLUMN_KINDS(TRY_COLUMNS) g_assert_not_reached();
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
