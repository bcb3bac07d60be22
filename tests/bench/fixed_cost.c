/* An instruction on so few elements that its time is all overhead. */
#include "tests/bench/baseline.h"
#include "tests/bench/bench.h"

#include <ptosim/kernel.h>

/* a5 keeps its vector pipe in order, so there alone an instruction can stand without a barrier. */
static const struct variant {
    const char *name, *device;
    bool by_hand, with_barrier;
} variants[] = {
    {"TADD f32 1x64 on a5", "a5"},
    {"TADD f32 1x64 on a5, after TASSIGN", "a5", .by_hand = true},
    {"TADD f32 1x64 on a2a3, with its barrier", "a2a3", .with_barrier = true},
};

PTO_KERNEL(tiny_adds, PTO_VECTOR, (int64_t, count), (bool, by_hand), (bool, with_barrier))
{
    pto_tile tiles[3];
    for (int i = 0; i < 3; i++) {
        tiles[i] = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
        if (by_hand)
            TASSIGN(tiles[i], i * pto_tile_bytes(tiles[i]));
        TSYNC(TEXPANDS(tiles[i], i));
    }
    for (int64_t i = 0; i < count; i++) {
        TADD(tiles[0], tiles[1], tiles[2]);
        if (with_barrier)
            pipe_barrier(PIPE_V);
    }
}

static double time_adds(const void *context, int64_t count)
{
    const struct variant *variant = context;
    double start = now_seconds();
    wait_for(PTO_LAUNCH(tiny_adds, 1, NULL, count, variant->by_hand, variant->with_barrier));
    return now_seconds() - start;
}

void time_fixed_cost(void)
{
    for (const struct variant *each = variants; each < variants + G_N_ELEMENTS(variants); each++) {
        if (!is_wanted(each->name))
            continue;
        host_start(bench_device(each->device), &(struct machine_options){.threads = 1});
        double seconds = seconds_per_repeat(time_adds, each);
        aclFinalize();
        print_figure(each->name, (struct figure){seconds, "plain add", plain_add_seconds()});
        if (each == variants)
            print_at_most("the fixed cost", seconds * 1e9, 100, " ns");
    }
}
