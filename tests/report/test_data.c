/* What a report holds, read without a browser. */
#include "tests/report/cases.h"

#include <math.h>

static const json_t *focus_item(const json_t *page, const char *list, double index)
{
    return json_array_get(json_object_get(json_object_get(page, "focus"), list), (size_t)index);
}

/* NaN if it is undefined. `moment` is "before" or "after". */
static float tile_element(const json_t *page, int step, int tile, const char *moment, int index)
{
    const json_t *use =
        json_array_get(json_object_get(focus_item(page, "steps", step), "tiles"), (size_t)tile);
    const json_t *snapshot = focus_item(page, "snapshots", json_number_at(use, moment));
    gsize bytes = 0;
    g_autofree guchar *holes = g_base64_decode(json_text_at(snapshot, "undefined"), &bytes);
    g_autofree float *values = (float *)g_base64_decode(json_text_at(snapshot, "values"), &bytes);
    assert_true((size_t)index < bytes / sizeof *values);
    return holes[index / 8] >> index % 8 & 1 ? NAN : values[index];
}

TEST(steps_have_the_values_before_and_after_and_what_is_undefined)
{
    write_pipeline_case();
    assert_status(ptosim("run", "case.yaml", "--report", "r.html"), 0);
    g_autoptr(json_t) page = read_page_json("r.html", "data");
    enum { LAST_VALID = 3 * 64 - 1 };
    assert_true(isnan(tile_element(page, 0, 0, "before", 0)));
    assert_true(tile_element(page, 0, 0, "after", LAST_VALID) == 2);
    assert_true(isnan(tile_element(page, 0, 0, "after", LAST_VALID + 1)));
    /* TEXP works in place, and its source is shown as it was read. */
    assert_true(tile_element(page, 2, 1, "after", 0) == 3.5F);
    assert_true(fabsf(tile_element(page, 2, 0, "after", 0) - expf(3.5F)) < 1e-5);
    assert_non_null(focus_item(page, "steps", 7));
    assert_null(focus_item(page, "steps", 8));
}

TEST(a_tile_of_a_narrow_type_in_boxes_is_shown_by_rows)
{
    enter_new_folder();
    uint16_t halves[32 * 32] = {[17 * 32 + 2] = 0x4500 /* 5 */};
    write_bytes("x.bin", halves, sizeof halves);
    write_text("kernel.c",
               "#include <ptosim/kernel.h>\n"
               "PTO_KERNEL(load, PTO_CUBE, (pto_tensor, x))\n"
               "{ pto_tile tile = PTO_TILE(PTO_MAT, PTO_F16, 32, 32); TLOAD(tile, x); }\n");
    write_text("case.yaml", "source: kernel.c\nblocks: 1\n"
                            "args: {x: {dtype: f16, shape: [32, 32], file: x.bin}}\n");
    assert_status(ptosim("run", "case.yaml", "--report", "r.html"), 0);
    g_autoptr(json_t) page = read_page_json("r.html", "data");
    for (int index = 0; index < 32 * 32; index++)
        assert_true(tile_element(page, 0, 0, "after", index) == (halves[index] ? 5 : 0));
}

TEST(a_million_instructions_make_a_small_report_that_keeps_most_of_the_focus)
{
    write_pipeline_case();
    assert_status(ptosim("run", "case.yaml", "--blocks", "96", "-D", "ROUNDS=2605", "--focus", "50",
                         "--report", "r.html"),
                  0);
    assert_true(strlen(read_text("r.html")) < 20 * 1000 * 1000);
    g_autoptr(json_t) page = read_page_json("r.html", "data");
    g_autoptr(json_t) rows = read_page_json("r.html", "bulk");
    assert_true(json_number_at(page, "instructions") > 1e6);
    assert_null(focus_item(page, "steps", 1000));

    const json_t *cores = json_object_get(json_object_get(page, "timeline"), "cores");
    assert_int_equal(json_array_size(cores), 48);
    size_t rows_in_focus = 0;
    for (size_t core = 0; core < json_array_size(cores); core++) {
        const json_t *list = json_array_get(rows, core);
        assert_true(json_array_size(list) > 100);
        assert_true(json_is_true(json_object_get(json_array_get(cores, core), "isPartial")));
        for (size_t i = 0; i < json_array_size(list); i++)
            rows_in_focus += json_integer_value(json_array_get(json_array_get(list, i), 4)) == 50;
    }
    assert_true(rows_in_focus > 4 * 2605);
}
