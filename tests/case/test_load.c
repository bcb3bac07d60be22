#include "sim/case/case.h"
#include "sim/files/tensor_file.h"
#include "tests/support/command.h"

static struct case_file *parse(const char *text, const struct case_overrides *overrides,
                               GError **error)
{
    struct yaml_tree *tree = yaml_parse("case.yaml", text, strlen(text), error);
    return tree ? case_from_yaml(tree, overrides, error) : NULL;
}

static struct case_file *load(const char *text, const struct case_overrides *overrides)
{
    g_autoptr(GError) error = NULL;
    struct case_file *spec = parse(text, overrides ?: &(struct case_overrides){0}, &error);
    if (!spec)
        fail_msg("%s", error->message);
    return spec;
}

static void assert_refused(const char *text, const char *message)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(case_file) spec = parse(text, &(struct case_overrides){0}, &error);
    assert_null(spec);
    assert_contains(error->message, message);
}

TEST(a_bare_case_takes_the_defaults)
{
    g_autoptr(case_file) spec = load("source: k.c", NULL);
    assert_string_equal(spec->device->name, "a2a3");
    assert_int_equal(spec->launches->len, 1);
    assert_int_equal(case_launch_at(spec, 0)->blocks, 1);
    assert_string_equal(spec->expected, "pass");
}

TEST(defines_are_layered_and_stand_for_numbers)
{
    g_autoptr(case_file) spec =
        load("source: k.c\n"
             "device: A5\n"
             "blocks: A\n"
             "defines: {A: 1, B: 1, C: 1, T: half, ON: True, OFF: false, BARE: }\n"
             "devices: {a5: {defines: {B: 2, C: 2}}, a2a3: {defines: {A: 9}}}\n"
             "args: {x: {dtype: T, shape: [A, B, C], fill: {uniform: [A, C], seed: B}}, n: C}\n",
             &(struct case_overrides){.defines = (char *[]){"C=3", "D", NULL}});
    g_autofree char *defines = g_strjoinv(" ", (char **)spec->defines->pdata);
    assert_string_equal(defines, "A=1 B=2 C=3 T=half ON=1 OFF=0 BARE=1 D=1");
    const struct case_argument *x = case_argument_at(spec, 0);
    g_autofree char *shape = shape_describe(&x->shape);
    assert_string_equal(shape, "f16 [1, 2, 3]");
    assert_true(x->fill.kind == FILL_UNIFORM && x->fill.second.real == 3 && x->fill.seed == 2);
    assert_string_equal(case_argument_at(spec, 1)->value->text, "3");
}

TEST(a_variant_can_be_for_a_device_file)
{
    enter_new_folder();
    write_text("chips/wide.yaml", "base: a5");
    const char *text = "source: k.c\ndevices: {chips/wide.yaml: {blocks: 7}, a5: {blocks: 5}}";
    g_autoptr(case_file) wide = load(text, &(struct case_overrides){.device = "./chips/wide.yaml"});
    assert_int_equal(case_launch_at(wide, 0)->blocks, 7);
    g_autoptr(case_file) plain = load(text, NULL);
    assert_int_equal(case_launch_at(plain, 0)->blocks, 1);
}

TEST(a_define_means_to_c_what_it_means_in_the_case)
{
    g_autoptr(case_file) spec = load(
        "source: k.c\n"
        "defines: {A: yes, B: Off, C: 4KiB, D: 1_000, E: 016, F: -08, G: 0o17, H: 0xEB, I: 2.0,"
        " J: 1e3, K: 7u, L: 1.5MiB, M: none}",
        NULL);
    g_autofree char *defines = g_strjoinv(" ", (char **)spec->defines->pdata);
    assert_string_equal(
        defines, "A=1 B=0 C=4096 D=1000 E=16 F=-8 G=15 H=0xEB I=2.0 J=1e3 K=7u L=1572864 M=none");
}

TEST(tensors_with_one_rule_get_different_seeds)
{
    g_autoptr(case_file) spec =
        load("{source: k.c, args: {x: &t {dtype: f32, shape: 4, fill: normal}, y: *t}}", NULL);
    assert_int_not_equal(case_argument_at(spec, 0)->fill.seed,
                         case_argument_at(spec, 1)->fill.seed);
}

TEST(launches_inherit_and_wait_for_the_latest_of_a_name)
{
    g_autoptr(case_file) spec = load("{source: k.c, kernel: a, blocks: 4, launches: [{}, "
                                     "{stream: s, blocks: all}, {kernel: b, source: o.c}, "
                                     "{stream: s, after: [a, b]}]}",
                                     NULL);
    assert_int_equal(spec->streams, 2);
    assert_int_equal(case_launch_at(spec, 1)->blocks, ALL_BLOCKS);
    assert_string_equal(case_launch_at(spec, 2)->source->text, "o.c");
    const struct case_launch *last = case_launch_at(spec, 3);
    assert_true(last->blocks == 4 && last->stream == 1 && last->after->len == 2);
    assert_memory_equal(last->after->data, ((guint[]){1, 2}), 2 * sizeof(guint));
}

TEST(golden_data_may_be_wider_than_its_tensor)
{
    enter_new_folder();
    assert_true(
        tensor_file_write("g.npy", &(struct shape){PTO_F64, 2, {1, 2}}, (double[2]){0}, NULL));
    g_autoptr(case_file) spec = load("{source: k.c, args: {x: {dtype: f16, golden: g.npy}}}", NULL);
    const struct case_argument *x = case_argument_at(spec, 0);
    assert_true(x->shape.dtype == PTO_F16 && x->golden.shape.dtype == PTO_F64);
    assert_int_equal(case_cols(&x->shape), 2);
    assert_refused("{source: k.c, args: {x: {dtype: i32, golden: g.npy}}}", "f64");
    assert_refused("{source: k.c, args: {x: {dtype: f16, file: g.npy}}}", "f64");
    assert_refused("{source: k.c, args: {x: {shape: 3, golden: g.npy}}}", "[1, 2]");
}

TEST(bad_keys_name_their_place_and_the_mend)
{
    static const char *const refused[][2] = {
        {"blocks: 1", "missing key `source`"},
        {"- source: k.c", "must be a map"},
        {"sorce: k.c", "case.yaml:1:1: unknown key `sorce`; did you mean `source`?"},
        {"source: k.c\nblocks: 0", "case.yaml:2:9: `blocks` must be at least 1"},
        {"source: k.c\nblocks: 1048577", "at most 1048576"},
        {"source: k.c\ndevice: a2a4", "did you mean `a2a3`?"},
        {"source: k.c\ndefines: {-o x: 1}", "case.yaml:2:11: `-o x` cannot be defined"},
        {"source: k.c\ndefines: {A: \"1\\n#include\"}", "must be one line"},
        {"source: k.c\ndevices: {a5: {block: 1}}", "did you mean `blocks`?"},
        {"source: k.c\ndevices: {a55: {blocks: 1}}", "case.yaml:2:11: a55: no built-in device"},
        {"source: k.c\ndevices: {a2a3: {}, A2A3: {}}", "case.yaml:2:21: "},
        {"source: k.c\nreference: []", "must name a C file or a function"},
        {"source: k.c\nexpect: rice", "race"},
        {"source: k.c\nlaunches: []", "from 1 to 10000"},
        {"source: k.c\nlaunches: [{name: load}, {after: lod}]", "did you mean `load`?"},
        {"source: k.c\nlaunches: [{name: a, after: a}]", "no earlier launch"},
        {"source: k.c\nargs: {x: [1, 2]}", "goes in a tensor's `fill`"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_refused(refused[i][0], refused[i][1]);
}

TEST(bad_tensors_name_their_place_and_the_mend)
{
    enter_new_folder();
    write_text("x.bin", "1234");
    static const char *const refused[][2] = {
        {"shape: 4", "case.yaml:3:6: `x` needs a `dtype`"},
        {"dtype: u8", "needs a `shape`"},
        {"dtype: u8, shape: [1048576, 1048577]", "2^40"},
        {"dtype: u8, shape: 5, file: x.bin", "case.yaml:3:34: x.bin"},
        {"dtype: u8, file: y.bin", "No such file"},
        {"dtype: u8, file: x.bin, fill: 0", "both a `file` and a `fill`"},
        {"dtype: u8, golden: x.bin, save: ./x.bin", "would overwrite"},
        {"dtype: u8, shape: 4, save: k.c", "would overwrite"},
        {"dtype: u8, golden: x.bin, tolerance: {rel: inf}", "`rel` must be at most"},
        {"dtype: u8, shape: (2, 2)", "write a list in square brackets"},
        {"dtype: u8, shape: 4, fill: 256", "at most 255"},
        {"dtype: f16, shape: 4, fill: 65520", "beyond the range of f16"},
        {"dtype: u8, shape: 4, fill: [[1, 2], [3]]", "lists 3 values, but `x` has 4"},
        {"dtype: u8, shape: 4, fill: {uniform: [0, 9]}", "{integers: [least, most]}"},
        {"dtype: u8, shape: 4, fill: {integers: [9, 0]}", "the lower end first"},
        {"dtype: f32, shape: 4, fill: random", "{uniform: [-1, 1]}"},
        {"dtype: f32, shape: 4, fill: {unifrom: [0, 1]}", "did you mean `uniform`?"},
        {"dtype: f32, shape: 4, fill: {normal: 1}", "[mean, deviation]"},
        {"dtype: f32, shape: 4, fill: {normal: [0, inf]}", "finite"},
        {"dtype: f32, shape: 4, fill: {seed: 1}", "takes one of"},
        {"dtype: f32, shape: 4, fill: {iota: [0, 1], constant: 1}", "takes one of"},
        {"dtype: c64, shape: 4, fill: 0", "complex"},
        {"dtype: f32, shape: 4, tolerance: 1e-3", "needs its kind"},
        {"dtype: f32, shape: 4, tolerance: {rel: -1}", "at least 0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autofree char *text = g_strdup_printf("source: k.c\nargs:\n  x: {%s}", refused[i][0]);
        assert_refused(text, refused[i][1]);
    }
}

static char *repeated(const char *key, const char *line, int count)
{
    GString *text = g_string_new("source: k.c\n");
    g_string_append(text, key);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, line, i);
    return g_string_free(text, false);
}

TEST(limits_hold_from_both_sides)
{
    static const struct {
        const char *key, *line;
        int most;
    } limits[] = {{"args:\n", "  a%d: 0\n", CASE_MAX_ARGUMENTS},
                  {"defines:\n", "  A%d: 0\n", CASE_MAX_DEFINES},
                  {"launches:\n", "  - {name: n%d}\n", CASE_MAX_LAUNCHES},
                  {"launches:\n", "  - {stream: %d}\n", CASE_MAX_STREAMS}};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autofree char *fits = repeated(limits[i].key, limits[i].line, limits[i].most);
        g_autofree char *more = repeated(limits[i].key, limits[i].line, limits[i].most + 1);
        g_autofree char *most = g_strdup_printf(" %d ", limits[i].most);
        case_free(load(fits, NULL));
        assert_refused(more, most);
    }
}
