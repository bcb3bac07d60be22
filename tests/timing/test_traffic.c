/* Sharing L2 and HBM, by hand from configs/toy.yaml: a core moves 64 bytes a cycle, HBM 128 and L2
 * 256; a transfer arrives 100 cycles after its last byte leaves, and 100 more after a miss. */
#include "tests/timing/rig.h"

enum { KIB = 1024, MIB = KIB * KIB, TILE = 64 * KIB };

static double streaming_cycles(int record)
{
    return times_of(record)->free_cycle - times_of(record)->start_cycle;
}

static void warm(struct allocation *allocation)
{
    new_launch(PTO_VECTOR, 1);
    add_load(allocation, 0, allocation->bytes);
    run_rig();
}

TEST(hbm_slows_cores_down_only_past_its_rate)
{
    for (int cores = 1; cores <= 4; cores++) {
        START_RIG();
        struct allocation *x = new_allocation(MIB);
        new_launch(PTO_VECTOR, cores);
        for (int block = 0; block < cores; block++) {
            write_for(block, 0);
            add_load(x, (uint64_t)block * TILE, TILE);
        }
        run_rig();
        assert_cycles(profile_of(0)->cycles, 1 + MAX(1024, 512 * cores) + 200);
        assert_cycles(profile_of(0)->channel_cycles[CHANNEL_HBM], 512 * cores);
        assert_int_equal(profile_of(0)->traffic.hbm_bytes, cores * TILE);
    }
}

TEST(bandwidth_goes_to_those_that_are_active_at_each_moment)
{
    START_RIG("hbm.read_gb_per_s=64");
    struct allocation *x = new_allocation(MIB);
    new_launch(PTO_VECTOR, 2);
    int long_load = add_load(x, 0, TILE);
    write_for(1, 0);
    add_work(PIPE_S, 99, 0);
    int short_load = add_load(x, TILE, TILE / 4);
    run_rig();
    assert_cycles(times_of(short_load)->start_cycle, 101);
    assert_cycles(streaming_cycles(short_load), 2 * 256);
    assert_cycles(streaming_cycles(long_load), 1024 + 256);
}

TEST(latency_overlaps_between_transfers)
{
    START_RIG();
    struct allocation *x = new_allocation(MIB);
    new_launch(PTO_VECTOR, 1);
    for (uint64_t i = 0; i < 10; i++)
        add_load(x, i * KIB, KIB);
    run_rig();
    assert_cycles(profile_of(0)->cycles, 1 + 10 * 16 + 200);
}

TEST(a_second_read_hits_while_the_first_fits)
{
    for (uint64_t bytes = 4 * MIB; bytes <= 5 * MIB; bytes += MIB) {
        START_RIG("hbm.vector_bytes_per_cycle=32");
        struct allocation *x = new_allocation(bytes);
        warm(x);
        int launch = new_launch(PTO_VECTOR, 1);
        int again = add_load(x, 0, TILE);
        run_rig();
        bool fits = bytes == 4 * MIB;
        assert_cycles(line_of(launch, again)->cycles, fits ? 1024 + 100 : 2048 + 200);
        assert_int_equal(profile_of(launch)->traffic.l2_hits, fits ? 128 : 0);
        assert_int_equal(profile_of(launch)->traffic.l2_misses, fits ? 0 : 128);
    }
}

TEST(reads_and_writes_compete_for_hbm_and_not_for_l2)
{
    for (int bypass = 0; bypass < 2; bypass++) {
        START_RIG("l2.read_bytes_per_cycle=128", "l2.write_bytes_per_cycle=128");
        struct allocation *x = new_allocation(MIB);
        if (!bypass)
            warm(x);
        int launch = new_launch(PTO_VECTOR, 4);
        for (int block = 0; block < 4; block++) {
            write_for(block, 0);
            op_of(add_load(x, (uint64_t)block * TILE, TILE))->bypasses_l2 = bypass;
            op_of(add_store(x, (uint64_t)(4 + block) * TILE, TILE))->bypasses_l2 = bypass;
        }
        run_rig();
        assert_cycles(profile_of(launch)->cycles, bypass ? 1 + 8 * 512 + 200 : 2 + 4 * 512 + 100);
    }
}

TEST(dirty_lines_cost_a_write_back_unless_the_reader_bypasses)
{
    for (int bypass = 0; bypass < 2; bypass++) {
        START_RIG();
        struct allocation *x = new_allocation(MIB), *y = new_allocation(4 * MIB);
        new_launch(PTO_VECTOR, 1);
        add_store(y, 0, y->bytes);
        add_barrier(PIPE_ALL);
        int load = add_load(x, 0, MIB);
        op_of(load)->bypasses_l2 = bypass;
        run_rig();
        assert_int_equal(line_of(0, load)->traffic.hbm_bytes, bypass ? MIB : 2 * MIB);
    }
}

TEST(a_row_across_a_line_too_many_costs_more)
{
    for (uint64_t offset = 0; offset <= 32; offset += 32) {
        START_RIG("hbm.read_gb_per_s=64");
        new_launch(PTO_VECTOR, 1);
        struct region rows = region_make(offset, 512, 16, 4096);
        int load = add_transfer(PIPE_MTE2, new_allocation(MIB), rows, ACCESS_READ);
        run_rig();
        /* Two whole lines, and the part that is moved twice. */
        assert_cycles(streaming_cycles(load), offset ? 16 * 3 * 8 : 16 * 8);
        assert_int_equal(profile_of(0)->traffic.split_bytes, offset ? 16 * 512 : 0);
    }
}

TEST(short_rows_are_bound_by_requests)
{
    START_RIG("l2.requests_per_cycle=0.5");
    struct allocation *x = new_allocation(MIB);
    warm(x);
    new_launch(PTO_VECTOR, 1);
    int load = add_transfer(PIPE_MTE2, x, region_make(0, 32, 100, 512), ACCESS_READ);
    run_rig();
    assert_cycles(streaming_cycles(load), 200);
}

TEST(cores_at_one_address_take_turns)
{
    for (uint64_t spacing = 0; spacing <= 8 * KIB; spacing += 8 * KIB) {
        START_RIG("l2.vector_crowd_cycles=4");
        struct allocation *x = new_allocation(MIB);
        warm(x);
        int launch = new_launch(PTO_VECTOR, 4);
        for (int block = 0; block < 4; block++) {
            write_for(block, 0);
            add_load(x, (uint64_t)block * spacing, 8 * KIB);
        }
        run_rig();
        assert_cycles(profile_of(launch)->cycles, 1 + (spacing ? 128 : 16 * 4 * 4) + 100);
    }
}

TEST(a_core_joins_a_crowd_until_the_last_byte_has_left)
{
    for (int delay = 127; delay <= 128; delay++) {
        START_RIG("l2.vector_crowd_cycles=8");
        struct allocation *x = new_allocation(MIB);
        warm(x);
        new_launch(PTO_VECTOR, 2);
        int first = add_load(x, 0, 8 * KIB);
        write_for(1, 0);
        add_work(PIPE_S, delay - 1, 0);
        add_load(x, 0, 8 * KIB);
        run_rig();
        assert_cycles(streaming_cycles(first), delay == 127 ? 256 : 128);
    }
}

TEST(a_hit_on_lines_that_are_still_on_their_way_waits_for_them)
{
    START_RIG("hbm.vector_bytes_per_cycle=32");
    struct allocation *x = new_allocation(MIB);
    new_launch(PTO_VECTOR, 2);
    int leader = add_load(x, 0, TILE);
    write_for(1, 0);
    add_work(PIPE_S, 50, 0);
    int follower = add_load(x, 0, TILE);
    run_rig();
    assert_cycles(times_of(leader)->end_cycle, 1 + 2048 + 200);
    assert_cycles(times_of(follower)->end_cycle, 1 + 2048 + 200);
    assert_int_equal(profile_of(0)->traffic.hbm_bytes, TILE);
}

TEST(an_atomic_store_fetches_its_lines_and_a_plain_one_does_not)
{
    START_RIG();
    struct allocation *x = new_allocation(MIB);
    new_launch(PTO_VECTOR, 1);
    int plain = add_store(x, 0, TILE);
    int atomic = add_transfer(PIPE_MTE3, x, region_span(TILE, TILE),
                              ACCESS_READ | ACCESS_WRITE | ACCESS_ATOMIC);
    run_rig();
    assert_int_equal(line_of(0, plain)->traffic.hbm_bytes, 0);
    assert_int_equal(line_of(0, atomic)->traffic.hbm_bytes, TILE);
    assert_cycles(profile_of(0)->channel_cycles[CHANNEL_L2_WRITE], 256 + 2 * 256);
}
