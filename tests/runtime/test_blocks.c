/* Blocks that work together: meetings, atomic stores and polls. */
#include "tests/runtime/common.h"

enum meeting { NO_MEETING, WITH_SYNCALL, WITH_FLAG, ONE_STAYS_AWAY, SET_ONLY };

/* Each block writes a row, then copies its neighbour's. */
PTO_KERNEL(rotate, PTO_VECTOR, (pto_tensor, out), (pto_tensor, shared), (int, meeting))
{
    int64_t block = get_block_idx();
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    TSTORE(pto_window(shared, block, 0, 1, 64), tile, TEXPANDS(tile, block));
    SYNC(PIPE_MTE3, PIPE_MTE2);
    if (meeting == WITH_SYNCALL || (meeting == ONE_STAYS_AWAY && block != 2))
        SYNCALL();
    if (meeting == WITH_FLAG || meeting == SET_ONLY)
        set_cross_flag(PIPE_MTE3, PTO_CROSS_ALL, 3);
    if (meeting == WITH_FLAG)
        wait_cross_flag(PIPE_MTE2, PTO_CROSS_ALL, 3);
    pto_event loaded = TLOAD(tile, pto_window(shared, (block + 1) % get_block_num(), 0, 1, 64));
    TSTORE(pto_window(out, block, 0, 1, 64), tile, loaded);
}

TEST(blocks_are_ordered_only_by_a_meeting_of_all)
{
    ON_BOTH_DEVICES (device) {
        int64_t cores = machine_device(test_machine())->vector_cores;
        pto_tensor shared = new_tensor(PTO_F32, cores + 1, 64);
        for (int meeting = WITH_SYNCALL; meeting <= WITH_FLAG; meeting++) {
            pto_tensor out = new_tensor(PTO_F32, cores + 1, 64);
            assert_clean(RUN_KERNEL(rotate, cores, out, shared, meeting));
            for (int64_t i = 0; i < cores * 64; i++)
                assert_int_equal(((float *)tensor_data(out))[i], (i / 64 + 1) % cores);
            assert_reports(RUN_KERNEL(rotate, cores + 1, out, shared, meeting), FAULT_DEADLOCK,
                           "launch at most");
        }

        /* On one thread, since blocks that race would race on the host too. */
        start_machine_with(both_devices[device], NULL, (struct machine_options){.threads = 1});
        pto_tensor out = new_tensor(PTO_F32, 4, 64);
        shared = new_tensor(PTO_F32, 4, 64);
        assert_reports(RUN_KERNEL(rotate, 4, out, shared, NO_MEETING), FAULT_RACE, "TLOAD");
        assert_reports(RUN_KERNEL(rotate, 4, out, shared, ONE_STAYS_AWAY), FAULT_DEADLOCK,
                       "3 of 4 have arrived");
        assert_reports(RUN_KERNEL(rotate, 4, out, shared, SET_ONLY), FAULT_FLAG, "1 sets and 0");
    }
}

PTO_KERNEL(meet_by_kind, PTO_MIXED, (pto_tensor, workspace), (int, used))
{
    SYNCALL(PTO_CUBE_CORES);
    SYNCALL(workspace, used, PTO_SYNC_SOFT, PTO_VECTOR_CORES);
    SYNCALL();
}

PTO_KERNEL(meet_absent_cubes, PTO_VECTOR)
{
    SYNCALL(PTO_ALL_CORES);
}

TEST(syncall_meets_the_cores_that_it_names)
{
    start_machine("a2a3");
    pto_tensor workspace = new_tensor(PTO_I32, 1, 64);
    assert_clean(RUN_KERNEL(meet_by_kind, 5, workspace, 10));
    assert_reports(RUN_KERNEL(meet_by_kind, 5, workspace, 5), FAULT_DEADLOCK, "10 cores meet");
    assert_reports(RUN_KERNEL(meet_absent_cubes, 5, 0), FAULT_DEADLOCK, "PTO_ALL_CORES");
}

PTO_KERNEL(accumulate, PTO_VECTOR, (pto_tensor, sum), (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    for (int64_t row = get_block_idx(); row < pto_rows(x); row += get_block_num()) {
        TSTORE(sum, tile, PTO_ATOMIC_ADD, TLOAD(tile, pto_window(x, row, 0, 1, 64)));
        SYNC(PIPE_MTE3, PIPE_MTE2);
    }
}

TEST(float_atomics_and_cycles_are_the_same_for_any_thread_count)
{
    enum { ROWS = 5000 };
    static float values[ROWS * 64];
    double exact[64] = {0}, cycles = 0;
    float first[64];
    for (int i = 0; i < ROWS * 64; i++) {
        values[i] = (float)g_rand_double(test_random());
        exact[i % 64] += values[i];
    }
    for (int threads = 1; threads <= 4; threads++) {
        start_machine_with("a2a3", NULL, (struct machine_options){.threads = threads});
        pto_tensor x = new_tensor(PTO_F32, ROWS, 64), sum = new_tensor(PTO_F32, 1, 64);
        memcpy(tensor_data(x), values, sizeof values);
        const struct launch_result *result = RUN_KERNEL(accumulate, 60, sum, x);
        assert_null(diagnostics_first_error(&result->diagnostics));
        if (threads == 1) {
            memcpy(first, tensor_data(sum), sizeof first);
            cycles = result->profile->cycles;
        }
        assert_memory_equal(tensor_data(sum), first, sizeof first);
        assert_true(result->profile->cycles == cycles);
    }
    for (int i = 0; i < 64; i++)
        assert_float_equal(first[i], exact[i], 0.05);
}

enum herald { BY_SCALAR, BY_TILE, BY_UNFLUSHED_SCALAR, BY_NOBODY };

static void announce(pto_tensor flag, enum herald herald)
{
    pto_tile one = PTO_TILE(PTO_VEC, PTO_I32, 1, 8);
    pipe_barrier(PIPE_ALL);
    if (herald == BY_TILE)
        TSTORE(flag, one, TEXPANDS(one, 1));
    if (herald == BY_SCALAR || herald == BY_UNFLUSHED_SCALAR)
        pto_set(flag, 0, 0, 1);
    if (herald == BY_SCALAR)
        pto_flush(flag);
}

/* From the last block to the first, each doubles the data. The last then waits for the first. */
PTO_KERNEL(relay, PTO_VECTOR, (pto_tensor, data), (pto_tensor, flags), (int, herald))
{
    int64_t block = get_block_idx(), last = get_block_num() - 1;
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    while (block < last && pto_poll(flags, block + 1, 0) == 0)
        continue;
    TSTORE(data, tile, TMULS(tile, tile, 2.0F, TLOAD(tile, data)));
    announce(pto_window(flags, block, 0, 1, 8), herald);
    while (block == last && pto_poll(flags, 0, 0) == 0)
        continue;
}

TEST(a_poll_makes_progress_and_orders_what_came_before_the_write)
{
    ON_BOTH_DEVICES (device) {
        for (int herald = BY_SCALAR; herald <= BY_TILE; herald++) {
            pto_tensor data = new_counting_tensor(16, 64);
            assert_clean(RUN_KERNEL(relay, 5, data, new_tensor(PTO_I32, 5, 16), herald));
            assert_counts_times(data, 32);
        }
        pto_tensor data = new_counting_tensor(16, 64);
        assert_reports(RUN_KERNEL(relay, 2, data, new_tensor(PTO_I32, 2, 16), BY_UNFLUSHED_SCALAR),
                       FAULT_DEADLOCK, "call pto_flush");
        assert_reports(RUN_KERNEL(relay, 2, data, new_tensor(PTO_I32, 2, 16), BY_NOBODY),
                       FAULT_DEADLOCK, "polls a word for ever");
        assert_reports(RUN_KERNEL(relay, 2, data, new_tensor(PTO_F32, 2, 16), BY_NOBODY),
                       FAULT_TYPE, "must hold integers");
    }
}

/* Block 0 gathers the others' rows once a counter says that all are there. */
PTO_KERNEL(count_in, PTO_VECTOR, (pto_tensor, out), (pto_tensor, rows), (pto_tensor, counter),
           (int, too_few))
{
    pto_tile row = PTO_TILE(PTO_VEC, PTO_F32, 1, 8), one = PTO_TILE(PTO_VEC, PTO_I32, 1, 8);
    pto_tile all = PTO_TILE(PTO_VEC, PTO_F32, get_block_num(), 8);
    TEXPANDS(one, 1);
    pto_event stored =
        TSTORE(pto_window(rows, get_block_idx(), 0, 1, 8), row, TEXPANDS(row, get_block_idx()));
    TSTORE(counter, one, PTO_ATOMIC_ADD, stored);
    if (get_block_idx() != 0)
        return;
    while (pto_poll(counter, 0, 0) < get_block_num() - too_few)
        continue;
    TSTORE(out, all, TLOAD(all, rows));
}

TEST(a_poll_of_a_counter_follows_every_block_that_added_to_it)
{
    enum { BLOCKS = 700 };
    start_machine("a2a3");
    pto_tensor out = new_tensor(PTO_F32, BLOCKS, 8);
    assert_clean(RUN_KERNEL(count_in, BLOCKS, out, new_tensor(PTO_F32, BLOCKS, 8),
                            new_tensor(PTO_I32, 1, 8), 0));
    for (int i = 0; i < BLOCKS * 8; i++)
        assert_int_equal(((float *)tensor_data(out))[i], i / 8);
    assert_reports(RUN_KERNEL(count_in, 2, new_tensor(PTO_F32, 2, 8), new_tensor(PTO_F32, 2, 8),
                              new_tensor(PTO_I32, 1, 8), 1),
                   FAULT_RACE, "TLOAD");
}

/* Block 0 writes rows and counts them, with nothing to hold it back. Block 1 reads each. */
PTO_KERNEL(follow, PTO_VECTOR, (pto_tensor, rows), (pto_tensor, count), (int, too_few))
{
    pto_tile row = PTO_TILE(PTO_VEC, PTO_F32, 1, 8);
    for (int64_t i = 0; i < pto_rows(rows); i++) {
        if (get_block_idx() == 0) {
            TSYNC(TSTORE(pto_window(rows, i, 0, 1, 8), row, TEXPANDS(row, i)));
            pto_set(count, 0, 0, i + 1);
            pto_flush(count);
            continue;
        }
        while (pto_poll(count, 0, 0) < i + 1 - too_few)
            continue;
        TSYNC(TLOAD(row, pto_window(rows, i, 0, 1, 8)));
    }
}

TEST(a_writer_that_is_ahead_hides_no_race_from_a_poll)
{
    start_machine("a2a3");
    pto_tensor rows = new_tensor(PTO_F32, 8, 8);
    assert_clean(RUN_KERNEL(follow, 2, rows, new_tensor(PTO_I32, 1, 16), 0));
    assert_reports(RUN_KERNEL(follow, 2, rows, new_tensor(PTO_I32, 1, 16), 1), FAULT_RACE, "TLOAD");
}

/* Block 0 fills a ring of rows, and block 1 empties it. Each counts its turns in `counts`. */
PTO_KERNEL(ring_of_rows, PTO_VECTOR, (pto_tensor, ring), (pto_tensor, counts), (int, too_few))
{
    pto_tile row = PTO_TILE(PTO_VEC, PTO_F32, 1, 8);
    int64_t me = get_block_idx(), slots = pto_rows(ring);
    for (int64_t i = 0; i < 20; i++) {
        pto_tensor slot = pto_window(ring, i % slots, 0, 1, 8);
        while (pto_poll(counts, !me, 0) <= (me ? i : i - slots - too_few))
            continue;
        TSYNC(me ? TLOAD(row, slot) : TSTORE(slot, row, TEXPANDS(row, i)));
        pto_set(counts, me, 0, i + 1);
        pto_flush(counts);
    }
}

TEST(a_reader_that_keeps_up_hides_no_race_in_a_ring)
{
    start_machine("a2a3");
    pto_tensor ring = new_tensor(PTO_F32, 4, 8);
    assert_clean(RUN_KERNEL(ring_of_rows, 2, ring, new_tensor(PTO_I32, 2, 16), 0));
    assert_reports(RUN_KERNEL(ring_of_rows, 2, ring, new_tensor(PTO_I32, 2, 16), 1), FAULT_RACE,
                   "TSTORE");
}

/* Block 0 counts to 5 in word 0. Block 1 polls that just once, after a meeting or after word 16. */
PTO_KERNEL(poll_once, PTO_VECTOR, (pto_tensor, words), (bool, meets))
{
    for (int i = 1; get_block_idx() == 0 && i <= 6; i++) {
        pto_set(words, 0, i <= 5 ? 0 : 16, i);
        pto_flush(words);
    }
    if (meets)
        SYNCALL();
    while (!meets && !pto_poll(words, 0, 16))
        continue;
    pto_set(words, 0, 32 + 16 * get_block_idx(), pto_poll(words, 0, 0));
}

TEST(a_poll_gives_no_value_older_than_one_that_is_ordered_before_it)
{
    start_machine("a2a3");
    for (int meets = 0; meets <= 1; meets++) {
        pto_tensor words = new_tensor(PTO_I32, 1, 64);
        assert_clean(RUN_KERNEL(poll_once, 2, words, meets));
        assert_int_equal(((int32_t *)tensor_data(words))[32], 5);
        assert_int_equal(((int32_t *)tensor_data(words))[48], 5);
    }
}

PTO_KERNEL(plain_spin, PTO_VECTOR, (pto_tensor, flag))
{
    if (get_block_idx() == 1)
        pto_set(flag, 0, 0, 1);
    while (pto_get_int(flag, 0, 0) == 0)
        continue;
}

TEST(spinning_on_a_plain_read_ends_and_is_reported)
{
    start_machine_with("a2a3", NULL, (struct machine_options){.threads = 1});
    const struct launch_result *result = RUN_KERNEL(plain_spin, 2, new_tensor(PTO_I32, 1, 16));
    assert_false(result->stopped);
    assert_non_null(diagnostics_first_error(&result->diagnostics));
}
