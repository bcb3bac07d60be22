/* Says where a text fails to be YAML, and why, in words for the person who typed it. */
#ifndef SIM_FILES_YAML_SYNTAX_H
#define SIM_FILES_YAML_SYNTAX_H

#include "sim/files/yaml.h"

#include <yaml.h>

#define NO_BREAK_SPACE "\u00a0"
#define NO_BREAK_ADVICE "this is a no-break space; type an ordinary one"

struct yaml_input {
    yaml_parser_t parser;
    const char *file, *bytes;
    size_t size;
    bool has_lines;
};

/* An empty node at that place. */
struct yaml_node yaml_place(const struct yaml_input *input, yaml_mark_t mark);
/* After the parser has failed. Returns false. */
bool yaml_fail_syntax(const struct yaml_input *input, GError **error);

#endif
