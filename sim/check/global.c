#include "sim/check/global.h"

#include "memory/defined.h"

/* Once an access is reported, the rest of a crowd on the same bytes tells little more. */
enum { MOST_JUDGED_AFTER_A_REPORT = 256 };

struct trial {
    struct checked_block *block;
    struct place place;
    struct trail later;
    const struct epochs *done;
    /* Across blocks: */
    const struct remote_clock *remote;
    struct region region;
    int judged_after_report;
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
    /* Order settles every hazard but that between a written-back line and a store. */
    unsigned shelves = ledger->shelves & rival_shelves(stamp);
    if (shelves && stamp->use != USE_WRITE_BACK)
        shelves = ledger_unsettled_shelves(ledger, shelves, &known->done);
    if (!shelves)
        return;
    struct trial trial = {
        block, {space, ledger->allocation}, trail_of(region, stamp), &known->done};
    ledger_search(ledger, region, shelves, judge_own_trail, &trial);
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

/* Halves a trail of several blocks down to those that meet the access, until one is reported. */
static bool judge_blocks(const struct trail *earlier, const struct trial *trial)
{
    struct checked_block *block = trial->block;
    if (earlier->blocks == 1)
        return earlier->stamp.block != block->index &&
               hazard_judge(block, &trial->place, earlier, &trial->later,
                            remote_epochs(trial->remote,
                                          block->launch->first_serial + earlier->stamp.block));
    uint32_t cuts[] = {0, earlier->blocks / 2, earlier->blocks};
    for (int i = 0; i < 2; i++) {
        struct trail half = trail_blocks(earlier, cuts[i], cuts[i + 1] - cuts[i]);
        struct region bytes = trail_region(&half);
        if (regions_meet(&bytes, &trial->region) && judge_blocks(&half, trial))
            return true;
    }
    return false;
}

static bool judge_foreign_trail(const struct trail *earlier, void *context)
{
    struct trial *trial = context;
    if (hazard_between(&earlier->stamp, &trial->later.stamp) != HAZARD_NONE)
        trial->judged_after_report += judge_blocks(earlier, trial);
    return trial->judged_after_report < MOST_JUDGED_AFTER_A_REPORT;
}

struct merger {
    struct checked_block *block;
    struct ledger *common;
    const struct remote_clock *remote;
};

static void publish(const struct trail *trail, void *context)
{
    const struct merger *merger = context;
    struct trial trial = {merger->block,
                          {SPACE_GM, merger->common->allocation},
                          *trail,
                          .remote = merger->remote,
                          .region = trail_region(trail)};
    if (trail->stamp.use == USE_WRITE)
        defined_mark(merger->common->allocation, &trial.region);
    merger->block->noted_count = 0;
    if (merger->block->launch->blocks > 1)
        ledger_search(merger->common, &trial.region, rival_shelves(&trail->stamp),
                      judge_foreign_trail, &trial);
}

static void merge_entry(const struct entry *entry, void *context)
{
    struct merger *merger = context;
    const struct trail *trail = &entry->trail;
    if (stamp_writes(&trail->stamp) || (merger->common->shelves & WRITING_SHELVES)) {
        struct trail news = trail_part(trail, entry->merged, trail->count - entry->merged);
        merger->remote = entry->remote;
        trail_untangle(&news, publish, merger);
    }
    bool ended = !merger->block->chip;
    ledger_adopt(merger->common, trail, ended && entry->merged == 0);
}

void check_merge_block(struct checked_launch *launch, struct checked_block *block)
{
    for (int i = 0; i < block->ledgers.count; i++) {
        struct ledger *own = block->ledgers.of[i];
        struct merger merger = {block,
                                ledgers_get(&launch->ledgers, own->allocation, launch->sealed)};
        ledger_merge(own, merge_entry, &merger);
    }
}
