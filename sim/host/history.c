#include "sim/host/history.h"

#include "sim/host/call.h"

#include <inttypes.h>

/* Oldest first. They join the index only when a search has many to look at. */
struct uses {
    GQueue queue;
    struct region_index index;
};

/* One stream's uses of one allocation. An allocation's ledger is an array of them. */
struct shelf {
    int slot;
    struct uses reads, writes;
};

/* ---- What a task uses ---- */

void task_use(struct task *task, struct allocation *allocation, struct region region, bool writes)
{
    if (!task->uses)
        task->uses = g_array_new(false, false, sizeof(struct use));
    struct use use = {task, allocation, {region, writes ? ACCESS_WRITE : ACCESS_READ, task->site}};
    g_array_append_val(task->uses, use);
}

/* A launch has one use for what it reads of an allocation and one for what it writes. */
static void widen_use(const struct touch *touch, void *context)
{
    struct task *task = context;
    uint64_t start = touch->region.start;
    for (guint i = task_use_count(task); i-- > 0;) {
        struct use *use = task_use_at(task, i);
        if (start - use->allocation->address < use->allocation->bytes &&
            touch_writes(&use->touch) == touch_writes(touch)) {
            struct region room = region_span(use->allocation->address, use->allocation->bytes);
            use->touch.region = region_around(&use->touch.region, &touch->region, &room);
            return;
        }
    }
    task_use(task, global_at(machine_memory(host.machine), start), touch->region,
             touch_writes(touch));
}

void task_use_footprint(struct task *task, struct footprint *footprint)
{
    task->footprint = footprint;
    footprint_each(footprint, widen_use, task);
}

/* ---- Reports ---- */

static bool is_synchronous(const struct task *task)
{
    return task->number == HOST_STREAM;
}

/* "writes", or for a launch "writes (TSTORE at k.c:12)". */
static char *deed_phrase(const struct task *task, const struct touch *touch)
{
    const char *verb = touch_writes(touch) ? "writes" : "reads";
    g_autofree char *place = touch->site != task->site ? site_place(touch->site) : NULL;
    return place ? g_strdup_printf("%s (%s at %s)", verb, touch->site->name, place)
                 : g_strdup(verb);
}

static void report_clash(const struct use *earlier, const struct use *later)
{
    struct overlap overlap = regions_overlap(&earlier->touch.region, &later->touch.region);
    uint64_t base = later->allocation->address;
    bool by_host = is_synchronous(later->task);
    g_autofree char *what = allocation_phrase(later->allocation);
    g_autofree char *first = deed_phrase(earlier->task, &earlier->touch);
    g_autofree char *second = deed_phrase(later->task, &later->touch);
    g_autofree char *when =
        by_host ? g_strdup_printf("before stream %d is synchronised", earlier->task->number)
                : g_strdup_printf("on stream %d, and nothing orders it with stream %d",
                                  later->task->number, earlier->task->number);
    g_autofree char *message =
        g_strdup_printf("%s bytes %" PRIu64 " to %" PRIu64 " of %s %s", second,
                        overlap.first - base, overlap.last - base, what, when);
    g_autofree char *note = g_strdup_printf("%s %s them on stream %d", earlier->task->site->name,
                                            first, earlier->task->number);
    report(&(struct finding){
        by_host ? FAULT_HOST : FAULT_RACE, SEVERITY_ERROR, later->task->site, earlier->task->site,
        message, note,
        by_host ? "call aclrtSynchronizeStream first; a call without a stream waits for none"
                : "put aclrtRecordEvent after the first and aclrtStreamWaitEvent before the "
                  "second (in a case, `after`), or queue both on one stream"});
}

static void report_free(const struct use *use)
{
    g_autofree char *what = allocation_phrase(use->allocation);
    g_autofree char *message =
        g_strdup_printf("frees %s before stream %d has finished with it", what, use->task->number);
    g_autofree char *note = g_strdup_printf("%s %s it", use->task->site->name,
                                            touch_writes(&use->touch) ? "writes" : "reads");
    report(&(struct finding){FAULT_HOST, SEVERITY_ERROR, use->allocation->freed_at, use->task->site,
                             message, note,
                             "free it after its last use, and synchronise the stream first"});
}

/* ---- Finding clashes ---- */

/* Narrows the two to a pair of touches that clash. */
static bool find_clash(struct use *a, struct use *b)
{
    if (a->task->footprint && b->task->footprint) {
        if (b->task->compared_with == a->task->serial)
            return false;
        b->task->compared_with = a->task->serial;
        if (!footprints_clash(a->task->footprint, b->task->footprint, &a->touch, &b->touch))
            return false;
        a->allocation = b->allocation =
            global_at(machine_memory(host.machine), a->touch.region.start);
        return true;
    }
    struct use *launch = a->task->footprint ? a : b, *copy = launch == a ? b : a;
    return !launch->task->footprint ||
           footprint_clashes_with(launch->task->footprint, &copy->touch, &launch->touch);
}

/* Returns false if the two clash, which it reports. */
static bool is_harmless(const struct use *candidate, const struct use *use)
{
    if (!regions_meet(&use->touch.region, &candidate->touch.region) ||
        task_happens_before(candidate->task, use->task))
        return true;
    struct use mine = *use, other = *candidate;
    if (!find_clash(&mine, &other))
        return true;
    bool mine_is_later = mine.task->serial > other.task->serial;
    report_clash(mine_is_later ? &other : &mine, mine_is_later ? &mine : &other);
    return false;
}

static bool is_harmless_node(struct region_node *node, void *use)
{
    return is_harmless((struct use *)((char *)node - offsetof(struct use, node)), use);
}

static bool is_indexed(const struct use *use)
{
    return !region_is_empty(&use->node.region);
}

/* Whatever is before an ordered task on its stream is ordered too, so the search ends there. */
static bool check_against(const struct use *use, struct uses *others)
{
    enum { MOST_SCANNED = 8 };
    const GList *link = others->queue.tail;
    for (int i = 0; i < MOST_SCANNED; i++, link = link->prev) {
        if (!link || task_happens_before(((struct use *)link->data)->task, use->task))
            return false;
        if (!is_harmless(link->data, use))
            return true;
    }
    for (link = others->queue.tail; link && !is_indexed(link->data); link = link->prev) {
        struct use *other = link->data;
        other->node.region = other->touch.region;
        region_index_add(&others->index, &other->node);
    }
    return !region_index_search(&others->index, &use->touch.region, is_harmless_node, (void *)use);
}

/* ---- Ledgers ---- */

static void clear_shelf(void *data)
{
    struct shelf *shelf = data;
    struct use *use;
    while ((use = g_queue_pop_head(&shelf->reads.queue)) ||
           (use = g_queue_pop_head(&shelf->writes.queue)))
        use->allocation = NULL;
}

static GArray *ledger_of(const struct allocation *allocation)
{
    if (!host.ledgers)
        host.ledgers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    GArray *ledger = g_hash_table_lookup(host.ledgers, allocation);
    if (!ledger) {
        ledger = g_array_new(false, false, sizeof(struct shelf));
        g_array_set_clear_func(ledger, clear_shelf);
        g_hash_table_insert(host.ledgers, (void *)allocation, ledger);
    }
    return ledger;
}

static struct uses *uses_like(const struct use *use)
{
    GArray *ledger = ledger_of(use->allocation);
    guint i = 0;
    while (i < ledger->len && g_array_index(ledger, struct shelf, i).slot != use->task->slot)
        i++;
    if (i == ledger->len)
        g_array_append_vals(ledger, &(struct shelf){use->task->slot}, 1);
    struct shelf *shelf = &g_array_index(ledger, struct shelf, i);
    return touch_writes(&use->touch) ? &shelf->writes : &shelf->reads;
}

static void check_use(const struct use *use)
{
    if (use->allocation->freed_at)
        report_free(use);
    GArray *ledger = ledger_of(use->allocation);
    for (guint i = 0; i < ledger->len; i++) {
        struct shelf *shelf = &g_array_index(ledger, struct shelf, i);
        if (!check_against(use, &shelf->writes) && touch_writes(&use->touch))
            check_against(use, &shelf->reads);
    }
}

void history_add(struct task *task)
{
    for (guint i = 0; i < task_use_count(task); i++) {
        struct use *use = task_use_at(task, i);
        check_use(use);
        g_queue_push_tail(&uses_like(use)->queue, use);
    }
}

void history_remove(struct task *task)
{
    for (guint i = 0; i < task_use_count(task); i++) {
        if (!task_use_at(task, i)->allocation)
            continue;
        struct uses *uses = uses_like(task_use_at(task, i));
        struct use *oldest = g_queue_pop_head(&uses->queue);
        if (is_indexed(oldest))
            region_index_remove(&uses->index, &oldest->node);
    }
    g_clear_pointer(&task->footprint, footprint_destroy);
}

static bool report_if_unretired(const GQueue *uses)
{
    const struct use *latest = uses->tail ? uses->tail->data : NULL;
    bool unretired = latest && !latest->task->retired_at;
    if (unretired)
        report_free(latest);
    return unretired;
}

void history_check_free(const struct allocation *allocation)
{
    GArray *ledger = ledger_of(allocation);
    for (guint i = 0; i < ledger->len; i++) {
        const struct shelf *shelf = &g_array_index(ledger, struct shelf, i);
        if (!report_if_unretired(&shelf->writes.queue))
            report_if_unretired(&shelf->reads.queue);
    }
}

void history_forget(const struct allocation *allocation)
{
    g_hash_table_remove(host.ledgers, allocation);
}
