/* What holds for any program. */
#include "tests/timing/rig.h"

enum { PROGRAMS = 40, ALLOCATION_BYTES = 1 << 20, STEPS = 60 };

static GRand *program_random;

static int draw(int low, int high)
{
    return g_rand_int_range(program_random, low, high + 1);
}

static pto_pipe draw_pipe(pto_kernel_kind kind, int core)
{
    for (;;) {
        pto_pipe pipe = (pto_pipe)draw(PIPE_S, PIPE_FIX);
        if (core_pipes(kind, core) >> pipe & 1)
            return pipe;
    }
}

static bool locate_nothing(const struct op *op, GArray *accesses, struct fault *fault)
{
    (void)op, (void)accesses, (void)fault;
    return true;
}

static int add_any_transfer(pto_pipe pipe, struct allocation *x)
{
    struct region region = region_make((uint64_t)draw(0, 7) * 40000, 64 * (uint64_t)draw(1, 40),
                                       (uint64_t)draw(1, 8), 4096);
    int record = add_transfer(pipe, x, region, draw(0, 2) ? ACCESS_READ : ACCESS_WRITE);
    op_of(record)->locate = draw(0, 4) ? NULL : locate_nothing;
    return record;
}

/* Each wait follows its set in the order of writing, so nothing can deadlock. */
static void add_any_step(pto_kernel_kind kind, int block, struct allocation *x, int *last_work)
{
    int core = draw(0, block_cores(kind) - 1), other = draw(0, block_cores(kind) - 1);
    pto_pipe pipe = draw_pipe(kind, core);
    write_for(block, core);
    int choice = draw(0, 9);
    if (choice < 2) {
        last_work[core] = add_work(pipe, draw(0, 400) / 4.0, draw(0, 30));
    } else if (choice < 5) {
        last_work[core] = add_any_transfer(pipe, x);
    } else if (choice < 7) {
        enum sync_origin origin = core != other ? SYNC_CROSS_FLAG
                                  : draw(0, 3)  ? SYNC_FLAG
                                                : SYNC_UNIT_FLAG;
        struct signal *signal = new_signal(1, false);
        add_set(pipe, signal, origin);
        write_for(block, other);
        add_wait(draw_pipe(kind, other), signal, origin);
    } else if (choice == 7 && last_work[core] >= 0) {
        add_event_wait(pipe, last_work[core]);
    } else if (choice == 8) {
        add_barrier(pipe == PIPE_S ? PIPE_ALL : pipe);
    } else {
        add_scalar(RECORD_SCALAR, x, (uint64_t)draw(0, 100) * 4);
    }
}

static void add_meeting(int blocks)
{
    struct signal *signal = new_signal(blocks, true);
    for (int block = 0; block < blocks; block++) {
        write_for(block, 0);
        add_set(PIPE_MTE2, signal, SYNC_CROSS_FLAG);
        add_wait(PIPE_MTE3, signal, SYNC_CROSS_FLAG);
    }
}

static void add_any_launch(struct allocation *x)
{
    pto_kernel_kind kind = (pto_kernel_kind)draw(PTO_VECTOR, PTO_MIXED);
    int blocks = draw(1, 6);
    new_launch(kind, blocks);
    for (int half = 0; half < 2; half++) {
        for (int block = 0; block < blocks; block++) {
            int last_work[MAX_CORES] = {-1, -1, -1};
            for (int step = draw(0, STEPS); step > 0; step--)
                add_any_step(kind, block, x, last_work);
        }
        if (blocks <= rig_device()->cube_cores)
            add_meeting(blocks);
    }
}

static void write_program(guint32 seed)
{
    program_random = g_rand_new_with_seed(seed);
    g_autofree char *depth = g_strdup_printf("sync.queue_depth.MTE2=%d", draw(1, 5));
    START_RIG(depth, "l2.bytes=64KiB", "hbm.read_gb_per_s=97", "l2.vector_crowd_cycles=3",
              "launch.cube_core_us=0.01", "launch.spacing_cycles=3", "flags.wait_cycles=2");
    struct allocation *x = new_allocation(ALLOCATION_BYTES);
    add_any_launch(x);
    add_any_launch(x);
    g_rand_free(program_random);
}

static void describe_profile(GString *text, const struct profile *profile)
{
    g_string_append_printf(text, "%a", profile->cycles);
    for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++)
        g_string_append_printf(text, " %a", profile->busy[pipe]);
    for (enum channel_kind kind = 0; kind < CHANNEL_COUNT; kind++)
        g_string_append_printf(text, " %a", profile->channel_cycles[kind]);
}

/* Times count from `origin`. */
static char *describe_run(double origin)
{
    GString *text = g_string_new("");
    for (int i = 0; i < record_count(); i++) {
        const struct timed_record *record = times_of(i);
        g_string_append_printf(text, "%d %a %a %a %a %d %d.%d.%u\n", record->core,
                               record->issue_cycle - origin, record->start_cycle - origin,
                               record->end_cycle - origin, record->stall_cycles, record->cause,
                               record->after.block, record->after.lane, record->after.sequence);
    }
    describe_profile(text, profile_of(0));
    describe_profile(text, profile_of(1));
    return g_string_free(text, false);
}

TEST(times_depend_on_neither_batching_nor_the_hour)
{
    for (int i = 0; i < PROGRAMS; i++) {
        guint32 seed = g_rand_int(test_random());
        write_program(seed);
        run_rig();
        g_autofree char *at_once = describe_run(0);

        write_program(seed);
        double origin = random_between(0, 1) * 1e11;
        timing_call_at(rig_timing(), origin, (struct callback){0});
        timing_advance(rig_timing());
        run_in_batches(random_between(1, 12));
        g_autofree char *in_batches = describe_run(origin);
        assert_string_equal(in_batches, at_once);
    }
}

static const struct timed_record *find(uint64_t launch, struct record_id id)
{
    for (int i = 0; i < record_count(); i++)
        if (times_of(i)->launch == launch && memcmp(&times_of(i)->id, &id, sizeof id) == 0)
            return times_of(i);
    fail_msg("no record %d.%d.%u", id.block, id.lane, id.sequence);
    return NULL;
}

static void check_cause(const struct timed_record *record)
{
    assert_true(record->issue_cycle <= record->start_cycle);
    assert_true(record->start_cycle <= record->free_cycle &&
                record->free_cycle <= record->end_cycle);
    assert_true(record->stall_cycles >= 0 && record->memory_cycles >= 0);
    if (record->cause == CAUSE_ISSUE)
        return;
    const struct timed_record *after = find(record->launch, record->after);
    if (record->cause == CAUSE_AWAITED) {
        assert_cycles(after->end_cycle, record->awaited_cycle);
        assert_true(after->end_cycle <= record->end_cycle);
    } else if (record->cause == CAUSE_PIPE) {
        assert_true(after->free_cycle >= record->start_cycle);
    } else {
        assert_true(after->start_cycle <= record->issue_cycle);
    }
}

TEST(each_cause_names_a_record_that_came_before)
{
    for (int i = 0; i < PROGRAMS / 4; i++) {
        write_program(g_rand_int(test_random()));
        run_rig();
        for (int record = 0; record < record_count(); record++)
            check_cause(times_of(record));
        for (pto_pipe pipe = 0; pipe < PIPE_ALL; pipe++)
            assert_true(profile_of(0)->busy[pipe] >= 0 && profile_of(0)->busy[pipe] <= 1);
    }
}
