/* The type and extents of a dense tensor, whose last dimension is the fastest. */
#ifndef SIM_FILES_SHAPE_H
#define SIM_FILES_SHAPE_H

#include "sim/files/yaml.h"

enum { SHAPE_MAX_RANK = 8 };
#define SHAPE_MAX_ELEMENTS (INT64_C(1) << 40)
#define SHAPE_LIMITS "a tensor has at most 8 dimensions and 2^40 elements"

#define DTYPE_UNKNOWN PTO_DTYPE_COUNT
enum { RANK_UNKNOWN = -1 };

struct shape {
    pto_dtype dtype;
    int rank; /* 0 for a single number */
    int64_t extents[SHAPE_MAX_RANK];
};

/* Adds a last dimension. Returns false past either limit, so the sizes below never overflow. */
bool shape_extend(struct shape *shape, int64_t extent);
/* These two set the extents: from a list or one number, and from "16,64" or "16x64". */
bool yaml_shape(const struct yaml_node *node, struct shape *shape, GError **error);
bool parse_shape(const char *text, struct shape *shape);

int64_t shape_elements(const struct shape *shape);
int64_t shape_bytes(const struct shape *shape);
/* Whether the extents are the same, leaving out those that are 1. */
bool shape_same_extents(const struct shape *a, const struct shape *b);

/* Appends "[16, 64]". */
void shape_append_extents(GString *text, const struct shape *shape);
/* "f32 [16, 64]". The caller frees it. */
char *shape_describe(const struct shape *shape);

#endif
