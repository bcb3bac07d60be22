/* The checker against the oracle, on random programs. A program is a loop whose windows move with
 * the iteration and the block. One that deadlocks is judged as far as it ran. */
#include "tests/check/at_line.h"
#include "tests/check/oracle.h"
#include "tests/support/kernels.h"

enum { MAX_STEPS = 64, MATRIX_SIDE = 256 };

enum step_kind {
    LOAD,
    STORE,
    ATOMIC_STORE,
    COMPUTE,
    OTHER_COMPUTE,
    COUNT_UP,
    GATHER,
    AWAIT_EVENT,
    GET_TILE,
    SET_TILE,
    GET_GLOBAL,
    SET_GLOBAL,
    WORK_KINDS,
    SET = WORK_KINDS,
    WAIT,
    BARRIER,
    CROSS_SET,
    CROSS_WAIT,
    MEET
};

struct step {
    enum step_kind kind;
    unsigned cores;
    pto_pipe from, to;
    pto_cross_mode mode;
    int id;
    int event; /* the step whose last event it waits for */
    bool unit_flag;
    int rows, cols;
    int offset[2], pitch_cols[2];
    int corner[2], per_turn[2], per_block[2];
};

static struct {
    pto_kernel_kind kind;
    int turns, blocks, spread;
    int count;
    struct step step[MAX_STEPS];
} program;

static pto_tile vector_tile(const struct step *step, int operand)
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, step->rows, step->pitch_cols[operand],
                             .valid = {step->rows, step->cols});
    TASSIGN(tile, 32 * step->offset[operand]);
    return tile;
}

static pto_tile cube_tile(pto_buffer buffer, const struct step *step, int operand)
{
    pto_tile tile = PTO_TILE(buffer, PTO_F32, 16, 16);
    TASSIGN(tile, 512 * (step->offset[operand] % 6));
    return tile;
}

static pto_tensor window(pto_tensor matrix, const struct step *step, int turn, int rows, int cols)
{
    int64_t corner[2];
    for (int i = 0; i < 2; i++)
        corner[i] =
            step->corner[i] + step->per_turn[i] * turn + step->per_block[i] * get_block_idx();
    return pto_window(matrix, corner[0], corner[1], rows, cols);
}

static pto_event run_on_vector(const struct step *step, int line, pto_tensor gm, pto_event after)
{
    pto_tile a = vector_tile(step, 0), b = vector_tile(step, 1);
    switch (step->kind) {
    case LOAD:
        return AT_LINE(line, TLOAD, a, gm, after);
    case STORE:
        return AT_LINE(line, TSTORE, gm, a, after);
    case ATOMIC_STORE:
        return AT_LINE(line, TSTORE, gm, a, PTO_ATOMIC_ADD, after);
    case COMPUTE:
        return AT_LINE(line, TADD, a, a, b, after);
    case OTHER_COMPUTE:
        return AT_LINE(line, TEXPANDS, a, 1.0f, after);
    case COUNT_UP:
        a.dtype = PTO_I32;
        return AT_LINE(line, TCI, pto_valid(a, 1, step->cols), 0, after);
    case GATHER:
        b = PTO_TILE(PTO_VEC, PTO_I32, 1, 8, .valid = {1, step->rows});
        TASSIGN(b, 32 * (step->offset[0] + 9 + step->offset[1] % 4));
        return AT_LINE(line, MGATHER, a, PTO_TENSOR(gm.data, PTO_F32, 1, step->cols), b,
                       PTO_OOB_CLAMP, after);
    case GET_TILE:
        GET_AT_LINE(line, a, 0, step->cols - 1);
        break;
    default:
        SET_AT_LINE(line, a, step->rows - 1, 0);
    }
    return (pto_event){0};
}

static pto_event run_on_cube(const struct step *step, int line, pto_tensor gm, pto_event after)
{
    pto_tile sum = cube_tile(PTO_ACC, step, 0), left = cube_tile(PTO_LEFT, step, 1);
    pto_option phase = step->unit_flag ? PTO_PHASE_FINAL : PTO_PHASE_NONE;
    switch (step->kind) {
    case LOAD:
    case SET_TILE:
        return AT_LINE(line, TLOAD, cube_tile(PTO_MAT, step, 0), gm, after);
    case STORE:
        return AT_LINE(line, TSTORE, gm, sum, phase, after);
    case ATOMIC_STORE:
        return AT_LINE(line, TSTORE, gm, sum, PTO_ATOMIC_ADD, after);
    case COMPUTE:
        return AT_LINE(line, TMATMUL, sum, left, cube_tile(PTO_RIGHT, step, 1), phase, after);
    default:
        return AT_LINE(line, TMOV, left, cube_tile(PTO_MAT, step, 0), after);
    }
}

static void run_sync(const struct step *step, int line)
{
    if (step->kind == SET)
        pto_set_flag(step->from, step->to, step->id, PROGRAM_FILE, line);
    else if (step->kind == WAIT)
        pto_wait_flag(step->from, step->to, step->id, PROGRAM_FILE, line);
    else if (step->kind == BARRIER)
        pto_pipe_barrier(step->from, PROGRAM_FILE, line);
    else if (step->kind == CROSS_SET)
        pto_set_cross_flag(step->from, step->mode, step->id, PROGRAM_FILE, line);
    else if (step->kind == CROSS_WAIT)
        pto_wait_cross_flag(step->to, step->mode, step->id, PROGRAM_FILE, line);
    else
        SYNCALL();
}

static void run_program(pto_tensor matrix)
{
    int core = program.kind == PTO_MIXED && !pto_is_cube() ? 1 + (int)get_subblockid() : 0;
    pto_event events[MAX_STEPS + 1] = {0};
    for (int turn = 0; turn < program.turns; turn++)
        for (int i = 0; i < program.count; i++) {
            const struct step *step = &program.step[i];
            pto_tensor gm = pto_is_cube() ? window(matrix, step, turn, 16, 16)
                                          : window(matrix, step, turn, step->rows, step->cols);
            if (!(step->cores >> core & 1))
                continue;
            if (step->kind >= WORK_KINDS)
                run_sync(step, i + 1);
            else if (step->kind == AWAIT_EVENT)
                TSYNC(events[step->event]);
            else if (step->kind == GET_GLOBAL)
                GET_AT_LINE(i + 1, gm, 0, 0);
            else if (step->kind == SET_GLOBAL)
                SET_AT_LINE(i + 1, gm, 0, 0);
            else
                events[i] = (pto_is_cube() ? run_on_cube : run_on_vector)(step, i + 1, gm,
                                                                          events[step->event]);
        }
}

PTO_KERNEL(vector_program, PTO_VECTOR, (pto_tensor, matrix))
{
    run_program(matrix);
}

PTO_KERNEL(cube_program, PTO_CUBE, (pto_tensor, matrix))
{
    run_program(matrix);
}

PTO_KERNEL(mixed_program, PTO_MIXED, (pto_tensor, matrix))
{
    run_program(matrix);
}

/* ---- Drawing programs ---- */

static bool one_in(int n)
{
    return random_between(1, n) == 1;
}

static pto_pipe random_pipe(int core, bool with_scalar)
{
    for (;;) {
        pto_pipe pipe = (pto_pipe)random_between(!with_scalar, PIPE_ALL - 1);
        if (core_pipes(program.kind, core) >> pipe & 1)
            return pipe;
    }
}

static void insert_step(int place, struct step step)
{
    memmove(&program.step[place + 1], &program.step[place],
            (size_t)(program.count++ - place) * sizeof step);
    program.step[place] = step;
}

static void draw_work(int core)
{
    struct step step = {.cores = 1U << core};
    step.kind = (enum step_kind)random_between(0, one_in(2) ? WORK_KINDS - 1 : COMPUTE);
    step.event = one_in(3) ? random_between(0, program.count + 2) : MAX_STEPS;
    step.unit_flag = one_in(3);
    step.rows = random_between(1, 3);
    step.cols = one_in(2) ? 8 : random_between(1, 16);
    int size[2] = {step.rows, step.cols};
    for (int i = 0; i < 2; i++) {
        step.offset[i] = random_between(0, program.spread);
        step.pitch_cols[i] = 8 * random_between((step.cols + 7) / 8, 3);
        step.corner[i] = MATRIX_SIDE / 2 + random_between(0, program.spread / 2);
    }
    step.per_turn[random_between(0, 1)] = one_in(2) ? size[0] : random_between(-8, 8);
    step.per_block[one_in(4)] = one_in(2) ? 16 : random_between(-4, 8);
    insert_step(program.count, step);
}

/* The wait may come before the set. */
static void draw_pair(struct step set, struct step wait)
{
    int place = program.count - (program.count && one_in(2));
    insert_step(place, set);
    insert_step(one_in(8) ? random_between(MAX(place - 2, 0), place) : program.count, wait);
}

static void draw_flag(int core)
{
    struct step set = {.kind = SET, .cores = 1U << core, .id = random_between(0, 7)};
    while (!core_has_flags(program.kind, core, set.from, set.to)) {
        set.from = random_pipe(core, one_in(2));
        set.to = random_pipe(core, one_in(2));
    }
    struct step wait = set;
    wait.kind = WAIT;
    draw_pair(set, wait);
}

static void draw_cross_flag(int core)
{
    bool mixed = program.kind == PTO_MIXED;
    unsigned own_kind = mixed && core ? 6 : 1;
    struct step set = {.kind = CROSS_SET, .cores = own_kind, .from = random_pipe(core, false)};
    set.mode = !mixed || one_in(3) ? PTO_CROSS_ALL
               : core && one_in(3) ? PTO_CROSS_PAIR
                                   : PTO_CROSS_BLOCK;
    set.id = 4 * (int)set.mode + random_between(0, 3);
    /* The oracle pairs sets with waits in order, which holds only for sets from one pipe. */
    for (const struct step *old = program.step; old < program.step + program.count; old++)
        if (old->kind == CROSS_SET && old->id == set.id && old->cores == set.cores)
            set.from = old->from;
    struct step wait = set;
    wait.kind = CROSS_WAIT;
    wait.cores = set.mode == PTO_CROSS_BLOCK ? 7 & ~own_kind : own_kind;
    wait.to = random_pipe(wait.cores == 6, false);
    draw_pair(set, wait);
}

static void draw_sync(int core)
{
    int choice = random_between(0, 15);
    if (choice < 8)
        draw_flag(core);
    else if (choice < 11)
        draw_cross_flag(core);
    else if (choice < 15)
        insert_step(program.count,
                    (struct step){.kind = BARRIER,
                                  .cores = 1U << core,
                                  .from = one_in(3) ? PIPE_ALL : random_pipe(core, false)});
    else
        insert_step(program.count, (struct step){.kind = MEET, .cores = 7});
}

static void draw_program(void)
{
    static const pto_kernel_kind kinds[] = {PTO_VECTOR, PTO_VECTOR, PTO_CUBE, PTO_MIXED, PTO_MIXED};
    program.kind = kinds[random_between(0, G_N_ELEMENTS(kinds) - 1)];
    program.turns = one_in(2) ? 1 : random_between(2, 5);
    program.blocks = one_in(2) ? 1 : random_between(2, 4);
    program.spread = 4 << random_between(0, 3);
    program.count = 0;
    int length = random_between(4, MAX_STEPS - 4), sync_share = random_between(2, 6);
    while (program.count < length) {
        int core = random_between(0, block_cores(program.kind) - 1);
        (one_in(sync_share) ? draw_work : draw_sync)(core);
    }
}

static const struct launch_result *run_drawn_program(pto_tensor matrix)
{
    return program.kind == PTO_VECTOR ? RUN_KERNEL(vector_program, program.blocks, matrix)
           : program.kind == PTO_CUBE ? RUN_KERNEL(cube_program, program.blocks, matrix)
                                      : RUN_KERNEL(mixed_program, program.blocks, matrix);
}

static void compare_with_oracle(const char *device, struct machine_options options, int programs)
{
    struct oracle *oracle = oracle_create();
    probes_add(&options.probes, oracle_probe(oracle));
    start_machine_with(device, NULL, options);
    pto_tensor matrix = new_tensor(PTO_F32, MATRIX_SIDE, MATRIX_SIDE);
    int clean = 0, racy = 0;
    for (int i = 0; i < programs; i++) {
        draw_program();
        const struct launch_result *result = run_drawn_program(matrix);
        g_autoptr(GArray) races = oracle_take_races(oracle, &machine_device(test_machine())->sync);
        g_autofree char *problem = oracle_disagreement(races, &result->diagnostics);
        if (problem)
            fail_msg("program %d on %s: %s", i, device, problem);
        *(races->len ? &racy : &clean) += !result->stopped;
    }
    /* Programs that all race, or all stop early, would prove little. */
    g_debug("%s: %d programs, %d ran clean, %d raced", device, programs, clean, racy);
    assert_true(clean > programs / 10);
    assert_true(racy > programs / 10);
    start_machine(device);
    oracle_destroy(oracle);
}

TEST(the_checker_agrees_with_the_oracle_on_random_programs)
{
    for (int d = 0; d < 2; d++)
        compare_with_oracle(both_devices[d], (struct machine_options){.threads = 1}, 1500);
}

TEST(it_agrees_without_values_too)
{
    compare_with_oracle("a2a3", (struct machine_options){.threads = 1, .timing_only = true}, 500);
}

static char *describe_run(int threads)
{
    GString *text = g_string_new(NULL);
    start_machine_with("a2a3", NULL, (struct machine_options){.threads = threads});
    const struct launch_result *result =
        run_drawn_program(new_undefined_tensor(PTO_F32, MATRIX_SIDE, MATRIX_SIDE));
    for (size_t i = 0; i < diagnostics_count(&result->diagnostics); i++)
        diagnostic_describe(text, diagnostics_at(&result->diagnostics, i), false);
    return g_string_free(text, false);
}

TEST(reports_are_the_same_for_any_thread_count)
{
    for (int i = 0; i < 40; i++) {
        draw_program();
        program.blocks = 6;
        g_autofree char *one = describe_run(1), *three = describe_run(3);
        assert_string_equal(one, three);
    }
}
