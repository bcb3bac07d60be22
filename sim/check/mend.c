#include "sim/check/mend.h"

static const char *pipe_of(const struct stamp *stamp)
{
    return pipe_name(lane_pipe(stamp->lane));
}

/* The lowest id that the pair has not used, so that the new flag meets no other. */
static int free_flag_id(const struct checked_block *block, int core, pto_pipe from, pto_pipe to)
{
    const struct flag_note *note = order_flag_note(&block->order, core, from, to);
    for (int id = 0; note && id < MIN(block->rules->flag_ids, 32); id++)
        if (!(note->ids >> id & 1))
            return id;
    return 0;
}

static char *mend_within_core(const struct checked_block *block, const struct finding *race)
{
    int core = lane_core(race->later.lane), line = race->later.site->line;
    pto_pipe from = lane_pipe(race->earlier.lane), to = lane_pipe(race->later.lane);
    if (from == to)
        return g_strdup_printf("add pipe_barrier(PIPE_%s); before line %d", pipe_name(to), line);
    if ((race->earlier.pact == PACT_UNIT_FLAG) != (race->later.pact == PACT_UNIT_FLAG) &&
        (1U << from | 1U << to) == (1U << PIPE_M | 1U << PIPE_FIX))
        return g_strdup_printf("the unit flag orders only instructions that use it: give line %d "
                               "PTO_PHASE_PARTIAL or PTO_PHASE_FINAL too",
                               (race->later.pact ? &race->earlier : &race->later)->site->line);
    if (!core_has_flags(block->launch->kind, core, from, to))
        return g_strdup_printf("add pipe_barrier(PIPE_ALL); before line %d: a cube core has no "
                               "flags from %s to %s",
                               line, pipe_name(from), pipe_name(to));

    g_autofree char *flag = g_strdup_printf("(PIPE_%s, PIPE_%s, EVENT_ID%d);", pipe_name(from),
                                            pipe_name(to), free_flag_id(block, core, from, to));
    return g_strdup_printf("add set_flag%s wait_flag%s before line %d", flag, flag, line);
}

/* A cross-core flag names no scalar pipe. A barrier stands in for one on either side. */
static char *cross_flag_between(const struct stamp *earlier, const struct stamp *later)
{
    bool pair = lane_core(earlier->lane) && lane_core(later->lane);
    const char *mode = pair ? "PTO_CROSS_PAIR" : "PTO_CROSS_BLOCK";
    const char *drain = "pipe_barrier(PIPE_ALL); ";
    const char *lag = later->execution > earlier->execution
                          ? ", and only the turn that comes back to these bytes waits"
                          : "";
    return g_strdup_printf(
        "add %sset_cross_flag(PIPE_%s, %s, id); after line %d, and wait_cross_flag(PIPE_%s, %s, "
        "id); %sbefore line %d, with an unused id; both vector cores must %s%s",
        stamp_is_scalar(earlier) ? drain : "", stamp_is_scalar(earlier) ? "MTE3" : pipe_of(earlier),
        mode, earlier->site->line, stamp_is_scalar(later) ? "MTE2" : pipe_of(later), mode,
        stamp_is_scalar(later) ? drain : "", later->site->line,
        pair                       ? "set and wait"
        : lane_core(earlier->lane) ? "set"
                                   : "wait",
        lag);
}

/* A core that nothing holds back runs ahead, and its later turns seem to come first. */
static char *mend_across_cores(const struct checked_block *block, const struct finding *race)
{
    const struct stamp *earlier = &race->earlier, *later = &race->later;
    char *forth = cross_flag_between(earlier, later);
    if (earlier->execution <= later->execution ||
        !block->order.lane[later->lane].clock.done.of[earlier->lane])
        return forth;
    g_autofree char *otherwise = forth, *back = cross_flag_between(later, earlier);
    return g_strdup_printf("if line %d has got ahead, %s; or else %s", earlier->site->line, back,
                           otherwise);
}

static char *mend_across_blocks(const struct finding *race)
{
    bool both_write = stamp_writes(&race->earlier) && stamp_writes(&race->later);
    bool both_tiles = !stamp_is_scalar(&race->earlier) && !stamp_is_scalar(&race->later);
    return g_strdup_printf("give each block its own bytes, %sor add SYNCALL(); between the two",
                           both_write && both_tiles ? "store both with PTO_ATOMIC_ADD, " : "");
}

static char *mend_order(const struct checked_block *block, const struct finding *race)
{
    if (race->earlier.block != race->later.block)
        return mend_across_blocks(race);
    return stamps_share_core(&race->earlier, &race->later) ? mend_within_core(block, race)
                                                           : mend_across_cores(block, race);
}

/* A scalar read that another core's write meets again and again is most likely a spin. */
static const struct stamp *spinning_reader(const struct finding *race)
{
    const struct stamp *reader = stamp_writes(&race->later) ? &race->earlier : &race->later;
    return race->place.space == SPACE_GM && !stamps_share_core(&race->earlier, &race->later) &&
                   stamp_is_scalar(reader) && !stamp_writes(reader) && reader->execution > 1
               ? reader
               : NULL;
}

char *mend_race(const struct checked_block *block, const struct finding *race)
{
    char *mend = mend_order(block, race);
    const struct stamp *reader = spinning_reader(race);
    if (!reader)
        return mend;
    g_autofree char *otherwise = mend;
    return g_strdup_printf("if line %d waits for that write, read with pto_poll; or else %s",
                           reader->site->line, otherwise);
}

static bool is_set_after(const struct flag_note *note, const struct stamp *stamp)
{
    return note && note->epoch[lane_pipe(stamp->lane)] >= stamp->epoch;
}

/* How much a flag from `a` to `b` resembles the one that is needed. */
static int likeness(pto_pipe a, pto_pipe b, pto_pipe from, pto_pipe to)
{
    return a == to && b == from ? 4 : b == to ? 3 : a == from ? 2 : 1;
}

/* Whether nothing that has run so far needs the flag from `a` to `b`, once the race is mended. */
static bool is_idle(const struct order *order, const struct flag_note *note, pto_pipe a, pto_pipe b,
                    const struct finding *race)
{
    int core = lane_core(race->later.lane);
    uint32_t work_since = order->epoch[lane_of(core, b)] - note->epoch[b];
    if (b != lane_pipe(race->later.lane))
        return work_since == 0;
    struct epochs done = order_done_with(order, race->earlier.lane, race->earlier.epoch);
    return work_since <= 1 && done.of[lane_of(core, a)] >= note->epoch[a];
}

static char *find_wrong_pipes(const struct order *order, const struct finding *race)
{
    pto_pipe from = lane_pipe(race->earlier.lane), to = lane_pipe(race->later.lane);
    char *found = NULL;
    int best = 0;
    for (pto_pipe a = 0; a < PIPE_ALL; a++)
        for (pto_pipe b = 0; b < PIPE_ALL; b++) {
            const struct flag_note *note =
                order_flag_note(order, lane_core(race->later.lane), a, b);
            if (!is_set_after(note, &race->earlier) || !note->awaited || (a == from && b == to) ||
                likeness(a, b, from, to) <= best || !is_idle(order, note, a, b, race))
                continue;
            best = likeness(a, b, from, to);
            g_free(found);
            found = g_strdup_printf(
                "  unless later work needs it, the flag at line %d is between the "
                "wrong pipes: it goes from %s to %s, not from %s to %s\n",
                note->site->line, pipe_name(a), pipe_name(b), pipe_name(from), pipe_name(to));
        }
    return found;
}

static char *find_overtaken_set(const struct checked_block *block, const struct stamp *earlier)
{
    const struct overtaking *sets = &block->overtaken[lane_core(earlier->lane)];
    if (earlier->block != block->index || earlier->lane != sets->lane ||
        earlier->epoch > sets->epoch)
        return NULL;
    return g_strdup_printf(
        "  lines %d and %d set one flag from different pipes, and either set may arrive first\n",
        sets->first->line, sets->second->line);
}

char *mend_near_miss(const struct checked_block *block, const struct finding *race)
{
    pto_pipe from = lane_pipe(race->earlier.lane), to = lane_pipe(race->later.lane);
    if (!stamps_share_core(&race->earlier, &race->later))
        return find_overtaken_set(block, &race->earlier);
    if (from == to)
        return NULL;
    const struct flag_note *note =
        order_flag_note(&block->order, lane_core(race->later.lane), from, to);
    if (is_set_after(note, &race->earlier))
        return g_strdup_printf("  line %d sets EVENT_ID%d from %s to %s in time, but %s has not "
                               "waited for that set\n",
                               note->site->line, note->id, pipe_name(from), pipe_name(to),
                               pipe_name(to));
    char *wrong = find_wrong_pipes(&block->order, race);
    if (!note || (wrong && note->epoch[from] + 1 < race->earlier.epoch))
        return wrong;
    g_free(wrong);
    return g_strdup_printf("  the last flag from %s to %s was set at line %d, before that %s\n",
                           pipe_name(from), pipe_name(to), note->site->line,
                           race->earlier.site->name);
}
