#include "sim/files/yaml_syntax.h"

static const char comment_advice[] = "a comment in YAML starts with #, and JSON has none";

struct yaml_node yaml_place(const struct yaml_input *input, yaml_mark_t mark)
{
    return (struct yaml_node){.file = input->file,
                              .line = input->has_lines ? (int)mark.line + 1 : 0,
                              .column = input->has_lines ? (int)mark.column + 1 : 0,
                              .text = ""};
}

/* libyaml places a byte that it cannot decode by its offset alone. */
static yaml_mark_t mark_at_offset(const char *bytes, size_t offset)
{
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset; i++) {
        mark.line += bytes[i] == '\n';
        mark.column = bytes[i] == '\n' ? 0 : mark.column + 1;
    }
    return mark;
}

/* libyaml takes these for part of a value, and stumbles only later. Returns false if one stands
 * before the place where it did. */
static bool blame_stray_text(const struct yaml_input *input, GError **error)
{
    static const struct {
        const char *text;
        size_t offset;
        const char *advice;
    } strays[] = {{":" NO_BREAK_SPACE, 1, NO_BREAK_ADVICE},
                  {"// ", 0, comment_advice},
                  {"/* ", 0, comment_advice}};
    for (size_t i = 0; i < G_N_ELEMENTS(strays); i++) {
        const char *found =
            memmem(input->bytes, input->size, strays[i].text, strlen(strays[i].text));
        if (!found)
            continue;
        size_t offset = (size_t)(found - input->bytes) + strays[i].offset;
        yaml_mark_t mark = mark_at_offset(input->bytes, offset);
        struct yaml_node at = yaml_place(input, mark);
        bool in_comment = memchr(found + strays[i].offset - mark.column, '#', mark.column);
        if (!in_comment && mark.line <= input->parser.problem_mark.line)
            return yaml_fail(&at, error, "%s", strays[i].advice);
    }
    return true;
}

bool yaml_fail_syntax(const struct yaml_input *input, GError **error)
{
    const yaml_parser_t *parser = &input->parser;
    if (parser->error == YAML_READER_ERROR) {
        struct yaml_node at =
            yaml_place(input, mark_at_offset(input->bytes, parser->problem_offset));
        return yaml_fail(&at, error, "this is not UTF-8 text (%s); save the file as UTF-8",
                         parser->problem);
    }
    if (!blame_stray_text(input, error))
        return false;
    struct yaml_node at = yaml_place(input, parser->problem_mark);
    if (parser->buffer.pointer && *parser->buffer.pointer == '`')
        return yaml_fail(&at, error, "YAML allows no backtick here; remove any ``` lines");
    if (parser->buffer.pointer && *parser->buffer.pointer == '\t')
        return yaml_fail(&at, error, "YAML allows no tab here; indent with spaces");
    if (parser->problem && g_str_has_prefix(parser->problem, "mapping values are not allowed") &&
        input->has_lines)
        return yaml_fail(&at, error,
                         "a key cannot start here; check its indent, and that the line before is "
                         "`key: value` with a space after the colon");
    if (parser->context && input->has_lines)
        return yaml_fail(&at, error, "%s %s that starts on line %zu", parser->problem,
                         parser->context, parser->context_mark.line + 1);
    return yaml_fail(&at, error, "%s", parser->problem ? parser->problem : "out of memory");
}
