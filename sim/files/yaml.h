/* YAML files as trees whose nodes know their place. Errors read "file:line:column: message". */
#ifndef SIM_FILES_YAML_H
#define SIM_FILES_YAML_H

#include "sim/files/error.h"

#include <ptosim/types.h>

/* An alias counts as all the nodes that it stands for. */
enum { YAML_MAX_BYTES = 16 << 20, YAML_MAX_DEPTH = 64, YAML_MAX_NODES = 1000000 };

/* YAML_NOTHING is an empty value, `~` or `null`. It reads as an empty list or map. */
enum yaml_kind { YAML_NOTHING, YAML_SCALAR, YAML_LIST, YAML_MAP };

/* Aliases and merge keys are resolved, and no map has the very same key twice. */
struct yaml_node {
    enum yaml_kind kind;
    const char *file;
    int line, column; /* from 1; both 0 in a setting */
    const char *name; /* for messages: the nearest key above this node */
    const char *text; /* a scalar's; "" for the other kinds */
    size_t count;
    const struct yaml_node **items; /* a list's items or a map's values, in the file's order */
    const struct yaml_node **keys;  /* a map's keys, which are scalars */
};

/* Owns its nodes and their texts. */
struct yaml_tree {
    const struct yaml_node *root;
    GPtrArray *allocations;
};

struct yaml_tree *yaml_load(const char *path, GError **error);
/* `file` names the bytes in messages. */
struct yaml_tree *yaml_parse(const char *file, const char *bytes, size_t size, GError **error);
/* Reads "key=value" as a map with one key. */
struct yaml_tree *yaml_parse_setting(const char *setting, GError **error);
void yaml_tree_free(struct yaml_tree *tree);
typedef struct yaml_tree yaml_tree; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(yaml_tree, yaml_tree_free)

/* Sets an error at a node and returns false. */
bool yaml_fail(const struct yaml_node *node, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* These two are about a key of a map. `names` ends with NULL. */
bool yaml_fail_unknown(const struct yaml_node *key, const char *text, const char *const *names,
                       GError **error);
bool yaml_fail_repeated(const struct yaml_node *key, const struct yaml_node *first, GError **error);

/* The value of a key in upper or lower case. NULL if `map` is NULL, is no map, or lacks the key. */
const struct yaml_node *yaml_find(const struct yaml_node *map, const char *key);

/* Each function below accepts a NULL node and then changes nothing. So an optional key is
 *     yaml_integer(yaml_find(map, "blocks"), 1, MAX_BLOCKS, &blocks, error) */

/* A list or a map may also be YAML_NOTHING. */
bool yaml_expect(const struct yaml_node *node, enum yaml_kind kind, GError **error);
/* Checks that `map` is a map, that its keys are among `names`, which ends with NULL, and that it
 * has the first `required` of them. */
bool yaml_check_keys(const struct yaml_node *map, const char *const *names, int required,
                     GError **error);

/* The spellings are those of sim/files/spelling.h, and both ends of a range are allowed. */
bool yaml_string(const struct yaml_node *node, const char **text, GError **error);
bool yaml_integer(const struct yaml_node *node, int64_t least, int64_t most, int64_t *value,
                  GError **error);
/* NaN passes only the range from -INFINITY to INFINITY. */
bool yaml_real(const struct yaml_node *node, double least, double most, double *value,
               GError **error);
bool yaml_bool(const struct yaml_node *node, bool *value, GError **error);
bool yaml_dtype(const struct yaml_node *node, pto_dtype *dtype, GError **error);
/* The place of the text in `names`, which ends with NULL. */
bool yaml_choice(const struct yaml_node *node, const char *const *names, int *index,
                 GError **error);
/* A path that is relative to the node's file, as one to open. The caller frees it. */
bool yaml_path(const struct yaml_node *node, char **path, GError **error);

/* Appends a text as a scalar that reads back the same, in quotes only if it needs them. */
void yaml_append_string(GString *out, const char *text);

#endif
