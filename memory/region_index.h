/* Finds, among many regions, those that share a byte with a given one. */
#ifndef MEMORY_REGION_INDEX_H
#define MEMORY_REGION_INDEX_H

#include "memory/region.h"

/* Addresses from `low` to before `high`. Where `pitch` is not 0, only those whose remainder by it
 * lies from `left` to before `right`, which may wrap past the pitch. */
struct region_box {
    uint64_t low, high;
    uint64_t pitch, left, right;
};

/* It is a member of the caller's own struct. Only `region` and `tag` are the caller's. */
struct region_node {
    struct region region;
    uint64_t tag; /* tells nodes with equal regions apart */
    struct region_node *child[2];
    struct region_box box; /* around the node and all below it */
    uint64_t column;
    uint64_t serial;
};

/* All zeros is empty. */
struct region_index {
    struct region_node *root;
    uint64_t added;
};

/* The region is not empty. It and the tag stay as they are until the node is removed. */
void region_index_add(struct region_index *index, struct region_node *node);
void region_index_remove(struct region_index *index, struct region_node *node);
/* A node with this very region and tag, or NULL. */
struct region_node *region_index_find(const struct region_index *index, const struct region *region,
                                      uint64_t tag);

/* It returns false to stop the search, and leaves the index as it is. */
typedef bool region_visitor(struct region_node *node, void *context);

/* Visits each node that meets the region, in an order that depends on the regions and the order
 * of adding alone. Returns false if it was stopped. */
bool region_index_search(const struct region_index *index, const struct region *region,
                         region_visitor *visit, void *context);
/* Visits every node. The visitor may free its node, if the index is not used afterwards. */
bool region_index_each(const struct region_index *index, region_visitor *visit, void *context);

#endif
