/* Random kernels with too much synchronisation. The checker judges what may go, and the timing
 * model what that gains. */
#include "tests/explain/explained.h"

#include <ptosim/sync.h>

enum { TILES = 5, ACTS = 14, TURNS = 6, COLS = 1024, ROUNDS = 150 };

enum deed { LOAD, ADD, STORE, DEEDS };
enum order { ORDER_FLAG, ORDER_BARRIER, ORDER_BARRIER_ALL };

static const pto_pipe deed_pipes[DEEDS] = {PIPE_MTE2, PIPE_V, PIPE_MTE3};

/* An instruction, after one way of ordering it behind each pipe. */
static struct act {
    enum deed deed;
    int tile, source;
    enum order order[DEEDS];
} acts[ACTS];

/* Each piece of synchronisation claims a line of its own: the place here, from 1. */
static bool is_gone[ACTS * DEEDS];

static void order_after(int place, enum order order, pto_pipe from, pto_pipe to)
{
    if (is_gone[place])
        return;
    if (order == ORDER_FLAG && from != to) {
        pto_set_flag(from, to, 0, __FILE__, place + 1);
        pto_wait_flag(from, to, 0, __FILE__, place + 1);
    } else {
        pto_pipe_barrier(from == to && order != ORDER_BARRIER_ALL ? to : PIPE_ALL, __FILE__,
                         place + 1);
    }
}

PTO_KERNEL(perform, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    pto_tile tiles[TILES];
    for (int i = 0; i < TILES; i++) {
        tiles[i] = PTO_TILE(PTO_VEC, PTO_F32, 1, COLS);
        TEXPANDS(tiles[i], 0);
    }
    for (int i = 0; i < TURNS * ACTS; i++) {
        const struct act *act = &acts[i % ACTS];
        for (enum deed other = 0; other < DEEDS; other++)
            order_after(i % ACTS * DEEDS + (int)other, act->order[other], deed_pipes[other],
                        deed_pipes[act->deed]);
        if (act->deed == LOAD)
            TLOAD(tiles[act->tile], pto_window(x, i, 0, 1, COLS));
        else if (act->deed == ADD)
            TADDS(tiles[act->tile], tiles[act->source], 1);
        else
            TSTORE(pto_window(out, i % (2 * ACTS), 0, 1, COLS), tiles[act->tile]);
    }
}

static void draw_acts(void)
{
    memset(is_gone, 0, sizeof is_gone);
    for (struct act *act = acts; act < acts + ACTS; act++) {
        *act = (struct act){random_between(0, DEEDS - 1), random_between(0, TILES - 1),
                            random_between(0, TILES - 1)};
        for (enum deed other = 0; other < DEEDS; other++)
            act->order[other] = random_between(0, 5) ? ORDER_FLAG : random_between(1, 2);
    }
}

static const struct launch_result *perform_acts(void)
{
    return RUN_KERNEL(perform, 1, new_tensor(PTO_F32, 2 * ACTS, COLS),
                      new_tensor(PTO_F32, TURNS * ACTS, COLS));
}

static double needless_gain(const struct explanation *explanation)
{
    for (guint i = 0; advice_at(explanation, i); i++)
        if (advice_at(explanation, i)->kind == ADVICE_NEEDLESS_SYNC)
            return advice_at(explanation, i)->gain_cycles;
    return 0;
}

TEST(what_orders_nothing_can_go_and_gains_what_was_said)
{
    int advised = 0;
    for (int round = 0; round < ROUNDS; round++) {
        if (round % (ROUNDS / 2) == 0)
            start_explained(both_devices[round > 0], NULL, (struct machine_options){.threads = 1});
        draw_acts();
        const struct explanation *explanation = explain(perform_acts());
        double cycles = explanation->cycles, gain_cycles = needless_gain(explanation);
        double perfect_cycles = explanation->perfect_sync_cycles;
        for (guint i = 0; i < explanation->needless->len; i++)
            is_gone[g_array_index(explanation->needless, struct needless_sync, i).site->line - 1] =
                true;

        explanation = explain(perform_acts());
        assert_true(perfect_cycles <= 1.05 * explanation->cycles);
        if (gain_cycles > 0)
            assert_near(explanation->cycles, cycles - gain_cycles, 0.05);
        advised += gain_cycles > 0;
    }
    assert_true(advised > ROUNDS / 2);
}

TEST(what_is_not_named_is_needed)
{
    start_explained("a2a3", NULL, (struct machine_options){.threads = 1, .timing_only = true});
    for (int round = 0; round < 5; round++) {
        draw_acts();
        const GArray *needless = explain(perform_acts())->needless;
        for (guint i = 0; i < needless->len; i++)
            is_gone[g_array_index(needless, struct needless_sync, i).site->line - 1] = true;
        int spare = 0, kept = 0;
        for (size_t place = 0; place < G_N_ELEMENTS(is_gone); place++) {
            if (is_gone[place])
                continue;
            is_gone[place] = true;
            spare += diagnostics_count(&perform_acts()->diagnostics) == 0;
            kept++;
            is_gone[place] = false;
        }
        explain_profile(perform_acts()->profile);
        assert_true(kept > 0);
        assert_int_equal(spare, 0);
    }
}
