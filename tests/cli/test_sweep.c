#include "tests/cli/samples.h"

#include <inttypes.h>

TEST(sweep_ranks_points_and_goes_on_after_failures)
{
    enter_sample();
    g_autofree char *row = g_strdup_printf(
        "\n6,a5,32,pass,%" PRId64 ",",
        (int64_t)integer_at(ptosim("run", ".", "--json", "-DROWS=32", "--device=a5"), "cycles"));
    const struct outcome *outcome = assert_status(
        ptosim("sweep", ".", "-D", "ROWS=1,32,4096,=no", "--device=a2a3,a5", "--csv=p.csv"), 0);
    assert_true(g_regex_match_simple("\n   1 .* 32 .*1.00x\n   2 .* 32 .*\n   3 .* 1 .*\n   4 .*\n"
                                     "   - .* 4096 +capacity  scale.c:16: ",
                                     outcome->out, 0, 0));
    assert_contains(outcome->out, "4 of 8 points timed");
    assert_string_equal(outcome->err, "");

    const char *csv = read_text("p.csv");
    assert_true(g_str_has_prefix(csv, "point,device,ROWS,status,cycles,time_us,code,message\n1,"));
    assert_contains(csv, row);
    assert_contains(csv, "\n3,a2a3,4096,fault,,,capacity,");
    assert_contains(csv, "\n8,a5,'=no,error,,,compile,");
}

TEST(sweep_compares_values_when_asked)
{
    enter_sample();
    const char *values = "-DFIRST=(void)(1, 2),factor = 1";
    assert_status(ptosim("sweep", ".", values), 0);
    assert_contains(assert_status(ptosim("sweep", ".", values, "--values", "--csv=p.csv"), 1)->out,
                    "1 of 2 points passed");
    assert_contains(read_text("p.csv"), "\n1,\"(void)(1, 2)\",pass,");
    assert_contains(read_text("p.csv"), "\n2,factor = 1,mismatch,");
    assert_contains(ptosim("sweep", ".", "-DA=\"a,(\",\"b\"")->out, "2 of 2 points");
}

TEST(sweep_refuses_bad_plans)
{
    enter_sample();
    assert_refused(ptosim("sweep", "."), "nothing to sweep");
    assert_refused(ptosim("sweep", ".", "-DA=1,,2"), "empty value");
    assert_refused(ptosim("sweep", ".", "-DA=1", "-DA=2"), "given twice");
    assert_refused(ptosim("sweep", ".", "--device=a5", "--device=toy"), "given twice");
    assert_refused(ptosim("sweep", ".", "--set=clock_mhz"), "KEY=A,B,C");
    assert_refused(ptosim("sweep", ".", "-DA=1", "--shard=0/4"), "I from 1 to N");
    assert_refused(ptosim("sweep", ".", "--blocks=0,1", "--csv=want.bin"), "not overwritten");
    assert_refused(ptosim("sweep", ".", "--set=clock=1,2", "--csv=p.csv"), "`clock_mhz`");
    assert_false(file_exists("p.csv"));
    assert_status(ptosim("sweep", ".", "--blocks=1,2", "-DRACY"), 3);

#define SWEEP_OF(count) \
    "ptosim sweep . --blocks $(seq -s, 1000) --set clock_mhz=$(seq -s, " count ")"
    assert_status(shell(SWEEP_OF("100") " --shard 7/100000"), 0);
    assert_refused(shell(SWEEP_OF("101")), "at most 100000");
}

/* While the file `stop` exists, the point with three blocks kills the sweep. */
static void enter_interrupted_sweep(void)
{
    enter_new_folder();
    write_text("k.c", "#include <ptosim/kernel.h>\n"
                      "#include <signal.h>\n"
                      "#include <stdio.h>\n"
                      "#include <unistd.h>\n"
                      "#include \"more.h\"\n"
                      "PTO_KERNEL(k, PTO_VECTOR, (pto_tensor, x)) {\n"
                      "    if (get_block_num() == 3 && !access(\"stop\", F_OK))\n"
                      "        kill(getppid(), SIGKILL), _exit(0);\n"
                      "    if (get_block_idx() == 0) putchar('0' + get_block_num());\n"
                      "}\n");
    write_text("more.h", "\n");
    write_text("x.bin", "1234");
    write_text("device.yaml", "base: a2a3\n");
    write_text("case.yaml",
               "{source: k.c, device: device.yaml, args: {x: {dtype: u8, file: x.bin}}}");
}

#define SWEEP "ptosim sweep . --blocks 1,2,3,4 --threads 1 --csv p.csv"
#define INTERRUPT "touch stop; " SWEEP " 2> /dev/null & wait 2> /dev/null; rm stop; "

TEST(an_interrupted_sweep_resumes)
{
    enter_interrupted_sweep();
    assert_string_equal(assert_status(shell(SWEEP "; mv p.csv whole.csv"), 0)->err, "1234");
    assert_status(shell(INTERRUPT "test ! -e p.csv"), 0);
    const struct outcome *outcome = assert_status(shell(SWEEP "; cmp p.csv whole.csv"), 0);
    assert_string_equal(outcome->err, "34");
    assert_contains(outcome->out, "2 were taken from a sweep that was interrupted");
    assert_string_equal(shell(SWEEP)->err, "1234");
}

TEST(a_sweep_never_resumes_with_stale_points)
{
    enter_interrupted_sweep();
    assert_string_equal(shell(INTERRUPT "echo 'int more;' > more.h; " SWEEP)->err, "1234");
    assert_string_equal(shell(INTERRUPT "printf 4321 > x.bin; " SWEEP)->err, "1234");
    assert_string_equal(shell(INTERRUPT "echo 'clock_mhz: 9' >> device.yaml; " SWEEP)->err, "1234");
    assert_string_equal(shell(INTERRUPT "echo >> case.yaml; " SWEEP)->err, "1234");
    assert_string_equal(shell(INTERRUPT SWEEP " --values")->err, "1234");
}

static void write_recipe(const char *path, const char *fence)
{
    const char *start = strstr(read_text(SOURCE_DIR "/docs/sweeps.md"), fence) + strlen(fence);
    write_text(path, "%.*s", (int)(strstr(start, "```") - start), start);
}

TEST(the_documented_shards_add_up_to_the_whole_sweep)
{
    enter_sample();
    write_case("", "defines: {ROWS: TILE_ROWS}");
    assert_status(ptosim("sweep", "case.yaml", "-DTILE_ROWS=4,8,16,32,64", "--csv=whole.csv"), 0);
    write_recipe("parallel.sh", "```sh\n");
    write_recipe("slurm.sh", "```bash\n");
    assert_status(shell("HOME=$PWD sh -e parallel.sh && cmp points.csv whole.csv"), 0);
    assert_status(shell("rm p*.csv; export SLURM_ARRAY_TASK_COUNT=4 SLURM_CPUS_PER_TASK=8;"
                        "for i in 1 2 3 4; do SLURM_ARRAY_TASK_ID=$i bash slurm.sh; done;"
                        "tail -n 1 parallel.sh | sh && cmp points.csv whole.csv"),
                  0);
}
