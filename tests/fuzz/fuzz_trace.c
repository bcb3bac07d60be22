/* A trace is refused with a message, or else it equals itself when written and read again. */
#include "sim/trace/trace.h"
#include "tests/fuzz/input.h"

static struct trace *parse(const void *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(yaml_tree) tree = yaml_parse("input", bytes, size, &error);
    struct trace *trace = tree ? trace_from_yaml(tree->root, &error) : NULL;
    g_assert(!trace != !error);
    return trace;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct trace *previous;
    struct trace *trace = parse(bytes, size);
    if (!trace)
        return 0;
    g_autoptr(GString) text = g_string_new(NULL);
    trace_format(text, trace);
    struct trace *again = parse(text->str, text->len);
    g_assert(again && !trace_diff(text, trace, again));
    trace_free(again);

    if (previous)
        trace_diff(text, previous, trace);
    trace_free(previous);
    previous = trace;
    return 0;
}
