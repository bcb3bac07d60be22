#include "sim/check/footprint.h"

#include "sim/check/ledger.h"

/* A search sorts the trails, which changes nothing that a caller sees. */
struct footprint {
    struct ledgers ledgers;
    struct ledger *added; /* NULL until footprint_add */
};

struct footprint *footprint_create(void)
{
    return g_new0(struct footprint, 1);
}

struct footprint *footprint_of_ledgers(struct ledgers *ledgers)
{
    struct footprint *footprint = footprint_create();
    for (int i = 0; i < ledgers->count; i++)
        ledger_detach(ledgers->of[i]);
    footprint->ledgers = *ledgers;
    *ledgers = (struct ledgers){0};
    return footprint;
}

void footprint_destroy(struct footprint *footprint)
{
    if (footprint)
        ledgers_free(&footprint->ledgers);
    g_free(footprint);
}

static struct stamp stamp_of(const struct touch *touch)
{
    return (struct stamp){.site = touch->site,
                          .use = touch->mode & ACCESS_WRITE ? USE_WRITE : USE_READ,
                          .mode = (uint8_t)touch->mode};
}

void footprint_add(struct footprint *footprint, const struct touch *touch)
{
    if (region_is_empty(&touch->region))
        return;
    if (!footprint->added)
        footprint->added = ledgers_add(&footprint->ledgers, NULL, NULL);
    struct stamp stamp = stamp_of(touch);
    struct trail trail = trail_of(&touch->region, &stamp);
    ledger_adopt(footprint->added, &trail, false);
}

/* What the scalar cache does is a matter inside a launch. */
static bool is_touch(const struct trail *trail)
{
    return trail->stamp.use == USE_READ || trail->stamp.use == USE_WRITE;
}

static struct touch touch_of(const struct trail *trail)
{
    return (struct touch){trail_region(trail), trail->stamp.mode, trail->stamp.site};
}

static bool each_trail(const struct footprint *footprint, trail_visitor *visit, void *context)
{
    for (int i = 0; i < footprint->ledgers.count; i++)
        if (!ledger_each(footprint->ledgers.of[i], visit, context))
            return false;
    return true;
}

struct listing {
    void (*visit)(const struct touch *touch, void *context);
    void *context;
};

static bool list_trail(const struct trail *trail, void *context)
{
    const struct listing *listing = context;
    struct touch touch = touch_of(trail);
    if (is_touch(trail))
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
    if (!is_touch(trail) || (trail->stamp.mode & clash->sought.mode & ACCESS_ATOMIC))
        return true;
    *clash->found = touch_of(trail);
    return false;
}

static bool find_clash(struct clash *clash)
{
    const struct ledgers *ledgers = &clash->footprint->ledgers;
    struct stamp stamp = stamp_of(&clash->sought);
    for (int i = 0; i < ledgers->count; i++)
        if (ledger_may_hold(ledgers->of[i], &clash->sought.region) &&
            !ledger_search(ledgers->of[i], &clash->sought.region, rival_shelves(&stamp),
                           is_harmless, clash))
            return true;
    return false;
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
    return !is_touch(trail) || !find_clash(clash);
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
