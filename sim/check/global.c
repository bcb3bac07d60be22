#include "sim/check/global.h"

#include "memory/defined.h"

struct ledger *global_open_ledger(struct checked_block *block, struct allocation *allocation)
{
    if (block->ledger_count == block->ledger_room) {
        block->ledgers = g_renew(struct ledger *, block->ledgers, ++block->ledger_room);
        block->ledgers[block->ledger_count] = g_new0(struct ledger, 1);
    }
    struct ledger *ledger = block->ledgers[block->ledger_count++];
    ledger_open(ledger, allocation);
    return ledger;
}

struct trial {
    struct checked_block *block;
    struct place place;
    struct trail later;
    const struct epochs *done;
    const struct remote_clock *remote;
};

static bool judge_own_trail(const struct trail *earlier, void *context)
{
    struct trial *trial = context;
    hazard_judge(trial->block, &trial->place, earlier, &trial->later, trial->done);
    return true;
}

void judge_by_ledger(struct checked_block *block, struct ledger *ledger, enum space space,
                     const struct region *region, const struct stamp *stamp,
                     const struct clock *known)
{
    if (!ledger->has_writes && !stamp_writes(stamp))
        return;
    struct trial trial = {
        block, {space, ledger->allocation}, trail_of(region, stamp), &known->done};
    ledger_search(ledger, region, stamp_writes(stamp), judge_own_trail, &trial);
}

void global_access(struct checked_block *block, struct allocation *allocation,
                   const struct region *region, const struct stamp *stamp,
                   const struct clock *known)
{
    struct ledger *ledger = global_ledger(block, allocation);
    block->noted_count = 0;
    judge_by_ledger(block, ledger, SPACE_GM, region, stamp, known);
    ledger_record(ledger, region, stamp, known->remote);
}

/* ---- Across blocks ---- */

static struct common_ledger *common_ledger(struct checked_launch *launch,
                                           const struct allocation *allocation)
{
    struct common_ledger **link = &launch->ledgers;
    while (*link && (*link)->allocation != allocation)
        link = &(*link)->next;
    if (!*link) {
        *link = g_new0(struct common_ledger, 1);
        (*link)->allocation = allocation;
        (*link)->set[0].sealed = (*link)->set[1].sealed = launch->sealed;
        (*link)->set[0].waiting_limit = waiting_limit_for(allocation);
    }
    return *link;
}

static bool judge_foreign_trail(const struct trail *earlier, void *context)
{
    struct trial *trial = context;
    struct checked_block *block = trial->block;
    if (earlier->stamp.block != block->index)
        hazard_judge(
            block, &trial->place, earlier, &trial->later,
            remote_epochs(trial->remote, block->launch->first_serial + earlier->stamp.block));
    return true;
}

struct merger {
    struct checked_block *block;
    struct allocation *allocation;
    struct common_ledger *common;
};

static void publish(const struct merger *merger, const struct trail *trail,
                    const struct remote_clock *remote)
{
    struct checked_block *block = merger->block;
    struct region region = trail_region(trail);
    if (trail->stamp.use == USE_WRITE)
        defined_mark(merger->allocation, &region);
    if (block->launch->blocks == 1)
        return;

    struct trial trial = {block, {SPACE_GM, merger->allocation}, *trail, .remote = remote};
    block->noted_count = 0;
    for (int writes = 1; writes >= !stamp_writes(&trail->stamp); writes--)
        trail_set_search(&merger->common->set[writes], &region, judge_foreign_trail, &trial);
}

static void merge_entry(const struct entry *entry, void *context)
{
    const struct merger *merger = context;
    const struct trail *trail = &entry->trail;
    bool writes = stamp_writes(&trail->stamp);
    if (writes || !trail_set_is_empty(&merger->common->set[1])) {
        uint32_t each = trail_is_chance(trail) ? 1 : trail->count - entry->merged;
        for (uint32_t from = entry->merged; from < trail->count; from += each) {
            struct trail part = trail_part(trail, from, each);
            publish(merger, &part, entry->remote);
        }
    }
    trail_set_add(&merger->common->set[writes], trail);
}

void check_merge_block(struct checked_launch *launch, struct checked_block *block)
{
    for (int i = 0; i < block->ledger_count; i++) {
        struct ledger *ledger = block->ledgers[i];
        struct merger merger = {block, ledger->allocation,
                                common_ledger(launch, ledger->allocation)};
        ledger_merge(ledger, merge_entry, &merger);
    }
}

static bool add_to_footprint(const struct trail *trail, void *footprint)
{
    const struct stamp *stamp = &trail->stamp;
    if (stamp->use == USE_READ || stamp->use == USE_WRITE)
        footprint_add(footprint, &(struct touch){trail_region(trail), stamp->mode, stamp->site});
    return true;
}

struct footprint *global_take_footprint(struct checked_launch *launch)
{
    struct footprint *footprint = footprint_create();
    while (launch->ledgers) {
        struct common_ledger *ledger = launch->ledgers;
        launch->ledgers = ledger->next;
        for (int writes = 0; writes < 2; writes++) {
            trail_set_each(&ledger->set[writes], add_to_footprint, footprint);
            trail_set_clear(&ledger->set[writes]);
        }
        g_free(ledger);
    }
    return footprint;
}
