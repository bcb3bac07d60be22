/* Reductions that leave more than one element of a row. */
#include "isa/composite.h"
#include "isa/simd/keys.h"
#include "isa/simd/produce.h"

enum { DST, SRC, PREFIX };

/* ---- TPAIRREDUCESUM ---- */

static void produce_pair_sums(const struct op *op, struct piece piece, vf32 *values)
{
    vf32 room[2 * PIECE / LANES];
    struct piece twice = {piece.row, 2 * piece.col,
                          2 * (int32_t)in_whole_units(piece.count, LANES)};
    const vi32 *pairs = (const vi32 *)piece_values(&op->view[SRC], twice, room);
    for (int i = 0; i * LANES < piece.count; i++, pairs += 2)
        values[i] = (vf32)even_lanes(pairs[0], pairs[1]) + (vf32)odd_lanes(pairs[0], pairs[1]);
}

static void compute_pair_sums(const struct op *op)
{
    produce_all(op, (struct cast){0}, produce_pair_sums);
}

static void flow_pair_sums(const struct op *op, const struct op *marks)
{
    const struct view *dst = &marks->view[DST], *src = &marks->view[SRC];
    for (int32_t row = 0; row < op->view[DST].rows; row++) {
        int32_t run = marks_any(src, row, 0, 1, src->cols) ? 1 : dst->cols;
        for (int32_t col = 0; col < dst->cols; col += run)
            marks_set(dst, row, col, 1, run, marks_any(src, row, 2 * col, 1, 2));
    }
}

static bool prepare_pair_sums(struct op *op, struct fault *fault)
{
    struct view *src = &op->view[SRC];
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC), fault) ||
        !require_same_type(op, DST, SRC, fault) ||
        !take_part(op, DST, src->rows, src->cols / 2, SRC, fault))
        return false;
    src->cols -= src->cols % 2;
    op_access(op, SRC, ACCESS_READ);
    op_access(op, DST, ACCESS_WRITE);
    forbid_overlap_but_in_place(op, DST, SRC, fault);
    op->compute = compute_pair_sums;
    op->flow = flow_pair_sums;
    op_stream(op, UNIT_REDUCE_PAIRS, SRC, DST, src->rows, src->cols, 1);
    return true;
}

static const struct family pair_sums = {.name = "Pairs and histograms",
                                        .prepare = prepare_pair_sums};

INSTRUCTION(TPAIRREDUCESUM, .family = &pair_sums, .forms = "dst src*",
            .types = {F32 | F16, F32 | F16}, .meaning = "dst[i, k] = src[i, 2k] + src[i, 2k + 1].",
            .constraints =
                "Both tiles are row-major and of one type. An odd last column is left out, "
                "and the rest of dst keeps what it held.");

/* ---- THISTOGRAM ---- */

enum { BINS = 256 };

static int counted_byte(const struct op *op)
{
    return op->option[GROUP_BYTE] ? op->option[GROUP_BYTE] - PTO_OPTION_BYTE_0
                                  : element_bytes(&op->view[SRC]) - 1;
}

/* The higher bytes that a row's elements must have; u16 has one for each row, u32 one for all. */
static uint32_t prefix_of(const struct op *op, int32_t row)
{
    const struct view *prefix = &op->view[PREFIX];
    if (op->dtype == PTO_U16)
        return prefix->rows ? prefix->data[row * view_row_step(prefix)] : 0;
    uint32_t bytes = 0;
    for (int32_t i = 0; i < prefix->rows; i++)
        bytes = bytes << 8 | prefix->data[i * view_row_step(prefix)];
    return bytes;
}

/* Elements with another prefix go to bins past the last. Neighbours count apart, so that equal
 * ones do not wait for each other. */
static void count_piece(uint32_t counts[2][BINS + LANES], const struct op *op, struct piece piece,
                        uint32_t prefix)
{
    vu32 bins[PIECE / LANES];
    int shift = 8 * counted_byte(op);
    convert_vectors(bins, PTO_U32, piece_start(&op->view[SRC], piece), op->dtype, piece.count,
                    (struct cast){0});
    for (int i = 0; i * LANES < piece.count; i++) {
        vu32 bin = bins[i] >> shift ^ prefix << 8;
        bins[i] = SELECT((bin < BINS) & (LANE_NUMBERS < piece.count - i * LANES), bin,
                         (vu32)LANE_NUMBERS + BINS);
    }
    const uint32_t *bin = (const uint32_t *)bins;
    for (int i = 0; i < piece.count; i += 2) {
        counts[0][bin[i]]++;
        counts[1][bin[i + 1]]++;
    }
}

/* Each lane takes in all those before it. */
ALWAYS_INLINE vu32 running_sums(vu32 x)
{
#define BACK_1(n) ((n) < 1 ? LANES : (n)-1)
#define BACK_2(n) ((n) < 2 ? LANES : (n)-2)
#define BACK_4(n) ((n) < 4 ? LANES : (n)-4)
#define BACK_8(n) ((n) < 8 ? LANES : (n)-8)
    const vu32 zeros = {0};
    x += __builtin_shufflevector(x, zeros, EACH_LANE(BACK_1));
    x += __builtin_shufflevector(x, zeros, EACH_LANE(BACK_2));
    x += __builtin_shufflevector(x, zeros, EACH_LANE(BACK_4));
    return x + __builtin_shufflevector(x, zeros, EACH_LANE(BACK_8));
}

static void compute_histogram(const struct op *op)
{
    const struct view *src = &op->view[SRC];
    for (int32_t row = 0; row < src->rows; row++) {
        uint32_t counts[2][BINS + LANES] = {0}, *totals = view_row(&op->view[DST], row), total = 0;
        for (int32_t col = 0; col < src->cols; col += PIECE)
            count_piece(counts, op, (struct piece){row, col, MIN(PIECE, src->cols - col)},
                        prefix_of(op, row));
        for (int bin = 0; bin < BINS; bin += LANES) {
            vu32 sums = running_sums(*(vu32 *)&counts[0][bin] + *(vu32 *)&counts[1][bin]);
            *(vu32 *)&totals[bin] = sums + total;
            total += sums[LANES - 1];
        }
    }
}

static void flow_histogram(const struct op *op, const struct op *marks)
{
    const struct view *src = &marks->view[SRC];
    for (int32_t row = 0; row < op->view[DST].rows; row++)
        marks_set(&marks->view[DST], row, 0, 1, BINS,
                  marks_any(src, row, 0, 1, src->cols) || prefix_of(marks, row));
}

static bool prepare_histogram(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC], *prefix = &op->view[PREFIX];
    int higher = element_bytes(src) - 1 - counted_byte(op);
    if (higher < 0)
        return fault_set(fault, FAULT_TYPE, "src is u16, which has no byte %d", counted_byte(op));
    if (!require_rows(op, VIEW_BIT(DST) | VIEW_BIT(SRC), fault) ||
        !require_type(op, DST, U32, fault) || !require_type(op, PREFIX, U8, fault) ||
        (prefix->layout != PTO_DN && !require_layout(op, PREFIX, PTO_ND, fault)))
        return false;
    if (view_is_empty(src))
        return true;
    if (!take_part(op, DST, src->rows, BINS, SRC, fault) ||
        !take_part(op, PREFIX, op->dtype == PTO_U16 ? higher * src->rows : higher, 1, SRC, fault))
        return false;
    access_apart(op, PREFIX, fault);
    op->compute = compute_histogram;
    op->flow = flow_histogram;
    op_stream(op, UNIT_COMPARE, SRC, NO_VIEW, src->rows, src->cols, higher);
    op_stream(op, UNIT_REDUCE, SRC, DST, src->rows, src->cols, 1);
    return true;
}

static const struct family histograms = {.name = "Pairs and histograms",
                                         .prepare = prepare_histogram};

INSTRUCTION(THISTOGRAM, .family = &histograms, .forms = "dst src* prefix [byte]",
            .types = {[SET_A5] = U16 | U32},
            .meaning = "dst[i, b] counts the elements of row i whose chosen byte is at most b, and "
                       "whose higher bytes are the prefix.",
            .constraints =
                "dst is 256 columns of u32, and prefix is u8. The highest byte is the "
                "default, and has no prefix. For u16, prefix[i, 0] is row i's high byte. For "
                "u32, column 0 of prefix has the higher bytes of all rows, highest first.");
