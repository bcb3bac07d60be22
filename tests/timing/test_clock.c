/* Blocks, launches, copies and callbacks on the one clock. */
#include "tests/timing/rig.h"

enum { MIB = 1 << 20 };

static void add_blocks(int blocks, pto_pipe pipe, double cycles)
{
    for (int block = 0; block < blocks; block++) {
        write_for(block, 0);
        add_work(pipe, cycles - 1, 0);
    }
}

TEST(more_blocks_than_cores_take_turns)
{
    for (int blocks = 4; blocks <= 5; blocks++) {
        START_RIG();
        new_launch(PTO_VECTOR, blocks);
        add_blocks(blocks, PIPE_V, 100);
        run_rig();
        assert_cycles(profile_of(0)->cycles, blocks == 4 ? 100 : 200);
        const struct core_profile *first = (void *)profile_of(0)->cores->data;
        assert_int_equal(profile_of(0)->cores->len, 4);
        assert_int_equal(first->blocks, blocks - 3);
        assert_cycles(first->busy_cycles[PIPE_V], 99 * (blocks - 3));
    }
}

TEST(launching_costs_more_on_more_cores)
{
    START_RIG("launch.start_us=2", "launch.vector_core_us=0.5", "launch.block_cycles=30");
    new_launch(PTO_VECTOR, 8);
    add_blocks(8, PIPE_V, 100);
    run_rig();
    assert_cycles(profile_of(0)->cycles, 2 * 130);
    assert_cycles(profile_of(0)->end_cycle - profile_of(0)->start_cycle, 2000 + 4 * 500 + 2 * 130);
}

TEST(launches_share_the_cores_and_the_earlier_goes_first)
{
    START_RIG();
    int first = new_launch(PTO_VECTOR, 6);
    add_blocks(6, PIPE_V, 100);
    int second = new_launch(PTO_VECTOR, 3);
    add_blocks(3, PIPE_V, 100);
    int cube = new_launch(PTO_CUBE, 2);
    add_blocks(2, PIPE_M, 100);
    run_rig();
    assert_cycles(profile_of(first)->end_cycle, 200);
    assert_cycles(profile_of(second)->end_cycle, 300);
    assert_cycles(profile_of(cube)->end_cycle, 100);

    struct profile *total = profile_create();
    profile_add(total, profile_of(second));
    profile_add(total, profile_of(first));
    profile_add(total, profile_of(cube));
    assert_cycles(total->cycles, 300);
    assert_int_equal(total->instructions, 11);
    assert_int_equal(total->cores->len, 6);
    assert_cycles(total->busy[PIPE_V], 9 * 99 / (4 * 300.0));
    assert_cycles(total->busy[PIPE_M], 99 / 300.0);
    profile_add(total, profile_of(cube));
    assert_int_equal(total->lines->len, 11);
    assert_int_equal(g_array_index(total->lines, struct line_profile, 10).count, 2);
    profile_destroy(total);
}

TEST(a_mixed_block_waits_for_its_three_cores)
{
    START_RIG();
    new_launch(PTO_VECTOR, 3);
    add_blocks(3, PIPE_V, 100);
    int mixed = new_launch(PTO_MIXED, 1);
    struct signal *both = new_signal(2, false);
    add_wait(PIPE_S, both, SYNC_CROSS_FLAG);
    for (int core = 1; core <= 2; core++) {
        write_for(0, core);
        add_work(PIPE_V, 10 * core, 0);
        add_set(PIPE_V, both, SYNC_CROSS_FLAG);
    }
    run_rig();
    assert_cycles(profile_of(mixed)->cycles, 1 + 20 + 100);
    assert_cycles(profile_of(mixed)->end_cycle, 100 + 121);
}

TEST(blocks_meet_when_the_last_set_arrives)
{
    START_RIG();
    new_launch(PTO_VECTOR, 3);
    struct signal *all = new_signal(3, true);
    int waits[3];
    for (int block = 0; block < 3; block++) {
        write_for(block, 0);
        add_work(PIPE_V, block == 1 ? 70 : 10, 0);
        add_set(PIPE_V, all, SYNC_CROSS_FLAG);
        waits[block] = add_wait(PIPE_S, all, SYNC_CROSS_FLAG);
    }
    run_in_batches(1);
    for (int block = 0; block < 3; block++) {
        assert_cycles(times_of(waits[block])->end_cycle, 71 + 500);
        assert_int_equal(times_of(waits[block])->awaited.block, 1);
    }
}

static bool is_second_block(void *context, uint64_t launch, int64_t block)
{
    (void)context, (void)launch;
    return block == 1;
}

static void count_by_block(void *counts, const struct timed_record *record)
{
    ((int *)counts)[record->id.block]++;
}

TEST(an_observer_hears_only_of_the_blocks_that_it_wants)
{
    START_RIG();
    int counts[3] = {0};
    timing_observe(rig_timing(),
                   &(struct timing_observer){count_by_block, is_second_block, .context = counts});
    new_launch(PTO_VECTOR, 3);
    add_blocks(3, PIPE_V, 100);
    run_rig();
    assert_memory_equal(counts, ((int[]){0, 1, 0}), sizeof counts);
}

TEST(blocks_start_one_at_a_time)
{
    START_RIG("launch.spacing_cycles=7");
    new_launch(PTO_VECTOR, 4);
    add_blocks(4, PIPE_V, 100);
    run_rig();
    assert_cycles(profile_of(0)->cycles, 3 * 7 + 100);
}

static void note_now(void *cycle)
{
    *(double *)cycle = timing_now(rig_timing());
}

static void copy(struct allocation *to, struct allocation *from, double *end_cycle)
{
    struct copy copy = {to, from, region_span(to ? to->address : 0, MIB),
                        region_span(from ? from->address : 0, MIB)};
    timing_copy(rig_timing(), &copy, (struct callback){note_now, end_cycle});
}

TEST(copies_share_the_link_in_each_direction)
{
    START_RIG();
    double up[2], down, across, on_host;
    copy(new_allocation(MIB), NULL, &up[0]);
    copy(new_allocation(MIB), NULL, &up[1]);
    copy(NULL, new_allocation(MIB), &down);
    copy(NULL, NULL, &on_host);
    run_rig();
    assert_cycles(up[0], 1000 + 2 * MIB / 16.0);
    assert_cycles(up[1], up[0]);
    assert_cycles(down, 1000 + MIB / 16.0);
    assert_cycles(on_host, down);

    copy(new_allocation(MIB), new_allocation(MIB), &across);
    run_rig();
    assert_cycles(across - up[0], 1000 + 2 * MIB / 128.0);
}

TEST(a_prefetch_fills_l2_and_a_copy_empties_it_again)
{
    START_RIG();
    struct allocation *x = new_allocation(MIB);
    double end_cycle;
    struct copy prefetch = {
        .from = x, .from_region = region_span(x->address, MIB), .is_prefetch = true};
    timing_copy(rig_timing(), &prefetch, (struct callback){note_now, &end_cycle});
    run_rig();
    assert_cycles(end_cycle, 1000 + MIB / 128.0);
    for (int copied = 0; copied < 2; copied++) {
        int launch = new_launch(PTO_VECTOR, 1);
        add_load(x, 0, 512);
        run_rig();
        assert_int_equal(profile_of(launch)->traffic.l2_misses, copied);
        copy(x, NULL, &end_cycle);
        run_rig();
    }
}

static GString *order;

static void append_letter(void *letter)
{
    g_string_append(order, letter);
}

TEST(callbacks_run_by_time_and_then_as_asked)
{
    START_RIG();
    order = g_string_new("");
    timing_call_at(rig_timing(), 20, (struct callback){append_letter, "c"});
    timing_call_at(rig_timing(), 10, (struct callback){append_letter, "a"});
    timing_call_at(rig_timing(), 10, (struct callback){append_letter, "b"});
    assert_int_equal(timing_advance(rig_timing()), TIMING_CALLED_BACK);
    assert_cycles(timing_now(rig_timing()), 10);
    run_rig();
    assert_string_equal(order->str, "abc");
    g_string_free(order, true);
}

TEST(an_abandoned_launch_gives_back_its_cores_and_its_bandwidth)
{
    START_RIG("vector_cores=1");
    struct allocation *x = new_allocation(MIB);
    double never = -1, now;
    struct timed_launch *launch =
        timing_open_launch(rig_timing(), PTO_VECTOR, 2, (struct callback){note_now, &never});
    struct timed_block *block = timing_open_block(launch, 0);
    struct access access = {region_span(x->address, MIB), x, SPACE_GM, ACCESS_READ};
    struct record load = {
        RECORD_WORK, PIPE_MTE2, site_intern("load", "", 1), &(struct op){0}, &(struct cost){1},
        &access,     1};
    timing_issue(block, &load);
    timing_issue(block, &load);
    assert_int_equal(timing_backlog(block), 2);
    timing_end_core(block, 0);
    timing_call_at(rig_timing(), 50, (struct callback){note_now, &now});
    assert_int_equal(timing_advance(rig_timing()), TIMING_CALLED_BACK);
    assert_int_equal(timing_backlog(block), 1);
    assert_false(timing_block_is_done(block));
    struct profile *profile = timing_close_launch(launch);
    assert_cycles(profile->cycles, 50);
    profile_destroy(profile);

    new_launch(PTO_VECTOR, 1);
    add_load(new_allocation(MIB), 0, 65536);
    run_rig();
    assert_cycles(profile_of(0)->end_cycle, 50 + 1 + 1024 + 200);
    assert_cycles(never, -1);
}

static void add_hbm_cycles(void *sum, struct timed_span span, const double load[CHANNEL_COUNT])
{
    assert_true(load[CHANNEL_HBM] >= 0 && load[CHANNEL_HBM] <= 1);
    *(double *)sum += load[CHANNEL_HBM] * (span.end_cycle - span.start_cycle);
}

TEST(samples_add_up_to_the_traffic)
{
    START_RIG();
    double sum = 0;
    timing_observe(
        rig_timing(),
        &(struct timing_observer){.sample = add_hbm_cycles, .sample_cycles = 700, .context = &sum});
    struct allocation *x = new_allocation(MIB);
    new_launch(PTO_VECTOR, 1);
    for (uint64_t offset = 0; offset < MIB; offset += MIB / 64)
        add_load(x, offset, MIB / 64);
    run_rig();
    assert_float_equal(sum, MIB / 128, 1e-3);
}
