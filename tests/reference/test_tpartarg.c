#include "tests/reference/bench.h"

enum { ROWS = 16, COLS = 96 };

/* A matrix of values and one of indices, valid over the same corner. */
struct pair {
    struct matrix *values, *indices;
    int rows, cols;
};

static pto_tile tile_of(pto_tensor x)
{
    return PTO_TILE(PTO_VEC, x.dtype, ROWS, COLS, .valid = {pto_rows(x), pto_cols(x)});
}

static pto_tile loaded(pto_tensor x)
{
    pto_tile tile = tile_of(x);
    TLOAD(tile, x);
    return tile;
}

PTO_KERNEL(merge, PTO_VECTOR, (pto_tensor, out), (pto_tensor, out_indices), (pto_tensor, a),
           (pto_tensor, a_indices), (pto_tensor, b), (pto_tensor, b_indices), (bool, greatest))
{
    pto_tile first = loaded(a), first_index = loaded(a_indices);
    pto_tile second = loaded(b), second_index = loaded(b_indices);
    pto_tile best = tile_of(out), best_index = tile_of(out_indices);
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    pto_event merged =
        greatest ? TPARTARGMAX(best, first, second, best_index, first_index, second_index)
                 : TPARTARGMIN(best, first, second, best_index, first_index, second_index);
    TSTORE(out, best, merged);
    TSTORE(out_indices, best_index);
}

static struct pair new_pair(pto_dtype dtype, int rows, int cols)
{
    return (struct pair){new_matrix(dtype, ROWS, COLS),
                         new_matrix(dtype == PTO_F32 ? PTO_U32 : PTO_U16, ROWS, COLS), rows, cols};
}

/* The values come from so few that many tie. */
static void draw_element(const struct pair sources[2], const struct pair *out, bool greatest,
                         int row, int col)
{
    double best = NAN;
    for (int s = 0; s < 2; s++) {
        double value = random_between(-2, 2) + 0.25;
        uint64_t bits = bits_of(value, out->values->dtype), index = g_rand_int(test_random());
        set_input(sources[s].values, row, col, bits);
        set_input(sources[s].indices, row, col, index);
        bool valid = row < sources[s].rows && col < sources[s].cols;
        if (valid && (isnan(best) || (greatest ? value > best : value < best))) {
            best = value;
            set_golden(out->values, row, col, bits);
            set_golden(out->indices, row, col, index);
        }
    }
}

#define CORNERS(pair) \
    corner_of((pair).values, (pair).rows, (pair).cols), \
        corner_of((pair).indices, (pair).rows, (pair).cols)

/* Bit 0 of `cut` takes rows from one source, bit 1 columns, and bit 2 says which source. */
static void run_case(const char *device, pto_dtype dtype, bool greatest, int cut)
{
    struct pair out = new_pair(dtype, ROWS - 1, COLS - 3);
    struct pair sources[2] = {new_pair(dtype, out.rows, out.cols),
                              new_pair(dtype, out.rows, out.cols)};
    sources[cut >> 2].rows -= cut & 1 ? 6 : 0;
    sources[cut >> 2].cols -= cut & 2 ? 42 : 0;
    for (int row = 0; row < out.rows; row++)
        for (int col = 0; col < out.cols; col++)
            draw_element(sources, &out, greatest, row, col);

    aclrtStream stream = begin_run(device);
    PTO_LAUNCH(merge, 1, stream, CORNERS(out), CORNERS(sources[0]), CORNERS(sources[1]), greatest);
    end_run(stream, "%s, cut %d", dtype_name(dtype), cut);
}

static void run_cases(bool greatest)
{
    for (int cut = 0; cut < 8; cut++)
        for (int i = 0; i < 4; i++)
            run_case(i & 1 ? "a5" : "a2a3", i & 2 ? PTO_F16 : PTO_F32, greatest, cut);
}

TEST(tpartargmin_on_both_devices)
{
    run_cases(false);
}

TEST(tpartargmax_on_both_devices)
{
    run_cases(true);
}
