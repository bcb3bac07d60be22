#include "sim/check/cures.h"

/* Whether the access comes after the wait that the mend adds. */
static bool is_held_back_by(const struct cure *cure, const struct stamp *access,
                            const struct epochs *known)
{
    const struct stamp *at = &cure->at;
    if (access->lane == at->lane)
        return access->epoch >= at->epoch;
    return known->of[stamp_is_scalar(at) ? CLOCK_ISSUED + lane_core(at->lane) : at->lane] >=
           at->epoch;
}

static bool is_complete(const struct epochs *done, const struct stamp *access)
{
    return done->of[access->lane] >= access->epoch;
}

/* The new mend takes the place of others for the same access, if it does all that they do. */
static void supersede(struct cures *cures, const struct cure *better)
{
    for (uint64_t i = 0; i < MIN(cures->count, MAX_CURES); i++) {
        struct cure *cure = &cures->latest[i];
        if (cure->diagnostic && cure->at.lane == better->at.lane &&
            cure->at.epoch == better->at.epoch && is_complete(&better->done, &cure->after)) {
            cure->diagnostic->cured = true;
            cure->diagnostic->uncured--;
            cure->diagnostic = NULL;
        }
    }
}

void cures_weigh(struct cures *cures, const struct order *order, struct diagnostic *race,
                 const struct stamp *earlier, const struct stamp *later, const struct epochs *known)
{
    struct epochs known_then = known ? *known : order_done_with(order, later->lane, later->epoch);
    for (uint64_t i = 0; i < MIN(cures->count, MAX_CURES); i++)
        if (is_complete(&cures->latest[i].done, earlier) &&
            is_held_back_by(&cures->latest[i], later, &known_then)) {
            race->cured = true;
            return;
        }
    race->uncured++;
    /* A warning may be left alone, and a unit flag orders nothing else. */
    if (race->severity == SEVERITY_WARNING || earlier->pact == PACT_UNIT_FLAG ||
        later->pact == PACT_UNIT_FLAG)
        return;
    struct cure cure = {order_done_with(order, earlier->lane, earlier->epoch), *earlier, *later,
                        race};
    for (uint64_t i = 0; i < MIN(cures->count, MAX_CURES); i++)
        if (is_held_back_by(&cures->latest[i], earlier, &cure.done))
            epochs_join(&cure.done, &cures->latest[i].done);
    if (known)
        supersede(cures, &cure);
    cures->latest[cures->count++ % MAX_CURES] = cure;
}
