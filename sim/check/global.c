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
    unsigned shelves = ledger_unsettled_shelves(ledger, stamp, &known->done);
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
    /* In work that is done in place, the last is this very block, and the only one that is met. */
    bool ends_here = earlier->stamp.block + earlier->blocks - 1 == block->index;
    uint32_t cuts[] = {0, ends_here ? earlier->blocks - 1 : earlier->blocks / 2, earlier->blocks};
    for (int i = 0; i < 2; i++) {
        struct trail half = trail_blocks(earlier, cuts[i], cuts[i + 1] - cuts[i]);
        if (trail_meets(&half, &trial->region) && judge_blocks(&half, trial))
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
};

static void publish(const struct merger *merger, const struct trail *trail,
                    const struct remote_clock *remote)
{
    struct ledger *common = merger->common;
    struct region region = trail_region(trail);
    unsigned shelves = rival_shelves(&trail->stamp);
    /* No store has met bytes that were undefined, so a new output is never searched. */
    if (trail->stamp.use == USE_WRITE && defined_mark(common->allocation, &region))
        shelves &= ~STORE_SHELVES;
    if (!(shelves & common->shelves) || merger->block->launch->blocks == 1)
        return;
    struct trial trial = {
        merger->block, {SPACE_GM, common->allocation}, *trail, .remote = remote, .region = region};
    merger->block->noted_count = 0;
    ledger_search(common, &region, shelves, judge_foreign_trail, &trial);
}

static void merge_entry(const struct entry *entry, void *context)
{
    struct merger *merger = context;
    const struct trail *trail = &entry->trail;
    if (stamp_writes(&trail->stamp) || (merger->common->shelves & WRITING_SHELVES)) {
        struct trail news = trail_part(trail, entry->merged, trail->count - entry->merged);
        for (uint32_t i = 0; i < trail_strands(&news); i++) {
            struct trail strand;
            trail_take_strand(&strand, &news, i);
            publish(merger, &strand, entry->remote);
        }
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
