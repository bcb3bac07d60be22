/* The subcommands of ptosim. Each is a file in this folder that ends with a COMMAND. */
#ifndef SIM_CLI_COMMAND_H
#define SIM_CLI_COMMAND_H

#include <glib.h>
#include <stdbool.h>

enum exit_status { STATUS_RIGHT, STATUS_DIFFERENT, STATUS_BAD_INPUT, STATUS_FAULT };

struct command {
    const char *name;
    const char *operands; /* as the usage line shows them: "OLD NEW" */
    int least_operands, most_operands;
    const char *summary; /* one line */
    const char *details; /* the end of its help: examples; may be NULL */
    /* Each list ends with {0}, or is NULL. Text options are G_OPTION_ARG_FILENAME, the one kind
     * that takes any bytes in any locale. */
    const GOptionEntry *options, *shared_options;
    /* `operands` ends with NULL. An error is printed for it, and makes STATUS_BAD_INPUT. */
    enum exit_status (*run)(char **operands, GError **error);
};

/* COMMAND(diff, .operands = "OLD NEW", ...); */
#define COMMAND(command_name, ...) \
    static const struct command command_##command_name; \
    __attribute__((constructor)) static void register_##command_name(void) \
    { \
        command_register(&command_##command_name); \
    } \
    static const struct command command_##command_name = {.name = #command_name, __VA_ARGS__}

void command_register(const struct command *command);

/* Runs a command line, and returns its exit status. */
enum exit_status command_main(char **arguments);
/* What command_main was given, for a command that starts itself again. */
char **command_arguments(void);

/* Sets an error about the command line. Returns STATUS_BAD_INPUT. */
enum exit_status usage_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
