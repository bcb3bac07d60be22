/* A cross-core flag is a counter: it knows neither the pipe nor the mode that raised it. */
#include "tests/check/sync.h"

enum guard { UNGUARDED, TWO_IDS, SETS_ORDERED, BOTH_AWAITED, ANSWERED };

PTO_KERNEL(two_sets, PTO_MIXED, (pto_tensor, x), (enum guard, guard))
{
    int second_id = guard == TWO_IDS;
    if (pto_is_cube()) {
        wait_cross_flag(PIPE_MTE2, PTO_CROSS_BLOCK, 0);
        if (guard == BOTH_AWAITED)
            wait_cross_flag(PIPE_MTE2, PTO_CROSS_BLOCK, 0);
        TLOAD(PTO_TILE(PTO_MAT, PTO_F32, 16, 64), x);
        if (guard == ANSWERED)
            set_cross_flag(PIPE_MTE2, PTO_CROSS_BLOCK, 2);
        if (guard != BOTH_AWAITED)
            wait_cross_flag(PIPE_MTE2, PTO_CROSS_BLOCK, second_id);
        return;
    }
    pto_tile tile = F32_TILE(8, 64);
    TSTORE(pto_window(x, 8 * get_subblockid(), 0, 8, 64), tile, TEXPANDS(tile, 1.0f));
    set_cross_flag(PIPE_MTE3, PTO_CROSS_BLOCK, 0);
    if (guard == SETS_ORDERED)
        SYNC(PIPE_MTE3, PIPE_V);
    if (guard == ANSWERED)
        wait_cross_flag(PIPE_V, PTO_CROSS_BLOCK, 2);
    set_cross_flag(PIPE_V, PTO_CROSS_BLOCK, second_id);
}

TEST(sets_from_different_pipes_arrive_in_either_order)
{
    for (int device = 0; device < 2; device++) {
        start_machine(both_devices[device]);
        pto_tensor x = new_tensor(PTO_F32, 16, 64);
        assert_only(RUN_KERNEL(two_sets, 1, x, UNGUARDED), FAULT_RACE, SEVERITY_ERROR,
                    "either set may arrive first");
        for (enum guard guard = TWO_IDS; guard <= ANSWERED; guard++)
            assert_clean(RUN_KERNEL(two_sets, 1, x, guard));
    }
}

/* The vector cores set flag 0 in one mode, and then in another. */
PTO_KERNEL(two_modes, PTO_MIXED, (pto_cross_mode, first), (pto_cross_mode, second), (bool, drains))
{
    pto_cross_mode modes[] = {first, second};
    for (int i = 0; i < 2; i++) {
        bool to_cube = modes[i] == PTO_CROSS_BLOCK;
        if (!pto_is_cube())
            set_cross_flag(PIPE_MTE3, modes[i], 0);
        if (drains && pto_is_cube() == to_cube)
            wait_cross_flag(PIPE_MTE3, modes[i], 0);
        if (drains && to_cube)
            pto_is_cube() ? set_cross_flag(PIPE_MTE3, PTO_CROSS_BLOCK, 1)
                          : wait_cross_flag(PIPE_MTE3, PTO_CROSS_BLOCK, 1);
    }
    for (int i = 0; !drains && i < 2; i++)
        if (pto_is_cube() == (modes[i] == PTO_CROSS_BLOCK))
            wait_cross_flag(PIPE_MTE3, modes[i], 0);
}

TEST(an_id_changes_its_mode_only_when_it_is_drained)
{
    for (int device = 0; device < 2; device++) {
        start_machine(both_devices[device]);
        for (pto_cross_mode first = PTO_CROSS_ALL; first <= PTO_CROSS_BLOCK; first++)
            for (pto_cross_mode second = PTO_CROSS_ALL; second <= PTO_CROSS_BLOCK; second++) {
                assert_clean(RUN_KERNEL(two_modes, 2, first, second, true));
                const struct launch_result *hasty = RUN_KERNEL(two_modes, 2, first, second, false);
                if (first == second)
                    assert_clean(hasty);
                else
                    assert_reports(hasty, FAULT_FLAG, "changes its mode");
            }
    }
}

PTO_KERNEL(no_flag_back, PTO_MIXED, (pto_tensor, x))
{
    pto_auto_sync();
    pto_tile tile = PTO_TILE(pto_is_cube() ? PTO_MAT : PTO_VEC, PTO_F32, 1, 8);
    for (int i = 0; i < 3; i++) {
        if (pto_is_cube()) {
            TSTORE(pto_window(x, 0, 0, 1, 8), tile, TLOAD(tile, pto_window(x, 1, 0, 1, 8)));
            set_cross_flag(PIPE_MTE3, PTO_CROSS_BLOCK, 0);
        } else {
            wait_cross_flag(PIPE_MTE2, PTO_CROSS_BLOCK, 0);
            TLOAD(tile, pto_window(x, 0, 0, 1, 8));
        }
    }
}

TEST(a_producer_that_runs_ahead_is_told_to_wait_for_a_flag_back)
{
    start_machine("a2a3");
    assert_reports(RUN_KERNEL(no_flag_back, 1, new_tensor(PTO_F32, 2, 8)), FAULT_RACE,
                   "has got ahead, add set_cross_flag(PIPE_MTE2");
}
