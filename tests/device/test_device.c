#include "sim/device/device.h"
#include "sim/device/keys.h"
#include "tests/support/command.h"

#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static struct device *load(const char *name, const char *const *settings)
{
    g_autoptr(GError) error = NULL;
    struct device *device = device_load(name, settings, &error);
    if (!device)
        fail_msg("%s", error->message);
    return device;
}

static void assert_refused(const char *name, const char *const *settings, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_null(device_load(name, settings, &error));
    assert_contains(error->message, message);
}

TEST(the_built_in_devices_have_the_published_sizes)
{
    struct device *a2a3 = load("a2a3", NULL), *a5 = load("A5", NULL);
    assert_true(a2a3->cube_cores == 24 && a2a3->vector_cores == 48 && a2a3->clock_mhz == 1850);
    assert_true(a5->cube_cores == 32 && a5->vector_cores == 64 && a5->clock_mhz == 1650);
    assert_int_equal(a2a3->isa.buffer_bytes[PTO_VEC], 192 << 10);
    assert_int_equal(a2a3->isa.hidden_scratch_offset, 184 << 10);
    assert_int_equal(a5->isa.buffer_bytes[PTO_VEC], 256 << 10);
    assert_true(a2a3->isa.left_layout == PTO_ZZ && a5->isa.left_layout == PTO_NZ);
    assert_true(a2a3->sync.order[PIPE_V] == PIPE_UNORDERED &&
                a5->sync.order[PIPE_V] == PIPE_ORDERED);
    assert_string_equal(a5->isa.device_name, "a5");
    device_free(a2a3);
    device_free(a5);
}

TEST(a_file_overrides_its_bases_and_a_setting_overrides_all)
{
    enter_new_folder();
    write_text("café noir/mid.yaml", "base: a5\nclock_mhz: 5e2\nbuffers: {UB: 0x10000}\n");
    write_text("café noir/sub/top.yaml", "cube_cores: 2\nbuffers.l1: 64 KiB\nbase: ../mid.yaml\n");
    struct device *device =
        load("café noir/sub/top.yaml", SETTINGS("cube_cores=3", "sync.flag_ids = 4"));
    assert_string_equal(device->name, "top");
    assert_true(device->clock_mhz == 500 && device->cube_cores == 3 && device->vector_cores == 64);
    assert_int_equal(device->isa.buffer_bytes[PTO_VEC], 65536);
    assert_int_equal(device->isa.buffer_bytes[PTO_MAT], 65536);
    assert_int_equal(device->isa.buffer_bytes[PTO_ACC], 256 << 10);
    assert_int_equal(device->sync.flag_ids, 4);
    device_free(device);
}

TEST(other_stands_for_the_keys_that_nothing_names)
{
    struct device *device = load(
        "a2a3", SETTINGS("sync.queue_depth={V: 3, other: 5, M: 4}", "sync.queue_depth.other=6"));
    assert_int_equal(device->sync.queue_depth[PIPE_V], 3);
    assert_int_equal(device->sync.queue_depth[PIPE_M], 4);
    assert_int_equal(device->sync.queue_depth[PIPE_FIX], 6);
    device_free(device);
}

TEST(bases_must_exist_and_come_to_an_end)
{
    enter_new_folder();
    write_text("a.yaml", "base: b.yaml\n");
    write_text("b.yaml", "\nbase: ./a.yaml\n");
    assert_refused("a.yaml", NULL, "b.yaml:2:7: `base` goes round in a circle");
    write_text("b.yaml", "base: a2a4\n");
    assert_refused("a.yaml", NULL,
                   "b.yaml:1:7: `a2a4` is no built-in device and no file; did you mean `a2a3`?");
    assert_refused("a23", NULL, "did you mean `a2a3`?");

    write_text("0", "base: toy\n");
    char name[8];
    for (int i = 1; i <= 16; i++) {
        g_snprintf(name, sizeof name, "%d", i);
        write_text(name, "base: %d\n", i - 1);
    }
    device_free(load("15", NULL));
    assert_refused("16", NULL, "limit of 16 files");
}

TEST(mistakes_in_a_file_are_refused_by_key)
{
    static const char *const cases[][2] = {
        {"vector_core: 2", "d.yaml:2:1: unknown key `vector_core`; did you mean `vector_cores`?"},
        {"buffers: {l0x: 0}", "d.yaml:2:11: unknown key `l0x`"},
        {"buffers: {l1: 0}\nbuffers.L1: 0", "d.yaml:3:1: repeated key `buffers.L1`"},
        {"clock_mhz: 0", "d.yaml:2:12: `clock_mhz` must be at least"},
        {"clock_mhz: .nan", "`clock_mhz` must be a number"},
        {"cube_cores: 0", "`cube_cores` must be at least 1"},
        {"buffers.ub: 192KB", "write KiB"},
        {"buffers.ub: 100001", "d.yaml:2:13: `buffers.ub` must be a multiple of `alignment_bytes`"},
        {"buffers.ub: 0", "`buffers.ub` may not be 0"},
        {"buffers.ub: 4KiB", "must hold `instructions.hidden_scratch_bytes`"},
        {"alignment_bytes: 48", "`alignment_bytes` must be a power of two"},
        {"alignment_bytes: 2048", "d.yaml:2:18: `buffers.bias` must be a multiple"},
        {"buffers: 4", "such as `buffers.ub`"},
        {"clock_mhz.x: 4", "goes below a key"},
        {"instructions.left_layout: ND", "must be one of NZ"},
        {"instructions.on_paper: maybe", "true or false"}};
    enter_new_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("d.yaml", "base: a2a3\n%s\n", cases[i][0]);
        assert_refused("d.yaml", NULL, cases[i][1]);
    }
}

TEST(mistakes_in_a_setting_name_the_setting)
{
    assert_refused("a2a3", SETTINGS("clock=1"),
                   "setting clock=1: unknown key `clock`; did you mean `clock_mhz`?");
    assert_refused("a2a3", SETTINGS("clock_mhz"), "KEY=VALUE");
    assert_refused("a2a3", SETTINGS("clock_mhz="), "not empty");
    assert_refused("a2a3", SETTINGS("base=a5"), "only a file");
}

TEST(every_key_is_required)
{
    enter_new_folder();
    g_auto(GStrv) lines = g_strsplit(assert_status(ptosim("devices", "a2a3"), 0)->out, "\n", -1);
    /* The first two lines are the name and the description. */
    for (int left_out = 2; lines[left_out]; left_out++) {
        if (!strstr(lines[left_out], ": "))
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; lines[i]; i++)
            g_string_append_printf(text, "%s\n", i == left_out ? "" : lines[i]);
        write_text("d.yaml", "%s", text->str);
        assert_refused("d.yaml", NULL, "missing key `");
    }
}

TEST(each_listed_device_prints_as_a_file_of_the_same_device)
{
    enter_new_folder();
    g_autofree char *list = g_strdup(assert_status(ptosim("devices"), 0)->out);
    g_auto(GStrv) names = device_names();
    for (char **name = names; *name; name++) {
        assert_contains(list, *name);
        write_text("copy.yaml", "%s", assert_status(ptosim("devices", *name), 0)->out);
        struct device *first = load(*name, NULL), *copy = load("copy.yaml", NULL);
        assert_string_equal(first->name, copy->name);
        assert_memory_equal(&first->sync, &copy->sync, sizeof copy->sync);
        assert_memory_equal(&first->figures, &copy->figures, sizeof copy->figures);
        device_free(first);
        device_free(copy);
    }
    assert_contains(ptosim("devices", "a5", "--set", "buffers.ub=98304")->out, "  ub: 96KiB\n");
    assert_contains(assert_status(ptosim("devices", "none"), 2)->err, "none: no built-in device");
}

TEST(the_lists_of_keys_follow_their_enums)
{
    assert_int_equal(g_strv_length((char **)pipe_keys), PIPE_ALL);
    assert_int_equal(g_strv_length((char **)buffer_keys), PTO_BUFFER_COUNT);
}

TEST(a_key_outside_its_group_is_shown_its_path)
{
    assert_refused("a2a3", SETTINGS("ub=96KiB"), "did you mean `buffers.ub`?");
    assert_refused("a2a3", SETTINGS("vector.groups=8"), "did you mean `banks.groups`?");
}
