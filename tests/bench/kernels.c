/* The sections that time the kernel library, through <ptosim/kernels.h>. */
#include "memory/dtype.h"
#include "tests/bench/baseline.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <ptosim/kernels.h>
#include <stdio.h>

enum { ROWS = 4096, COLS = 1024, COUNT = ROWS * COLS, HEADS = 8, KEYS = 512, WIDTH = 64 };

struct arrays {
    void *x, *y, *ids, *out, *more;
    int64_t side; /* of a product */
    aclError (*launch)(const struct arrays *arrays);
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

static void run_once(const void *context)
{
    const struct arrays *arrays = context;
    wait_for(arrays->launch(arrays));
}

static double time_workload(const struct workload *work, struct machine_options machine)
{
    start_device(bench_device(options.device), machine);
    struct arrays arrays = {.x = new_array(work->dtype, work->elements, 0.1, 4, 1),
                            .y = new_array(work->dtype, work->elements, -2, 2, 2),
                            .ids = new_array(PTO_I32, ROWS, 0, ROWS - 1, 3),
                            .side = work->m,
                            .launch = work->launch};
    wait_for(aclrtMalloc(&arrays.out, 4 * (size_t)work->elements, ACL_MEM_MALLOC_HUGE_FIRST));
    wait_for(aclrtMalloc(&arrays.more, 4 * (size_t)work->elements, ACL_MEM_MALLOC_HUGE_FIRST));
    double seconds = least_seconds(run_once, &arrays);
    aclFinalize();
    return seconds;
}

static struct figure beside_its_limit(const struct workload *work, double seconds)
{
    if (work->touched_bytes)
        return (struct figure){seconds, "memcpy", copy_seconds(work->touched_bytes)};
    return (struct figure){seconds, "OpenBLAS", openblas_seconds(work->m, work->k, work->n)};
}

void bench_library(void)
{
    enum { TRIES = 3 };
    for (const struct workload *work = library; work < library + G_N_ELEMENTS(library); work++) {
        if (!is_wanted(work->name))
            continue;
        double checked = INFINITY, unchecked = INFINITY;
        for (int i = 0; i < TRIES; i++) {
            checked = fmin(checked, time_workload(work, (struct machine_options){.threads = 1}));
            unchecked =
                fmin(unchecked,
                     time_workload(work, (struct machine_options){.threads = 1, .no_check = true}));
        }
        print_figure(work->name, beside_its_limit(work, checked));
        print_at_most("the checks add", round(100 * (checked / unchecked - 1)), 30, "%");
    }
}

/* `figure` has the baseline and the peer's time. The peer's best may use both CPUs. */
static void time_on_one_and_two(const struct workload *work, struct figure figure,
                                double most_baselines, double least_gain)
{
    figure.seconds = time_workload(work, (struct machine_options){.threads = 1});
    double peer = figure.peer_seconds;
    figure.peer_seconds = 0;
    print_figure(work->name, figure);
    if (figure.baseline_seconds > 0)
        print_at_most("beside the baseline", figure.seconds / figure.baseline_seconds,
                      most_baselines, "x");

    double on_two = time_workload(work, (struct machine_options){.threads = 2});
    print_figure("  on two threads", (struct figure){on_two, "one thread", figure.seconds, peer});
    print_at_least("two threads gain", figure.seconds / on_two, 1.7, "x");
    if (peer > 0)
        print_at_least("the peer's time over ours", peer / on_two, least_gain, "x");
}

void bench_kernels(void)
{
    const struct workload sum = {"add f32 16M", long_add, PTO_F32, 4 * COUNT};
    const struct workload rows = {"softmax 4096x1024", softmax, PTO_F32, COUNT};
    if (is_wanted(sum.name))
        time_on_one_and_two(&sum,
                            (struct figure){0, "plain C", long_add_seconds(sum.elements),
                                            peer_seconds("add", "16M")},
                            1.3, 2);
    if (is_wanted(rows.name))
        time_on_one_and_two(&rows,
                            (struct figure){0, "plain C", softmax_seconds(ROWS, COLS),
                                            peer_seconds("softmax", "4096x1024")},
                            1.3, 2);

    for (int64_t side = 1024; side <= 2048; side *= 2) {
        g_autofree char *name = g_strdup_printf("gemm f16 %1$dx%1$dx%1$d", (int)side);
        const struct workload product = {name, gemm, PTO_F16, side * side, 0, side, side, side};
        if (!is_wanted(name))
            continue;
        /* Only the smaller is published; the time of the larger follows its operations. */
        struct figure figure = beside_its_limit(&product, 0);
        figure.peer_seconds = peer_seconds("gemm", "1024x1024x1024") * pow((double)side / 1024, 3);
        time_on_one_and_two(&product, figure, 2, 25);
    }
}
