#include "sim/check/order.h"

#include "sim/record/signal.h"

/* An event needs what its lane knew at its instruction. A lane keeps its first clocks, for events
 * from before a loop, and its latest ones. An event between the two gets the oldest of the latest,
 * which can hide a race but never invents one. */
enum { FIRST_PASTS = 64, LATEST_PASTS = 256, PAST_ROOM = FIRST_PASTS + LATEST_PASTS };

static struct past *past_at(const struct lane_order *lane, uint32_t number)
{
    return &lane->past[number < FIRST_PASTS ? number
                                            : FIRST_PASTS + (number - FIRST_PASTS) % LATEST_PASTS];
}

void order_open(struct order *order, pto_kernel_kind kind, uint64_t block)
{
    order->kind = kind;
    order->block = block;
}

void moment_release(struct moment *moment)
{
    if (!moment || --moment->holders > 0)
        return;
    remote_release(moment->clock.remote);
    g_free(moment);
}

static void close_lane(struct lane_order *lane)
{
    for (uint32_t i = lane->deferred_next; i < lane->deferred_count; i++)
        moment_release(lane->deferred[i].moment);
    /* What a lane knows only grows, so without a remote clock now it never had one. */
    for (uint32_t i = 0; lane->clock.remote && i < MIN(lane->past_count, PAST_ROOM); i++)
        remote_release(lane->past[i].clock.remote);
    clock_clear(&lane->clock);
    lane->heard = lane->past_count = lane->deferred_next = lane->deferred_count = 0;
    lane->issued_at = 0;
    lane->changed = false;
}

void order_close(struct order *order)
{
    for (int core = 0; core < block_cores(order->kind); core++) {
        for (unsigned pipes = core_pipes(order->kind, core); pipes; pipes &= pipes - 1)
            close_lane(&order->lane[lane_of(core, (pto_pipe)__builtin_ctz(pipes))]);
        struct core_order *state = &order->core[core];
        g_clear_pointer(&state->moment, moment_release);
        state->noted = state->news = state->scalar_position = 0;
    }
    g_clear_pointer(&order->running.moment, moment_release);
    memset(order->epoch, 0, sizeof order->epoch);
    order->signals_others = false;
    order->seen_count = 0;
}

void order_free(struct order *order)
{
    g_free(order->seen);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        g_free(order->lane[lane].past);
        g_free(order->lane[lane].deferred);
    }
}

/* ---- Issue ---- */

struct moment *order_moment(struct order *order, int core)
{
    struct moment **moment = &order->core[core].moment;
    if (!*moment) {
        *moment = g_new(struct moment, 1);
        **moment = (struct moment){1, order->lane[lane_of(core, PIPE_S)].clock};
        remote_hold((*moment)->clock.remote);
    }
    (*moment)->holders++;
    return *moment;
}

static void make_deferred_room(struct lane_order *lane)
{
    uint32_t left = lane->deferred_count - lane->deferred_next;
    if (2 * left >= lane->deferred_room) {
        lane->deferred_room = MAX(2 * lane->deferred_room, 16);
        lane->deferred = g_renew(struct deferral, lane->deferred, lane->deferred_room);
    }
    memmove(lane->deferred, lane->deferred + lane->deferred_next, left * sizeof *lane->deferred);
    lane->deferred_next = 0;
    lane->deferred_count = left;
}

void order_defer(struct order *order, int lane)
{
    struct lane_order *state = &order->lane[lane];
    if (state->deferred_count == state->deferred_room)
        make_deferred_room(state);
    /* The epoch is for a scalar phase, in case the record has one. */
    state->deferred[state->deferred_count++] = (struct deferral){
        order_moment(order, lane_core(lane)), order_tick_scalar(order, lane_core(lane))};
}

void order_hear(struct order *order, int lane)
{
    struct lane_order *state = &order->lane[lane];
    int core = lane_core(lane), scalar = scalar_lane(lane);
    g_clear_pointer(&order->running.moment, moment_release);

    if (state->deferred_count) {
        order->running = state->deferred[state->deferred_next++];
        if (state->deferred_next == state->deferred_count)
            state->deferred_next = state->deferred_count = 0;
    } else {
        order->running.scalar_epoch = order->epoch[scalar];
        state->heard = order->core[core].news;
    }
    if (lane == scalar)
        return;
    clock_join(&state->clock,
               order->running.moment ? &order->running.moment->clock : &order->lane[scalar].clock);
    uint32_t *issued = &state->clock.done.of[CLOCK_ISSUED + core];
    *issued = MAX(*issued, order->running.scalar_epoch);
    state->issued_at = order->running.scalar_epoch;
    state->changed = true;
}

uint32_t order_scalar_phase(struct order *order, int lane, const struct clock **known)
{
    int scalar = scalar_lane(lane);
    const struct moment *moment = order->running.moment;
    uint32_t epoch =
        moment ? order->running.scalar_epoch : order_tick_scalar(order, lane_core(lane));
    *known = moment ? &moment->clock : &order->lane[scalar].clock;
    if (lane != scalar) {
        uint32_t *done = &order->lane[lane].clock.done.of[scalar];
        *done = MAX(*done, epoch);
        order->lane[lane].changed = true;
    }
    return epoch;
}

/* ---- Events ---- */

void order_remember(struct order *order, int lane)
{
    struct lane_order *state = &order->lane[lane];
    if (!state->past)
        state->past = g_new(struct past, PAST_ROOM);
    struct past *past = past_at(state, state->past_count);
    if (state->past_count++ < PAST_ROOM)
        past->clock.remote = NULL;
    clock_copy(&past->clock, &state->clock);
    past->position = order->epoch[lane];
    past->issued_at = state->issued_at;
    if (lane_pipe(lane) == PIPE_S) {
        past->position = ++order->core[lane_core(lane)].scalar_position;
        past->clock.done.of[lane] = order->epoch[lane];
    }
    state->changed = false;
}

/* The last clock from the position or before it, or NULL. */
static const struct past *find_past(const struct lane_order *lane, uint32_t position)
{
    uint32_t low = 0, high = lane->past_count;
    if (high && past_at(lane, high - 1)->position <= position)
        return past_at(lane, high - 1);
    if (high > PAST_ROOM) {
        if (position > past_at(lane, FIRST_PASTS - 1)->position)
            low = high - LATEST_PASTS + 1;
        else
            high = FIRST_PASTS;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (past_at(lane, middle)->position <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? past_at(lane, low - 1) : NULL;
}

struct epochs order_done_with(const struct order *order, int lane, uint32_t epoch)
{
    const struct past *past =
        lane_pipe(lane) == PIPE_S ? NULL : find_past(&order->lane[lane], epoch);
    struct epochs done = past && past->position <= epoch ? past->clock.done : (struct epochs){0};
    done.of[lane] = epoch;
    return done;
}

bool order_was_overtaken(const struct order *order, int lane, uint32_t epoch)
{
    if (!order->running.moment)
        return false;
    if (lane_pipe(lane) == PIPE_S)
        return epoch > order->running.scalar_epoch;
    const struct past *past = find_past(&order->lane[lane], epoch);
    return past && past->position <= epoch && past->issued_at >= order->running.scalar_epoch;
}

static void wait_for_event(struct order *order, struct clock *clock, pto_event event)
{
    bool scalar = lane_pipe((int)event.lane) == PIPE_S;
    if (!scalar && clock->done.of[event.lane] >= event.position)
        return;
    const struct past *past = find_past(&order->lane[event.lane], event.position);
    uint32_t own = clock->done.of[event.lane];
    if (past)
        clock_join(clock, &past->clock);
    if (!scalar)
        clock->done.of[event.lane] = MAX(own, event.position);
}

/* ---- Signals ---- */

const struct flag_note *order_flag_note(const struct order *order, int core, pto_pipe from,
                                        pto_pipe to)
{
    const struct core_order *state = &order->core[core];
    return state->noted >> (8 * from + to) & 1 ? &state->flag[from][to] : NULL;
}

static void note_flag(struct order *order, const struct record *set)
{
    int core = lane_core(set->lane);
    struct flag_note *note = &order->core[core].flag[set->from][set->to];
    note->ids =
        (order_flag_note(order, core, set->from, set->to) ? note->ids : 0) | 1U << (set->id & 31);
    note->site = set->site;
    note->id = set->id;
    note->awaited = false;
    memcpy(note->epoch, &order->epoch[lane_of(core, PIPE_S)], sizeof note->epoch);
    order->core[core].noted |= UINT64_C(1) << (8 * set->from + set->to);
}

static void run_set(struct order *order, const struct record *record)
{
    int lane = record->lane;
    struct clock *clock = &record->signal->clock;
    if (record->signal->shared) {
        order->signals_others = true;
        if (clock->block && clock->block != order->block) {
            remote_learn(&clock->remote, clock->block, &clock->done);
            clock->done = (struct epochs){0};
        }
        clock->block = order->block;
    }
    if (record->signal->sets == 1)
        clock_copy(clock, &order->lane[lane].clock);
    else
        clock_join(clock, &order->lane[lane].clock);

    /* A poll that sees a store learns nothing of the lane's other stores, so it can be said to
     * know the lane's last epoch only if all before that one are complete. */
    if (record->origin != SYNC_MAILBOX || lane_pipe(lane) == PIPE_S ||
        clock->done.of[lane] + 1 == order->epoch[lane])
        clock->done.of[lane] = order->epoch[lane];
    if (record->origin == SYNC_MAILBOX)
        record->signal->store =
            (struct lone_store){clock->done.of[lane] < order->epoch[lane] ? order->block : 0,
                                (uint32_t)lane, order->epoch[lane]};
    if (record->origin == SYNC_FLAG)
        note_flag(order, record);
}

/* Waits between blocks run on one thread, and may tidy the signal for those that follow. */
static void wait_for_other_blocks(struct order *order, struct clock *clock, struct clock *signal)
{
    if (signal->block) {
        remote_learn(&signal->remote, signal->block, &signal->done);
        signal->done = (struct epochs){0};
        signal->block = 0;
    }
    remote_join(&clock->remote, signal->remote);
    epochs_join(&clock->done, remote_epochs(signal->remote, order->block));
}

static void see_store(struct order *order, int core, struct lone_store store)
{
    if (!order->seen)
        order->seen = g_new(struct seen_store, SEEN_STORES);
    struct seen_store *seen = &order->seen[order->seen_count++ % SEEN_STORES];
    seen->store = store;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        uint32_t held = order->lane[lane].deferred_count - order->lane[lane].deferred_next;
        seen->issued[lane] = lane_core(lane) == core ? order->epoch[lane] + held : UINT32_MAX;
    }
}

bool order_saw_store(const struct order *order, struct lone_store store, int lane, uint32_t epoch)
{
    for (uint64_t i = 0; i < MIN(order->seen_count, SEEN_STORES); i++)
        if (memcmp(&order->seen[i].store, &store, sizeof store) == 0 &&
            order->seen[i].issued[lane] < epoch)
            return true;
    return false;
}

static void run_wait(struct order *order, struct clock *clock, const struct record *record)
{
    if (record->signal->shared)
        wait_for_other_blocks(order, clock, &record->signal->clock);
    else
        clock_join(clock, &record->signal->clock);
    if (record->origin == SYNC_MAILBOX && record->signal->store.block)
        see_store(order, lane_core(record->lane), record->signal->store);
    if (record->origin == SYNC_FLAG)
        order->core[lane_core(record->lane)].flag[record->from][record->to].awaited = true;
}

static void wait_for_all_lanes(struct order *order, struct clock *clock, int core)
{
    for (unsigned pipes = core_pipes(order->kind, core); pipes; pipes &= pipes - 1) {
        int lane = lane_of(core, (pto_pipe)__builtin_ctz(pipes));
        if (lane_pipe(lane) != PIPE_S)
            clock_join(clock, &order->lane[lane].clock);
        clock->done.of[lane] = order->epoch[lane];
    }
}

void order_synchronise(struct order *order, const struct record *record)
{
    int lane = record->lane;
    struct lane_order *state = &order->lane[lane];
    order_begin(order, lane);
    if (record->origin == SYNC_UNIT_FLAG)
        return;

    switch (record->kind) {
    case RECORD_SET:
        run_set(order, record);
        return;
    case RECORD_BARRIER:
        if (lane_pipe(lane) != PIPE_S)
            state->clock.done.of[lane] = order->epoch[lane];
        return;
    case RECORD_WAIT:
        run_wait(order, &state->clock, record);
        break;
    case RECORD_WAIT_EVENT:
        wait_for_event(order, &state->clock, record->event);
        break;
    default:
        wait_for_all_lanes(order, &state->clock, lane_core(lane));
        break;
    }
    state->changed = true;
    if (lane_pipe(lane) == PIPE_S) {
        struct core_order *core = &order->core[lane_core(lane)];
        core->news++;
        g_clear_pointer(&core->moment, moment_release);
    }
}
