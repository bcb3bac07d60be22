#include "tests/runtime/common.h"

enum { TILES = 6, ROWS = 8, COLS = 16, STRIPS = 60, STEPS = 400 };
enum action { LOAD, STORE, ADD, POKE, PEEK, ACTIONS };

struct step {
    enum action action;
    int a, b, c, rows;
};

/* A tile is a run of rows of one pool, so tiles overlap in every way. */
PTO_KERNEL(program, PTO_VECTOR, (pto_tensor, data), (const struct step *, steps), (int64_t *, sum))
{
    pto_tile pool = PTO_TILE(PTO_VEC, PTO_I32, TILES * ROWS, COLS);
    TEXPANDS(pool, 1);
    pto_auto_sync();
    for (const struct step *step = steps; step < steps + STEPS; step++) {
        pto_tile a = pto_valid(pool, step->rows, COLS), b = a, c = a;
        TSUBVIEW(a, pool, step->a * ROWS, 0);
        TSUBVIEW(b, pool, step->b % TILES * ROWS, 0);
        TSUBVIEW(c, pool, step->c * ROWS, 0);
        pto_tensor strip = pto_window(data, step->b * 3L, 0, step->rows, COLS);
        if (step->action == LOAD)
            TLOAD(a, strip);
        else if (step->action == STORE)
            TSTORE(strip, a);
        else if (step->action == ADD)
            TADD(a, b, c);
        else if (step->action == POKE)
            pto_set(a, 0, step->c, step->b);
        else
            *sum += pto_get_int(a, 0, step->c);
    }
}

static int64_t run_in_order(const struct step *steps, uint32_t *data)
{
    uint32_t pool[TILES][ROWS * COLS];
    int64_t sum = 0;
    for (int i = 0; i < TILES * ROWS * COLS; i++)
        pool[i / (ROWS * COLS)][i % (ROWS * COLS)] = 1;
    for (const struct step *step = steps; step < steps + STEPS; step++) {
        uint32_t *a = pool[step->a], *strip = data + step->b * 3L * COLS;
        for (int i = 0; i < step->rows * COLS; i++) {
            if (step->action == LOAD)
                a[i] = strip[i];
            if (step->action == STORE)
                strip[i] = a[i];
            if (step->action == ADD)
                a[i] = pool[step->b % TILES][i] + pool[step->c][i];
        }
        if (step->action == POKE)
            a[step->c] = (uint32_t)step->b;
        if (step->action == PEEK)
            sum += (int32_t)a[step->c];
    }
    return sum;
}

TEST(under_auto_sync_random_programs_run_as_if_in_order)
{
    ON_BOTH_DEVICES (device)
        for (int round = 0; round < 20; round++) {
            struct step steps[STEPS];
            for (int i = 0; i < STEPS; i++)
                steps[i] =
                    (struct step){random_between(0, ACTIONS - 1), random_between(0, TILES - 1),
                                  random_between(0, STRIPS - 1), random_between(0, TILES - 1),
                                  random_between(1, ROWS)};
            uint32_t expected[(STRIPS * 3 + ROWS) * COLS];
            pto_tensor data = new_tensor(PTO_I32, STRIPS * 3 + ROWS, COLS);
            random_bytes(expected, sizeof expected);
            memcpy(tensor_data(data), expected, sizeof expected);

            int64_t sum = 0;
            assert_clean(RUN_KERNEL(program, 1, data, steps, &sum));
            assert_int_equal(sum, run_in_order(steps, expected));
            assert_memory_equal(tensor_data(data), expected, sizeof expected);
        }
}

PTO_KERNEL(doubling, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (int, buffers))
{
    pto_tile tiles[2] = {PTO_TILE(PTO_VEC, PTO_F32, 64, 64), PTO_TILE(PTO_VEC, PTO_F32, 64, 64)};
    pto_auto_sync();
    for (int64_t row = 0; row < pto_rows(x); row += 64) {
        pto_tile tile = tiles[row / 64 % buffers];
        TLOAD(tile, pto_window(x, row, 0, 64, 64));
        TMULS(tile, tile, 2.0F);
        TSTORE(pto_window(out, row, 0, 64, 64), tile);
    }
}

TEST(auto_sync_lets_independent_work_overlap)
{
    double cycles[3];
    for (int buffers = 1; buffers <= 2; buffers++) {
        start_machine("a2a3");
        pto_tensor x = new_counting_tensor(8192, 64), out = new_tensor(PTO_F32, 8192, 64);
        const struct launch_result *result = RUN_KERNEL(doubling, 1, out, x, buffers);
        assert_clean(result);
        assert_counts_times(out, 2);
        cycles[buffers] = result->profile->cycles;
    }
    assert_true(cycles[2] < 0.75 * cycles[1]);
}
