/* Each flag pair and barrier of each shipped kernel is left out in turn. The checker must report
 * what the oracle finds; where that is nothing, the piece was redundant at this size. */
#include "sim/host/host.h"
#include "tests/check/omission.h"
#include "tests/check/oracle.h"
#include "tests/support/test.h"

#include <ptosim/kernels.h>

/* A chip this small gives each core several tiles of a small problem. */
static const char *const few_cores[] = {"cube_cores=1", "vector_cores=2", NULL};

static struct device *device;
static struct oracle *oracle;
static GArray *races;
static void (*call_kernel)(void);

static void *zeros(int64_t bytes)
{
    void *pointer = NULL;
    assert_int_equal(aclrtMalloc(&pointer, (size_t)bytes, ACL_MEM_MALLOC_HUGE_FIRST), 0);
    assert_int_equal(aclrtMemset(pointer, (size_t)bytes, 0, (size_t)bytes), 0);
    return pointer;
}

static void *floats(int64_t count)
{
    return zeros(4 * count);
}

enum { N = 70001, ROWS = 21, COLS = 3001, LONG_COLS = 30001 };

static void add(void)
{
    pto_add(floats(N), floats(N), N, PTO_F32, floats(N), NULL);
}

static void power(void)
{
    pto_power(floats(N), floats(N), N, PTO_F32, floats(N), NULL);
}

static void gelu(void)
{
    pto_gelu(floats(N), N, floats(N), NULL);
}

static void by_rows(void (*call)(int64_t rows, int64_t cols))
{
    call(ROWS, COLS);
    call(3, LONG_COLS);
}

static void softmax_of(int64_t rows, int64_t cols)
{
    pto_softmax(floats(rows * cols), rows, cols, floats(rows * cols), NULL);
}

static void norms_of(int64_t rows, int64_t cols)
{
    void *x = floats(rows * cols), *gain = floats(cols), *out = floats(rows * cols);
    pto_rms_norm(x, gain, rows, cols, 1, out, NULL);
    pto_layer_norm(x, gain, gain, rows, cols, 1, out, NULL);
}

static void extremes_of(int64_t rows, int64_t cols)
{
    pto_row_argmin(floats(rows * cols), rows, cols, floats(rows), floats(rows), NULL);
    pto_row_argmax(floats(rows * cols), rows, cols, floats(rows), floats(rows), NULL);
}

static void softmax(void)
{
    by_rows(softmax_of);
}

static void norms(void)
{
    by_rows(norms_of);
}

static void extremes(void)
{
    by_rows(extremes_of);
}

static void transpose(void)
{
    pto_transpose(floats(200 * 300), 200, 300, PTO_F32, floats(200 * 300), NULL);
}

static void embedding(void)
{
    pto_embedding(floats(4 * 512), 4, 512, PTO_F32, floats(300), 300, floats(300 * 512), NULL);
}

static void topk(void)
{
    pto_topk(floats(9000), 9000, 2500, PTO_ASCENDING, floats(2500), floats(2 * 2500), NULL);
    pto_topk_rows(floats(5 * 300), 5, 300, 7, PTO_DESCENDING, floats(35), floats(2 * 35), NULL);
}

static void gemm(void)
{
    pto_gemm_shape shape = {.m = 20, .n = 530, .k = 800, .dtype = PTO_F16, .c_dtype = PTO_F32};
    pto_gemm(zeros(2 * 20 * 800), zeros(2 * 800 * 530), &shape, floats(20 * 530), NULL);
}

static void conv2d(void)
{
    pto_conv2d_shape shape = {3, 3, 12, 12, 16, .filter = 3, .stride = 1, .padding = 1};
    pto_conv2d(zeros(2 * 3 * 3 * 144 * 16), zeros(2 * 3 * 9 * 16 * 16), &shape,
               floats(3 * 144 * 16), NULL);
}

static void attention(void)
{
    pto_attention_shape shape = {2, .queries = 20, .keys = 400, .width = 16, 1, .causal = true};
    void *keys = zeros(2 * 2 * 400 * 16);
    pto_attention(zeros(2 * 2 * 20 * 16), keys, keys, &shape, floats(2 * 20 * 16), NULL);
}

static void judge_launch(void *stream)
{
    aclrtSynchronizeStream(stream);
    g_autoptr(GArray) found = oracle_take_races(oracle, &device->sync);
    g_array_append_vals(races, found->data, found->len);
}

static void run_and_compare(void)
{
    g_array_set_size(races, 0);
    struct machine_options options = {.threads = 1};
    probes_add(&options.probes, oracle_probe(oracle));
    host_start(device, &options);
    call_kernel();
    g_autofree char *problem = oracle_disagreement(races, &host_log()->diagnostics);
    aclFinalize();
    if (problem)
        fail_msg("on %s: %s", device->name, problem);
}

/* Returns how many pieces were needed. */
static int omit_each_piece(void (*call)(void), int *total)
{
    call_kernel = call;
    int pieces = omission_survey(run_and_compare, judge_launch), needed = 0;
    assert_int_equal(races->len, 0);
    for (int piece = 0; piece < pieces; piece++) {
        omission_run(run_and_compare, piece);
        needed += races->len > 0;
        if (!races->len)
            g_debug("redundant on %s: %s", device->name, omission_name(piece));
    }
    *total += pieces;
    return needed;
}

TEST(leaving_out_any_flag_or_barrier_of_a_shipped_kernel_is_reported_unless_it_is_redundant)
{
    static void (*const calls[])(void) = {add,       power,     gelu, softmax, norms,  extremes,
                                          transpose, embedding, topk, gemm,    conv2d, attention};
    static const char *const names[] = {"a2a3", "a5"};
    oracle = oracle_create();
    races = g_array_new(false, false, sizeof(struct oracle_race));
    for (size_t d = 0; d < G_N_ELEMENTS(names); d++) {
        device = device_load(names[d], few_cores, NULL);
        int total = 0, needed = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
            int in_kernel = omit_each_piece(calls[i], &total);
            assert_true(in_kernel > 0);
            needed += in_kernel;
        }
        print_message("%s: %d pieces, %d reported, %d redundant\n", names[d], total, needed,
                      total - needed);
        device_free(device);
    }
    g_array_unref(races);
    oracle_destroy(oracle);
}
