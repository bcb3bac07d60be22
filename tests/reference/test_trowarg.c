#include "tests/reference/bench.h"

enum { BLOCK_BYTES = 32, REPEAT_BYTES = 256 };

struct size {
    int rows, cols;
};

struct search_case {
    pto_dtype index_type, dtype;
    struct size index, source, valid;
    struct size value; /* all zeros if only the index is wanted */
};

/* clang-format off */
static const struct search_case cases[] = {
    {PTO_U32, PTO_F32, {8, 1}, {8, 8}, {8, 8}},
    {PTO_U32, PTO_F32, {1024, 1}, {1024, 8}, {1024, 8}},
    {PTO_U32, PTO_F32, {16, 1}, {13, 16}, {13, 13}},
    {PTO_U32, PTO_F32, {1024, 1}, {1023, 24}, {1023, 17}},
    {PTO_U32, PTO_F32, {8, 1}, {8, 64}, {8, 64}},
    {PTO_U32, PTO_F32, {264, 1}, {260, 64}, {260, 64}},
    {PTO_U32, PTO_F32, {8, 1}, {1, 128}, {1, 128}},
    {PTO_U32, PTO_F32, {64, 1}, {32, 128}, {32, 128}},
    {PTO_U32, PTO_F32, {8, 1}, {3, 4096}, {3, 4095}},
    {PTO_U32, PTO_F32, {8, 1}, {2, 16384}, {2, 16381}},
    {PTO_U32, PTO_F32, {3, 8}, {3, 3480}, {3, 3473}},
    {PTO_U32, PTO_F32, {260, 8}, {260, 64}, {260, 64}},
    {PTO_U32, PTO_F32, {1023, 8}, {1023, 24}, {1023, 17}},
    {PTO_U32, PTO_F16, {16, 1}, {2, 16}, {2, 16}},
    {PTO_U32, PTO_F16, {16, 1}, {13, 16}, {13, 13}},
    {PTO_U32, PTO_F16, {272, 1}, {260, 64}, {260, 64}},
    {PTO_U32, PTO_F16, {16, 1}, {3, 8192}, {3, 8191}},
    {PTO_U32, PTO_F16, {16, 1}, {1, 16384}, {1, 16381}},
    {PTO_U32, PTO_F16, {16, 1}, {1, 32768}, {1, 32761}},
    {PTO_U32, PTO_F16, {3, 16}, {3, 3488}, {3, 3473}},
    {PTO_U32, PTO_F16, {260, 16}, {260, 64}, {260, 64}},
    {PTO_U32, PTO_F16, {1023, 16}, {1023, 32}, {1023, 17}},
    {PTO_I32, PTO_F32, {16, 1}, {13, 16}, {13, 13}},
    {PTO_I32, PTO_F16, {16, 1}, {13, 16}, {13, 13}},

    {PTO_U32, PTO_F32, {8, 1}, {8, 8}, {8, 8}, {8, 1}},
    {PTO_U32, PTO_F32, {8, 1}, {8, 8}, {8, 8}, {8, 8}},
    {PTO_U32, PTO_F32, {8, 8}, {8, 8}, {8, 8}, {8, 1}},
    {PTO_U32, PTO_F32, {8, 8}, {8, 8}, {8, 8}, {8, 8}},
    {PTO_U32, PTO_F32, {1024, 1}, {1024, 8}, {1024, 7}, {1024, 1}},
    {PTO_U32, PTO_F32, {8, 1}, {2, 16384}, {2, 16381}, {8, 1}},
    {PTO_U16, PTO_F16, {16, 1}, {8, 16}, {8, 16}, {16, 1}},
    {PTO_U16, PTO_F16, {16, 1}, {8, 16}, {8, 16}, {8, 16}},
    {PTO_U16, PTO_F16, {8, 16}, {8, 16}, {8, 16}, {16, 1}},
    {PTO_U16, PTO_F16, {8, 16}, {8, 16}, {8, 16}, {8, 16}},
    {PTO_U16, PTO_F16, {1024, 1}, {1024, 16}, {1024, 13}, {1024, 1}},
    {PTO_U16, PTO_F16, {16, 1}, {2, 16384}, {2, 16381}, {16, 1}}};
/* clang-format on */

static pto_tile tile_of(pto_tensor tensor, struct size size)
{
    return PTO_TILE(PTO_VEC, tensor.dtype, size.rows, size.cols,
                    .valid = {pto_rows(tensor), pto_cols(tensor)});
}

/* A block for each row, and for a long row room for a pair and a value from each repeat. */
static pto_tile scratch_for(const struct search_case *c)
{
    int element_bytes = pto_dtype_bits(c->dtype) / 8, block = BLOCK_BYTES / element_bytes;
    int repeats = (c->valid.cols * element_bytes + REPEAT_BYTES - 1) / REPEAT_BYTES;
    int blocks = repeats == 1 ? 1 : 3 * ((repeats + block - 1) / block);
    return PTO_TILE(PTO_VEC, c->dtype, c->valid.rows, blocks * block);
}

PTO_KERNEL(search, PTO_VECTOR, (pto_tensor, indices), (pto_tensor, values), (pto_tensor, x),
           (int, number), (bool, greatest))
{
    const struct search_case *c = &cases[number];
    pto_tile source = tile_of(x, c->source), index = tile_of(indices, c->index);
    pto_tile scratch = scratch_for(c);
    pto_event loaded = TLOAD(source, x), found;
    if (c->value.rows) {
        pto_tile value = tile_of(values, c->value);
        found = greatest ? TROWARGMAX(value, index, source, scratch, loaded)
                         : TROWARGMIN(value, index, source, scratch, loaded);
        TSTORE(values, value, found);
    } else {
        found = greatest ? TROWARGMAX(index, source, scratch, loaded)
                         : TROWARGMIN(index, source, scratch, loaded);
    }
    TSTORE(indices, index, found);
}

/* Each row's best value is there about twice, and what lies past the valid columns beats it. */
static void draw_row(const struct search_case *c, bool greatest, int row, struct matrix *x,
                     struct matrix *indices, struct matrix *values)
{
    int sign = greatest ? -1 : 1, best_col = 0, least = INT_MAX;
    for (int col = 0; col < c->source.cols; col++) {
        int drawn = random_between(0, MIN(c->valid.cols / 2, 1000)) - 3;
        drawn = col < c->valid.cols ? drawn : -10;
        set_input(x, row, col, bits_of(sign * (drawn + 0.5), c->dtype));
        if (col < c->valid.cols && drawn < least) {
            least = drawn;
            best_col = col;
        }
    }
    set_golden(indices, row, 0, (uint64_t)best_col);
    if (c->value.rows)
        set_golden(values, row, 0, bits_of(sign * (least + 0.5), c->dtype));
}

static void run_case(const char *device, int number, bool greatest)
{
    const struct search_case *c = &cases[number];
    struct matrix *indices = new_matrix(c->index_type, c->index.rows, c->index.cols);
    struct matrix *values = new_matrix(c->dtype, c->index.rows, MAX(c->value.cols, 1));
    struct matrix *x = new_matrix(c->dtype, c->source.rows, c->source.cols);
    for (int row = 0; row < c->valid.rows; row++)
        draw_row(c, greatest, row, x, indices, values);

    aclrtStream stream = begin_run(device);
    PTO_LAUNCH(search, 1, stream, corner_of(indices, c->valid.rows, 1),
               corner_of(values, c->valid.rows, 1), corner_of(x, c->valid.rows, c->valid.cols),
               number, greatest);
    end_run(stream, "case %d, %s %dx%d", number, dtype_name(c->dtype), c->valid.rows,
            c->valid.cols);
}

static void run_cases(bool greatest)
{
    for (int number = 0; number < (int)G_N_ELEMENTS(cases); number++) {
        run_case("a5", number, greatest);
        run_case("a2a3", number, greatest);
    }
}

TEST(trowargmin_on_both_devices)
{
    run_cases(false);
}

TEST(trowargmax_on_both_devices)
{
    run_cases(true);
}
