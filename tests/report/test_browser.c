#include "tests/report/browser.h"
#include "tests/report/cases.h"

#define assert_shows(selector, part) \
    assert_contains(browser_value("$(`" selector "`).innerText"), part)
#define assert_value(expression, wanted) assert_string_equal(browser_value(expression), wanted)
#define FIRST_VALUES "$$('#tiles table').map(table => table.querySelector('td').textContent)"

static int selected_line(void)
{
    return (int)g_ascii_strtoll(browser_value("$('#code [aria-selected]')?.dataset.line"), NULL,
                                10);
}

static void open_report(int status, const char *option)
{
    assert_status(ptosim("run", "case.yaml", "-DROUNDS=1", "--report", "r.html", option), status);
    browser_open("r.html");
}

TEST(a_click_on_a_slice_selects_its_line_and_the_other_way_round)
{
    write_pipeline_case();
    open_report(0, NULL);
    assert_shows("#summary", "Pass");
    assert_shows("#summary", "Bound by");
    assert_shows("#roofline", "operations per cycle");
    assert_shows("#buffers", "2 KiB of 192 KiB");
    assert_int_equal(selected_line(), 0);

    browser_click_at("#tracks", 0.3, "[data-pipe=MTE2]");
    assert_int_equal(selected_line(), LINE_TLOAD);
    assert_shows("#slice-facts", "gm: x+0x0 f32 3x64");
    browser_click("[data-line='13']");
    assert_shows("#slice-facts", "TEXP at kernel.c:13");
    assert_shows("#line-facts", "ran 4 times on V");
    assert_shows("#step-count", "3 of 4");
    assert_string_equal(browser_complaints(), "");
}

TEST(a_tile_can_be_stepped)
{
    write_pipeline_case();
    open_report(0, NULL);
    assert_value(FIRST_VALUES, "2");
    browser_click("#step-on");
    assert_int_equal(selected_line(), LINE_TADDS);
    assert_value(FIRST_VALUES, "2,3.5");
    assert_shows(".tile.written", "valid 3×64 · 192 changed");
    /* Five columns are shown, and the last row is outside the valid region. */
    assert_value("$$('.written td.changed').length", "15");
    assert_value("$$('.written td.undefined.outside').length", "5");
    browser_click("#step-on");
    assert_value(FIRST_VALUES, "3.5,33.12");
    browser_click("#step-back");
    assert_value(FIRST_VALUES, "2,3.5");
    assert_string_equal(browser_complaints(), "");
}

TEST(the_keyboard_moves_and_zooms_and_the_colours_switch)
{
    write_pipeline_case();
    open_report(0, NULL);
    browser_value("$('#code').focus()");
    browser_press("ArrowDown");
    assert_int_equal(selected_line(), LINE_TLOAD);
    browser_value("$('#tracks').focus()");
    browser_press("ArrowDown");
    browser_press("ArrowRight");
    assert_int_equal(selected_line(), LINE_TADDS);
    browser_press("w");
    assert_value("Math.round(parseFloat($('#window').style.width))", "50");
    browser_press("0");
    assert_value("Math.round(parseFloat($('#window').style.width))", "100");

    g_autofree char *colour = g_strdup(browser_value("getComputedStyle(document.body).color"));
    browser_click("#theme");
    assert_string_not_equal(browser_value("getComputedStyle(document.body).color"), colour);
    assert_string_equal(browser_complaints(), "");
}

TEST(both_sides_of_a_race_are_shown_in_place)
{
    write_pipeline_case();
    open_report(3, "-DRACY=1");
    assert_shows("#problems", "error: race");
    assert_value(
        "$$('#code .side').map(side => side.textContent + side.closest('.line').dataset.line)",
        "B9,A12");
    assert_value("$('#maps .side').parentNode.textContent.slice(0, 4)", "ABin");
    assert_shows("#maps", "race: bytes 0x0 to 0x2ff");
    assert_shows("#slice-facts", "TADDS");
    browser_click(".party + .party .link");
    assert_shows("#slice-facts", "TLOAD");
    assert_string_equal(browser_complaints(), "");
}

TEST(the_sides_of_a_race_between_streams_are_launches)
{
    write_pipeline_case();
    assert_status(shell("printf 'launches:\\n  - {stream: a}\\n  - {stream: b}\\n' >> case.yaml"),
                  0);
    open_report(3, NULL);
    assert_shows("#slice-facts", "pipeline is a launch, on stream 1");
    browser_click(".party + .party .link");
    assert_shows("#slice-facts", "on stream 0");
    assert_string_equal(browser_complaints(), "");
}

TEST(a_mismatch_is_a_picture_and_users_text_stays_text)
{
    write_pipeline_case();
    static const float zeros[32 * 64];
    write_bytes("zeros.bin", zeros, sizeof zeros);
    assert_status(shell("mv kernel.c '<img src=x>&.c'"), 0);
    write_text("<b>.yaml", "base: a2a3\ndescription: </script>\n");
    write_text("case.yaml", "source: <img src=x>&.c\ndevice: <b>.yaml\nblocks: 2\n"
                            "defines: {ROUNDS: 1, RACY: 0, CLASH: 0}\n"
                            "args:\n"
                            "  x: {dtype: f32, shape: [32, 64], fill: 2}\n"
                            "  out: {dtype: f32, shape: [32, 64], fill: 0, golden: zeros.bin}\n");
    open_report(1, "--timeline=t.json");
    assert_shows("#summary", "384 wrong elements");
    assert_value("[$$('.mismatch .wrong').length, $$('.mismatch .right').length]", "192,832");
    assert_shows("#title", "on <b>,");
    assert_shows("#code", "<img src=x>&.c");
    assert_shows("[data-line='8']", "/* </script><img src=x onerror=alert(1)><!-- &amp; */");
    assert_value("$$('img').length", "0");
    assert_string_equal(browser_complaints(), "");
    json_decref(read_json("t.json"));
}

TEST(runs_without_values_or_without_an_end_have_reports_too)
{
    write_pipeline_case();
    open_report(0, "--timing-only");
    assert_shows("#stepper-note", "timing only");
    assert_string_equal(browser_complaints(), "");
    open_report(3, "--blocks=101");
    assert_shows("#summary", "Stopped");
    assert_shows("#problems", "error: bounds");
    assert_shows("#left-out", "what was timed before the run stopped");
    assert_string_equal(browser_complaints(), "");
}

TEST(a_long_run_says_what_was_left_out)
{
    write_pipeline_case();
    assert_status(ptosim("run", "case.yaml", "-DROUNDS=6000", "--report", "r.html"), 0);
    browser_open("r.html");
    assert_shows("#left-out", "of 216,000 instructions, flags and barriers");
    assert_shows("#stepper-note", "after 1,000 of the block's 24,000");
    browser_click("#zoom-fit");
    assert_string_equal(browser_complaints(), "");
}

TEST(a_sweep_is_plotted_and_ranked)
{
    write_pipeline_case();
    assert_status(
        ptosim("sweep", "case.yaml", "-DROUNDS=8,1,<img>", "--blocks=1,2", "--report=s.html"), 0);
    browser_open("s.html");
    assert_shows("#summary", "ROUNDS=1");
    assert_shows("#summary", "4 of 6 points");
    assert_value("$$('#plot .point').length", "4");
    assert_value("$$('#ranking tr').map(row => row.cells[2].textContent)",
                 "ROUNDS,1,1,8,8,<img>,<img>");
    assert_value("$$('img').length", "0");
    assert_string_equal(browser_complaints(), "");
}
