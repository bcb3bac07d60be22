#include "sim/cli/command.h"

#include "sim/cli/terminal.h"
#include "sim/files/spelling.h"
#include "sim/host/host.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>

enum { MAX_COMMANDS = 32 };

static const struct command *commands[MAX_COMMANDS + 1];
static char **given_arguments;
static gboolean wants_help;

static const GOptionEntry help_option[] = {
    {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, "Show this help", NULL}, {0}};

void command_register(const struct command *command)
{
    static size_t count;
    size_t place = count++;
    g_assert(place < MAX_COMMANDS);
    for (; place && strcmp(commands[place - 1]->name, command->name) > 0; place--)
        commands[place] = commands[place - 1];
    commands[place] = command;
}

char **command_arguments(void)
{
    return given_arguments;
}

enum exit_status usage_error(GError **error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_propagate_error(error,
                      g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_FAILED, format, values));
    va_end(values);
    return STATUS_BAD_INPUT;
}

static void print_overview(FILE *stream)
{
    fputs("ptosim runs a tile kernel, and gives its values, its cycles and its faults.\n\n"
          "Usage: ptosim COMMAND [OPTION...]\n\n",
          stream);
    for (const struct command **each = commands; *each; each++)
        fprintf(stream, "  %-9s%s\n", (*each)->name, (*each)->summary);
    fputs("\nStart with `ptosim new NAME`. `ptosim COMMAND --help` lists a command's options.\n"
          "Exit status: 0 right, 1 outputs or traces differ, 2 bad usage or input, "
          "3 kernel fault.\n",
          stream);
}

static const struct command *find_command(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true);
    for (const struct command **each = commands; *each; each++) {
        if (g_str_equal((*each)->name, name))
            return *each;
        g_ptr_array_add(names, (void *)(*each)->name);
    }
    g_autofree char *hint = name_advice(name, (const char *const *)names->pdata);
    usage_error(error, "no command `%s`%s", name, hint);
    return NULL;
}

/* All of a command's options, ending with {0}. */
static GArray *gather_options(const struct command *command)
{
    const GOptionEntry *lists[] = {command->options, command->shared_options, help_option};
    GArray *options = g_array_new(true, true, sizeof(GOptionEntry));
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const GOptionEntry *option = lists[i]; option && option->long_name; option++)
            g_array_append_val(options, *option);
    return options;
}

static bool has_glued_value(const char *word, const GOptionEntry *options)
{
    if (strlen(word) <= 2 || word[0] != '-')
        return false;
    for (; options->long_name; options++)
        if (options->short_name == word[1] && options->arg != G_OPTION_ARG_NONE)
            return true;
    return false;
}

/* People write -DNAME=1 as they do for a compiler, but GOption wants two words. */
static char **split_glued_values(char **words, const GOptionEntry *options)
{
    GPtrArray *split = g_ptr_array_new_null_terminated(1, NULL, true);
    bool in_options = true;
    for (; *words; words++) {
        in_options &= !g_str_equal(*words, "--");
        bool glued = in_options && has_glued_value(*words, options);
        if (glued)
            g_ptr_array_add(split, g_strndup(*words, 2));
        g_ptr_array_add(split, g_strdup(*words + (glued ? 2 : 0)));
    }
    return (char **)g_ptr_array_free(split, false);
}

static bool refuse_unknown_option(const char *word, const GOptionEntry *options, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, true);
    for (; options->long_name; options++)
        if (!(options->flags & G_OPTION_FLAG_HIDDEN))
            g_ptr_array_add(names, g_strconcat("--", options->long_name, NULL));
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    g_autofree char *hint = name_advice(name, (const char *const *)names->pdata);
    usage_error(error, "no option `%s`%s", name, hint);
    return false;
}

/* GOption has left the operands, the options that it does not know, and any "--". */
static bool keep_operands(char **words, const GOptionEntry *options, GError **error)
{
    for (; *words; words++) {
        if (g_str_equal(*words, "--")) {
            g_free(*words);
            memmove(words, words + 1, g_strv_length(words + 1) * sizeof *words + sizeof *words);
            break;
        }
        if ((*words)[0] == '-' && (*words)[1])
            return refuse_unknown_option(*words, options, error);
    }
    return true;
}

/* An option that lacks its file takes the next option for one. */
static bool check_file_names(const GOptionEntry *options, GError **error)
{
    for (; options->long_name; options++) {
        const char *path =
            g_strcmp0(options->arg_description, "FILE") ? NULL : *(char **)options->arg_data;
        if (path && (!*path || *path == '-')) {
            usage_error(error, "--%s needs the path of a file, or /dev/stdout, not `%s`",
                        options->long_name, path);
            return false;
        }
    }
    return true;
}

static enum exit_status run_command(const struct command *command, char **arguments, GError **error)
{
    g_autoptr(GArray) gathered = gather_options(command);
    const GOptionEntry *options = (const GOptionEntry *)gathered->data;
    g_autoptr(GOptionContext) parser = g_option_context_new(command->operands);
    g_autofree char *program = g_strconcat("ptosim ", command->name, NULL);
    g_set_prgname(program);
    g_option_context_set_summary(parser, command->summary);
    g_option_context_set_description(parser, command->details);
    g_option_context_set_help_enabled(parser, false);
    g_option_context_set_ignore_unknown_options(parser, true);
    g_option_context_add_main_entries(parser, options, NULL);

    g_auto(GStrv) words = split_glued_values(arguments, options);
    if (!g_option_context_parse_strv(parser, &words, error))
        return STATUS_BAD_INPUT;
    if (wants_help) {
        g_autofree char *help = g_option_context_get_help(parser, true, NULL);
        printf("%s\n", g_strchomp(help));
        return STATUS_RIGHT;
    }

    char **operands = words + 1;
    if (!keep_operands(operands, options, error) || !check_file_names(options, error))
        return STATUS_BAD_INPUT;
    int count = (int)g_strv_length(operands);
    if (count < command->least_operands || count > command->most_operands)
        return usage_error(error, "too %s operands\nusage: %s [OPTION...] %s",
                           count < command->least_operands ? "few" : "many", program,
                           command->operands ? command->operands : "");
    return command->run(operands, error);
}

static enum exit_status dispatch(char **arguments, GError **error)
{
    const char *first = arguments[0];
    if (!first) {
        print_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    if (g_str_equal(first, "--version")) {
        puts("ptosim " PTOSIM_VERSION);
        return STATUS_RIGHT;
    }
    wants_help = g_strv_contains((const char *const[]){"help", "--help", "-h", NULL}, first);
    if (wants_help && !*++arguments) {
        print_overview(stdout);
        return STATUS_RIGHT;
    }
    /* This chooses the CPU level, for every command. */
    if (!host_read_environment(&(struct machine_options){0}, error))
        return STATUS_BAD_INPUT;
    const struct command *command = find_command(arguments[0], error);
    return command ? run_command(command, arguments, error) : STATUS_BAD_INPUT;
}

static void prepare_process(void)
{
    /* Past `ulimit -f` a write then fails, with a message, as on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* A file that we write must not get the number of a standard stream that is closed. */
    for (int stream = 0; stream <= fileno(stderr); stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    /* Under `ulimit -v`, each thread's own heap would take 64 MiB of it. */
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
}

enum exit_status command_main(char **arguments)
{
    prepare_process();
    g_autoptr(GError) error = NULL;
    given_arguments = arguments;
    enum exit_status status = dispatch(arguments + 1, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        usage_error(&error, "cannot write to standard output: %s", g_strerror(errno));
    if (!error)
        return status;
    terminal_paint(stderr, COLOUR_RED, "error: ");
    fprintf(stderr, "%s\n", error->message);
    return STATUS_BAD_INPUT;
}
