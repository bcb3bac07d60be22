/* A flag for the whole allocation, a state for each page, and a bit for each byte of a page that is
 * partly defined. Large writes never touch the bits, so those cost no host memory. */
#include "memory/defined.h"

#include <glib.h>

enum { PAGE_BYTES = 4096, WORD_BYTES = 64, PAGE_WORDS = PAGE_BYTES / WORD_BYTES };
enum page_state { PAGE_UNDEFINED, PAGE_DEFINED, PAGE_MIXED };

struct notes {
    uint8_t *whole;
    uint8_t *page;
    uint64_t *word;
};

static uint64_t page_count(const struct allocation *allocation)
{
    return allocation->bytes / PAGE_BYTES + 1;
}

static uint64_t flag_bytes(const struct allocation *allocation)
{
    return (page_count(allocation) / sizeof(uint64_t) + 1) * sizeof(uint64_t);
}

static struct notes notes_of(const struct allocation *allocation)
{
    uint8_t *bytes = allocation->notes[NOTES_DEFINED];
    return (struct notes){bytes, bytes + 1, (uint64_t *)(bytes + flag_bytes(allocation))};
}

void defined_track(struct allocation *allocation)
{
    uint64_t words = page_count(allocation) * PAGE_WORDS;
    allocation_add_notes(allocation, NOTES_DEFINED,
                         flag_bytes(allocation) + words * sizeof(uint64_t));
}

/* Where the unit that holds `offset` ends, or `end` if that is sooner. */
static uint64_t unit_end(uint64_t offset, uint64_t unit_bytes, uint64_t end)
{
    return MIN((offset / unit_bytes + 1) * unit_bytes, end);
}

/* The bits of the bytes from `offset` to `end`, which share a word. */
static uint64_t word_mask(uint64_t offset, uint64_t end)
{
    return UINT64_MAX >> (WORD_BYTES - (end - offset)) << offset % WORD_BYTES;
}

static inline void put_mask(uint64_t *word, uint64_t mask, bool defined)
{
    *word = defined ? *word | mask : *word & ~mask;
}

static inline void put_bits(uint64_t *words, uint64_t offset, uint64_t end, bool defined)
{
    uint64_t *word = &words[offset / WORD_BYTES], *last = &words[(end - 1) / WORD_BYTES];
    uint64_t mask = UINT64_MAX << offset % WORD_BYTES;
    for (; word < last; word++, mask = UINT64_MAX)
        put_mask(word, mask, defined);
    put_mask(last, mask & UINT64_MAX >> -end % WORD_BYTES, defined);
}

static inline void put_run(const struct notes *notes, uint64_t offset, uint64_t end, bool defined)
{
    enum page_state wanted = defined ? PAGE_DEFINED : PAGE_UNDEFINED;
    for (uint64_t next; offset < end; offset = next) {
        next = unit_end(offset, PAGE_BYTES, end);
        uint8_t *page = &notes->page[offset / PAGE_BYTES];
        if (next - offset == PAGE_BYTES)
            *page = wanted;
        if (*page == wanted)
            continue;
        if (*page != PAGE_MIXED)
            memset(&notes->word[offset / PAGE_BYTES * PAGE_WORDS], defined ? 0 : UINT8_MAX,
                   PAGE_WORDS * sizeof *notes->word);
        *page = PAGE_MIXED;
        put_bits(notes->word, offset, next, defined);
    }
}

void defined_mark(struct allocation *allocation, const struct region *region)
{
    if (defined_wholly(allocation))
        return;
    struct notes notes = notes_of(allocation);
    if (region_bytes(region) == allocation->bytes) {
        *notes.whole = 1;
        return;
    }
    uint64_t offset = region->start - allocation->address;
    for (uint64_t run = 0; run < region->runs; run++, offset += region->pitch)
        put_run(&notes, offset, offset + region->run_bytes, true);
}

static void unmark_run(struct allocation *allocation, uint64_t offset, uint64_t end)
{
    struct notes notes = notes_of(allocation);
    if (*notes.whole)
        memset(notes.page, PAGE_DEFINED, page_count(allocation));
    *notes.whole = false;
    put_run(&notes, offset, end, false);
}

static uint64_t find_bit(const uint64_t *words, uint64_t offset, uint64_t end, bool defined)
{
    for (uint64_t next; offset < end; offset = next) {
        next = unit_end(offset, WORD_BYTES, end);
        uint64_t word = words[offset / WORD_BYTES];
        uint64_t found = (defined ? word : ~word) & word_mask(offset, next);
        if (found)
            return offset - offset % WORD_BYTES + (uint64_t)__builtin_ctzll(found);
    }
    return end;
}

uint64_t defined_find(const struct allocation *allocation, uint64_t start, uint64_t end,
                      bool defined)
{
    if (defined_wholly(allocation))
        return defined ? MIN(start, end) : end;
    struct notes notes = notes_of(allocation);
    uint64_t last = end - allocation->address;
    for (uint64_t offset = start - allocation->address, next; offset < last; offset = next) {
        next = unit_end(offset, PAGE_BYTES, last);
        enum page_state state = notes.page[offset / PAGE_BYTES];
        uint64_t found = state == PAGE_MIXED ? find_bit(notes.word, offset, next, defined)
                         : (state == PAGE_DEFINED) == defined ? offset
                                                              : next;
        if (found < next)
            return allocation->address + found;
    }
    return end;
}

bool defined_throughout(const struct allocation *allocation, const struct region *region)
{
    if (defined_wholly(allocation))
        return true;
    uint64_t start = region->start;
    for (uint64_t run = 0; run < region->runs; run++, start += region->pitch) {
        uint64_t end = start + region->run_bytes;
        if (defined_find(allocation, start, end, false) < end)
            return false;
    }
    return true;
}

struct hole {
    uint64_t offset, end;
};

void defined_copy(struct allocation *to, const struct region *to_region,
                  const struct allocation *from, const struct region *from_region)
{
    if (!to->notes[NOTES_DEFINED])
        return;

    /* All holes are found first, since the two regions may overlap. Either of them may have been
     * folded into one run. */
    g_autoptr(GArray) holes = g_array_new(false, false, sizeof(struct hole));
    uint64_t run_bytes = MIN(to_region->run_bytes, from_region->run_bytes);
    uint64_t runs = defined_wholly(from) ? 0 : MAX(to_region->runs, from_region->runs);
    for (uint64_t run = 0; run < runs; run++) {
        uint64_t start =
            from_region->start + run * (from_region->runs > 1 ? from_region->pitch : run_bytes);
        uint64_t target = to_region->start - to->address +
                          run * (to_region->runs > 1 ? to_region->pitch : run_bytes);
        uint64_t end = start + run_bytes;
        for (uint64_t at = start; (at = defined_find(from, at, end, false)) < end;) {
            struct hole hole = {.offset = target + (at - start)};
            at = defined_find(from, at, end, true);
            hole.end = target + (at - start);
            g_array_append_val(holes, hole);
        }
    }

    defined_mark(to, to_region);
    for (guint i = 0; i < holes->len; i++) {
        const struct hole *hole = &g_array_index(holes, struct hole, i);
        unmark_run(to, hole->offset, hole->end);
    }
}
