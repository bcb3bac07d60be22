/* Tables that tie the keys of a device file to the members of a struct:
 *
 *     static const struct key path_keys[] = {
 *         KEY_REAL("bytes_per_cycle", struct path, rate, 1e-3, 1e6),
 *         KEY_REAL("latency_cycles", struct path, latency, 0, 1e6),
 *         {0}};
 *     const struct key figure_keys[] = {
 *         KEY_GROUP("load", struct figures, load, path_keys),
 *         KEY_EACH("paths", struct figures, paths, path_names, AS_GROUP(path_keys)),
 *         {0}};
 *
 * Every key is required. Both ends of a range are allowed. */
#ifndef SIM_DEVICE_KEYS_H
#define SIM_DEVICE_KEYS_H

#include "sim/files/yaml.h"

enum key_kind {
    VALUE_INTEGER, /* int64_t */
    VALUE_SIZE,    /* int64_t, shown as 192KiB */
    VALUE_REAL,    /* double */
    VALUE_BOOL,    /* bool */
    VALUE_APART,   /* an optional key that the caller reads by itself */
    VALUE_CHOICE,  /* an enum, as a place in `names` */
    VALUE_GROUP,   /* a struct, whose keys are `members` */
    /* The same, but its keys stand beside those of the table that holds it. */
    VALUE_INLINE,
    /* An array with a key for each of `names`; `members` describes one element. In a file, the key
     * `other` stands for all those that are not named, there or in a base. */
    VALUE_EACH
};

struct key {
    const char *name; /* NULL ends a table */
    size_t offset, size;
    enum key_kind kind;
    double least, most;
    const char *const *names; /* ends with NULL; "" is a place that has no name */
    const struct key *members;
};

/* Names for KEY_EACH, in the order of pto_pipe and of pto_buffer. */
extern const char *const pipe_keys[], *const buffer_keys[];

#define AS_INTEGER(low, high) .kind = VALUE_INTEGER, .least = (low), .most = (high)
#define AS_SIZE(low, high) .kind = VALUE_SIZE, .least = (low), .most = (high)
#define AS_REAL(low, high) .kind = VALUE_REAL, .least = (low), .most = (high)
#define AS_CHOICE(choices) .kind = VALUE_CHOICE, .names = (choices)
#define AS_GROUP(keys) .kind = VALUE_GROUP, .members = (keys)

#define KEY(text, type, member, ...) \
    { \
        .name = text, .offset = offsetof(type, member), .size = sizeof((type *)0)->member, \
        __VA_ARGS__ \
    }
#define KEY_INTEGER(text, type, member, low, high) KEY(text, type, member, AS_INTEGER(low, high))
#define KEY_SIZE(text, type, member, low, high) KEY(text, type, member, AS_SIZE(low, high))
#define KEY_REAL(text, type, member, low, high) KEY(text, type, member, AS_REAL(low, high))
#define KEY_BOOL(text, type, member) KEY(text, type, member, .kind = VALUE_BOOL)
#define KEY_CHOICE(text, type, member, choices) KEY(text, type, member, AS_CHOICE(choices))
#define KEY_GROUP(text, type, member, keys) KEY(text, type, member, AS_GROUP(keys))
/* A heading in the file for members that lie in the same struct as their neighbours. */
#define KEY_SECTION(text, keys) \
    { \
        .name = text, AS_GROUP(keys) \
    }
#define KEY_EACH(text, type, member, each, ...) \
    KEY(text, type, member, .kind = VALUE_EACH, .names = (each), \
        .members = &(const struct key){.size = sizeof((type *)0)->member[0], __VA_ARGS__})

/* A struct that one map after another fills in. The maps must outlive it. */
struct filling {
    const struct key *keys;
    void *object;
    GHashTable *given;
    int layer;
};

void filling_start(struct filling *filling, const struct key *keys, void *object);
/* A later map overrides an earlier one. A key may be a path with dots. */
bool filling_apply(struct filling *filling, const struct yaml_node *map, GError **error);
/* The path of the first key that no map gave, or NULL. The caller frees it. */
char *filling_missing(const struct filling *filling);
/* Refuses the value of one member, at the place that gave it or else the place that gave `other`,
 * whichever came last. The message gets the member's key in front. Returns false. */
bool filling_fail(const struct filling *filling, const void *member, const void *other,
                  GError **error, const char *format, ...) G_GNUC_PRINTF(5, 6);
void filling_finish(struct filling *filling);

/* Appends every key with its value, as YAML. */
void keys_describe(GString *text, const struct key *keys, const void *object);

#endif
