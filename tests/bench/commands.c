/* The sections that time the command, from its start to its end, in a folder of their own. */
#include "tests/bench/baseline.h"
#include "tests/bench/bench.h"
#include "tests/support/command.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define GEMM_CASE SOURCE_DIR "/kernels/gemm/case.yaml"

struct usage {
    double seconds, megabytes;
};

static struct usage run_line(const char *line)
{
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(line, NULL, &words, NULL);
    double start = now_seconds();
    /* After a vfork, the child's peak memory would include this program's. */
    pid_t child = fork();
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout))
            execvp(words[0], words);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child || status != 0)
        give_up("this failed: %s", line);
    return (struct usage){now_seconds() - start, (double)usage.ru_maxrss * 1024e-6};
}

/* The first run may compile, and does not count. */
static struct usage best_of(int runs, const char *line)
{
    run_line(line);
    struct usage best = {INFINITY, INFINITY};
    for (int i = 0; i < runs; i++) {
        struct usage usage = run_line(line);
        best = (struct usage){fmin(best.seconds, usage.seconds),
                              fmin(best.megabytes, usage.megabytes)};
    }
    return best;
}

static void time_edits(void)
{
    run_line("ptosim new scale");
    double cached = best_of(10, "ptosim run scale").seconds, edited = INFINITY;
    for (int edit = 0; edit < 5; edit++) {
        write_text("scale/kernel.c", "%sint edit%d;\n", read_text("scale/kernel.c"), edit);
        edited = fmin(edited, run_line("ptosim run scale").seconds);
    }
    write_text("empty.c", "int nothing;\n");
    struct figure figure = {edited, "empty cc", best_of(3, "cc -shared empty.c").seconds,
                            peer_seconds("edit to result", "")};
    print_figure("from an edit to its result", figure);
    print_at_most("its time", edited, 0.28, " s");
    print_figure("with nothing to compile",
                 (struct figure){cached, "true", best_of(10, "true").seconds});
    print_at_most("its time", cached * 1e3, 30, " ms");
}

static void time_gemm_timing(void)
{
    struct usage usage =
        best_of(3, "ptosim run '" GEMM_CASE "' --timing-only -D M=6144 -D N=6144 -D K=6144");
    print_figure("timing alone, gemm f16 6144x6144x6144",
                 (struct figure){usage.seconds,
                                 .peer_seconds = peer_seconds("gemm timing", "6144x6144x6144")});
    print_at_most("its time", usage.seconds, 0.2, " s");
    print_at_most("its memory", usage.megabytes, 100, " MB");
}

static void write_long_case(void)
{
    write_text("long.c", "#include <ptosim/kernel.h>\n"
                         "PTO_KERNEL(count_up, PTO_VECTOR, (pto_tensor, x), (int64_t, count))\n"
                         "{\n"
                         "    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);\n"
                         "    pto_tensor row = pto_window(x, get_block_idx(), 0, 1, 64);\n"
                         "    pto_event done = {0};\n"
                         "    for (int64_t i = 0; i < count; i += 3 * get_block_num()) {\n"
                         "        done = TLOAD(tile, row, done);\n"
                         "        done = TADDS(tile, tile, 1, done);\n"
                         "        done = TSTORE(row, tile, done);\n"
                         "    }\n"
                         "}\n");
    write_text("long.yaml", "source: long.c\nblocks: 48\ndefines: {COUNT: 1000000}\n"
                            "args: {x: {dtype: f32, shape: [48, 64], fill: 0}, count: COUNT}\n");
}

static void time_long_runs(void)
{
    write_long_case();
    struct usage plain = best_of(3, "ptosim run long.yaml");
    struct usage longer = best_of(1, "ptosim run long.yaml -D COUNT=10000000");
    print_figure("a million instructions, with events", (struct figure){plain.seconds});
    print_figure("  ten million", (struct figure){longer.seconds, "a million", plain.seconds});
    print_at_most("its time grows", longer.seconds / plain.seconds, 11, "x");
    print_at_most("its memory grows", longer.megabytes / plain.megabytes, 1.1, "x");

    const char *const outputs[] = {"--trace", "--timeline", "--report"};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        g_autofree char *line = g_strdup_printf("ptosim run long.yaml %s out", outputs[i]);
        g_autofree char *name = g_strdup_printf("  a million with %s", outputs[i]);
        print_figure(name, (struct figure){best_of(1, line).seconds, "without", plain.seconds});
    }
}

void bench_commands(void)
{
    enter_new_folder();
    time_edits();
    time_gemm_timing();
    time_long_runs();
}

static void write_gibibyte(const char *path)
{
    enum { PIECE_FLOATS = 1 << 20, PIECES = 256 };
    g_autofree float *piece = random_values(PTO_F32, PIECE_FLOATS, -1, 1, 1);
    FILE *file = fopen(path, "w");
    for (int i = 0; i < PIECES; i++)
        if (!file || fwrite(piece, sizeof *piece, PIECE_FLOATS, file) != PIECE_FLOATS)
            give_up("there is no room for %s", path);
    fclose(file);
}

void bench_files(void)
{
    enter_new_folder();
    write_gibibyte("x.bin");
    write_gibibyte("golden.bin");
    write_text("idle.c",
               "#include <ptosim/kernel.h>\nPTO_KERNEL(idle, PTO_VECTOR, (pto_tensor, x)) {}\n");
    write_text("idle.yaml",
               "source: idle.c\n"
               "args: {x: {dtype: f32, shape: [262144, 1024], file: x.bin, golden: golden.bin}}\n");
    double baseline = best_of(1, "cmp x.bin golden.bin").seconds;
    print_figure("ptosim compare",
                 (struct figure){best_of(1, "ptosim compare golden.bin x.bin --dtype f32").seconds,
                                 "cmp", baseline});
    print_figure("a case that loads, digests and compares",
                 (struct figure){best_of(1, "ptosim run idle.yaml").seconds, "cmp", baseline});
    unlink("x.bin");
    unlink("golden.bin");
}

void bench_sweep(void)
{
    enter_new_folder();
    double seconds = run_line("ptosim sweep '" GEMM_CASE "' -D M=4096 -D N=4096 -D K=4096"
                              " -D TILE_M=64,80,96,112,128 -D TILE_N=128,160,192,224,256"
                              " -D TILE_K=32,64 -D PANEL_STEPS=2,4")
                         .seconds;
    print_figure("gemm f16 4096x4096x4096, with compiling", (struct figure){seconds});
    print_at_most("its time", seconds, 60, " s");
}
