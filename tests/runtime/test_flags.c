#include "tests/runtime/common.h"

PTO_KERNEL(scale, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (float, factor))
{
    pto_tile tile = PTO_TILE(PTO_VEC, x.dtype, 16, 64);
    for (int64_t row = get_block_idx() * 16; row < pto_rows(x); row += get_block_num() * 16) {
        pto_event loaded = TLOAD(tile, pto_window(x, row, 0, 16, 64));
        pto_event scaled = TMULS(tile, tile, factor, loaded);
        TSTORE(pto_window(out, row, 0, 16, 64), tile, scaled);
        SYNC(PIPE_MTE3, PIPE_MTE2);
    }
}

TEST(events_and_flags_order_a_loop_on_any_number_of_blocks)
{
    const int64_t blocks[] = {1, 7, 48, 500};
    ON_BOTH_DEVICES (device)
        for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++) {
            pto_tensor x = new_counting_tensor(8192, 64), out = new_tensor(PTO_F32, 8192, 64);
            const struct launch_result *result = RUN_KERNEL(scale, blocks[i], out, x, 0.5F);
            assert_clean(result);
            assert_counts_times(out, 0.5F);
            assert_int_equal(result->profile->instructions, 3 * 8192 / 16);
        }
}

PTO_KERNEL(backwards, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (int, held))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    TSTORE(out, tile);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    TMULS(tile, tile, 3.0F);
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    for (int i = 3; i < held; i++)
        pipe_barrier(PIPE_V);
    TLOAD(tile, x);
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
}

TEST(a_wait_holds_its_pipe_until_the_queue_is_full)
{
    start_machine("a2a3");
    int depth = (int)machine_device(test_machine())->sync.queue_depth[PIPE_V];
    pto_tensor x = new_counting_tensor(16, 64), out = new_tensor(PTO_F32, 16, 64);
    assert_clean(RUN_KERNEL(backwards, 1, out, x, depth));
    assert_counts_times(out, 3);
    assert_reports(RUN_KERNEL(backwards, 1, out, x, depth + 1), FAULT_DEADLOCK, "queue is full");
}

PTO_KERNEL(pair, PTO_VECTOR, (int, from), (int, to), (int, id), (int, sets), (int, waits))
{
    for (int i = 0; i < sets; i++)
        set_flag((pto_pipe)from, (pto_pipe)to, id);
    for (int i = 0; i < waits; i++)
        wait_flag((pto_pipe)from, (pto_pipe)to, id);
}

PTO_KERNEL(cube_pair, PTO_CUBE, (int, from), (int, to))
{
    SYNC((pto_pipe)from, (pto_pipe)to);
}

TEST(flags_must_balance)
{
    start_machine("a2a3");
    assert_clean(RUN_KERNEL(pair, 1, PIPE_V, PIPE_S, 7, 1, 1));
    assert_reports(RUN_KERNEL(pair, 1, PIPE_V, PIPE_S, 8, 1, 1), FAULT_FLAG, "ids 0 to 7");
    assert_reports(RUN_KERNEL(pair, 1, PIPE_V, PIPE_S, -1, 1, 1), FAULT_FLAG, "ids 0 to 7");
    assert_reports(RUN_KERNEL(pair, 1, PIPE_V, PIPE_MTE2, 1, 2, 2), FAULT_FLAG, "set twice");
    assert_int_equal(
        assert_reports(RUN_KERNEL(pair, 9, PIPE_V, PIPE_MTE2, 1, 1, 0), FAULT_FLAG, "still set")
            ->count,
        9);
    assert_reports(RUN_KERNEL(pair, 1, PIPE_V, PIPE_MTE2, 1, 1, 2), FAULT_DEADLOCK,
                   "1 set and 2 waits");
    assert_reports(RUN_KERNEL(pair, 1, PIPE_V, PIPE_S, 1, 0, 1), FAULT_DEADLOCK,
                   "add set_flag(PIPE_V, PIPE_S, EVENT_ID1)");
}

TEST(a_core_has_flags_only_between_its_own_pipes)
{
    start_machine("a2a3");
    assert_reports(RUN_KERNEL(pair, 1, PIPE_V, PIPE_FIX, 0, 1, 1), FAULT_PIPE, "no PIPE_FIX");
    assert_reports(RUN_KERNEL(pair, 1, PIPE_V, PIPE_V, 0, 1, 1), FAULT_PIPE, "pipe_barrier");
    assert_reports(RUN_KERNEL(pair, 1, PIPE_ALL, PIPE_V, 0, 1, 1), FAULT_PIPE, "PIPE_ALL");
    assert_reports(RUN_KERNEL(pair, 1, 99, PIPE_V, 0, 1, 1), FAULT_PIPE, "not a pipe");
    assert_clean(RUN_KERNEL(cube_pair, 1, PIPE_M, PIPE_FIX));
    assert_reports(RUN_KERNEL(cube_pair, 1, PIPE_M, PIPE_MTE3), FAULT_PIPE, "no flags");
    assert_reports(RUN_KERNEL(cube_pair, 1, PIPE_MTE2, PIPE_S), FAULT_PIPE, "no flags");
    assert_reports(RUN_KERNEL(cube_pair, 1, PIPE_MTE2, PIPE_V), FAULT_PIPE, "no PIPE_V");
}

PTO_KERNEL(wrong_id, PTO_VECTOR)
{
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    pipe_barrier(PIPE_ALL);
}

PTO_KERNEL(circle, PTO_VECTOR)
{
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
}

TEST(a_deadlock_names_its_cause)
{
    start_machine("a5");
    const struct diagnostic *found =
        assert_reports(RUN_KERNEL(wrong_id, 1, 0), FAULT_DEADLOCK, "its pipes or its id differ");
    assert_string_equal(found->at.site->name, "wait_flag");
    assert_int_equal(found->other.site->line, found->at.site->line - 1);
    assert_contains(found->detail, "for the other pipes to drain");
    found = assert_reports(RUN_KERNEL(circle, 1, 0), FAULT_DEADLOCK, "queued behind another wait");
    assert_string_equal(found->other.site->name, "wait_flag");
    assert_int_not_equal(found->other.site->line, found->at.site->line);
}

PTO_KERNEL(synced, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (int, pipe))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    TSYNC(TLOAD(tile, x));
    TMULS(tile, tile, 2.0F, (pto_event){0});
    TSYNC(pipe);
    TSTORE(out, tile);
}

PTO_KERNEL(false_event, PTO_VECTOR, (unsigned, lane), (unsigned, position))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    TEXPANDS(tile, 0);
    TEXPANDS(tile, 1, ((pto_event){lane, position}));
}

TEST(tsync_waits_for_events_or_drains_a_pipe)
{
    ON_BOTH_DEVICES (device) {
        pto_tensor x = new_counting_tensor(16, 64), out = new_tensor(PTO_F32, 16, 64);
        assert_clean(RUN_KERNEL(synced, 1, out, x, PIPE_ALL));
        assert_counts_times(out, 2);
        assert_reports(RUN_KERNEL(synced, 1, out, x, PIPE_V), FAULT_RACE, "TSTORE");
        assert_reports(RUN_KERNEL(synced, 1, out, x, PIPE_S), FAULT_PIPE, "takes no barrier");
    }
    assert_clean(RUN_KERNEL(false_event, 1, PIPE_V, 1));
    assert_reports(RUN_KERNEL(false_event, 1, PIPE_V, 2), FAULT_FLAG, "not an event");
    assert_reports(RUN_KERNEL(false_event, 1, 77, 1), FAULT_FLAG, "not an event");
}

PTO_KERNEL(borrower, PTO_VECTOR, (int, id))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_I32, 8, 8), out = PTO_TILE(PTO_VEC, PTO_I32, 8, 8);
    pto_event filled = TEXPANDS(tile, 1);
    set_flag(PIPE_V, PIPE_S, id);
    TSHL(out, tile, tile, filled);
    wait_flag(PIPE_V, PIPE_S, id);
}

TEST(an_instruction_that_uses_a_flag_itself_collides_with_a_pending_one)
{
    start_machine("a2a3");
    assert_clean(RUN_KERNEL(borrower, 1, EVENT_ID1));
    assert_reports(RUN_KERNEL(borrower, 1, EVENT_ID0), FAULT_FLAG, "uses it itself");
}
