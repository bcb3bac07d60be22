#include "isa/simd/fixpipe.h"

#include "isa/fixpipe.h"
#include "isa/simd/atomic.h"
#include "isa/simd/convert.h"
#include "isa/simd/copy.h"
#include "isa/simd/lines.h"
#include "isa/simd/real.h"
#include "memory/units.h"

/* Values are converted box by box into a stage, which is then copied into any layout. */
enum { STAGE_COLS = 256, BOX_VECTORS = BOX_SIDE / LANES };

/* The fields of a quant word, for each column of a box. */
struct quant {
    float multiplier[BOX_SIDE], offset[BOX_SIDE], least[BOX_SIDE];
    int32_t shift[BOX_SIDE];
};

struct drain {
    const struct op *op;
    struct view acc;
    enum quantising quantising;
    bool relu, on_marks;
    enum combination combination;
};

static uint64_t word_of(const struct drain *drain, int32_t col)
{
    if (drain->quantising == QUANT_BY_COLUMN)
        return ((const uint64_t *)drain->op->view[FIX_WORDS].data)[col];
    return drain->on_marks ? 0 : drain->op->number[FIX_WORDS].natural;
}

static void read_words(struct quant *quant, const struct drain *drain, int32_t col)
{
    for (int i = 0; i < BOX_SIDE; i++) {
        uint64_t word = word_of(drain, col + i);
        memcpy(&quant->multiplier[i], &(uint32_t){(uint32_t)word & 0xffffe000}, sizeof(float));
        quant->offset[i] = (float)((int64_t)(word << 18) >> 55);
        quant->least[i] = word >> 46 & 1 ? -128 : 0;
        quant->shift[i] = drain->on_marks ? word != 0 : (int32_t)(word >> 32 & 15) + 1;
    }
}

ALWAYS_INLINE vf32 quantise(vi32 bits, const struct quant *quant, int col, bool from_i32,
                            pto_dtype dtype)
{
    if (dtype == PTO_I16)
        return __builtin_convertvector(bits >> *(const vi32 *)&quant->shift[col], vf32);
    vf32 x = from_i32 ? __builtin_convertvector(bits, vf32) : (vf32)bits;
    x *= *(const vf32 *)&quant->multiplier[col];
    if (dtype != PTO_I8 && dtype != PTO_U8)
        return x;
    /* Adding 1.5 * 2^23 rounds to a whole number. */
    x = clamp(x, SPLAT(vf32, -256.0F), SPLAT(vf32, 255.0F)) + 0x1.8p23F - 0x1.8p23F;
    vf32 least = *(const vf32 *)&quant->least[col];
    return clamp(x + *(const vf32 *)&quant->offset[col], least, least + 255.0F);
}

/* `dtype` is a constant, which stands for all the types that are quantised alike. */
ALWAYS_INLINE void quantise_box(vf32 *restrict to, const vi32 *box, int rows,
                                const struct quant *quant, bool from_i32, pto_dtype dtype)
{
    for (int col = 0; col < BOX_VECTORS; col++)
        for (int i = col; i < rows * BOX_VECTORS; i += BOX_VECTORS)
            to[i] = quantise(box[i], quant, col * LANES, from_i32, dtype);
}

/* Takes `rows` rows of one box to the destination's type. */
static void convert_box(void *to, pto_dtype dtype, const vi32 *box, int rows,
                        const struct quant *quant, const struct drain *drain)
{
    int vectors = rows * BOX_VECTORS;
    bool from_i32 = drain->acc.dtype == PTO_I32, to_bytes = dtype == PTO_I8 || dtype == PTO_U8;
    if (dtype == PTO_I32) {
        vi32 kept = SPLAT(vi32, -(int32_t)!drain->relu);
        for (int i = 0; i < vectors; i++)
            ((vi32 *)to)[i] = box[i] & ((box[i] > 0) | kept);
        return;
    }

    vf32 values[BOX_SIDE * BOX_VECTORS];
    const vf32 *from = drain->quantising ? values : (const vf32 *)box;
    if (to_bytes)
        quantise_box(values, box, rows, quant, from_i32, PTO_I8);
    else if (dtype == PTO_I16)
        quantise_box(values, box, rows, quant, from_i32, PTO_I16);
    else if (drain->quantising)
        quantise_box(values, box, rows, quant, from_i32, PTO_F32);
    if (drain->relu) {
        for (int i = 0; i < vectors; i++)
            values[i] = rectified(from[i]);
        from = values;
    }
    /* An 8-bit result is in the range that its word chose, whatever the destination's sign. */
    struct cast cast = {dtype == PTO_HIF8 ? ROUND_AWAY : ROUND_EVEN,
                        drain->quantising && !to_bytes && dtype != PTO_F32};
    convert_vectors(to, dtype, from, PTO_F32, (int64_t)rows * BOX_SIDE, cast);
}

static void mark_box(uint8_t *to, pto_dtype dtype, const int32_t *box, int rows,
                     const struct quant *quant, const struct drain *drain)
{
    size_t size = (size_t)dtype_bytes(dtype, 1);
    memset(to, 0, size * BOX_SIDE * (size_t)rows);
    for (int i = 0; i < rows * BOX_SIDE; i++)
        if (box[i] || (drain->quantising && quant->shift[i % BOX_SIDE]))
            memset(to + (size_t)i * size, 0xff, size);
}

static void deliver(const struct view *to, const struct view *stage, enum combination how)
{
    if (how == COMBINE_REPLACE) {
        copy_view(to, stage);
        return;
    }
    float bytes[BOX_SIDE * STAGE_COLS];
    struct view alike = *to;
    alike.data = (uint8_t *)bytes;
    alike.pitch =
        dtype_bytes(to->dtype, to->layout == PTO_ND ? STAGE_COLS : BOX_SIDE * to->box_cols);
    copy_view(&alike, stage);
    combine_view(to, &alike, how);
}

/* At most STAGE_COLS columns. (row, col) is where they start in the accumulator. */
static void drain_columns(const struct view *to, int32_t row, int32_t col,
                          const struct drain *drain)
{
    _Alignas(64) float bytes[BOX_SIDE * STAGE_COLS];
    struct quant quant[STAGE_COLS / BOX_SIDE];
    struct view stage = {.data = (uint8_t *)bytes,
                         .dtype = to->dtype,
                         .layout = PTO_NZ,
                         .pitch = dtype_bytes(to->dtype, BOX_SIDE * BOX_SIDE),
                         .box_rows = BOX_SIDE,
                         .box_cols = BOX_SIDE};
    int boxes = count_of_units(to->cols, BOX_SIDE);
    bool by_column = drain->quantising == QUANT_BY_COLUMN;
    for (int box = 0; drain->quantising && box < (by_column ? boxes : 1); box++)
        read_words(&quant[box], drain, col + box * BOX_SIDE);

    int64_t row_bytes = dtype_bytes(to->dtype, to->cols);
    bool prefetches = is_worth_prefetching(to, row_bytes);
    for (int32_t done = 0; done < to->rows; done += BOX_SIDE) {
        int32_t rows = MIN(to->rows - done, BOX_SIDE);
        for (int box = 0; box < boxes; box++) {
            const void *from =
                (int32_t *)view_row(&drain->acc, col / BOX_SIDE + box) + (row + done) * BOX_SIDE;
            if (prefetches && box < rows)
                prefetch_bytes(view_row(to, done + box), row_bytes);
            const struct quant *words = &quant[by_column ? box : 0];
            if (drain->on_marks)
                mark_box(view_row(&stage, box), to->dtype, from, rows, words, drain);
            else
                convert_box(view_row(&stage, box), to->dtype, from, rows, words, drain);
        }
        struct view band = view_window(to, done, 0, rows, to->cols);
        deliver(&band, &stage, drain->combination);
    }
}

static void drain_matrix(const struct view *to, int32_t row, int32_t col, void *context)
{
    const struct drain *drain = context;
    if (to->dtype == drain->acc.dtype && !drain->quantising && !drain->relu &&
        drain->combination == COMBINE_REPLACE) {
        struct view from = view_window(&drain->acc, row, col, to->rows, to->cols);
        copy_view(to, &from);
        return;
    }
    for (int32_t done = 0; done < to->cols; done += STAGE_COLS) {
        struct view part = view_window(to, 0, done, to->rows, MIN(to->cols - done, STAGE_COLS));
        drain_columns(&part, row, col + done, drain);
    }
}

static void drain_all(const struct op *op, bool on_marks)
{
    struct drain drain = {.op = op,
                          .acc = op->view[FIX_ACC],
                          .quantising = (enum quantising)op->parameter[FIX_QUANT],
                          .relu = op_has(op, GROUP_RELU, PTO_OPTION_RELU),
                          .on_marks = on_marks,
                          .combination = on_marks ? op_marks_combination(op) : op_combination(op)};
    view_each_matrix(&op->view[FIX_DST], drain_matrix, &drain);
    if (op->parameter[FIX_SECOND_VIEW])
        drain_matrix(&op->view[op->parameter[FIX_SECOND_VIEW]],
                     (int32_t)op->parameter[FIX_SECOND_ROW], (int32_t)op->parameter[FIX_SECOND_COL],
                     &drain);
}

void fixpipe_compute(const struct op *op)
{
    drain_all(op, false);
}

void fixpipe_flow(const struct op *op, const struct op *marks)
{
    (void)op;
    drain_all(marks, true);
}
