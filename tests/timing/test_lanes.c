/* Timelines on one core, worked out by hand from configs/toy.yaml: a record takes 1 cycle to issue,
 * a flag 5 to arrive, and a queue holds 8. */
#include "tests/timing/rig.h"

#define assert_runs(record, start, end) \
    (assert_cycles(times_of(record)->start_cycle, start), \
     assert_cycles(times_of(record)->end_cycle, end))

TEST(an_instruction_starts_when_the_one_before_lets_go_of_the_pipe)
{
    START_RIG();
    new_launch(PTO_VECTOR, 1);
    int first = add_work(PIPE_V, 64, 10), second = add_work(PIPE_V, 32, 10);
    run_rig();
    assert_runs(first, 1, 75);
    assert_runs(second, 65, 107);
    assert_int_equal(times_of(second)->cause, CAUSE_PIPE);
    assert_cycles(profile_of(0)->cycles, 107);
    assert_cycles(profile_of(0)->busy[PIPE_V], 106.0 / 107);
    assert_cycles(line_of(0, second)->cycles, 42);
    assert_cycles(line_of(0, second)->stall_cycles, 0);
}

TEST(results_come_in_order)
{
    START_RIG();
    new_launch(PTO_VECTOR, 1);
    add_work(PIPE_V, 4, 100);
    int quick = add_work(PIPE_V, 4, 10);
    run_rig();
    assert_runs(quick, 5, 105);
}

TEST(pipes_run_side_by_side)
{
    START_RIG();
    new_launch(PTO_CUBE, 1);
    int move = add_work(PIPE_MTE1, 100, 20), multiply = add_work(PIPE_M, 100, 20);
    run_rig();
    assert_runs(move, 1, 121);
    assert_runs(multiply, 2, 122);
    assert_int_equal(profile_of(0)->pipes, CUBE_PIPES);
    assert_int_equal(profile_of(0)->instructions, 2);
}

TEST(a_barrier_exposes_the_latency)
{
    START_RIG();
    new_launch(PTO_VECTOR, 1);
    add_work(PIPE_V, 64, 10);
    add_barrier(PIPE_V);
    int second = add_work(PIPE_V, 32, 10);
    run_rig();
    assert_runs(second, 75, 117);
    assert_cycles(line_of(0, second)->stall_cycles, 10);
}

TEST(load_add_store_by_hand)
{
    START_RIG();
    struct allocation *x = new_allocation(8192), *y = new_allocation(8192);
    new_launch(PTO_VECTOR, 1);
    int load = add_load(x, 0, 8192);
    int wait = add_flag(PIPE_MTE2, PIPE_V);
    int add = add_work(PIPE_V, 32, 10);
    add_flag(PIPE_V, PIPE_MTE3);
    int store = add_store(y, 0, 8192);
    run_rig();
    assert_runs(load, 1, 1 + 128 + 100 + 100);
    assert_runs(add, 334, 376);
    assert_runs(store, 381, 381 + 128 + 100);
    assert_cycles(profile_of(0)->cycles, 609);
    assert_cycles(line_of(0, add)->stall_cycles, 334 - 4);
    assert_cycles(line_of(0, load)->memory_cycles, 100);

    const struct timed_record *set = times_of(wait - 1);
    assert_int_equal(times_of(wait)->cause, CAUSE_AWAITED);
    assert_memory_equal(&times_of(wait)->after, &set->id, sizeof set->id);
    assert_int_equal(set->cause, CAUSE_AWAITED);
    assert_memory_equal(&set->after, &times_of(load)->id, sizeof set->id);
}

TEST(a_flag_stalls_when_it_is_one_cycle_late_and_not_when_on_time)
{
    for (int late = -1; late <= 1; late++) {
        START_RIG();
        new_launch(PTO_CUBE, 1);
        add_work(PIPE_M, 100, 0);
        add_work(PIPE_MTE1, 101 - 2 - 5 + late, 0);
        add_flag(PIPE_MTE1, PIPE_M);
        int next = add_work(PIPE_M, 1, 0);
        run_rig();
        assert_cycles(times_of(next)->start_cycle, 101 + (late > 0));
        assert_cycles(line_of(0, next)->stall_cycles, late > 0);
    }
}

TEST(a_wait_takes_its_pipe_a_moment_even_when_the_flag_is_up)
{
    START_RIG("flags.wait_cycles=8");
    new_launch(PTO_CUBE, 1);
    add_work(PIPE_M, 100, 20);
    add_flag(PIPE_MTE1, PIPE_M);
    int next = add_work(PIPE_M, 100, 20);
    run_rig();
    assert_runs(next, 109, 229);
}

TEST(a_wait_holds_its_pipe_and_not_the_program)
{
    START_RIG();
    new_launch(PTO_CUBE, 1);
    struct signal *signal = new_signal(1, false);
    add_wait(PIPE_M, signal, SYNC_FLAG);
    int held = add_work(PIPE_M, 10, 0);
    int later = add_work(PIPE_MTE1, 50, 0);
    add_set(PIPE_MTE1, signal, SYNC_FLAG);
    run_rig();
    assert_runs(later, 3, 53);
    assert_runs(held, 58, 68);
    assert_int_equal(signal->holders, 1);
}

TEST(a_wait_on_the_scalar_pipe_holds_all_that_follows)
{
    START_RIG();
    new_launch(PTO_VECTOR, 1);
    add_work(PIPE_V, 50, 10);
    add_flag(PIPE_V, PIPE_S);
    int read = add_scalar(RECORD_SCALAR, NULL, 0);
    int next = add_work(PIPE_MTE3, 1, 0);
    run_rig();
    assert_runs(read, 66, 76);
    assert_cycles(line_of(0, read)->stall_cycles, 66 - 3);
    assert_runs(next, 77, 78);
    assert_cycles(line_of(0, next)->stall_cycles, 0);
}

TEST(a_barrier_on_all_pipes_waits_for_the_slowest)
{
    START_RIG();
    struct allocation *x = new_allocation(512);
    new_launch(PTO_VECTOR, 1);
    add_work(PIPE_V, 50, 10);
    int load = add_load(x, 0, 512);
    int barrier = add_barrier(PIPE_ALL);
    int next = add_work(PIPE_V, 1, 0);
    run_rig();
    assert_cycles(times_of(next)->start_cycle, 2 + 8 + 200 + 1);
    assert_memory_equal(&times_of(barrier)->after, &times_of(load)->id, sizeof(struct record_id));
}

TEST(issue_waits_only_when_the_queue_is_full)
{
    /* The first starts at once, so the queue takes 8 more. */
    for (int count = 9; count <= 10; count++) {
        START_RIG();
        new_launch(PTO_CUBE, 1);
        int last = 0;
        for (int i = 0; i < count; i++)
            last = add_work(PIPE_M, 100, 0);
        int other = add_work(PIPE_MTE1, 1, 0);
        run_rig();
        assert_cycles(times_of(other)->start_cycle, count == 9 ? 10 : 103);
        assert_int_equal(times_of(last)->issue_cycle, count == 9 ? 9 : 102);
    }
}

TEST(an_event_costs_as_a_flag_across_pipes_and_as_a_barrier_within_one)
{
    START_RIG();
    struct allocation *x = new_allocation(512);
    new_launch(PTO_VECTOR, 1);
    int load = add_load(x, 0, 512);
    add_load(x, 0, 512);
    add_event_wait(PIPE_V, load);
    int first = add_work(PIPE_V, 20, 10);
    add_event_wait(PIPE_V, first);
    int second = add_work(PIPE_V, 20, 10);
    run_rig();
    assert_runs(first, 209 + 5, 244);
    assert_runs(second, 244, 274);
}

TEST(an_event_from_long_ago_holds_nothing_back)
{
    START_RIG();
    new_launch(PTO_CUBE, 1);
    int old = add_work(PIPE_M, 10, 20);
    for (int i = 0; i < 200; i++)
        add_work(PIPE_M, 10, 20);
    add_event_wait(PIPE_FIX, old);
    int next = add_work(PIPE_FIX, 1, 0);
    run_rig();
    assert_cycles(times_of(next)->start_cycle, times_of(next)->issue_cycle);
}

TEST(a_unit_flag_lets_the_drain_follow_the_matmul_box_by_box)
{
    for (int drain_cycles = 100; drain_cycles <= 1000; drain_cycles += 900) {
        START_RIG();
        new_launch(PTO_CUBE, 1);
        struct signal *signal = new_signal(1, false);
        add_work(PIPE_M, 500, 20);
        add_set(PIPE_M, signal, SYNC_UNIT_FLAG);
        add_wait(PIPE_FIX, signal, SYNC_UNIT_FLAG);
        int drain = add_work(PIPE_FIX, drain_cycles, 0);
        run_rig();
        assert_cycles(times_of(drain)->end_cycle, drain_cycles == 100 ? 521 : 1002);
    }
}

TEST(a_scalar_read_of_global_memory_misses_once_for_each_line)
{
    START_RIG();
    struct allocation *x = new_allocation(4096);
    new_launch(PTO_VECTOR, 1);
    int records[] = {add_scalar(RECORD_SCALAR, x, 0),  add_scalar(RECORD_SCALAR, x, 60),
                     add_scalar(RECORD_SCALAR, x, 64), add_scalar(RECORD_POLL, x, 0),
                     add_scalar(RECORD_FLUSH, x, 0),   add_scalar(RECORD_SCALAR, x, 0)};
    const double cycles[] = {10 + 100 + 100, 10, 10 + 100, 10 + 100, 100, 10 + 100};
    run_rig();
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++)
        assert_cycles(line_of(0, records[i])->cycles, cycles[i]);
}

/* Tiles of 16 KiB that each take 256 cycles to load, to compute and to store. */
static double cycles_with_buffers(int buffers)
{
    enum { TILES = 16, TILE_BYTES = 16384 };
    START_RIG();
    struct allocation *x = new_allocation(TILES * TILE_BYTES), *y = new_allocation(x->bytes);
    new_launch(PTO_VECTOR, 1);
    int stores[TILES];
    for (int tile = 0; tile < TILES; tile++) {
        if (tile >= buffers)
            add_event_wait(PIPE_MTE2, stores[tile - buffers]);
        add_event_wait(PIPE_V, add_load(x, (uint64_t)tile * TILE_BYTES, TILE_BYTES));
        add_event_wait(PIPE_MTE3, add_work(PIPE_V, 256, 10));
        stores[tile] = add_store(y, (uint64_t)tile * TILE_BYTES, TILE_BYTES);
    }
    run_rig();
    return profile_of(0)->cycles;
}

TEST(double_buffering_is_faster_than_single)
{
    const double trip_cycles = (256 + 200) + 5 + (256 + 10) + 5 + (256 + 100);
    assert_cycles(cycles_with_buffers(1), 1 + 16 * trip_cycles + 15 * 5);
    assert_cycles(cycles_with_buffers(2), 1 + 256 + 8 * trip_cycles + 7 * 5);
}
