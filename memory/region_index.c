/* A treap sorted by pitch, column and start. Windows of one matrix have interleaved spans, so each
 * subtree is bounded in columns as well as in addresses. */
#include "memory/region_index.h"

#include <glib.h>

static uint64_t pitch_of(const struct region *region)
{
    return region->runs > 1 ? region->pitch : 0;
}

static uint64_t priority(const struct region_node *node)
{
    uint64_t mixed = node->serial * UINT64_C(0x9e3779b97f4a7c15);
    return (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

static uint64_t column_of(const struct region *region)
{
    return region->runs > 1 ? region->start % region->pitch : 0;
}

static bool comes_after(const struct region_node *a, const struct region_node *b)
{
    const struct region *x = &a->region, *y = &b->region;
    return pitch_of(x) != pitch_of(y)     ? pitch_of(x) > pitch_of(y)
           : a->column != b->column       ? a->column > b->column
           : x->start != y->start         ? x->start > y->start
           : x->run_bytes != y->run_bytes ? x->run_bytes > y->run_bytes
           : x->runs != y->runs           ? x->runs > y->runs
           : a->tag != b->tag             ? a->tag > b->tag
                                          : a->serial > b->serial;
}

static void widen(struct region_box *box, const struct region_box *other)
{
    box->low = MIN(box->low, other->low);
    box->high = MAX(box->high, other->high);
    box->pitch = box->pitch == other->pitch ? box->pitch : 0;
    box->left = MIN(box->left, other->left);
    box->right = MAX(box->right, other->right);
}

static struct region_node *fit_box(struct region_node *node)
{
    const struct region *region = &node->region;
    node->box = (struct region_box){region->start, region_end(region), pitch_of(region),
                                    node->column, node->column + region->run_bytes};
    for (int side = 0; side < 2; side++)
        if (node->child[side])
            widen(&node->box, &node->child[side]->box);
    return node;
}

/* Makes the tree's nodes the children of `pivot`. */
static void split(struct region_node *tree, const struct region_node *pivot,
                  struct region_node **before, struct region_node **after)
{
    if (!tree) {
        *before = *after = NULL;
        return;
    }
    if (comes_after(tree, pivot)) {
        split(tree->child[0], pivot, before, &tree->child[0]);
        *after = fit_box(tree);
    } else {
        split(tree->child[1], pivot, &tree->child[1], after);
        *before = fit_box(tree);
    }
}

void region_index_add(struct region_index *index, struct region_node *node)
{
    node->child[0] = node->child[1] = NULL;
    node->column = column_of(&node->region);
    node->serial = ++index->added;
    fit_box(node);

    struct region_node **link = &index->root;
    for (; *link && priority(*link) > priority(node);
         link = &(*link)->child[comes_after(node, *link)])
        widen(&(*link)->box, &node->box);
    split(*link, node, &node->child[0], &node->child[1]);
    *link = fit_box(node);
}

static struct region_node *join(struct region_node *before, struct region_node *after)
{
    if (!before || !after)
        return before ? before : after;
    if (priority(before) > priority(after)) {
        before->child[1] = join(before->child[1], after);
        return fit_box(before);
    }
    after->child[0] = join(before, after->child[0]);
    return fit_box(after);
}

static struct region_node *without(struct region_node *tree, const struct region_node *node)
{
    if (tree == node)
        return join(tree->child[0], tree->child[1]);
    int side = comes_after(node, tree);
    tree->child[side] = without(tree->child[side], node);
    return fit_box(tree);
}

void region_index_remove(struct region_index *index, struct region_node *node)
{
    index->root = without(index->root, node);
}

struct region_node *region_index_find(const struct region_index *index, const struct region *region,
                                      uint64_t tag)
{
    struct region_node sought = {.region = *region, .tag = tag, .column = column_of(region)};
    struct region_node *node = index->root;
    while (node && !(node->tag == tag && region_equal(&node->region, region)))
        node = node->child[comes_after(&sought, node)];
    return node;
}

struct search {
    const struct region *region;
    uint64_t end;
    /* The region's columns in a matrix of this pitch. */
    uint64_t pitch, left, right;
    region_visitor *visit;
    void *context;
};

static void find_columns(struct search *search, uint64_t pitch)
{
    const struct region *region = search->region;
    bool rows_line_up = region->runs == 1 || region->pitch % pitch == 0;
    search->pitch = pitch;
    search->left = region->start % pitch;
    search->right = search->left + (rows_line_up ? region->run_bytes : search->end - region->start);
}

static bool may_meet(struct search *search, const struct region_box *box)
{
    if (box->low >= search->end || box->high <= search->region->start)
        return false;
    if (!box->pitch)
        return true;
    if (search->pitch != box->pitch)
        find_columns(search, box->pitch);
    return (search->left < box->right && box->left < search->right) ||
           search->left + box->pitch < box->right || box->left + box->pitch < search->right;
}

static bool search_tree(struct search *search, struct region_node *tree)
{
    for (; tree && may_meet(search, &tree->box); tree = tree->child[1]) {
        if (!search_tree(search, tree->child[0]))
            return false;
        if (regions_meet(&tree->region, search->region) && !search->visit(tree, search->context))
            return false;
    }
    return true;
}

bool region_index_search(const struct region_index *index, const struct region *region,
                         region_visitor *visit, void *context)
{
    if (!index->root || region_is_empty(region))
        return true;
    struct search search = {region, region_end(region), .visit = visit, .context = context};
    return search_tree(&search, index->root);
}

static bool each_in_tree(struct region_node *tree, region_visitor *visit, void *context)
{
    if (!tree)
        return true;
    struct region_node *after = tree->child[1];
    return each_in_tree(tree->child[0], visit, context) && visit(tree, context) &&
           each_in_tree(after, visit, context);
}

bool region_index_each(const struct region_index *index, region_visitor *visit, void *context)
{
    return each_in_tree(index->root, visit, context);
}
