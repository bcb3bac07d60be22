#include "tests/cli/samples.h"

TEST(test_records_traces_and_checks_against_them)
{
    enter_sample();
    assert_contains(assert_status(ptosim("test", "."), 0)->out, "no trace recorded");
    assert_contains(ptosim("test", "--update")->out, "traces/case.a2a3.yaml");
    const struct outcome *outcome = assert_status(ptosim("test"), 0);
    assert_contains(outcome->out, " cycles\n\n1 passed, 0 failed\n");
    assert_contains(assert_status(ptosim("test", "--device=a5"), 0)->out, "no trace recorded");

    assert_status(shell("sed -i '1i /* moved */' scale.c; ptosim test"), 0);
    write_case("golden: want.bin", "defines: {ROWS: 8}");
    assert_contains(assert_status(ptosim("test"), 1)->out, "FAIL  case.yaml");
    assert_status(ptosim("test", "--update"), 0);
    assert_status(ptosim("test", "case.yaml"), 0);
    write_text("traces/case.a2a3.yaml", "nonsense: 1");
    assert_contains(assert_status(ptosim("test"), 2)->out, "case.a2a3.yaml:1:");
}

TEST(test_needs_the_trace_that_a_case_names)
{
    enter_sample();
    write_case("save: got.bin", "trace: all/scale");
    assert_contains(assert_status(ptosim("test"), 1)->out, "all/scale.a2a3.yaml is missing");
    assert_status(ptosim("test", "--device=a5"), 0);
    assert_contains(assert_status(ptosim("test", "--update"), 0)->out, "no golden data");
    assert_true(file_exists("all/scale.a2a3.yaml"));
    assert_false(file_exists("got.bin"));
}

static void add_case(const char *name, const char *line)
{
    write_case("golden: want.bin", line);
    assert_int_equal(rename("case.yaml", name), 0);
}

TEST(test_goes_on_after_failures_and_writes_junit)
{
    enter_sample();
    add_case("a <&>.yaml", "defines: {RACY: 1}");
    add_case("b.yml", "defines: {RACY: 1}\nexpect: race");
    add_case("c.yaml", "expect: mismatch");
    add_case("d.yaml", "blokcs: 1");
    add_case("e.yaml", "devices: {a2a3: {skip: true}}");
    add_case("f.yaml", "defines: {FIRST: _Exit(4)}");
    add_case(".hidden.yaml", "blokcs: 1");
    write_text("below/device.yaml", "base: a5");
    write_text("below/torn.yaml", "args: {");

    const struct outcome *outcome = assert_status(ptosim("test", "--update", "--junit=j.xml"), 3);
    static const char *const in_order[] = {"FAIL  a <&>.yaml: race\n      scale.c:16: error[race]",
                                           "PASS  b.yml: race, as expected",
                                           "FAIL  below/torn.yaml: bad input",
                                           "FAIL  c.yaml: pass, but mismatch is expected",
                                           "did you mean `blocks`?",
                                           "SKIP  e.yaml",
                                           "FAIL  f.yaml: called exit(4)",
                                           "1 passed, 5 failed, 1 skipped"};
    const char *rest = outcome->out;
    for (size_t i = 0; i < G_N_ELEMENTS(in_order); rest = strstr(rest, in_order[i++]))
        assert_contains(rest, in_order[i]);
    assert_false(file_exists("traces"));

    const char *xml = read_text("j.xml");
    assert_contains(xml, "tests=\"7\" failures=\"3\" errors=\"2\" skipped=\"1\"");
    assert_contains(xml, "name=\"a &lt;&amp;&gt;.yaml\"");
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    assert_true(g_markup_parse_context_parse(parser, xml, -1, NULL) &&
                g_markup_parse_context_end_parse(parser, NULL));
}

TEST(junit_holds_only_characters_that_xml_has)
{
    enter_new_folder();
    write_text("a\001\xef\xbf\xbf.yaml", "source: none.c");
    assert_status(ptosim("test", "--junit=j.xml"), 2);
    assert_contains(read_text("j.xml"), "name=\"a??.yaml\"");
}

TEST(junit_does_not_overwrite_a_case)
{
    enter_sample();
    assert_refused(ptosim("test", "--junit", "case.yaml"), "does not overwrite case.yaml");
    assert_contains(read_text("case.yaml"), "source: scale.c");
}

TEST(test_refuses_to_pass_on_nothing)
{
    enter_new_folder();
    assert_refused(ptosim("test", "."), "no case file");
    assert_refused(ptosim("test", "gone"), "gone: cannot read");
    assert_refused(ptosim("test", "--device", "a6"), "a5");
}
