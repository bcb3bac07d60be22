/* Measuring one instruction as a benchmark on the chip would. */
#include "tests/accuracy/instruction_cycles.h"

enum { TURNS = 64, OPERAND_SPACING = 64 << 10 };

static pto_tile tile_in(pto_buffer buffer, pto_dtype dtype, int rows, int cols, pto_layout layout)
{
    pto_tile tile = PTO_TILE(buffer, dtype, rows, cols, .layout = layout);
    TASSIGN(tile, 0);
    return tile;
}

static pto_tile operand(const struct instruction_figure *figure, pto_dtype dtype, int which)
{
    bool is_published = figure->offset[0] || figure->offset[1];
    pto_tile tile = tile_in(PTO_VEC, dtype, figure->rows, figure->cols, PTO_ND);
    TASSIGN(tile, is_published ? figure->offset[which] : (which + 2) % 3 * OPERAND_SPACING);
    return tile;
}

#define BENCHMARK(name, title, pipe, on_cube) \
    static instruction_issue issue_##name; \
    const struct benchmark name = {title, issue_##name, pipe, on_cube}; \
    static void issue_##name(const struct instruction_figure *figure, \
                             G_GNUC_UNUSED pto_tensor memory, G_GNUC_UNUSED int turn)

#define VECTOR_BENCHMARK(name, ...) \
    BENCHMARK(vector_##name, #name, PIPE_V, false) \
    { \
        G_GNUC_UNUSED pto_tile dst = operand(figure, figure->dtype, 0), \
                               a = operand(figure, figure->dtype, 1), \
                               b = operand(figure, figure->dtype, 2); \
        name(__VA_ARGS__); \
    }
VECTOR_BENCHMARKS(VECTOR_BENCHMARK)

BENCHMARK(narrowing, "TCVT to f16", PIPE_V, false)
{
    TCVT(operand(figure, PTO_F16, 0), operand(figure, figure->dtype, 1));
}

static pto_tile whole_tile(const struct instruction_figure *figure, pto_buffer buffer,
                           pto_layout layout)
{
    return tile_in(buffer, figure->dtype, figure->rows, figure->cols, layout);
}

static pto_tensor part(const struct instruction_figure *figure, pto_tensor memory, int number)
{
    return pto_window(memory, number * figure->rows, 0, figure->rows, figure->cols);
}

BENCHMARK(load_ub, "TLOAD to UB", PIPE_MTE2, false)
{
    TLOAD(whole_tile(figure, PTO_VEC, PTO_ND), part(figure, memory, 0));
}

BENCHMARK(load_ub_from_hbm, "TLOAD to UB, missing L2", PIPE_MTE2, false)
{
    TLOAD(whole_tile(figure, PTO_VEC, PTO_ND), part(figure, memory, turn), PTO_L2_BYPASS);
}

BENCHMARK(load_l1, "TLOAD to L1", PIPE_MTE2, true)
{
    TLOAD(whole_tile(figure, PTO_MAT, PTO_ND), part(figure, memory, 0));
}

BENCHMARK(load_l1_fractal, "TLOAD to L1, to boxes", PIPE_MTE2, true)
{
    TLOAD(whole_tile(figure, PTO_MAT, PTO_NZ), part(figure, memory, 0));
}

BENCHMARK(store_ub, "TSTORE from UB", PIPE_MTE3, false)
{
    TSTORE(part(figure, memory, 0), whole_tile(figure, PTO_VEC, PTO_ND));
}

BENCHMARK(store_l0c, "TSTORE from L0C", PIPE_FIX, true)
{
    TSTORE(part(figure, memory, 0), whole_tile(figure, PTO_ACC, PTO_NZ));
}

BENCHMARK(move_to_l0a, "TMOV to L0A", PIPE_MTE1, true)
{
    TMOV(whole_tile(figure, PTO_LEFT, PTO_DEFAULT_LAYOUT), whole_tile(figure, PTO_MAT, PTO_NZ));
}

BENCHMARK(move_to_l0b, "TMOV to L0B", PIPE_MTE1, true)
{
    TMOV(whole_tile(figure, PTO_RIGHT, PTO_ZN), whole_tile(figure, PTO_MAT, PTO_ZN));
}

BENCHMARK(matmul_16, "TMATMUL, k = 16", PIPE_M, true)
{
    TMATMUL(tile_in(PTO_ACC, PTO_F32, figure->rows, figure->cols, PTO_NZ),
            tile_in(PTO_LEFT, figure->dtype, figure->rows, 16, PTO_DEFAULT_LAYOUT),
            tile_in(PTO_RIGHT, figure->dtype, 16, figure->cols, PTO_ZN));
}

static void repeat(const struct instruction_figure *figure, pto_tensor memory, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        figure->benchmark->issue(figure, memory, turn);
        if (figure->pacing == ONE_BY_ONE)
            pipe_barrier(figure->benchmark->pipe);
    }
}

PTO_KERNEL(vector_benchmark, PTO_VECTOR, (const struct instruction_figure *, figure),
           (pto_tensor, memory), (int, turns))
{
    repeat(figure, memory, turns);
}

PTO_KERNEL(cube_benchmark, PTO_CUBE, (const struct instruction_figure *, figure),
           (pto_tensor, memory), (int, turns))
{
    repeat(figure, memory, turns);
}

static double cycles_for(const struct instruction_figure *figure, int turns)
{
    pto_tensor memory = new_tensor(figure->dtype, turns * figure->rows, figure->cols);
    const struct launch_result *result =
        figure->benchmark->on_cube ? RUN_KERNEL(cube_benchmark, 1, figure, memory, turns)
                                   : RUN_KERNEL(vector_benchmark, 1, figure, memory, turns);
    assert_clean(result);
    return result->profile->cycles;
}

/* The difference of two loops leaves out what the first turn costs more. */
double predict_cycles(const struct instruction_figure *figure)
{
    start_machine_with(
        figure->device, NULL,
        (struct machine_options){.threads = 1, .no_check = true, .timing_only = true});
    return (cycles_for(figure, 2 * TURNS) - cycles_for(figure, TURNS)) / TURNS;
}
