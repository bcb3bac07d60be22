/* The explanation as `ptosim run` shows it. */
#include "tests/support/command.h"

#include <jansson.h>

static void write_case(void)
{
    enter_new_folder();
    write_text("slow.c", "#include <ptosim/kernel.h>\n"
                         "PTO_KERNEL(slow, PTO_VECTOR, (pto_tensor, x))\n"
                         "{\n"
                         "    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 4096);\n"
                         "    for (int64_t row = get_block_idx(); row < 64; row += 4) {\n"
                         "        pto_event loaded = TLOAD(tile, pto_window(x, row, 0, 1, 4096));\n"
                         "        pipe_barrier(PIPE_V);\n"
                         "        TDIVS(tile, tile, 3, loaded);\n"
                         "        pipe_barrier(PIPE_ALL);\n"
                         "    }\n"
                         "}\n");
    write_text("case.yaml", "source: slow.c\nblocks: 4\n"
                            "args: {x: {dtype: f32, shape: [64, 4096], fill: 1}}\n");
}

TEST(the_summary_has_the_bound_and_the_first_advice_and_explain_has_the_rest)
{
    write_case();
    const char *brief =
        assert_status(ptosim("run", "case.yaml", "--set", "vector_cores=4"), 0)->out;
    assert_contains(brief, "bound   by MTE2 (loads), at ");
    assert_contains(brief, "advice  slow.c:6: TLOAD cannot refill its tile until TDIVS at line 8");
    assert_null(strstr(brief, "critical path"));

    const char *full = assert_status(ptosim("run", "case.yaml", "--explain"), 0)->out;
    assert_contains(full, "critical path, as in block");
    assert_contains(full, "TLOAD slow.c:6  on TDIVS slow.c:8  through pipe_barrier slow.c:9");
    assert_contains(full, "order nothing in that block\n  slow.c:7  pipe_barrier(PIPE_V);\n\n");
    assert_contains(full, "0% of reads hit L2");
    assert_contains(full, "4 of 48 have blocks");
    assert_contains(full, "perfect synchronisation would take");
}

TEST(the_json_has_all_of_it)
{
    write_case();
    const char *text =
        assert_status(ptosim("run", "case.yaml", "--json", "--set", "vector_cores=4"), 0)->out;
    json_t *root = json_loads(text, 0, NULL);
    const char *bound, *kind, *file, *on;
    json_int_t cycles, gain_cycles, perfect_cycles, line, needless_line, cores, read_bytes;
    double gain;
    assert_int_equal(
        json_unpack(root,
                    "{sI s{ss} s[{ss ss sI sI sf}] s[{s{ss}}] s{sI s[{sI}!]} s{sI} s{sI} s[{}] s{} "
                    "s{} s{}}",
                    "cycles", &cycles, "bound", "name", &bound, "advice", "kind", &kind, "file",
                    &file, "line", &line, "gain_cycles", &gain_cycles, "gain", &gain, "stalls",
                    "on", "instruction", &on, "sync", "perfect_cycles", &perfect_cycles, "needless",
                    "line", &needless_line, "balance", "cores_used", &cores, "memory", "read_bytes",
                    &read_bytes, "critical_path", "bank_conflicts", "roofline", "studied"),
        0);
    assert_string_equal(bound, "MTE2");
    assert_string_equal(kind, "double_buffer");
    assert_string_equal(file, "slow.c");
    assert_string_equal(on, "TDIVS");
    assert_int_equal(line, 6);
    assert_int_equal(needless_line, 7);
    assert_int_equal(cores, 4);
    assert_int_equal(read_bytes, 64 * 4096 * 4);
    assert_in_range(perfect_cycles, cycles * 9 / 10, cycles);
    assert_in_range(gain * (double)cycles, gain_cycles - 2, gain_cycles + 2);
    json_decref(root);
}
