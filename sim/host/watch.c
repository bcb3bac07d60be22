#include "sim/host/watch.h"

#include "memory/managed.h"
#include "sim/host/call.h"
#include "sim/host/history.h"

#include <inttypes.h>

/* For each of the system's pages, the serial of the latest task when it was last seen touched. */
struct touches {
    uint64_t latest;
    uint64_t serials[];
};

struct look {
    struct allocation *allocation;
    uint64_t next_managed_page; /* the address up to which managed pages have been told */
};

static void tell_managed_page(struct look *look, uint64_t address)
{
    if (is_managed(look->allocation) && address >= look->next_managed_page) {
        managed_advice(look->allocation, address, &look->next_managed_page);
        managed_host_touch(look->allocation, address);
    }
}

static void note_touch(uint64_t offset, void *context)
{
    struct look *look = context;
    struct touches *touches = look->allocation->notes[NOTES_HOST];
    touches->latest = touches->serials[offset / mirror_page_bytes()] = host.serial;
    tell_managed_page(look, look->allocation->address + offset);
}

void watch_region(struct allocation *allocation, const struct region *region)
{
    bool first = !allocation->notes[NOTES_HOST];
    if (first) {
        uint64_t pages = allocation->mirror->bytes / mirror_page_bytes();
        allocation_add_notes(allocation, NOTES_HOST,
                             sizeof(struct touches) + pages * sizeof(uint64_t));
    }
    struct look look = {allocation, allocation->address};
    if (mirror_take_touches(allocation->mirror, region->start - allocation->address,
                            region_end(region) - allocation->address, note_touch, &look))
        return;
    /* Where the system does not tell, the program is taken to have filled it once. */
    while (first && is_managed(allocation) &&
           look.next_managed_page < allocation->address + allocation->bytes)
        tell_managed_page(&look, look.next_managed_page);
}

void watch_managed(void)
{
    uint64_t epoch = host.managed->len ? mirror_touch_epoch() : host.touch_epoch;
    for (guint i = 0; epoch != host.touch_epoch && i < host.managed->len; i++) {
        struct allocation *allocation = host.managed->pdata[i];
        struct region whole = region_span(allocation->address, allocation->bytes);
        watch_region(allocation, &whole);
    }
    host.touch_epoch = epoch;
}

/* Which bytes of one window a task writes. */
struct window {
    uint64_t start, end;
    bool written[MIRROR_WINDOW_BYTES];
};

static void mark_written(const struct touch *touch, void *context)
{
    struct window *window = context;
    const struct region *region = &touch->region;
    if (!touch_writes(touch))
        return;
    uint64_t run =
        window->start > region->start ? (window->start - region->start) / region->pitch : 0;
    for (; run < region->runs && region->start + run * region->pitch < window->end; run++) {
        uint64_t start = region->start + run * region->pitch;
        uint64_t from = MAX(start, window->start), to = MIN(start + region->run_bytes, window->end);
        if (from < to)
            memset(window->written + (from - window->start), true, to - from);
    }
}

static bool touched_since(const struct use *use, uint64_t address)
{
    const struct touches *touches = use->allocation->notes[NOTES_HOST];
    return touches->serials[(address - use->allocation->address) / mirror_page_bytes()] >=
           use->task->serial;
}

/* The program touched at least one of the pages that look touched. It is at fault for certain if
 * the task writes all of each. */
static bool window_is_at_fault(const struct use *use, uint64_t start, uint64_t end)
{
    g_autofree struct window *window = NULL;
    for (uint64_t page = start; page < end; page += mirror_page_bytes()) {
        if (!touched_since(use, page))
            continue;
        if (!window) {
            window = g_new0(struct window, 1);
            window->start = start;
            window->end = end;
            if (use->task->footprint)
                footprint_each(use->task->footprint, mark_written, window);
            else
                mark_written(&use->touch, window);
        }
        if (memchr(window->written + (page - start), false, MIN(mirror_page_bytes(), end - page)))
            return false;
    }
    return window;
}

static void report_touch(const struct use *use, uint64_t start, uint64_t end)
{
    uint64_t base = use->allocation->address;
    g_autofree char *what = allocation_phrase(use->allocation);
    g_autofree char *message =
        g_strdup_printf("writes %s, which the host touched, between bytes %" PRIu64 " and %" PRIu64
                        ", before stream %d was synchronised",
                        what, start - base, end - 1 - base, use->task->number);
    report(&(struct finding){FAULT_HOST, SEVERITY_ERROR, use->task->site, .message = message,
                             .mend = "call aclrtSynchronizeStream before using the result"});
}

static void check_use(const struct use *use)
{
    struct allocation *allocation = use->allocation;
    const struct region *region = &use->touch.region;
    if (is_managed(allocation))
        watch_managed();
    else
        watch_region(allocation, region);
    if (((struct touches *)allocation->notes[NOTES_HOST])->latest < use->task->serial)
        return;

    uint64_t start = region->start - (region->start - allocation->address) % MIRROR_WINDOW_BYTES;
    for (; start < region_end(region); start += MIRROR_WINDOW_BYTES) {
        uint64_t end = MIN(start + MIRROR_WINDOW_BYTES, allocation->address + allocation->bytes);
        if (window_is_at_fault(use, start, end)) {
            report_touch(use, start, end);
            return;
        }
    }
}

void watch_check(const struct task *task)
{
    /* The program cannot touch anything too early during a synchronous call. */
    for (guint i = 0; task->number != HOST_STREAM && i < task_use_count(task); i++) {
        const struct use *use = task_use_at(task, i);
        if (use->allocation && use->allocation->notes[NOTES_HOST] && touch_writes(&use->touch))
            check_use(use);
    }
}
