#include "tests/bench/operands.h"

#include "kernels/common.h"
#include "sim/files/spelling.h"
#include "tests/bench/bench.h"

enum { IN_TENSOR = PTO_BUFFER_COUNT, IMAGE_SIDE = 16, LIST_COLS = 64 };

enum contents { VALUES, NOTHING, BITS, PLACES, ROW_NUMBERS, BLOCK_OFFSETS, SORTED, QUANT_WORDS };

struct kind {
    const char *name;
    int where;
    pto_dtype dtype;
    int64_t rows, cols;
    enum contents contents;
};

/* A type that TCVT makes from this one. */
static pto_dtype converted(pto_dtype dtype)
{
    if (dtype == PTO_F4E2M1 || dtype == PTO_F4E1M2)
        return PTO_BF16;
    if (dtype == PTO_U32)
        return PTO_U16;
    bool to_half = dtype == PTO_F32 || (!dtype_is_float(dtype) && dtype_bits(dtype) <= 8);
    return to_half ? PTO_F16 : PTO_F32;
}

static struct kind kind_named(const char *name, pto_dtype type, struct size size)
{
    int64_t rows = size.rows, cols = size.cols, depth = size.depth, bits = dtype_bits(type);
    pto_dtype sum = dtype_is_float(type) ? PTO_F32 : PTO_I32;
    const struct kind kinds[] = {
        {"tile", PTO_VEC, type, rows, cols},
        {"padded", PTO_VEC, type, rows, cols},
        {"scratch", PTO_VEC, type, rows, cols, NOTHING},
        {"half", PTO_VEC, type, rows, cols / 2},
        {"turned", PTO_VEC, type, cols, rows},
        {"row", PTO_VEC, type, 1, cols},
        {"column", PTO_VEC, type, rows, 1},
        {"converted", PTO_VEC, converted(type), rows, cols},
        {"narrowed", PTO_VEC, bits == 32 ? PTO_F16 : PTO_I8, rows, cols},
        {"mask", PTO_VEC, PTO_U8, rows, divide_up(cols, 8), BITS},
        {"ids", PTO_VEC, bits < 32 ? PTO_I16 : PTO_I32, rows, cols, PLACES},
        {"row_ids", PTO_VEC, PTO_I32, 1, rows, ROW_NUMBERS},
        {"offsets", PTO_VEC, PTO_U32, rows, cols * bits / 256, BLOCK_OFFSETS},
        {"bins", PTO_VEC, PTO_U32, rows, 256},
        {"groups", PTO_VEC, type, 1, rows * cols / 32},
        {"records", PTO_VEC, type, rows, cols * 64 / bits},
        {"lists", PTO_VEC, type, 1, rows * cols, SORTED},
        {"tensor", IN_TENSOR, type, rows, cols},
        {"window", IN_TENSOR, type, rows, cols},
        {"mat", PTO_MAT, type, rows, cols},
        {"deep_mat", PTO_MAT, type, depth, cols},
        {"image", PTO_MAT, type, IMAGE_SIDE * IMAGE_SIDE * divide_up(depth * bits, 256),
         256 / bits},
        {"left", PTO_LEFT, type, rows, depth},
        {"right", PTO_RIGHT, type, depth, cols},
        {"left_scale", PTO_LEFT_SCALE, PTO_F8E8M0, rows, divide_up(depth, 32)},
        {"right_scale", PTO_RIGHT_SCALE, PTO_F8E8M0, divide_up(depth, 32), cols},
        {"acc", PTO_ACC, sum, rows, cols},
        {"bias", PTO_BIAS, sum, 1, cols},
        {"words", PTO_SCALING, PTO_U64, 1, cols, QUANT_WORDS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i].name, name))
            return kinds[i];
    give_up("there is no operand \"%s\"", name);
}

static int by_falling_value(const void *a, const void *b)
{
    return (*(const uint32_t *)a < *(const uint32_t *)b) -
           (*(const uint32_t *)a > *(const uint32_t *)b);
}

/* Positive floats are in the order of their bits. */
static void make_sorted_lists(void *data, pto_dtype dtype, int64_t count)
{
    uint64_t *records = data;
    int64_t per_record = 64 / dtype_bits(dtype), per_list = LIST_COLS / per_record;
    for (int64_t i = 0; i < count / per_record; i++)
        records[i] = element_load(data, dtype, i * per_record) | (uint64_t)i << 32;
    for (int64_t i = 0; i < count / per_record; i += per_list)
        qsort(records + i, (size_t)per_list, sizeof *records, by_falling_value);
}

static void *contents_of(const struct kind *kind, struct size size, int64_t count, uint64_t seed)
{
    bool is_float = dtype_is_float(kind->dtype);
    double low = is_float ? 0.5 : 1, high = is_float ? 1.5 : 7;
    if (kind->contents == BITS || kind->contents == PLACES || kind->contents == ROW_NUMBERS) {
        low = 0;
        high = kind->contents == BITS
                   ? 255
                   : (double)(size.rows * (kind->contents == PLACES ? size.cols : 1) - 1);
    }
    void *data = random_values(kind->dtype, count, low, high, seed);
    if (kind->contents == SORTED)
        make_sorted_lists(data, kind->dtype, count);
    for (int64_t i = 0; kind->contents == BLOCK_OFFSETS && i < count; i++)
        ((uint32_t *)data)[i] = (uint32_t)(i * 37 % (kind->rows * kind->cols) * 32);
    for (int64_t i = 0; kind->contents == QUANT_WORDS && i < count; i++)
        ((uint64_t *)data)[i] = pto_quant_word(0.5F, 0, PTO_I8);
    return data;
}

static pto_tensor on_device(const struct kind *kind, struct size size, int64_t count, uint64_t seed)
{
    g_autofree void *data = contents_of(kind, size, count, seed);
    int64_t bytes = dtype_bytes(kind->dtype, count);
    return PTO_TENSOR(copy_to_device(data, (size_t)bytes), PTO_U8, 1, bytes);
}

/* Its layout and its place are left to the kernel. */
static pto_tile tile_of(const struct kind *kind)
{
    int64_t block = block_elements(kind->dtype), row_unit = 16, col_unit = MAX(block, 16);
    if (kind->where == PTO_LEFT_SCALE || kind->where == PTO_RIGHT_SCALE) {
        row_unit = kind->where == PTO_LEFT_SCALE ? 16 : 2;
        col_unit = kind->where == PTO_LEFT_SCALE ? 2 : 16;
    } else if (kind->where == PTO_VEC && kind->cols == 1) {
        row_unit = block;
        col_unit = 1;
    } else if (kind->rows == 1 && kind->where != PTO_ACC) {
        row_unit = 1;
    } else if (kind->where == PTO_RIGHT || kind->where == PTO_MAT) {
        row_unit = col_unit;
    }
    return (pto_tile){.where = (pto_buffer)kind->where,
                      .dtype = kind->dtype,
                      .pad = g_str_equal(kind->name, "padded") ? PTO_PAD_ZERO : PTO_PAD_NONE,
                      .rows = (int32_t)round_up(kind->rows, row_unit),
                      .cols = (int32_t)round_up(kind->cols, col_unit),
                      .valid = {(int32_t)kind->rows, (int32_t)kind->cols}};
}

static struct operand data_operand(const struct kind *kind, struct size size, uint64_t seed)
{
    if (kind->where == IN_TENSOR) {
        int64_t ld = g_str_equal(kind->name, "window") ? 3 * kind->cols + 6 : kind->cols;
        void *data = on_device(kind, size, kind->rows * ld, seed).data;
        return (struct operand){
            PTO_OPERAND_TENSOR,
            .tensor = PTO_TENSOR(data, kind->dtype, kind->rows, kind->cols, .ld = ld)};
    }
    struct operand operand = {PTO_OPERAND_TILE, .tile = tile_of(kind)};
    operand.contents = on_device(kind, size, (int64_t)operand.tile.rows * operand.tile.cols, seed);
    if (g_str_equal(kind->name, "image")) {
        operand.kind = PTO_OPERAND_IMAGE;
        operand.tile.layout = PTO_ND;
        operand.image.geometry =
            PTO_GEOMETRY_(.shape = {1, (int32_t)kind->rows / IMAGE_SIDE / IMAGE_SIDE, IMAGE_SIDE,
                                    IMAGE_SIDE, (int32_t)kind->cols},
                          .filter = {3, 3}, .padding = {1, 1, 1, 1});
    }
    return operand;
}

static struct operand plain_operand(const char *word)
{
    for (int code = 1; code < PTO_OPTION_CODE_COUNT; code++)
        if (g_str_equal(option_name((enum pto_option_code)code), word))
            return (struct operand){PTO_OPERAND_OPTION, .option = {code}};
    if (strchr(word, '.'))
        return (struct operand){PTO_OPERAND_REAL, .real = g_ascii_strtod(word, NULL)};
    return (struct operand){PTO_OPERAND_SIGNED, .integer = g_ascii_strtoll(word, NULL, 10)};
}

void operands_make(struct operands *operands, const char *words, pto_dtype dtype, struct size size)
{
    g_auto(GStrv) list = g_strsplit(words, " ", 0);
    *operands = (struct operands){.count = (int)g_strv_length(list)};
    for (int i = 0; list[i]; i++) {
        if (g_str_equal(list[i], "first"))
            continue;
        if (!g_ascii_islower(*list[i])) {
            operands->each[i] = plain_operand(list[i]);
            continue;
        }
        g_auto(GStrv) part = g_strsplit(list[i], ":", 2);
        struct kind kind = kind_named(part[0], dtype, size);
        if (part[1])
            parse_dtype(part[1], &kind.dtype);
        operands->each[i] = data_operand(&kind, size, (uint64_t)i);
        if (kind.contents != NOTHING)
            operands->bytes += dtype_bytes(kind.dtype, kind.rows * kind.cols);
    }
}

/* ---- In the kernel ---- */

static pto_tile placed(pto_tile like, pto_buffer where, int64_t offset)
{
    pto_tile tile =
        PTO_TILE(where, like.dtype, like.rows, like.cols, .layout = like.layout, .pad = like.pad);
    TASSIGN(tile, offset);
    return tile;
}

static void load_bytes(pto_buffer where, int64_t offset, pto_tensor bytes)
{
    pto_tile raw = PTO_TILE(where, PTO_U8, 1, pto_cols(bytes));
    TASSIGN(raw, offset);
    TLOAD(raw, bytes);
    pipe_barrier(PIPE_ALL);
}

/* Only a product fills an accumulator. The cube's other buffers are filled through the end of L1.
 */
static void load(pto_tile tile, pto_tensor bytes)
{
    enum { DEPTH = 32 };
    int64_t staging = pto_buffer_bytes(PTO_MAT) / 2;
    if (tile.where == PTO_VEC || tile.where == PTO_MAT) {
        load_bytes(tile.where, tile.offset, bytes);
    } else if (tile.where == PTO_ACC) {
        pto_dtype dtype = tile.dtype == PTO_F32 ? PTO_F16 : PTO_I8;
        pto_tile a = placed((pto_tile){dtype, .rows = tile.rows, .cols = DEPTH}, PTO_LEFT, 0);
        pto_tile b = placed((pto_tile){dtype, .rows = DEPTH, .cols = tile.cols}, PTO_RIGHT, 0);
        pto_tile factors[] = {a, b};
        for (int i = 0; i < 2; i++) {
            pto_tile ones =
                placed((pto_tile){dtype, .rows = factors[i].rows, .cols = factors[i].cols}, PTO_MAT,
                       staging);
            TSYNC(TMOV(factors[i], ones, TEXPANDS(ones, 1)));
        }
        TSYNC(TMATMUL(tile, a, b));
    } else {
        load_bytes(PTO_MAT, staging, bytes);
        pto_tile like = tile;
        like.layout = tile.where == PTO_LEFT && tile.rows > 1 ? PTO_NZ : tile.layout;
        TSYNC(TMOV(tile, placed(like, PTO_MAT, staging)));
    }
}

void operands_load(struct operands *operands)
{
    int64_t used[PTO_BUFFER_COUNT] = {0};
    for (struct operand *each = operands->each; each < operands->each + operands->count; each++) {
        if (each->kind == PTO_OPERAND_END) {
            *each = operands->each[0];
        } else if (each->kind == PTO_OPERAND_TILE || each->kind == PTO_OPERAND_IMAGE) {
            pto_tile whole = placed(each->tile, each->tile.where, used[each->tile.where]);
            used[whole.where] += pto_tile_bytes(whole);
            load(whole, each->contents);
            each->tile = pto_valid(whole, pto_rows(each->tile), pto_cols(each->tile));
        }
    }
}
