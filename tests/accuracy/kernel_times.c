/* Each group of rows names the public page that it is taken from. New rows go at the end, since a
 * row's place decides whether it is set aside. */
#include "tests/accuracy/kernel_times.h"

/* clang-format off */
static const struct kernel_family
    gemm = {"GEMM", run_gemm, PIPE_M, 4.3},
    scaled_gemm = {"MX GEMM", run_gemm, PIPE_M, 6},
    convolution = {"convolution", run_convolution, PIPE_M, 5.3},
    top_k = {"top-k", run_selection, PIPE_V, 1},
    attention = {"attention", run_attention, PIPE_V, 9.2},
    add = {"add", run_addition, PIPE_V, 4},
    read_ub = {"load to UB", run_reading, PIPE_V, 4.9},
    read_l1 = {"load to L1", run_reading, PIPE_M, 9.7},
    rmsnorm = {"RMSNorm", run_rmsnorm, PIPE_V, 3},
    softmax = {"softmax", run_softmax, PIPE_V, 32.8},
    to_vector = {"cube to vector", run_cube_to_vector, PIPE_FIX, 3.5},
    to_cube = {"vector to cube", run_vector_to_cube, PIPE_V, 3.8};

#define PTO_GEMM(size) \
    {.gemm = {PTO_F16, PTO_F32, size, (size) / 4, (size) / 6, 128, 64, 256, 4, 4}}
#define MXFP8_GEMM(size) \
    {.gemm = {PTO_F8E4M3, PTO_BF16, size, (size) / 4, (size) / 8, 128, 128, 256, 4, 4, 8}}
#define DEVKIT_GEMM(input, output, ...) \
    {.gemm = {input, output, 8192, __VA_ARGS__, .loads_ahead = true, .unit_flag = true}}
#define ADD(...) {.addition = {8192, __VA_ARGS__}}
#define SCALAR_ADD {.addition = {8, 4096, 1, .is_scalar = true}}, .parts = 1024
#define READ(to, cols, ...) {.reading = {to, 12288, cols, __VA_ARGS__}}
#define READ_ALL(to, rows, tile_rows, ...) \
    {.reading = {to, rows, 512, tile_rows, 64, .each_reads_all = true, __VA_ARGS__}}

const struct kernel_time kernel_times[] = {
    /* github.com/hw-native-sys/pto-isa at 3186c381,
     * kernels/manual/a2a3/gemm_performance/README.md */
    {"6144", &gemm, "a2a3", 24, 1506, 0.867, 0.952, PTO_GEMM(6144)},
    /* github.com/hw-native-sys/pto-isa at 3186c381, kernels/manual/a2a3/topk/README.md */
    {"f32 4800 rows", &top_k, "a2a3", 48, 324.106, 0.940, 0.117,
     {.selection = {PTO_F32, 4800, 1000}}},
    {"f32 3456 rows", &top_k, "a2a3", 48, 238.819, 0.915, 0.123,
     {.selection = {PTO_F32, 3456, 1000}}},
    {"f32 2304 rows", &top_k, "a2a3", 48, 161.375, 0.887, 0.124,
     {.selection = {PTO_F32, 2304, 1000}}},
    {"f16 4800 rows", &top_k, "a2a3", 48, 326.886, 0.937, 0.115,
     {.selection = {PTO_F16, 4800, 1008}}},
    /* github.com/hw-native-sys/pto-isa at 3186c381, kernels/manual/a2a3/conv2d_forward/README.md */
    {"128 channels", &convolution, "a2a3", 24, 32.2, 0.529, 0.439,
     {.convolution = {128, 8, 48, 1536}}},
    {"256 channels", &convolution, "a2a3", 24, 147.3, 0.861, 0.751,
     {.convolution = {256, 12, 64, 3072}}},
    {"384 channels", &convolution, "a2a3", 24, 470.9, 0.893, 0.788,
     {.convolution = {384, 12, 96, 4608}}},
    {"512 channels", &convolution, "a2a3", 24, 1097.9, 0.908, 0.804,
     {.convolution = {512, 16, 96, 6144}}},
    {"640 channels", &convolution, "a2a3", 24, 2131.2, 0.913, 0.807,
     {.convolution = {640, 15, 128, 7680}}},
    /* github.com/hw-native-sys/pto-isa at 3186c381,
     * kernels/manual/a5/matmul_mxfp8_performance/README.md */
    {"fp8 2048", &scaled_gemm, "a5", 32, 38.3, 0.582, 0.846, MXFP8_GEMM(2048)},
    {"fp8 4096", &scaled_gemm, "a5", 32, 187.9, 0.877, 0.963, MXFP8_GEMM(4096)},
    {"fp8 6144", &scaled_gemm, "a5", 32, 602, 0.916, 0.982, MXFP8_GEMM(6144)},
    {"fp8 8192", &scaled_gemm, "a5", 32, 1474.9, 0.901, 0.996, MXFP8_GEMM(8192)},
    /* github.com/hw-native-sys/pto-isa at 3186c381, kernels/manual/common/flash_atten/README.md */
    {"1024", &attention, "910b2", 8, 20.96, 0, 0, {.sequence = 1024}},
    {"2048", &attention, "910b2", 16, 32.461, 0, 0, {.sequence = 2048}},
    {"4096", &attention, "910b2", 24, 88.902, 0, 0, {.sequence = 4096}},
    {"8192", &attention, "910b2", 24, 292.626, 0, 0, {.sequence = 8192}},
    {"16384", &attention, "910b2", 24, 909.058, 0, 0, {.sequence = 16384}},
    {"32768", &attention, "910b2", 24, 3262.645, 0, 0, {.sequence = 32768}},
    /* github.com/cannmirror/asc-devkit at 0da921b9,
     * examples/01_simd_cpp_api/05_best_practices/00_vector_compute/
     * add_high_performance/README_en.md */
    {"scalar loop", &add, "a2a3", 1, 1239689.1, 0, 0.005, SCALAR_ADD},
    {"one core", &add, "a2a3", 1, 6909.6, 0.11, 0.873, ADD(4096, 1)},
    {"one buffer", &add, "a2a3", 48, 306.58, 0.053, 0.725, ADD(4096, 1)},
    {"two buffers", &add, "a2a3", 48, 264.02, 0.05, 0.973, ADD(16384, 2)},
    {"bypass", &add, "a2a3", 48, 187.68, 0.069, 0.951, ADD(16384, 2, .bypasses_l2 = true)},
    {"no conflict", &add, "a2a3", 48, 184.52, 0.039, 0.961,
     ADD(16256, 2, 32512, .bypasses_l2 = true)},
    {"scalar loop", &add, "a5", 1, 1228475.435, 0, 0, SCALAR_ADD},
    {"one core", &add, "a5", 1, 8924.021, 0, 0, ADD(4096, 1)},
    {"one buffer", &add, "a5", 64, 251.684, 0, 0, ADD(21760, 1)},
    {"bypass", &add, "a5", 64, 182.04, 0, 0, ADD(21760, 2, .bypasses_l2 = true)},
    /* github.com/cannmirror/asc-devkit at 0da921b9,
     * examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md */
    {"1x64", &read_ub, "a2a3", 48, 564.84, 0, 0.989, READ(PTO_VEC, 12288, 1, 64)},
    {"1x64", &read_ub, "a5", 64, 884.06, 0, 1, READ(PTO_VEC, 12288, 1, 64)},
    {"64x64", &read_ub, "a2a3", 48, 233.54, 0, 0.972, READ(PTO_VEC, 12288, 64, 64)},
    {"64x64", &read_ub, "a5", 64, 208.64, 0, 0.99, READ(PTO_VEC, 12288, 64, 64)},
    {"64x1024", &read_ub, "a2a3", 48, 215.82, 0, 0.969, READ(PTO_VEC, 12288, 64, 1024)},
    {"64x1024", &read_ub, "a5", 64, 188.52, 0, 0.99, READ(PTO_VEC, 12288, 64, 1024)},
    {"odd stride", &read_ub, "a2a3", 48, 275.3, 0, 0.973, READ(PTO_VEC, 12287, 64, 1024)},
    {"odd stride", &read_ub, "a5", 64, 192.07, 0, 0.99, READ(PTO_VEC, 12287, 64, 1024)},
    {"4 passes", &read_ub, "a2a3", 48, 828.06, 0, 0, READ(PTO_VEC, 12288, 64, 1024, .passes = 4)},
    {"4 passes", &read_ub, "a5", 64, 741.58, 0, 0, READ(PTO_VEC, 12288, 64, 1024, .passes = 4)},
    {"4 slices", &read_ub, "a2a3", 48, 365.74, 0, 0,
     READ(PTO_VEC, 12288, 64, 1024, .passes = 4, .slices = 4)},
    {"4 slices", &read_ub, "a5", 64, 354.95, 0, 0,
     READ(PTO_VEC, 12288, 64, 1024, .passes = 4, .slices = 4)},
    {"all, in step", &read_ub, "a2a3", 48, 539.42, 0, 0.984,
     READ_ALL(PTO_VEC, 6144, 128, .rotates = false)},
    {"all, in step", &read_ub, "a5", 64, 342.29, 0, 0.99,
     READ_ALL(PTO_VEC, 8192, 128, .rotates = false)},
    {"all, rotated", &read_ub, "a2a3", 48, 328.88, 0, 0.973,
     READ_ALL(PTO_VEC, 6144, 128, .rotates = true)},
    {"all, rotated", &read_ub, "a5", 64, 335.64, 0, 0.99,
     READ_ALL(PTO_VEC, 8192, 128, .rotates = true)},
    {"64x64", &read_l1, "a2a3", 24, 300.7, 0, 0.978, READ(PTO_MAT, 12288, 64, 64)},
    {"64x64", &read_l1, "a5", 32, 245.1, 0, 0.99, READ(PTO_MAT, 12288, 64, 64)},
    {"64x256", &read_l1, "a2a3", 24, 230.24, 0, 0.972, READ(PTO_MAT, 12288, 64, 256)},
    {"64x256", &read_l1, "a5", 32, 190.52, 0, 0.99, READ(PTO_MAT, 12288, 64, 256)},
    {"odd stride", &read_l1, "a2a3", 24, 438.76, 0, 0.986, READ(PTO_MAT, 12287, 64, 256)},
    {"odd stride", &read_l1, "a5", 32, 206.61, 0, 0.99, READ(PTO_MAT, 12287, 64, 256)},
    {"4 passes", &read_l1, "a2a3", 24, 899.34, 0, 0, READ(PTO_MAT, 12288, 64, 1024, .passes = 4)},
    {"4 passes", &read_l1, "a5", 32, 732.809, 0, 0, READ(PTO_MAT, 12288, 64, 1024, .passes = 4)},
    {"4 slices", &read_l1, "a2a3", 24, 414.96, 0, 0,
     READ(PTO_MAT, 12288, 64, 1024, .passes = 4, .slices = 4)},
    {"4 slices", &read_l1, "a5", 32, 390.347, 0, 0,
     READ(PTO_MAT, 12288, 64, 1024, .passes = 4, .slices = 4)},
    {"all, in step", &read_l1, "a2a3", 24, 278.56, 0, 0.98,
     READ_ALL(PTO_MAT, 6144, 256, .rotates = false)},
    {"all, in step", &read_l1, "a5", 32, 369.99, 0, 0.99,
     READ_ALL(PTO_MAT, 8192, 256, .rotates = false)},
    {"all, rotated", &read_l1, "a2a3", 24, 221.34, 0, 0.977,
     READ_ALL(PTO_MAT, 6144, 256, .rotates = true)},
    {"all, rotated", &read_l1, "a5", 32, 187.35, 0, 0.99,
     READ_ALL(PTO_MAT, 8192, 256, .rotates = true)},
    /* github.com/cannmirror/asc-devkit at 0da921b9,
     * examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/
     * matmul_basic_api_high_performance/README_en.md */
    {"8192", &gemm, "a2a3", 24, 4121.16, 0.84, 0.968,
     DEVKIT_GEMM(PTO_F16, PTO_F16, 2048, 1536, 128, 64, 256, 8, 4)},
    {"8192, two rounds", &gemm, "a2a3", 24, 4081.64, 0.847, 0.959,
     DEVKIT_GEMM(PTO_F16, PTO_F16, 1024, 1536, 128, 64, 256, 8, 4)},
    {"8192", &gemm, "a5", 32, 2572.047, 0.997, 0.729,
     DEVKIT_GEMM(PTO_F16, PTO_F16, 2048, 1024, 256, 64, 256, 4, 4)},
    {"8192, two rounds", &gemm, "a5", 32, 2574.492, 0.996, 0.736,
     DEVKIT_GEMM(PTO_F16, PTO_F16, 1024, 1024, 256, 64, 256, 4, 4)},
    /* github.com/cannmirror/asc-devkit at 0da921b9,
     * examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/
     * matmul_mxfp4_basic_api_high_performance/README_en.md */
    {"fp4 8192", &scaled_gemm, "a5", 32, 681.056, 0.941, 0.866,
     DEVKIT_GEMM(PTO_F4E2M1, PTO_BF16, 2048, 1024, 256, 256, 256, 2, 2, 4)},
    /* github.com/hicann/cann-samples at a934ed9,
     * Samples/2_Performance/rms_norm_quant_story/README.md */
    {"gamma reloaded", &rmsnorm, "a5", 1, 7693, 0.672, 0.299, {.reloads_gamma = true}},
    {"one core", &rmsnorm, "a5", 1, 6790, 0.690, 0.278, {.reloads_gamma = false}},
    {"all cores", &rmsnorm, "a5", 64, 113.6, 0.658, 0.290, {.reloads_gamma = false}},
    /* github.com/hicann/cann-samples at a934ed9,
     * Samples/2_Performance/softmax_regbase_story/README.md */
    {"256x2048", &softmax, "a5", 32, 10.637, 0, 0, {}},
    /* github.com/huawei-csl/pto-kernels at 7d3f471 (PR 158),
     * examples/jit_cpp/cross_core_sync_demo/stream_c2v_v2c/raw_flag/README.md */
    {"32 turns", &to_vector, "910b2", 24, 53.75, 0, 0, {.iterations = 32}},
    {"64 turns", &to_vector, "910b2", 24, 95.55, 0, 0, {.iterations = 64}},
    {"256 turns", &to_vector, "910b2", 24, 355.84, 0, 0, {.iterations = 256}},
    {"1024 turns", &to_vector, "910b2", 24, 1395.43, 0, 0, {.iterations = 1024}},
    {"32 turns", &to_cube, "910b2", 24, 53.56, 0, 0, {.iterations = 32}},
    {"64 turns", &to_cube, "910b2", 24, 94.63, 0, 0, {.iterations = 64}},
    {"128 turns", &to_cube, "910b2", 24, 182.56, 0, 0, {.iterations = 128}},
    {"1024 turns", &to_cube, "910b2", 24, 1467.76, 0, 0, {.iterations = 1024}},
};
/* clang-format on */

const size_t kernel_time_count = G_N_ELEMENTS(kernel_times);

struct prediction predict(const struct kernel_time *row, const char *const *settings)
{
    start_machine_with(row->device, settings,
                       (struct machine_options){.no_check = true, .timing_only = true});
    const struct launch_result *result = row->family->run(&row->problem, row->cores);
    assert_clean(result);
    const struct profile *profile = result->profile;
    double cycles =
        profile->end_cycle - profile->start_cycle + (MAX(row->parts, 1) - 1) * profile->cycles;
    return (struct prediction){cycles / machine_device(test_machine())->clock_mhz,
                               profile->busy[row->family->main_pipe], profile->busy[PIPE_MTE2]};
}
