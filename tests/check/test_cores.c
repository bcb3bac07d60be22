/* Races that involve a cube core, several cores or several blocks. */
#include "tests/check/sync.h"

PTO_KERNEL(store_rows, PTO_VECTOR, (pto_tensor, out), (int, step), (pto_option, even),
           (pto_option, odd))
{
    pto_tile tile = F32_TILE(1, 64);
    pto_tensor part = PTO_TENSOR((float *)out.data + get_block_idx() * step, PTO_F32, 1, 64);
    TSTORE(part, tile, get_block_idx() % 2 ? odd : even, TEXPANDS(tile, 1.0f));
}

TEST(blocks_are_unordered_even_when_they_take_turns_on_one_core)
{
    start_machine_with("a2a3", (const char *[]){"vector_cores=1", NULL},
                       (struct machine_options){0});
    pto_tensor out = new_tensor(PTO_F32, 100, 64);
    assert_clean(RUN_KERNEL(store_rows, 100, out, 64, PTO_ATOMIC_NONE, PTO_ATOMIC_NONE));
    const struct diagnostic *race =
        assert_only(RUN_KERNEL(store_rows, 100, out, 63, PTO_ATOMIC_NONE, PTO_ATOMIC_NONE),
                    FAULT_RACE, SEVERITY_ERROR, "in block 1) writes bytes 252..255 of");
    assert_int_equal(race->other.block, 0);
    assert_int_equal(race->count, 99);
}

TEST(atomic_adds_may_meet_only_each_other)
{
    start_machine("a2a3");
    pto_tensor out = new_tensor(PTO_F32, 1, 64);
    assert_clean(RUN_KERNEL(store_rows, 100, out, 0, PTO_ATOMIC_ADD, PTO_ATOMIC_ADD));
    assert_reports(RUN_KERNEL(store_rows, 2, out, 0, PTO_ATOMIC_ADD, PTO_ATOMIC_NONE), FAULT_RACE,
                   "atomically updates");
}

PTO_KERNEL(all_read_and_one_writes, PTO_VECTOR, (pto_tensor, x), (int, writer))
{
    pto_tile tile = F32_TILE(1, 64);
    pto_event loaded = TLOAD(tile, x);
    if (get_block_idx() == writer)
        TSTORE(x, tile, loaded);
}

TEST(one_writer_among_many_readers_is_found_wherever_it_is)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 1, 64);
    assert_clean(RUN_KERNEL(all_read_and_one_writes, 1, x, 0));
    assert_clean(RUN_KERNEL(all_read_and_one_writes, 500, x, -1));
    for (int writer = 0; writer < 500; writer += 499)
        assert_reports(RUN_KERNEL(all_read_and_one_writes, 500, x, writer), FAULT_RACE, "SYNCALL");
}

enum meeting { NO_MEETING, SYNC_ALL, FLAG_FROM_STORES, FLAG_FROM_VECTOR };

PTO_KERNEL(pass_along, PTO_VECTOR, (pto_tensor, rows), (enum meeting, meeting))
{
    pto_tile tile = F32_TILE(1, 64), next = F32_TILE(1, 64);
    TSTORE(pto_window(rows, get_block_idx(), 0, 1, 64), tile, TEXPANDS(tile, 1.0f));
    if (meeting == SYNC_ALL)
        SYNCALL();
    if (meeting >= FLAG_FROM_STORES) {
        set_cross_flag(meeting == FLAG_FROM_STORES ? PIPE_MTE3 : PIPE_V, PTO_CROSS_ALL, 0);
        wait_cross_flag(PIPE_MTE2, PTO_CROSS_ALL, 0);
    }
    TLOAD(next, pto_window(rows, (get_block_idx() + 1) % get_block_num(), 0, 1, 64));
}

TEST(a_meeting_of_all_blocks_orders_what_its_pipe_had_done)
{
    for (int d = 0; d < 2; d++) {
        start_machine(both_devices[d]);
        pto_tensor rows = new_tensor(PTO_F32, 48, 64);
        assert_clean(RUN_KERNEL(pass_along, 48, rows, SYNC_ALL));
        assert_clean(RUN_KERNEL(pass_along, 48, rows, FLAG_FROM_STORES));
        assert_reports(RUN_KERNEL(pass_along, 48, rows, FLAG_FROM_VECTOR), FAULT_RACE, "blocks");
        assert_reports(RUN_KERNEL(pass_along, 48, rows, NO_MEETING), FAULT_RACE, "blocks");
    }
}

PTO_KERNEL(relay, PTO_VECTOR, (pto_tensor, data), (pto_tensor, flags), (bool, fenced))
{
    pto_tile tile = F32_TILE(1, 64), one = PTO_TILE(PTO_VEC, PTO_I32, 1, 8);
    int64_t block = get_block_idx();
    while (block && !pto_poll(flags, block - 1, 0))
        continue;
    TEXPANDS(one, 1);
    TSTORE(data, tile, TADDS(tile, tile, 1.0f, TLOAD(tile, data)));
    if (fenced)
        pipe_barrier(PIPE_MTE3);
    TSTORE(pto_window(flags, block, 0, 1, 8), one);
}

TEST(a_poll_learns_what_was_complete_before_the_store_that_it_sees)
{
    start_machine("a2a3");
    pto_tensor data = new_tensor(PTO_F32, 1, 64);
    assert_clean(RUN_KERNEL(relay, 200, data, new_tensor(PTO_I32, 200, 8), true));
    assert_float_equal(*(float *)tensor_data(data), 200, 0);
    assert_reports(RUN_KERNEL(relay, 2, data, new_tensor(PTO_I32, 2, 8), false), FAULT_RACE,
                   "TLOAD");
}

PTO_KERNEL(spin_on_a_cached_word, PTO_VECTOR, (pto_tensor, flag))
{
    if (get_block_idx() == 0)
        pto_set(flag, 0, 0, 1);
    for (int tries = 0; get_block_idx() == 1 && tries < 3; tries++)
        pto_get_int(flag, 0, 0);
}

TEST(a_scalar_read_that_spins_is_sent_to_pto_poll)
{
    start_machine("a2a3");
    assert_reports(RUN_KERNEL(spin_on_a_cached_word, 2, new_tensor(PTO_I32, 1, 16)), FAULT_RACE,
                   "read with pto_poll");
}

PTO_KERNEL(vector_feeds_cube, PTO_MIXED, (pto_tensor, x), (bool, signalled))
{
    if (pto_is_cube()) {
        if (signalled)
            wait_cross_flag(PIPE_MTE2, PTO_CROSS_BLOCK, 0);
        TLOAD(PTO_TILE(PTO_MAT, PTO_F32, 16, 16), x);
        return;
    }
    pto_tile half = F32_TILE(8, 16);
    TSTORE(pto_window(x, 8 * get_subblockid(), 0, 8, 16), half, TEXPANDS(half, 1.0f));
    if (signalled)
        set_cross_flag(PIPE_MTE3, PTO_CROSS_BLOCK, 0);
}

TEST(cores_of_a_block_are_ordered_by_cross_core_flags)
{
    for (int d = 0; d < 2; d++) {
        start_machine(both_devices[d]);
        pto_tensor x = new_tensor(PTO_F32, 16, 16);
        assert_clean(RUN_KERNEL(vector_feeds_cube, 1, x, true));
        assert_reports(RUN_KERNEL(vector_feeds_cube, 1, x, false), FAULT_RACE, "PTO_CROSS_BLOCK");
    }
}

PTO_KERNEL(accumulate, PTO_CUBE, (pto_tensor, out), (int, side), (bool, unit_flag),
           (pto_option, first_phase))
{
    pto_tile mat = PTO_TILE(PTO_MAT, PTO_F16, side, side),
             sum = PTO_TILE(PTO_ACC, PTO_F32, side, side);
    pto_tile left = PTO_TILE(PTO_LEFT, PTO_F16, side, side);
    pto_tile right = PTO_TILE(PTO_RIGHT, PTO_F16, side, side);
    pto_event loaded = TLOAD(mat, PTO_TENSOR((float *)out.data + side * side, PTO_F16, side, side));
    TMOV(left, mat, loaded);
    TMATMUL(sum, left, right, first_phase, TMOV(right, mat));
    if (unit_flag) {
        TMATMUL_ACC(sum, sum, left, right, PTO_PHASE_FINAL);
        TSTORE(PTO_TENSOR(out.data, PTO_F32, side, side), sum, PTO_PHASE_FINAL);
    } else {
        TMATMUL_ACC(sum, sum, left, right);
    }
}

TEST(large_matmuls_accumulate_in_order_and_small_ones_need_a_barrier)
{
    start_machine("a2a3");
    pto_tensor out = new_tensor(PTO_F32, 128, 64);
    assert_clean(RUN_KERNEL(accumulate, 1, out, 64, false, PTO_PHASE_NONE));
    assert_reports(RUN_KERNEL(accumulate, 1, out, 48, false, PTO_PHASE_NONE), FAULT_RACE,
                   "pipe_barrier(PIPE_M)");
}

TEST(the_unit_flag_orders_a_matmul_and_its_store)
{
    start_machine("a2a3");
    pto_tensor out = new_tensor(PTO_F32, 128, 64);
    assert_clean(RUN_KERNEL(accumulate, 1, out, 64, true, PTO_PHASE_PARTIAL));
    assert_reports(RUN_KERNEL(accumulate, 1, out, 64, true, PTO_PHASE_NONE), FAULT_RACE,
                   "PTO_PHASE_PARTIAL");
}

PTO_KERNEL(cube_reads_its_own_store, PTO_CUBE, (pto_tensor, x), (bool, drained))
{
    pto_tile mat = PTO_TILE(PTO_MAT, PTO_F32, 16, 16), sum = PTO_TILE(PTO_ACC, PTO_F32, 16, 16);
    pto_tile left = PTO_TILE(PTO_LEFT, PTO_F32, 16, 16),
             right = PTO_TILE(PTO_RIGHT, PTO_F32, 16, 16);
    TMOV(left, mat, TLOAD(mat, x));
    TSTORE(x, sum, TMATMUL(sum, left, right, TMOV(right, mat)));
    if (drained)
        pipe_barrier(PIPE_ALL);
    pto_get_float(x, 0, 0);
}

TEST(the_mend_on_a_cube_core_is_one_that_it_has)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 16, 16);
    assert_clean(RUN_KERNEL(cube_reads_its_own_store, 1, x, true));
    assert_reports(RUN_KERNEL(cube_reads_its_own_store, 1, x, false), FAULT_RACE,
                   "add pipe_barrier(PIPE_ALL);");
}

enum aftermath { CLEARS_THE_WORD, READS_THE_WORD, LOADS_IT_FIRST, READS_THE_DATA };

PTO_KERNEL(word_after_unfinished_store, PTO_VECTOR, (pto_tensor, x), (enum aftermath, aftermath))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_I32, 1, 16);
    pto_tensor data = pto_window(x, 0, 0, 1, 16), word = pto_window(x, 1, 0, 1, 1);
    pto_event filled = TEXPANDS(tile, get_block_idx());
    if (get_block_idx() == 1) {
        TSTORE(data, tile, filled);
        TSTORE(word, pto_valid(tile, 1, 1));
        return;
    }
    if (aftermath == LOADS_IT_FIRST)
        TLOAD(pto_valid(tile, 1, 1), word, filled);
    while (!pto_poll(word, 0, 0))
        continue;
    if (aftermath == CLEARS_THE_WORD)
        TSTORE(word, pto_valid(tile, 1, 1), filled);
    if (aftermath == READS_THE_WORD)
        pto_get_int(word, 0, 0);
    if (aftermath == READS_THE_DATA)
        TLOAD(tile, data, filled);
}

TEST(a_store_that_a_poll_saw_is_complete_though_those_before_it_are_not)
{
    start_machine("a2a3");
    for (enum aftermath each = CLEARS_THE_WORD; each <= READS_THE_DATA; each++) {
        const struct launch_result *result =
            RUN_KERNEL(word_after_unfinished_store, 2, new_tensor(PTO_I32, 2, 16), each);
        if (each < LOADS_IT_FIRST)
            assert_clean(result);
        else
            assert_only(result, FAULT_RACE, SEVERITY_ERROR, "TSTORE");
    }
}
