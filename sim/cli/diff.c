#include "sim/cli/command.h"
#include "sim/trace/trace.h"

#include <stdio.h>

static enum exit_status diff(char **operands, GError **error)
{
    struct trace *old = trace_load(operands[0], error);
    struct trace *new = old ? trace_load(operands[1], error) : NULL;
    enum exit_status status = STATUS_BAD_INPUT;
    if (new) {
        g_autoptr(GString) text = g_string_new(NULL);
        status = trace_diff(text, old, new) ? STATUS_DIFFERENT : STATUS_RIGHT;
        printf("%s%s", status == STATUS_RIGHT ? "the traces match\n" : "", text->str);
    }
    trace_free(old);
    trace_free(new);
    return status;
}

COMMAND(diff, .operands = "OLD NEW", .least_operands = 2, .most_operands = 2,
        .summary = "Compare two traces: outputs, cycles, and the lines that account for a change",
        .details = "Example:\n"
                   "  ptosim run case.yaml --trace old.yaml\n"
                   "  ptosim run case.yaml --trace new.yaml -D TILE_ROWS=32\n"
                   "  ptosim diff old.yaml new.yaml",
        .run = diff);
