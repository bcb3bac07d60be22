#include "sim/check/tenants.h"

#include "sim/check/explain.h"

static uint64_t bit_of(const struct tenants *tenants, const struct tenant *tenant)
{
    return UINT64_C(1) << (tenant - tenants->each);
}

/* Its rivals no longer know who wrote their bytes last. */
static void evict(struct tenants *tenants, const struct tenant *tenant)
{
    for (uint64_t left = tenant->rivals; left; left &= left - 1) {
        struct tenant *rival = &tenants->each[__builtin_ctzll(left)];
        rival->rivals &= ~bit_of(tenants, tenant);
        rival->is_view |= rival->written_at && rival->written_at < tenant->written_at;
    }
}

__attribute__((noinline)) static struct tenant *add_tenant(struct tenants *tenants, uint64_t key,
                                                           const struct view *view)
{
    struct tenant *tenant = &tenants->each[tenants->added % MAX_TENANTS];
    tenants->key[tenants->added % MAX_TENANTS] = key;
    if (tenants->added++ >= MAX_TENANTS)
        evict(tenants, tenant);
    struct region room = view_capacity_region(view);
    *tenant = (struct tenant){view->space, {room.start, region_end(&room)}};
    for (uint64_t i = 0; i < MIN(tenants->added, MAX_TENANTS); i++) {
        struct tenant *other = &tenants->each[i];
        if (other != tenant && other->space == tenant->space &&
            other->room.start < tenant->room.end && tenant->room.start < other->room.end) {
            other->rivals |= bit_of(tenants, tenant);
            tenant->rivals |= bit_of(tenants, other);
        }
    }
    return tenant;
}

static struct tenant *find_or_add(struct tenants *tenants, uint64_t key, const struct view *view)
{
    for (uint64_t i = 0; i < MIN(tenants->added, MAX_TENANTS); i++)
        if (tenants->key[i] == key)
            return &tenants->each[i];
    return add_tenant(tenants, key, view);
}

/* NULL unless the access is to a tile that was placed by hand. */
static inline struct tenant *tenant_of(struct tenants *tenants, const struct op *op,
                                       const struct access *access)
{
    if (!(op->placed_by_hand >> access->view & 1))
        return NULL;
    uint64_t key = (uint64_t)op->placing[access->view].identity << 32 |
                   (uint64_t)access->space << 28 | (uint32_t)op->placing[access->view].offset;
    uint8_t *guess = &tenants->guess[key * UINT64_C(0x9e3779b97f4a7c15) >> 56];
    if (G_UNLIKELY(*guess >= tenants->added || tenants->key[*guess] != key))
        *guess = (uint8_t)(find_or_add(tenants, key, &op->view[access->view]) - tenants->each);
    return &tenants->each[*guess];
}

static bool lies_in(struct span inner, struct span outer)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

static struct tenant *last_to_overwrite(struct tenants *tenants, struct tenant *tenant,
                                        const struct region *read)
{
    struct tenant *last = tenant;
    for (uint64_t left = tenant->rivals; left; left &= left - 1) {
        struct tenant *rival = &tenants->each[__builtin_ctzll(left)];
        if (rival->written_at > last->written_at && regions_meet(&rival->written, read))
            last = rival;
    }
    return last == tenant ? NULL : last;
}

static bool may_be_accident(const struct tenants *tenants, const struct tenant *tenant,
                            const struct tenant *intruder)
{
    uint64_t keys = tenants->key[tenant - tenants->each] ^ tenants->key[intruder - tenants->each];
    if (keys >> 32 == 0 || intruder->is_view ||
        ((tenant->writer.mode | intruder->writer.mode) & ACCESS_CLOBBER) ||
        !regions_meet(&tenant->written, &intruder->written))
        return false;
    /* Parts are often written into a tile that was cleared. Tiles that straddle are the slots'. */
    return lies_in(tenant->room, intruder->room) ||
           (lies_in(intruder->room, tenant->room) && !tenant->is_constant);
}

/* Before the read is noted. */
static void judge_read(struct checked_block *block, struct tenant *tenant, const struct op *op,
                       const struct access *access, const struct stamp *stamp)
{
    struct tenants *tenants = &block->chip->tenants;
    if (tenant->pending.operand)
        explain_misread(block, &tenant->pending);
    tenant->pending.operand = NULL;

    struct tenant *intruder =
        tenant->is_view ? NULL : last_to_overwrite(tenants, tenant, &access->region);
    if (!intruder || !may_be_accident(tenants, tenant, intruder))
        return;
    struct misread misread = {*stamp,
                              intruder->writer,
                              op_operand_name(op, access->view),
                              tenant->space,
                              regions_overlap(&access->region, &intruder->written),
                              tenant->room,
                              intruder->room};
    bool lost_unread = !tenant->was_read && !tenant->is_constant &&
                       region_covers(&intruder->written, &tenant->written);
    if (intruder->was_read || lost_unread)
        explain_misread(block, &misread);
    else
        intruder->pending = misread;
}

void tenants_follow(struct checked_block *block, const struct record *record,
                    const struct stamp *stamp)
{
    struct tenants *tenants = &block->chip->tenants;
    const struct access *first = record->accesses, *end = first + record->access_count;
    bool reads = false;
    for (const struct access *access = first; access < end; access++) {
        if (!(access->mode & ACCESS_READ))
            continue;
        reads = true;
        struct tenant *tenant = tenant_of(tenants, record->op, access);
        if (!tenant)
            continue;
        tenant->is_view |= !tenant->written_at;
        if (G_UNLIKELY(tenant->rivals))
            judge_read(block, tenant, record->op, access, stamp);
        tenant->was_read = true;
    }
    for (const struct access *access = first; access < end; access++) {
        struct tenant *tenant = access->mode & (ACCESS_WRITE | ACCESS_CLOBBER)
                                    ? tenant_of(tenants, record->op, access)
                                    : NULL;
        if (!tenant)
            continue;
        tenant->written_at = ++tenants->writes;
        tenant->written = access->region;
        tenant->writer = *stamp;
        tenant->writer.mode = access->mode;
        tenant->is_constant = !reads;
        tenant->was_read = false;
        tenant->pending.operand = NULL;
    }
}
