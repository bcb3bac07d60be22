/* A case file, read and checked: what to launch, on which data, and what must come out. */
#ifndef SIM_CASE_CASE_H
#define SIM_CASE_CASE_H

#include "sim/case/fill.h"
#include "sim/device/device.h"
#include "sim/files/shape.h"

#include <ptosim/compare.h>

enum { CASE_MAX_ARGUMENTS = 1024, CASE_MAX_DEFINES = 1024 };
enum { CASE_MAX_LAUNCHES = 10000, CASE_MAX_STREAMS = 256 };
/* `blocks: all`: one for each core of the kernel's kind. */
enum { ALL_BLOCKS = -1 };

/* What the command line puts in place of the file's own. Any of it may be NULL. */
struct case_overrides {
    char *device;
    char *blocks;
    char **defines;  /* NAME=VALUE */
    char **settings; /* KEY=VALUE, of the device */
};

/* A file that a tensor names. All zeros where it names none. */
struct case_path {
    const struct yaml_node *node;
    char *path;
    struct shape shape;
};

struct case_argument {
    const char *name;
    const struct yaml_node *key, *value;
    bool is_tensor; /* the rest is for tensors */
    struct shape shape;
    struct fill fill;
    GArray *listed; /* of struct number: every element, if `fill` is a list */
    struct case_path file, golden, save;
    pto_tolerance tolerance;
    bool has_tolerance;
};

struct case_launch {
    const struct yaml_node *node;
    const struct yaml_node *source, *kernel; /* `kernel` may be NULL */
    const struct yaml_node *args;            /* this launch's own; may be NULL */
    int64_t blocks;
    int stream;    /* from 0 */
    GArray *after; /* of guint: earlier launches */
};

struct case_file {
    char *path, *folder;
    struct yaml_tree *tree;
    struct device *device;
    char *chosen_device; /* in place of the case's own, or NULL */
    GPtrArray *defines;  /* NAME=VALUE, ending with NULL */
    guint own_defines;   /* the first so many are in the file */
    GArray *arguments, *launches;
    int streams;
    /* Either may be NULL; with neither, the case has no reference. */
    const struct yaml_node *reference_source, *reference_function;
    /* For `ptosim test`: the start of the traces' paths, or NULL; what the run must give; and
     * whether this device is left out. */
    char *trace;
    const char *expected;
    bool skipped;
    GPtrArray *made_nodes;
};

/* It opens the tensor files, but compiles nothing. */
struct case_file *case_load(const char *path, const struct case_overrides *overrides,
                            GError **error);
/* Takes over the tree. */
struct case_file *case_from_yaml(struct yaml_tree *tree, const struct case_overrides *overrides,
                                 GError **error);
void case_free(struct case_file *spec);
typedef struct case_file case_file; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(case_file, case_free)

static inline struct case_argument *case_argument_at(const struct case_file *spec, guint index)
{
    return &g_array_index(spec->arguments, struct case_argument, index);
}

static inline struct case_launch *case_launch_at(const struct case_file *spec, guint index)
{
    return &g_array_index(spec->launches, struct case_launch, index);
}

/* Otherwise a tensor starts undefined. */
static inline bool case_has_values(const struct case_argument *argument)
{
    return argument->file.path || argument->listed || argument->fill.kind != FILL_NONE;
}

/* A tensor is seen as rows by its last dimension. */
static inline int64_t case_cols(const struct shape *shape)
{
    return shape->rank ? shape->extents[shape->rank - 1] : 1;
}

static inline int64_t case_rows(const struct shape *shape)
{
    int64_t rows = 1;
    for (int i = 0; i + 1 < shape->rank; i++)
        rows *= shape->extents[i];
    return rows;
}

/* The index of an argument, or -1. */
int case_find_argument(const struct case_file *spec, const char *name);
/* To end a message about a name that no argument has. The caller frees it. */
char *case_argument_advice(const struct case_file *spec, const char *name);

/* A path as the case file would write it. */
const char *case_relative_path(const struct case_file *spec, const char *path);
/* Refuses to write to a file that the case reads. */
bool case_may_write(const struct case_file *spec, const char *path, GError **error);

#endif
