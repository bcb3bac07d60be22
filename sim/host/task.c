#include "sim/host/task.h"

#include "sim/host/allocations.h"
#include "sim/host/call.h"
#include "sim/host/history.h"
#include "sim/host/watch.h"

#include <math.h>

/* Each poll in a row lasts longer than the last, so that a loop ends after few polls and
 * a single one barely moves the clock. */
#define FIRST_POLL_US 1.0
#define POLL_GROWTH 1.125

/* ---- Order ---- */

static uint64_t clock_serial(const struct stream_clock *clock, int slot)
{
    return clock && slot < clock->slots ? clock->serials[slot] : 0;
}

/* From now on the stream's tasks come after `task`. */
static void order_after(struct stream *stream, const struct task *task)
{
    int slots = (int)host.streams->len;
    struct stream_clock *clock = g_rc_box_alloc(sizeof *clock + slots * sizeof *clock->serials);
    clock->slots = slots;
    for (int slot = 0; slot < slots; slot++) {
        uint64_t known = slot == task->slot ? task->serial : clock_serial(task->clock, slot);
        clock->serials[slot] = MAX(known, clock_serial(stream->clock, slot));
    }
    g_clear_pointer(&stream->clock, g_rc_box_release);
    stream->clock = clock;
}

bool task_happens_before(const struct task *earlier, const struct task *later)
{
    if (earlier->retired_at && earlier->retired_at <= later->serial)
        return true;
    return earlier->serial <= (earlier->slot == later->slot
                                   ? later->serial
                                   : clock_serial(later->clock, earlier->slot));
}

uint64_t first_unfinished_serial(void)
{
    const struct task *first = g_queue_peek_head(&host.unfinished);
    return first ? first->serial : host.serial + 1;
}

/* ---- A task's life ---- */

struct task *task_allocate(size_t bytes, const struct task_type *type)
{
    struct task *task = g_rc_box_alloc0(bytes);
    task->type = type;
    task->site = call_site();
    task->unfinished_link.data = task;
    return task;
}

struct task *task_ref(struct task *task)
{
    return g_rc_box_acquire(task);
}

static void clear_task(void *data)
{
    struct task *task = data;
    if (task->type->clear)
        task->type->clear(task);
    g_clear_pointer(&task->clock, g_rc_box_release);
    g_clear_pointer(&task->uses, g_array_unref);
    g_clear_pointer(&task->footprint, footprint_destroy);
}

void task_unref(struct task *task)
{
    g_rc_box_release_full(task, clear_task);
}

static void try_to_start(struct stream *stream)
{
    struct task *task = stream->next ? stream->next->data : NULL;
    if (!task || task->started)
        return;
    if (task->awaited && !task->awaited->finished) {
        task->awaited->waiters = g_slist_prepend(task->awaited->waiters, stream);
        return;
    }
    g_clear_pointer(&task->awaited, task_unref);
    task->started = true;
    task->start_cycle = host_now();
    if (stream->context && stream->context->halt.code)
        task_finish(task);
    else
        task->type->start(task);
}

/* Runs between steps of the machine, never inside its callbacks. */
static void settle(void)
{
    while (host.ready.length)
        try_to_start(g_queue_pop_head(&host.ready));
    frees_collect();
}

void stream_make_room(struct stream *stream)
{
    if (stream->tasks.length >= host_device()->stream_depth)
        task_wait(g_queue_peek_head(&stream->tasks));
}

void task_queue(struct stream *stream, struct task *task)
{
    if (task->awaited)
        order_after(stream, task->awaited);
    task->stream = stream;
    task->slot = stream->slot;
    task->number = stream->number;
    task->serial = ++host.serial;
    task->clock = stream->clock ? g_rc_box_acquire(stream->clock) : NULL;
    g_queue_push_tail_link(&host.unfinished, &task->unfinished_link);
    g_queue_push_tail(&stream->tasks, task);
    if (!stream->next) {
        stream->next = stream->tasks.tail;
        g_queue_push_tail(&host.ready, stream);
        settle();
    }
}

void task_finish(struct task *task)
{
    task->finished = true;
    task->end_cycle = host_now();
    g_queue_unlink(&host.unfinished, &task->unfinished_link);
    history_add(task);

    task->stream->next = task->stream->next->next;
    g_queue_push_tail(&host.ready, task->stream);
    GSList *waiters = g_slist_reverse(g_steal_pointer(&task->waiters));
    for (; waiters; waiters = g_slist_delete_link(waiters, waiters))
        g_queue_push_tail(&host.ready, waiters->data);
}

void task_log(const struct task *task, struct logged_task entry)
{
    *(entry.blocks ? &host.log.launches : &host.log.copies) += 1;
    entry.site = task->site;
    entry.stream = task->number;
    entry.start_cycle = task->start_cycle;
    entry.end_cycle = host_now();
    if (host.log.tasks->len < MAX_LOGGED_TASKS)
        g_array_append_val(host.log.tasks, entry);
    const struct probes *probes = machine_probes(host.machine);
    for (int i = 0; i < probes->count; i++)
        if (probes->list[i]->task)
            probes->list[i]->task(probes->list[i]->context, &entry);
}

/* ---- Waiting ---- */

static void do_nothing(void *unused)
{
    (void)unused;
}

bool task_run(struct task *task, double deadline_cycle)
{
    if (!task->finished && isfinite(deadline_cycle))
        timing_call_at(machine_timing(host.machine), deadline_cycle, (struct callback){do_nothing});
    while (!task->finished && host_now() < deadline_cycle) {
        /* A wait is for an earlier task, so the oldest unfinished task is always running. */
        if (!machine_step(host.machine))
            g_assert_not_reached();
        settle();
    }
    return task->finished;
}

static void retire_through(struct stream *stream, uint64_t serial)
{
    struct task *task;
    while (stream && (task = g_queue_peek_head(&stream->tasks)) && task->serial <= serial) {
        watch_check(task);
        task->retired_at = host.serial + 1;
        task->stream = NULL;
        g_queue_push_tail_link(&host.retired, g_queue_pop_head_link(&stream->tasks));
    }
}

void task_retire(struct task *task)
{
    host.poll_cycles = 0;
    for (int slot = 0; !task->retired_at && task->clock && slot < task->clock->slots; slot++)
        if (slot != task->slot)
            retire_through(host.streams->pdata[slot], task->clock->serials[slot]);
    retire_through(task->stream, task->serial);

    struct task *oldest;
    while ((oldest = g_queue_peek_head(&host.retired)) &&
           oldest->retired_at <= first_unfinished_serial()) {
        history_remove(oldest);
        task_unref(g_queue_pop_head(&host.retired));
    }
}

void task_wait(struct task *task)
{
    if (task && task_run(task, INFINITY))
        task_retire(task);
}

bool task_poll(struct task *task)
{
    if (task->finished) {
        task_retire(task);
        return true;
    }
    host.poll_cycles = MAX(host.poll_cycles * POLL_GROWTH, FIRST_POLL_US * cycles_per_us());
    task_run(task, host_now() + host.poll_cycles);
    return false;
}

void wait_for_all_streams(void)
{
    for (guint slot = 0; slot < host.streams->len; slot++)
        if (host.streams->pdata[slot])
            task_wait(stream_last_task(host.streams->pdata[slot]));
}

aclError deadline_after(int32_t timeout_ms, double *cycle)
{
    if (timeout_ms == 0 || timeout_ms < -1)
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "a timeout is positive, or -1 for none; not %d",
                      timeout_ms);
    *cycle = timeout_ms < 0 ? INFINITY : host_now() + timeout_ms * 1e3 * cycles_per_us();
    return ACL_SUCCESS;
}

static void take_retired_failure(struct failure *failure, struct stream *stream)
{
    const struct task *unretired = stream ? g_queue_peek_head(&stream->tasks) : NULL;
    if (stream && (!unretired || stream->failure.serial < unretired->serial))
        failure_move(failure, &stream->failure);
}

void collect_failures(struct failure *into, struct stream *stream, const struct stream_clock *clock)
{
    take_retired_failure(into, stream);
    for (int slot = 0; clock && slot < clock->slots; slot++) {
        struct stream *other = host.streams->pdata[slot];
        if (other && other->failure.serial <= clock->serials[slot])
            take_retired_failure(into, other);
    }
}

aclError deliver_failure(struct failure *failure, const struct context *context)
{
    failure_move(failure, &host.failure);
    const struct failure *first = failure->code ? failure : &context->halt;
    aclError code = first->code ? fail_quietly(first->code, "%s", first->message) : ACL_SUCCESS;
    failure_clear(failure);
    return code;
}
