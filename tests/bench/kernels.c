/* The sections that time the kernel library, through <ptosim/kernels.h>. */
#include "memory/dtype.h"
#include "sim/trace/trace.h"
#include "tests/bench/baseline.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <ptosim/kernels.h>
#include <ptosim/ptosim.h>

enum { ROWS = 4096, COLS = 1024, COUNT = ROWS * COLS, HEADS = 8, KEYS = 512, WIDTH = 64 };
enum { MOST_INDICES = 1 << 16 };

struct arrays {
    void *x, *y, *ids, *out, *more;
    int64_t side; /* of a product */
};

struct workload {
    const char *name;
    aclError (*launch)(const struct arrays *arrays);
    pto_dtype dtype;
    int64_t elements;      /* of the largest array */
    int64_t touched_bytes; /* for a copy as its baseline; or else */
    int64_t m, k, n;       /* a product of as many operations */
};

#define LAUNCHER(name, ...) \
    static aclError name(const struct arrays *a) \
    { \
        return __VA_ARGS__; \
    }
#define SQUARE(from, to) (&(pto_gemm_shape){a->side, a->side, a->side, from, to, .scale = 1})
LAUNCHER(long_add, pto_add(a->x, a->y, 4 * COUNT, PTO_F32, a->out, NULL))
LAUNCHER(add, pto_add(a->x, a->y, COUNT, PTO_F32, a->out, NULL))
LAUNCHER(power, pto_power(a->x, a->y, COUNT / 4, PTO_F32, a->out, NULL))
LAUNCHER(gelu, pto_gelu(a->x, COUNT, a->out, NULL))
LAUNCHER(softmax, pto_softmax(a->x, ROWS, COLS, a->out, NULL))
LAUNCHER(rms_norm, pto_rms_norm(a->x, a->y, ROWS, COLS, 1e-6F, a->out, NULL))
LAUNCHER(layer_norm, pto_layer_norm(a->x, a->y, a->y, ROWS, COLS, 1e-6F, a->out, NULL))
LAUNCHER(argmin, pto_row_argmin(a->x, ROWS, COLS, a->out, a->more, NULL))
LAUNCHER(argmax, pto_row_argmax(a->x, 8 * ROWS, COLS / 8, a->out, a->more, NULL))
LAUNCHER(transpose, pto_transpose(a->x, ROWS, COLS, PTO_F16, a->out, NULL))
LAUNCHER(embedding, pto_embedding(a->x, ROWS, COLS, PTO_F16, a->ids, ROWS, a->out, NULL))
LAUNCHER(topk, pto_topk(a->x, COUNT / 4, 1000, PTO_DESCENDING, a->out, a->more, NULL))
LAUNCHER(topk_rows, pto_topk_rows(a->x, ROWS / 4, COLS, 50, PTO_DESCENDING, a->out, a->more, NULL))
LAUNCHER(gemm, pto_gemm(a->x, a->y, SQUARE(PTO_F16, PTO_F32), a->out, NULL))
LAUNCHER(gemm_bf16, pto_gemm(a->x, a->y, SQUARE(PTO_BF16, PTO_BF16), a->out, NULL))
LAUNCHER(gemm_i8, pto_gemm(a->x, a->y, SQUARE(PTO_I8, PTO_F16), a->out, NULL))
LAUNCHER(conv2d,
         pto_conv2d(a->x, a->y, &(pto_conv2d_shape){4, 4, 56, 56, 64, 3, 1, 1}, a->out, NULL))
LAUNCHER(attention,
         pto_attention(a->x, a->y, a->y, &(pto_attention_shape){HEADS, KEYS, KEYS, WIDTH, 0.125F},
                       a->out, NULL))

static const struct workload library[] = {
    {"add f32 4M", add, PTO_F32, COUNT, 12 * COUNT},
    {"power f32 1M", power, PTO_F32, COUNT / 4, 3 * COUNT},
    {"gelu 4M", gelu, PTO_F32, COUNT, 8 * COUNT},
    {"softmax 4096x1024", softmax, PTO_F32, COUNT, 8 * COUNT},
    {"rms_norm 4096x1024", rms_norm, PTO_F32, COUNT, 8 * COUNT},
    {"layer_norm 4096x1024", layer_norm, PTO_F32, COUNT, 8 * COUNT},
    {"row_argmin 4096x1024", argmin, PTO_F32, COUNT, 4 * COUNT},
    {"row_argmax 32768x128", argmax, PTO_F32, COUNT, 4 * COUNT},
    {"transpose f16 4096x1024", transpose, PTO_F16, COUNT, 4 * COUNT},
    {"embedding f16 4096x1024", embedding, PTO_F16, COUNT, 4 * COUNT},
    {"topk 1000 of 1M", topk, PTO_F32, COUNT / 4, COUNT},
    {"topk_rows 50 of 1024x1024", topk_rows, PTO_F32, COUNT / 4, COUNT},
    {"gemm f16 768x768x768", gemm, PTO_F16, COUNT / 4, 0, 768, 768, 768},
    {"gemm bf16 700x700x700", gemm_bf16, PTO_BF16, COUNT / 4, 0, 700, 700, 700},
    {"gemm i8 768x768x768", gemm_i8, PTO_I8, COUNT / 4, 0, 768, 768, 768},
    {"conv2d 4x56x56x64, 64 of 3x3", conv2d, PTO_F16, COUNT / 4, 0, 4 * 56 * 56, 9 * 64, 64},
    {"attention 8x512x64", attention, PTO_F16, COUNT / 4, 0, 2 * HEADS *KEYS, WIDTH, KEYS},
};

static void *new_array(pto_dtype dtype, int64_t count, double low, double high, uint64_t seed)
{
    g_autofree void *values = random_values(dtype, count, low, high, seed);
    return copy_to_device(values, (size_t)dtype_bytes(dtype, count));
}

struct outcome {
    double seconds, cycles;
    uint64_t digest;
};

/* The checker has not seen it written, but the host has its pages. */
static void *new_output(size_t bytes)
{
    void *pointer = NULL;
    wait_for(aclrtMalloc(&pointer, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    memset(host_allocation(pointer)->data, 0, bytes);
    return pointer;
}

/* The least time, and the cycles and the bytes of the first run. */
static struct outcome run_workload(const struct workload *work, struct machine_options machine)
{
    enum { RUNS = 4 };
    host_start(bench_device(options.device), &machine);
    size_t bytes = 4 * (size_t)work->elements;
    struct arrays arrays = {.x = new_array(work->dtype, work->elements, 0.1, 4, 1),
                            .y = new_array(work->dtype, work->elements, -2, 2, 2),
                            .ids = new_array(PTO_I32, ROWS, 0, ROWS - 1, 3),
                            .more = new_output(MOST_INDICES * sizeof(int64_t)),
                            .side = work->m};
    struct outcome outcome = {INFINITY};
    double end = now_seconds() + options.seconds;
    for (int run = 0; run < RUNS || now_seconds() < end; run++) {
        arrays.out = new_output(bytes);
        double start = now_seconds();
        wait_for(work->launch(&arrays));
        outcome.seconds = fmin(outcome.seconds, now_seconds() - start);
        if (run == 0) {
            outcome.cycles = pto_elapsed_cycles();
            outcome.digest = trace_digest(host_allocation(arrays.out)->data, bytes);
        }
        wait_for(aclrtFree(arrays.out));
    }
    aclFinalize();
    return outcome;
}

static double time_on_one_thread(const struct workload *work, bool checked)
{
    return run_workload(work, (struct machine_options){.threads = 1, .no_check = !checked}).seconds;
}

static struct figure beside_its_limit(const struct workload *work, double seconds)
{
    if (work->touched_bytes)
        return (struct figure){seconds, "memcpy", copy_seconds(work->touched_bytes)};
    return (struct figure){seconds, "OpenBLAS", openblas_seconds(work->m, work->k, work->n)};
}

static void print_share(const char *name, double checked, double unchecked)
{
    print_at_most(name, (double)lround(100 * (checked / unchecked - 1)), 30, "%");
}

void bench_library(void)
{
    enum { TRIES = 2 };
    double all_checked = 0, all_unchecked = 0;
    for (const struct workload *work = library; work < library + G_N_ELEMENTS(library); work++) {
        if (!is_wanted(work->name))
            continue;
        double checked = INFINITY, unchecked = INFINITY;
        for (int i = 0; i < TRIES; i++) {
            checked = fmin(checked, time_on_one_thread(work, true));
            unchecked = fmin(unchecked, time_on_one_thread(work, false));
        }
        print_figure(work->name, beside_its_limit(work, checked));
        print_share("the checks add", checked, unchecked);
        all_checked += checked;
        all_unchecked += unchecked;
    }
    if (!options.only)
        print_share("to all of them they add", all_checked, all_unchecked);
}

struct contest {
    struct workload work;
    const char *baseline;
    double baseline_seconds[2]; /* on one thread and on two; 0 where there is none */
    double most_baselines;
    double peer_seconds, least_gain; /* the peer's best may use both CPUs */
};

static void time_on_one_and_two(const struct contest *contest)
{
    struct outcome on[2];
    for (int i = 0; i < 2; i++) {
        on[i] = run_workload(&contest->work, (struct machine_options){.threads = i + 1});
        double baseline = contest->baseline_seconds[i];
        print_figure(i ? "  on two threads" : contest->work.name,
                     (struct figure){on[i].seconds, i && baseline == 0 ? NULL : contest->baseline,
                                     baseline, i * contest->peer_seconds});
        if (baseline > 0)
            print_at_most("beside the baseline", on[i].seconds / baseline, contest->most_baselines,
                          "x");
    }
    if (on[0].digest != on[1].digest || on[0].cycles != on[1].cycles)
        give_up("%s: one thread and two give different results", contest->work.name);
    print_at_least("two threads gain", on[0].seconds / on[1].seconds, 1.7, "x");
    print_at_least("the peer's time over ours", contest->peer_seconds / on[1].seconds,
                   contest->least_gain, "x");
}

static void time_beside_plain_c(struct workload work, double (*plain)(int64_t, int64_t, int),
                                double peer)
{
    int64_t rows = work.elements / COLS;
    if (is_wanted(work.name))
        time_on_one_and_two(&(struct contest){
            work, "plain C", {plain(rows, COLS, 1), plain(rows, COLS, 2)}, 1.3, peer, 2});
}

void bench_kernels(void)
{
    time_beside_plain_c((struct workload){"add f32 16M", long_add, PTO_F32, 4 * COUNT}, add_seconds,
                        peer_seconds("add", "16M"));
    if (is_wanted("add f32 16M"))
        print_figure("  plain C through tiles, on one thread",
                     (struct figure){add_in_tiles_seconds(4 * COUNT)});
    time_beside_plain_c((struct workload){"softmax 4096x1024", softmax, PTO_F32, COUNT},
                        softmax_seconds, peer_seconds("softmax", "4096x1024"));

    for (int side = 1024; side <= 2048; side *= 2) {
        g_autofree char *name = g_strdup_printf("gemm f16 %dx%dx%d", side, side, side);
        /* Only the smaller is published; the time of the larger follows its operations. */
        double peer = peer_seconds("gemm", "1024x1024x1024") * pow(side / 1024.0, 3);
        if (is_wanted(name))
            time_on_one_and_two(&(struct contest){{name, gemm, PTO_F16, side * side, .m = side},
                                                  "OpenBLAS",
                                                  {openblas_seconds(side, side, side)},
                                                  2,
                                                  peer,
                                                  25});
    }
}
