#include "sim/check/hazard.h"

#include "sim/check/block.h"
#include "sim/check/explain.h"

/* Returns false if the present record has had this report. */
static bool note_once(struct checked_block *block, const struct site *site, int what)
{
    for (int i = 0; i < block->noted_count; i++)
        if (block->noted[i].site == site && block->noted[i].what == what)
            return false;
    int i = block->noted_count < MAX_NOTED ? block->noted_count++ : MAX_NOTED - 1;
    block->noted[i].site = site;
    block->noted[i].what = what;
    return true;
}

/* Whether the access that runs now was held back, and the kernel issued the other after it. Only a
 * flag in the order of issue can be added to the source, so the two then change places. */
static bool was_overtaken(const struct checked_block *block, const struct stamp *earlier,
                          const struct stamp *later)
{
    return stamps_share_core(earlier, later) && earlier->lane != later->lane &&
           order_was_overtaken(&block->order, earlier->lane, earlier->epoch);
}

static void report(struct checked_block *block, struct finding finding, const struct trail *earlier,
                   const struct trail *later, bool turned)
{
    enum fault_code code = finding.hazard == HAZARD_RACE ? FAULT_RACE : FAULT_CACHE;
    if (!note_once(block, earlier->stamp.site, 2 * (int)code + (int)finding.severity))
        return;

    /* The cache acts at a flush, but the reader or the tile's store is what came too early. */
    turned |= later->stamp.use >= USE_DIRTY && earlier->stamp.use < USE_DIRTY;
    const struct site *sites[] = {later->stamp.site, earlier->stamp.site};
    struct region earlier_bytes = trail_region(earlier);
    for (uint32_t i = 0; i < later->count; i++) {
        struct trail second = trail_part(later, i, 1);
        struct diagnostic *diagnostic =
            regions_meet(&second.first, &earlier_bytes)
                ? diagnostics_report(block->diagnostics, code, finding.severity, sites[turned],
                                     sites[!turned])
                : NULL;
        if (!diagnostic)
            continue;
        struct trail first = trail_first_meeting(earlier, &second.first);
        finding.earlier = turned ? second.stamp : first.stamp;
        finding.later = turned ? first.stamp : second.stamp;
        finding.bytes = regions_overlap(&first.first, &second.first);
        explain_finding(block, &finding, diagnostic);
    }
}

static void weigh_race(struct checked_block *block, enum severity severity,
                       const struct stamp *earlier, const struct stamp *later,
                       const struct epochs *known)
{
    struct diagnostic *race =
        diagnostics_find(block->diagnostics, FAULT_RACE, severity, later->site, earlier->site);
    if (race && stamps_share_core(earlier, later))
        cures_weigh(&block->chip->cures, &block->order, race, earlier, later, known);
    else if (race)
        race->uncured++;
}

/* Up to which epoch the earlier accesses are ordered in practice, though not by any promise. */
static uint32_t doubtful_through(const struct checked_block *block, const struct stamp *earlier,
                                 const struct stamp *later, const struct epochs *known)
{
    if (stamp_is_scalar(earlier) && earlier->use == USE_READ)
        return known->of[CLOCK_ISSUED + lane_core(earlier->lane)];
    return stamps_share_lane(earlier, later) &&
                   block->rules->order[lane_pipe(later->lane)] == PIPE_DOUBTFUL
               ? UINT32_MAX
               : 0;
}

/* Moves `safe` past the stores in the later trail's way that a poll has seen. */
static uint32_t past_polled_stores(const struct checked_block *block, const struct trail *earlier,
                                   const struct trail *later, uint32_t safe)
{
    struct region bytes = trail_region(later);
    for (struct trail rest = trail_after(earlier, safe); trail_meets(&rest, &bytes);
         rest = trail_after(earlier, safe)) {
        struct stamp first = trail_first_meeting(&rest, &bytes).stamp;
        struct lone_store store = {block->launch->first_serial + first.block, first.lane,
                                   first.epoch};
        if (!order_saw_store(&block->order, store, later->stamp.lane, later->stamp.epoch))
            break;
        safe = first.epoch;
    }
    return safe;
}

bool hazard_judge(struct checked_block *block, const struct place *place,
                  const struct trail *earlier, const struct trail *later,
                  const struct epochs *known)
{
    enum hazard hazard = hazard_between(&earlier->stamp, &later->stamp);
    if (hazard == HAZARD_NONE)
        return false;

    uint32_t safe = known->of[earlier->stamp.lane];
    if (hazard == HAZARD_RACE && block->order.seen_count)
        safe = past_polled_stores(block, earlier, later, safe);
    uint32_t doubtful = safe;
    /* On the chip, a line has lost a tile's bytes even with flushes around both stores. */
    if (hazard == HAZARD_MIXED_LINE)
        safe = 0;
    else if (hazard == HAZARD_RACE)
        doubtful = MAX(safe, doubtful_through(block, &earlier->stamp, &later->stamp, known));

    struct trail unsafe = trail_after(earlier, safe);
    if (!unsafe.count)
        return false;
    struct region bytes = trail_region(later);
    struct trail wrong = trail_after(earlier, doubtful);
    bool is_error = trail_meets(&wrong, &bytes);
    if (!is_error && !trail_meets(&unsafe, &bytes))
        return false;
    enum severity severity = is_error ? SEVERITY_ERROR : SEVERITY_WARNING;
    struct stamp last = trail_part(&unsafe, unsafe.count - 1, 1).stamp;
    const struct trail *blamed = is_error ? &wrong : &unsafe;
    struct stamp first = trail_first_meeting(blamed, &bytes).stamp;
    bool turned = hazard == HAZARD_RACE && was_overtaken(block, &first, &later->stamp);
    report(block, (struct finding){hazard, severity, *place}, blamed, later, turned);
    if (turned)
        weigh_race(block, severity, &later->stamp, &first, NULL);
    else if (hazard == HAZARD_RACE)
        weigh_race(block, severity, &last, &later->stamp, known);
    return is_error;
}
