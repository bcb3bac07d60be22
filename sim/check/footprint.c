#include "sim/check/footprint.h"

#include "sim/check/trail.h"

enum { WAITING_TOUCHES = 1 << 16 };

struct footprint {
    /* Reads, then writes. A search indexes them, which changes nothing that a caller sees. */
    struct trail_set *sets;
    struct trail_set storage[2];
};

struct footprint *footprint_create(void)
{
    struct footprint *footprint = g_new0(struct footprint, 1);
    footprint->sets = footprint->storage;
    footprint->sets[0].waiting_limit = footprint->sets[1].waiting_limit = WAITING_TOUCHES;
    return footprint;
}

void footprint_destroy(struct footprint *footprint)
{
    if (!footprint)
        return;
    trail_set_clear(&footprint->sets[0]);
    trail_set_clear(&footprint->sets[1]);
    g_free(footprint);
}

void footprint_add(struct footprint *footprint, const struct touch *touch)
{
    if (region_is_empty(&touch->region))
        return;
    struct stamp stamp = {.site = touch->site, .mode = (uint8_t)touch->mode};
    struct trail trail = trail_of(&touch->region, &stamp);
    trail_set_add(&footprint->sets[(touch->mode & ACCESS_WRITE) != 0], &trail);
}

static struct touch touch_of(const struct trail *trail)
{
    return (struct touch){trail->first, trail->stamp.mode, trail->stamp.site};
}

static bool each_trail(const struct footprint *footprint, trail_visitor *visit, void *context)
{
    return trail_set_each(&footprint->sets[1], visit, context) &&
           trail_set_each(&footprint->sets[0], visit, context);
}

struct listing {
    void (*visit)(const struct touch *touch, void *context);
    void *context;
};

static bool list_trail(const struct trail *trail, void *context)
{
    const struct listing *listing = context;
    struct touch touch = touch_of(trail);
    listing->visit(&touch, listing->context);
    return true;
}

void footprint_each(const struct footprint *footprint,
                    void (*visit)(const struct touch *touch, void *context), void *context)
{
    each_trail(footprint, list_trail, &(struct listing){visit, context});
}

struct clash {
    const struct footprint *footprint;
    struct touch sought, *found;
};

static bool is_harmless(const struct trail *trail, void *context)
{
    struct clash *clash = context;
    if (trail->stamp.mode & clash->sought.mode & ACCESS_ATOMIC)
        return true;
    *clash->found = touch_of(trail);
    return false;
}

static bool find_clash(struct clash *clash)
{
    struct trail_set *sets = clash->footprint->sets;
    return !trail_set_search(&sets[1], &clash->sought.region, is_harmless, clash) ||
           ((clash->sought.mode & ACCESS_WRITE) &&
            !trail_set_search(&sets[0], &clash->sought.region, is_harmless, clash));
}

bool footprint_clashes_with(const struct footprint *footprint, const struct touch *touch,
                            struct touch *found)
{
    return find_clash(&(struct clash){footprint, *touch, found});
}

static bool clashes_with_nothing(const struct trail *trail, void *context)
{
    struct clash *clash = context;
    clash->sought = touch_of(trail);
    return !find_clash(clash);
}

bool footprints_clash(const struct footprint *a, const struct footprint *b, struct touch *in_a,
                      struct touch *in_b)
{
    struct clash clash = {.footprint = b, .found = in_b};
    if (each_trail(a, clashes_with_nothing, &clash))
        return false;
    *in_a = clash.sought;
    return true;
}
