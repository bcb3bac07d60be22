#include "tests/cli/samples.h"

static const struct outcome *run_with(const char *args)
{
    write_text("case.yaml",
               "source: k.c\n"
               "args:\n"
               "  <<: {i: 0, u: 0, big: 0, real: 0, wide: 0, flag: no, type: f32, p: null}\n"
               "  %s\n",
               args);
    return ptosim("run", "case.yaml");
}

TEST(scalars_are_checked_against_their_parameters)
{
    enter_new_folder();
    write_text("k.c", "%s",
               "#include <ptosim/kernel.h>\n"
               "#include <stdio.h>\n"
               "PTO_KERNEL(k, PTO_VECTOR, (int8_t, i), (uint16_t, u), (uint64_t, big),\n"
               "           (float, real), (double, wide), (bool, flag), (pto_dtype, type),\n"
               "           (const int32_t *, p)) {\n"
               "    printf(\"i=%d u=%u big=%lx real=%g wide=%.17g flag=%d bits=%d p=%d.\", i, u,\n"
               "           big, real, wide, flag, pto_dtype_bits(type),\n"
               "           p ? (int)pto_get_int(PTO_TENSOR(p, PTO_I32, 1, 3), 0, 2) : -1);\n"
               "}\n");
    static const char *const taken[][2] = {{"i: -128", "i=-128 "},
                                           {"u: 0xffff", "u=65535 "},
                                           {"big: 18446744073709551615", "big=ffffffffffffffff "},
                                           {"real: -5e-1", "real=-0.5 "},
                                           {"real: -inf", "real=-inf "},
                                           {"wide: 0.1", "wide=0.10000000000000001 "},
                                           {"flag: true", "flag=1 "},
                                           {"type: half", "bits=16 p=-1."},
                                           {"p: {dtype: i32, shape: 3, fill: [7, 8, 9]}", "p=9."}};
    for (size_t i = 0; i < G_N_ELEMENTS(taken); i++)
        assert_contains(assert_status(run_with(taken[i][0]), 0)->out, taken[i][1]);

    static const char *const refused[][2] = {
        {"i: -129", "case.yaml:4:6: `i` must be at least -128"},
        {"i: 128", "(the parameter is `int8_t i`)"},
        {"i: 0.5", "whole number"},
        {"u: -1", "at least 0"},
        {"real: 1e39", "beyond the range of f32"},
        {"flag: 2", "at most 1"},
        {"type: f33", "did you mean `f32`?"},
        {"real: {dtype: f32, shape: 1}", "must be a number"},
        {"p: 3", "takes a tensor"},
        {"rael: 1", "case.yaml:4:3: k has no parameter `rael`; did you mean `real`?"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_refused(run_with(refused[i][0]), refused[i][1]);
    write_text("case.yaml", "source: k.c\nargs: {i: 1}\n");
    assert_refused(ptosim("run", "."), "case.yaml:2:7: `args` lacks `u`");
}

TEST(the_kernel_must_be_clear)
{
    enter_new_folder();
    write_text("k.c", "#include <ptosim/kernel.h>\n"
                      "PTO_KERNEL(first, PTO_VECTOR) {}\n"
                      "PTO_KERNEL(second, PTO_CUBE) {}\n"
                      "PTO_KERNEL(third, PTO_CUBE, (pto_tile, t)) {}\n");
    write_text("none.c", "int nothing;\n");
    static const char *const refused[][2] = {
        {"source: k.c", "name one with `kernel`: first, second, third"},
        {"{source: k.c, kernel: secnod}", "did you mean `second`?"},
        {"{source: k.c, kernel: third, args: {t: 0}}", "`t` is a `pto_tile`"},
        {"source: none.c", "defines no PTO_KERNEL"},
        {"source: gone.c", "case.yaml:1:9: cannot read gone.c"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        write_text("case.yaml", "%s", refused[i][0]);
        assert_refused(ptosim("run", "case.yaml"), refused[i][1]);
    }
    write_text("case.yaml", "{source: k.c, kernel: second, blocks: all}");
    assert_contains(assert_status(ptosim("run", "."), 0)->out, "second on a2a3, 24 blocks");
}

static const struct outcome *run_two_launches(const char *second)
{
    write_text("case.yaml",
               "source: scale.c\n"
               "args:\n"
               "  x: {" SAMPLE_TYPE ", fill: iota}\n"
               "  between: {" SAMPLE_TYPE ", fill: 0}\n"
               "  out: {" SAMPLE_TYPE ", golden: want.bin}\n"
               "  factor: 4\n"
               "launches:\n"
               "  - {name: widen, args: {out: between}}\n"
               "  - {blocks: 4, %s}\n",
               second);
    return ptosim("run", "case.yaml");
}

TEST(launches_are_ordered_by_streams_and_waits)
{
    enter_sample();
#define NARROW "args: {x: between, factor: 0.125}"
    assert_contains(assert_status(run_two_launches(NARROW), 0)->out,
                    "2 launches on a2a3, 1 stream");
    assert_contains(assert_status(run_two_launches(NARROW ", stream: b, after: widen"), 0)->out,
                    "2 streams");
    assert_contains(assert_status(run_two_launches(NARROW ", stream: b"), 3)->err, "error[race]");
    assert_refused(run_two_launches("args: {x: betwen}"), "did you mean `between`?");
    assert_refused(run_two_launches("args: {y: between}"), "scale has no parameter `y`");
    assert_refused(run_two_launches("args: {out: between}"), "no launch uses `out`");
}

static const char references[] =
    "#include <ptosim/reference.h>\n"
    "#include <stdlib.h>\n"
    "static void scale_by(const pto_case *c, double factor, int64_t more) {\n"
    "    pto_data x = pto_input(c, \"x\"), out = pto_output(c, \"out\");\n"
    "    for (int64_t row = 0; row < x.rows + more; row++)\n"
    "        for (int64_t col = 0; col < x.cols; col++) {\n"
    "            pto_put(out, row, col, pto_at(x, row, col) * factor);\n"
    "            pto_put_int(x, row, col, 0);\n"
    "        }\n"
    "}\n"
    "void reference(const pto_case *c) { scale_by(c, pto_number(c, \"factor\"), 0); }\n"
    "void wrong(const pto_case *c) { scale_by(c, 2, 0); }\n"
    "void outside(const pto_case *c) { scale_by(c, 2, 1); }\n"
    "void crashes(const pto_case *c) { int *volatile none = 0; *none = 0; }\n"
    "void exits(const pto_case *c) { exit(0); }\n"
    "void idle(const pto_case *c) {}\n"
    "void misspells(const pto_case *c) { pto_integer(c, \"facter\"); }\n"
    "void confuses(const pto_case *c) { pto_output(c, \"factor\"); }\n"
    "void reads_nothing(const pto_case *c) { pto_input(c, \"out\"); }\n"
    "void endless(const pto_case *c) { for (;;) scale_by(c, 2, 0); }\n"
    "int usleep(unsigned);\n"
    "void slow(const pto_case *c) {\n"
    "    for (int i = 1; i < 30; i++, usleep(20000))\n"
    "        pto_put(pto_output(c, \"out\"), 0, 0, i);\n"
    "    reference(c);\n"
    "}\n";

TEST(a_reference_judges_the_outputs)
{
    enter_sample();
    write_text("reference.c", "%s", references);
    write_case("", "reference: reference.c");
    assert_contains(assert_status(ptosim("run", "."), 0)->out, "matches the reference");
    write_case("", "reference: {source: reference.c, function: wrong}");
    assert_int_equal(integer_at(ptosim("run", ".", "--json"), "outputs.out.mismatches"),
                     SAMPLE_ELEMENTS - 1);

    write_text("case.yaml",
               "source: scale.c\n"
               "reference: reference\n"
               "defines: {T: f16}\n"
               "args: {x: {dtype: T, shape: [2, 32, 64], fill: normal}, factor: 0.375,\n"
               "       out: {dtype: T, shape: [2, 32, 64]}}\n");
    assert_status(shell("cat reference.c >> scale.c; rm reference.c; ptosim run ."), 0);
}

TEST(an_endless_reference_is_stopped_and_a_slow_one_is_not)
{
    enter_sample();
    write_text("reference.c", "%s", references);
    write_case("", "reference: endless");
    assert_refused(ptosim("run", ".", "--limit=0.4"), "0.4 s without changing an output");
    write_case("", "reference: slow");
    assert_status(ptosim("run", ".", "--limit=0.4"), 0);
}

TEST(a_reference_that_goes_wrong_is_reported)
{
    enter_sample();
    write_text("reference.c", "%s", references);
    static const char *const refused[][2] = {
        {"outside", "reaches (64, 0) at reference.c:7"},
        {"crashes", "case.yaml:7:12: the reference crashed: Segmentation fault"},
        {"exits", "called exit(0)"},
        {"idle", "never calls pto_output"},
        {"misspells", "did you mean `factor`?"},
        {"confuses", "takes `factor` for a tensor"},
        {"reads_nothing", "no `fill` or `file`"},
        {"exit", "there is no function `exit` in scale.c or reference.c"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autofree char *line = g_strconcat("reference: ", refused[i][0], NULL);
        write_case("save: got.bin", line);
        assert_refused(ptosim("run", "case.yaml"), refused[i][1]);
        assert_false(file_exists("got.bin"));
    }
    write_case("golden: want.bin", "reference: reference.c");
    assert_refused(ptosim("run", "."), "keep one of the two");
    write_case("", "reference: crashes");
    assert_status(ptosim("run", ".", "--timing-only"), 0);
}
