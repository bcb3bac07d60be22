#include "tests/check/oracle.h"

static bool same_party(const struct party *a, const struct party *b)
{
    return a->site == b->site && a->block == b->block && a->lane == b->lane &&
           a->position == b->position;
}

/* Of two blocks, either can be the later. So it can in one core, where reports follow the order of
 * issue and the oracle that of running. */
static bool may_be_turned(const struct oracle_race *race)
{
    return race->earlier.block != race->later.block ||
           (race->earlier.lane != race->later.lane &&
            lane_core(race->earlier.lane) == lane_core(race->later.lane));
}

static bool is_this_race(const struct diagnostic *report, const struct oracle_race *race)
{
    return report->severity == race->severity && report->space == race->space &&
           ((same_party(&report->at, &race->later) && same_party(&report->other, &race->earlier)) ||
            (may_be_turned(race) && same_party(&report->at, &race->earlier) &&
             same_party(&report->other, &race->later)));
}

/* On chip, the last access of a lane to some bytes stands for its earlier ones. */
static bool covers_race(const struct diagnostic *report, const struct oracle_race *race)
{
    if (report->code != FAULT_RACE || report->severity > race->severity)
        return false;
    if (report->at.site == race->later.site)
        return race->space != SPACE_GM || report->other.site == race->earlier.site;
    return may_be_turned(race) && report->other.site == race->later.site &&
           (race->space == SPACE_GM ? report->at.site == race->earlier.site
                                    : report->at.lane == race->earlier.lane);
}

static char *describe(const char *problem, enum severity severity, const struct party *a,
                      const struct party *b)
{
    return g_strdup_printf("%s: %s between %s at line %d (block %d, lane %d, position %u) and %s "
                           "at line %d (block %d, lane %d, position %u)",
                           problem, severity_name(severity), a->site->name, a->site->line,
                           (int)a->block, a->lane, a->position, b->site->name, b->site->line,
                           (int)b->block, b->lane, b->position);
}

char *oracle_disagreement(const GArray *races, const struct diagnostics *diagnostics)
{
    const struct oracle_race *first = (const struct oracle_race *)races->data;
    size_t count = diagnostics_count(diagnostics);
    for (size_t i = 0; i < count; i++) {
        const struct diagnostic *report = diagnostics_at(diagnostics, i);
        guint r = 0;
        while (r < races->len && !is_this_race(report, &first[r]))
            r++;
        if (report->code == FAULT_RACE && r == races->len)
            return describe("false alarm", report->severity, &report->other, &report->at);
    }
    for (guint r = 0; r < races->len; r++) {
        size_t i = 0;
        while (i < count && !covers_race(diagnostics_at(diagnostics, i), &first[r]))
            i++;
        if (i == count)
            return describe("miss", first[r].severity, &first[r].earlier, &first[r].later);
    }
    return NULL;
}
