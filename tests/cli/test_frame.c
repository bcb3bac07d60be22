#include "tests/cli/samples.h"

TEST(version_and_overview)
{
    assert_string_equal(assert_status(ptosim("--version"), 0)->out, "ptosim " PTOSIM_VERSION "\n");
    assert_contains(assert_status(ptosim("--help"), 0)->out, "\n  sweep ");
    assert_refused(ptosim(), "Usage: ptosim COMMAND");
}

TEST(every_command_has_help_and_is_in_the_manuals)
{
    g_autofree char *page = g_strdup(read_text(SOURCE_DIR "/docs/ptosim.1"));
    g_auto(GStrv) lines = g_strsplit(ptosim("--help")->out, "\n", -1);
    int commands = 0;
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "  "))
            continue;
        g_autofree char *name = g_strndup(*line + 2, strcspn(*line + 2, " "));
        g_autofree char *usage = g_strconcat("ptosim ", name, NULL);
        assert_contains(assert_status(ptosim(name, "--help"), 0)->out, usage);
        assert_contains(assert_status(ptosim("help", name), 0)->out, usage);
        assert_contains(read_text(SOURCE_DIR "/docs/command.md"), usage);
        assert_contains(page, usage + strlen("ptosim"));
        commands++;
    }
    assert_true(commands >= 5);
}

TEST(mistakes_get_the_nearest_name)
{
    assert_refused(ptosim("rnu"), "did you mean `run`?");
    assert_refused(ptosim("run", "case.yaml", "--devcie=a5"), "did you mean `--device`?");
    assert_refused(ptosim("run"), "too few operands");
    assert_refused(ptosim("run", "kernel.c"), "give the case file");
    assert_refused(ptosim("run", "a", "b"), "too many operands");
    assert_refused(ptosim("run", "a", "--device"), "--device");
    assert_refused(ptosim("run", "a", "--trace", "--json"), "--trace needs the path of a file");
    assert_refused(ptosim("run", "a", "--threads", "0"), "--threads must be");
    assert_refused(ptosim("run", "a", "--limit", "soon"), "--limit must be");
    assert_refused(ptosim("run", "--", "--json"), "--json: cannot");
    assert_refused(shell("PTOSIM_SIMD=mmx ptosim run a"), "PTOSIM_SIMD");
}

TEST(a_failed_write_to_standard_output_is_an_error)
{
    assert_refused(shell("ptosim --help > /dev/full"), "cannot write to standard output");
}

TEST(a_limit_on_file_size_is_like_a_full_disk)
{
    enter_sample();
    write_case("save: out.bin", "");
    assert_refused(shell("ptosim run . && echo old > out.bin && ulimit -f 4 && ptosim run ."),
                   "out.bin: cannot write: File too large");
    assert_string_equal(read_text("out.bin"), "old\n");
}

TEST(messages_for_a_closed_stream_stay_out_of_files)
{
    enter_sample();
    assert_status(shell("ptosim run . -DIDLE --trace a.yaml; ptosim run . -DIDLE --trace b.yaml "
                        "2>&-; cmp a.yaml b.yaml"),
                  0);
}

TEST(colour_and_progress_are_for_terminals)
{
    enter_sample();
    const struct outcome *piped = assert_status(ptosim("test"), 0);
    assert_null(strchr(piped->out, '\033'));
    assert_string_equal(piped->err, "");
    const char *shown = shell("NO_COLOR= TERM=xterm script -qec 'ptosim test' /dev/null")->out;
    assert_contains(shown, "\033[1;32mPASS");
    assert_contains(shown, "### 1 of 1");
    shown = shell("NO_COLOR=1 TERM=xterm script -qec 'ptosim test' /dev/null")->out;
    assert_contains(shown, "PASS  case.yaml");
}

TEST(isa_explains_an_instruction)
{
    const char *entry = assert_status(ptosim("isa", "tadd"), 0)->out;
    assert_contains(entry, "TADD(dst, src0, src1)");
    assert_contains(entry, "On a5");
    assert_contains(entry, "Pipe         V\n");
    assert_contains(ptosim("isa", "TSTORE")->out, "PTO_ATOMIC_ADD");
    assert_contains(ptosim("isa", "TLOAD")->out, "(dst, pto_tensor ");
    assert_contains(assert_status(ptosim("isa"), 0)->out, "\n  TSTORE ");
    assert_refused(ptosim("isa", "TSTOER"), "did you mean `TSTORE`?");
}

TEST(new_writes_a_case_that_passes_on_both_devices)
{
    enter_new_folder();
    assert_contains(assert_status(ptosim("new", "2 caf\u00e9s"), 0)->out,
                    "ptosim run '2 caf\u00e9s/case.yaml'");
    const struct outcome *outcome = assert_status(ptosim("run", "2 caf\u00e9s"), 0);
    assert_contains(outcome->out, "PASS  kernel_2_cafes on a2a3, 48 blocks");
    assert_contains(outcome->out, "matches the reference");
    assert_string_equal(outcome->err, "");
    assert_contains(ptosim("run", "2 caf\u00e9s", "--device", "a5")->out, "on a5, 64 blocks");

    /* Its comment promises this. */
    assert_status(shell("sed -i '/_flag(/d' 2*/kernel.c"), 0);
    assert_contains(assert_status(ptosim("run", "2 caf\u00e9s"), 3)->err, "error[race]");
}

TEST(new_never_overwrites)
{
    enter_new_folder();
    write_text("mine/kernel.c", "precious");
    assert_refused(ptosim("new", "mine"), "mine/kernel.c already exists");
    assert_string_equal(read_text("mine/kernel.c"), "precious");
    assert_false(file_exists("mine/case.yaml"));
    assert_refused(ptosim("new", "mine/kernel.c/below"), "cannot make this folder");
}

TEST(the_instruction_reference_is_not_stale)
{
    const char *page = assert_status(ptosim("isa", "--markdown"), 0)->out;
    assert_contains(page, "\n### TADD\n");
    if (!g_str_equal(page, read_text(SOURCE_DIR "/docs/instructions.md")))
        fail_msg("run: ptosim isa --markdown > docs/instructions.md");
}
