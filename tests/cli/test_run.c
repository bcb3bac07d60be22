#include "tests/cli/samples.h"

#include <inttypes.h>
#include <xxhash.h>

#define run_json(...) ptosim("run", "case.yaml", "--json" __VA_OPT__(, ) __VA_ARGS__)

TEST(run_prints_a_summary_and_saves)
{
    enter_sample();
    write_case("golden: want.bin, save: got.bin", "");
    const struct outcome *outcome = assert_status(ptosim("run", "case.yaml"), 0);
    assert_string_equal(outcome->err, "");
    assert_contains(outcome->out, "PASS  scale on a2a3, 2 blocks\n");
    assert_contains(outcome->out, "out: f32 [64, 64], matches want.bin, saved to got.bin\n");
    assert_contains(outcome->out, "\n  MTE2 #");
    assert_contains(outcome->out, "scale.c:17  pto_event scaled = TMULS(");
    assert_status(shell("cmp got.bin want.bin"), 0);
}

TEST(run_prints_the_documented_json)
{
    enter_sample();
    g_autofree char *digest = g_strdup_printf(
        "%016" PRIx64, XXH3_64bits(read_text("want.bin"), SAMPLE_ELEMENTS * sizeof(float)));
    const struct outcome *outcome = assert_status(
        shell("cd ..; ptosim run $OLDPWD/case.yaml --json '-DFIRST=puts(\"hi\")'"), 0);
    assert_string_equal(outcome->err, "hi\nhi\n");

    const char *status, *device, *found_digest;
    json_int_t cycles, instructions, mismatches;
    double time_us, busy;
    json_t *lines;
    assert_int_equal(json_unpack((json_t *)json_at(outcome, ""),
                                 "{ss ss sI sf sI s{s{sf!}} so s{s{ss sI!}!} s[!]}", "status",
                                 &status, "device", &device, "cycles", &cycles, "time_us", &time_us,
                                 "instructions", &instructions, "pipes", "V", "busy", &busy,
                                 "lines", &lines, "outputs", "out", "digest", &found_digest,
                                 "mismatches", &mismatches, "diagnostics"),
                     0);
    assert_string_equal(status, "pass");
    assert_string_equal(device, "a2a3");
    assert_string_equal(found_digest, digest);
    assert_int_equal(mismatches, 0);
    assert_true(instructions >= 12 && busy > 0 && busy < 1);
    assert_true(cycles > 0 && time_us > (double)cycles / 1850);
    assert_string_equal(text_at(outcome, "lines.1.file"), "scale.c");
    assert_string_equal(text_at(outcome, "lines.1.instruction"), "TMULS");
    assert_int_equal(integer_at(outcome, "lines.1.line"), MULTIPLY_LINE);
    assert_int_equal(integer_at(outcome, "lines.1.count"), 4);
    assert_true(integer_at(outcome, "lines.1.cycles") > 0);
    assert_non_null(json_at(outcome, "lines.1.stall_cycles"));
}

TEST(run_counts_mismatches_within_a_tolerance)
{
    enter_sample();
    g_autofree float *want = g_memdup2(read_text("want.bin"), SAMPLE_ELEMENTS * sizeof(float));
    want[100] += 0.25F;
    want[200] += 1;
    write_bytes("want.bin", want, SAMPLE_ELEMENTS * sizeof(float));
    const struct outcome *outcome = assert_status(run_json(), 1);
    assert_string_equal(text_at(outcome, "status"), "mismatch");
    assert_int_equal(integer_at(outcome, "outputs.out.mismatches"), 2);
    assert_contains(assert_status(ptosim("run", "."), 1)->err, "case.yaml:5: mismatch in `out`");

    write_case("golden: want.bin, tolerance: {abs: 0.5}", "");
    assert_int_equal(integer_at(run_json(), "outputs.out.mismatches"), 1);
    write_case("golden: want.bin, tolerance: {abs: 1}", "");
    assert_status(run_json(), 0);
    write_case("tolerance: {abs: 1}", "");
    assert_refused(run_json(), "no `golden` file or reference");
}

TEST(run_counts_unwritten_elements_once_as_mismatches)
{
    enter_sample();
    /* The first element of want.bin is 0, as fresh memory is. */
    const struct outcome *outcome = assert_status(run_json("-DFIRST=if(!first)first=32"), 1);
    assert_int_equal(integer_at(outcome, "outputs.out.mismatches"), 16 * SAMPLE_COLS);
    assert_int_equal(integer_at(outcome, "outputs.out.unwritten"), 16 * SAMPLE_COLS);
    write_case("save: got.npy", "");
    assert_contains(assert_status(ptosim("run", ".", "-DFIRST=if(!first)first=32"), 1)->err,
                    "1024 of 4096 elements were never written");
    write_case("", "");
    assert_status(run_json("-DFIRST=if(!first)first=32"), 0);
}

TEST(run_takes_type_and_shape_from_npy_files_and_lists_changed_tensors)
{
    enter_sample();
    write_case("save: half.npy", "");
    assert_status(run_json(), 0);
    write_text("case.yaml", "source: scale.c\n"
                            "args: {x: {file: half.npy}, out: {golden: half.npy}, factor: 1}\n");
    assert_null(json_at(assert_status(run_json(), 0), "outputs.x"));
    write_case("fill: 0", "");
    assert_non_null(json_at(assert_status(run_json(), 0), "outputs.out.digest"));
}

TEST(run_reports_a_fault)
{
    enter_sample();
    const struct outcome *outcome = assert_status(run_json("-D", "RACY"), 3);
    assert_string_equal(text_at(outcome, "status"), "fault");
    assert_string_equal(text_at(outcome, "diagnostics.0.code"), "race");
    assert_string_equal(text_at(outcome, "diagnostics.0.severity"), "error");
    assert_int_equal(integer_at(outcome, "diagnostics.0.line"), LOAD_LINE);
    assert_string_equal(text_at(outcome, "diagnostics.0.other.file"), "scale.c");
    outcome = assert_status(ptosim("run", "case.yaml", "-DRACY"), 3);
    assert_contains(outcome->err, "scale.c:16: error[race]");
    assert_contains(outcome->out, "FAULT");
    assert_status(run_json("-DRACY", "--no-check"), 0);
}

TEST(run_that_stops_leaves_earlier_files_alone)
{
    enter_sample();
    write_case("save: got.bin", "");
    write_text("got.bin", "earlier");
    write_text("trace.yaml", "earlier");
    const struct outcome *outcome = assert_status(run_json("-DROWS=4096", "--trace=trace.yaml"), 3);
    assert_string_equal(text_at(outcome, "diagnostics.0.code"), "capacity");
    assert_int_equal(json_object_size(json_at(outcome, "outputs")), 0);
    assert_string_equal(read_text("got.bin"), "earlier");
    assert_string_equal(read_text("trace.yaml"), "earlier");
}

TEST(run_survives_a_kernel_that_crashes_or_hangs)
{
    enter_sample();
    assert_string_equal(
        text_at(assert_status(run_json("-DFIRST=abort()"), 3), "diagnostics.0.code"), "crash");
    assert_string_equal(
        text_at(assert_status(run_json("-DFIRST=for(;;)", "--limit=0.1"), 3), "diagnostics.0.code"),
        "limit");
}

TEST(run_of_racing_blocks_is_the_same_on_any_number_of_threads)
{
    enter_new_folder();
    write_text("k.c", "#include <ptosim/kernel.h>\n"
                      "PTO_KERNEL(k, PTO_VECTOR, (pto_tensor, x)) {\n"
                      "    pto_auto_sync();\n"
                      "    pto_tile t = PTO_TILE(PTO_VEC, PTO_F32, 64, 64);\n"
                      "    for (int i = 0; i < 50; i++) {\n"
                      "        TLOAD(t, x); TADDS(t, t, 1); TSTORE(x, t);\n"
                      "    }\n"
                      "}\n");
    write_text("case.yaml", "{source: k.c, blocks: 16, args: {x: {" SAMPLE_TYPE ", fill: 0}}}");
    g_autofree char *alone = g_strdup(assert_status(run_json("--threads=1"), 3)->out);
    for (int i = 0; i < 3; i++)
        assert_string_equal(run_json("--threads=4")->out, alone);
}

TEST(a_trace_does_not_overwrite_the_device_file)
{
    enter_sample();
    write_text("chip.yaml", "base: a5");
    assert_refused(run_json("--device=chip.yaml", "--trace=./chip.yaml"), "is not overwritten");
    write_case("golden: want.bin", "device: chip.yaml");
    assert_refused(run_json("--trace=chip.yaml"), "is not overwritten");
    assert_string_equal(read_text("chip.yaml"), "base: a5");
}

TEST(all_blocks_of_a_mixed_kernel_run_at_once)
{
    enter_new_folder();
    write_text("k.c", "#include <ptosim/kernel.h>\nPTO_KERNEL(meet, PTO_MIXED) { SYNCALL(); }\n");
    write_text("case.yaml", "source: k.c\nblocks: all\n");
    assert_contains(assert_status(ptosim("run", ".", "--set=vector_cores=6"), 0)->out, " 3 blocks");
}

TEST(run_options_replace_the_cases_own)
{
    enter_sample();
    write_case("golden: want.bin", "devices: {a5: {blocks: 3, defines: {ROWS: 8}}}");
    const struct outcome *outcome = assert_status(run_json("--device", "a5"), 0);
    assert_string_equal(text_at(outcome, "device"), "a5");
    assert_int_equal(integer_at(outcome, "lines.0.count"), 8);
    assert_contains(ptosim("run", ".", "--device=a5")->out, "3 blocks");
    assert_contains(ptosim("run", ".", "--device=a5", "--blocks=1")->out, "1 block\n");
    assert_int_equal(integer_at(run_json("--device=a5", "-DROWS=16"), "lines.0.count"), 4);
    assert_contains(ptosim("run", ".", "--blocks=all", "--set", "vector_cores=6")->out, "6 blocks");
    assert_refused(run_json("--set", "vector_core=6"), "did you mean `vector_cores`?");
    assert_refused(run_json("--blocks", "0"), "at least 1");
    assert_contains(assert_status(run_json("-DROW=8"), 0)->err, "-D ROW does nothing");
}

TEST(timing_only_gives_the_same_cycles)
{
    enter_sample();
    write_case("save: got.bin", "");
    const struct outcome *outcome = assert_status(run_json("--timing-only"), 0);
    int64_t cycles = integer_at(outcome, "cycles");
    assert_null(json_at(outcome, "needed_values"));
    assert_null(json_at(outcome, "outputs.out"));
    assert_false(file_exists("got.bin"));
    assert_int_equal(integer_at(run_json(), "cycles"), cycles);
}

TEST(timing_only_computes_the_values_that_a_path_depends_on)
{
    enter_sample();
    const char *depends = "-DFIRST=end = pto_get_int(x, 0, 32)";
    write_case("", "");
    const struct outcome *outcome = assert_status(run_json(depends, "--timing-only"), 0);
    int64_t cycles = integer_at(outcome, "cycles");
    assert_true(json_is_true(json_at(outcome, "needed_values")));
    assert_contains(outcome->err, "depends on its data");
    assert_int_equal(integer_at(outcome, "lines.1.count"), 2);
    assert_int_equal(integer_at(run_json(depends), "cycles"), cycles);
}

TEST(a_trace_is_the_same_from_any_folder)
{
    enter_sample();
    assert_status(run_json("--trace", "here.yaml"), 0);
    assert_status(shell("cd /; ptosim run $OLDPWD --threads 1 --trace $OLDPWD/there.yaml"), 0);
    assert_status(shell("cmp here.yaml there.yaml"), 0);
    assert_contains(read_text("here.yaml"), "TMULS");
}

TEST(run_refuses_to_write_where_it_cannot_or_should_not)
{
    enter_sample();
    assert_refused(run_json("--trace", "./case.yaml"), "not overwritten");
    assert_refused(run_json("--trace", "scale.c"), "not overwritten");
    write_case("save: got.bin", "");
    assert_refused(run_json("--trace", "nowhere/trace.yaml"), "nowhere/trace.yaml");
    assert_false(file_exists("got.bin"));
    write_case("save: nowhere/got.bin", "");
    assert_refused(run_json("--trace", "trace.yaml"), "case.yaml:5:");
    assert_false(file_exists("trace.yaml"));
    write_case("save: /dev/full", "");
    assert_refused(run_json(), "No space left");
    assert_refused(run_json("--set", "memory_bytes=20KiB"), "case.yaml:5:3: no room for");
}

TEST(gdb_stops_in_the_kernel_at_its_first_fault)
{
    enter_sample();
    const char *session = shell("echo 'print row' | ptosim run . --gdb -DRACY 2>&1")->out;
    assert_contains(session, "error[race]");
    assert_contains(session, "\n16\t        pto_event loaded = TLOAD(");
    assert_contains(session, "$1 = 32");
}
