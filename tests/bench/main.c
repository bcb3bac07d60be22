#include "isa/level.h"
#include "tests/bench/baseline.h"
#include "tests/bench/bench.h"

#include <stdio.h>

static const struct section {
    const char *name, *title;
    void (*run)(void);
} sections[] = {
    {"targets", "Instructions that have a target of their own", bench_targets},
    {"peer", "Instructions beside the peer", bench_peer},
    {"instructions", "Every instruction", bench_instructions},
    {"levels", "The same bytes at every CPU level", bench_levels},
    {"kernels", "Large kernels, on one thread and on two", bench_kernels},
    {"library", "Every library kernel on one thread, and what the checks add", bench_library},
    {"api", "Launches, blocks, scalars and copies", bench_api},
    {"commands", "The command", bench_commands},
    {"files", "Tensors of 1 GiB", bench_files},
    {"sweep", "A sweep of 100 tilings", bench_sweep},
};

struct bench_options options = {.device = "a2a3", .seconds = 0.015};

bool is_wanted(const char *name)
{
    return !options.only || g_pattern_match_simple(options.only, name);
}

void give_up(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_printerr("bench: %s\n", g_strdup_vprintf(format, values));
    va_end(values);
    exit(EXIT_FAILURE);
}

static void read_options(char ***arguments)
{
    const GOptionEntry entries[] = {
        {"only", 0, 0, G_OPTION_ARG_STRING, &options.only,
         "Only the instructions and kernels that match, such as 'TROW*'", "PATTERN"},
        {"wide", 0, 0, G_OPTION_ARG_NONE, &options.wide,
         "Instructions in every type, and also small and ragged", NULL},
        {"device", 0, 0, G_OPTION_ARG_STRING, &options.device, "In place of a2a3", "DEVICE"},
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &options.seconds,
         "How long to repeat each figure: more for a profiler or a busy host", "SECONDS"},
        {0}};
    g_autoptr(GString) summary = g_string_new("Sections; all run if none is named:");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        g_string_append_printf(summary, "\n  %-14s%s", sections[i].name, sections[i].title);
    g_autoptr(GOptionContext) context = g_option_context_new("[SECTION...]");
    g_option_context_set_summary(context, summary->str);
    g_option_context_add_main_entries(context, entries, NULL);

    GError *error = NULL;
    if (!g_option_context_parse_strv(context, arguments, &error) ||
        !host_read_environment(&(struct machine_options){0}, &error))
        give_up("%s", error->message);
}

static const struct section *section_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (g_str_equal(sections[i].name, name))
            return &sections[i];
    give_up("there is no section \"%s\"; --help lists them", name);
}

int main(int count G_GNUC_UNUSED, char **given)
{
    g_auto(GStrv) arguments = g_strdupv(given);
    read_options(&arguments);
    const char *const *names = (const char *const *)arguments + 1;
    for (int i = 0; names[i]; i++)
        section_named(names[i]);

    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%s, CPU level %s, %u CPUs. A plain C add of f32 64x128 takes %.0f ns.\n",
           options.device, level_name(level_index()), g_get_num_processors(),
           plain_add_seconds() * 1e9);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (!names[0] || g_strv_contains(names, sections[i].name)) {
            print_heading(sections[i].title);
            sections[i].run();
        }
    print_tally();
    return EXIT_SUCCESS;
}
