/* The readers of the parts of a case file, for case.c. Each accepts a NULL node. */
#ifndef SIM_CASE_PARTS_H
#define SIM_CASE_PARTS_H

#include "sim/case/case.h"

/* A later value of a name replaces an earlier one. */
bool read_defines(struct case_file *spec, const struct yaml_node *map, GError **error);
/* Those of the command line, which come last. */
bool add_defines(struct case_file *spec, char *const *assignments, GError **error);
/* A node like this one, with the value of each define that it or its items name. */
const struct yaml_node *with_defines(const struct case_file *spec, const struct yaml_node *node);

/* A scalar at no place in the file, such as the value of an option. */
const struct yaml_node *make_scalar(const struct case_file *spec, const char *origin,
                                    const char *name, const char *text);

/* A number that an element of this type can hold. */
bool read_number(const struct yaml_node *node, pto_dtype dtype, struct number *number,
                 GError **error);
/* The argument's shape is known by then. */
bool read_fill(const struct case_file *spec, const struct yaml_node *node,
               struct case_argument *argument, GError **error);

bool read_arguments(struct case_file *spec, const struct yaml_node *map, GError **error);
void clear_argument(void *data);

/* `blocks` is for launches that have none of their own, and `forced_blocks` for all. */
bool read_launches(struct case_file *spec, const struct yaml_node *blocks,
                   const struct yaml_node *forced_blocks, GError **error);
void clear_launch(void *launch);

#endif
