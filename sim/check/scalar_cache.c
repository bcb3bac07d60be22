#include "sim/check/scalar_cache.h"

#include "sim/check/explain.h"
#include "sim/check/global.h"

/* Elements that were written for the first time since the line's fill. */
struct dirty_run {
    struct trail trail;
    struct moment *written;
    struct dirty_run *next; /* older */
};

struct cache_line {
    struct region bytes;
    struct allocation *allocation;
    struct moment *filled;
    struct dirty_run *dirty;
    struct stamp first_write;
};

static void free_line(void *data)
{
    struct cache_line *line = data;
    for (struct dirty_run *run = line->dirty, *next; run; run = next) {
        next = run->next;
        moment_release(run->written);
        g_free(run);
    }
    moment_release(line->filled);
    g_free(line);
}

void cache_clear(struct scalar_cache *cache)
{
    g_clear_pointer(&cache->lines, g_hash_table_unref);
    cache->last_used = NULL;
}

static struct cache_line *fill_line(struct checked_block *block, int core,
                                    struct allocation *allocation, uint64_t address)
{
    struct scalar_cache *cache = &block->chip->cache[core];
    struct cache_line *line = cache->last_used;
    if (line && address - line->bytes.start < line->bytes.run_bytes)
        return line;

    uint64_t line_bytes = (uint64_t)block->rules->scalar_cache_line_bytes;
    void *key = (void *)(address / line_bytes);
    if (!cache->lines)
        cache->lines = g_hash_table_new_full(NULL, NULL, NULL, free_line);
    line = g_hash_table_lookup(cache->lines, key);
    if (!line) {
        line = g_new(struct cache_line, 1);
        *line = (struct cache_line){region_span(address - address % line_bytes, line_bytes),
                                    allocation, order_moment(&block->order, core)};
        g_hash_table_insert(cache->lines, key, line);
    }
    return cache->last_used = line;
}

static bool is_dirty(const struct cache_line *line, const struct region *element)
{
    for (const struct dirty_run *run = line->dirty; run; run = run->next) {
        struct region bytes = trail_region(&run->trail);
        if (region_covers(&bytes, element))
            return true;
    }
    return false;
}

static void write_element(struct order *order, struct cache_line *line,
                          const struct region *element, struct stamp stamp)
{
    if (is_dirty(line, element))
        return;
    if (!line->dirty)
        line->first_write = stamp;

    int core = lane_core(stamp.lane);
    struct dirty_run *run = line->dirty;
    stamp.epoch = 0;
    if (run && run->written == order->core[core].moment && run->trail.stamp.site == stamp.site &&
        trail_extend(&run->trail, element, &stamp))
        return;
    line->dirty = g_new(struct dirty_run, 1);
    *line->dirty = (struct dirty_run){trail_of(element, &stamp), order_moment(order, core), run};
}

static void access_as(struct checked_block *block, const struct cache_line *line,
                      const struct region *region, struct stamp stamp, enum use use, uint32_t epoch,
                      const struct moment *known)
{
    stamp.use = use;
    stamp.epoch = epoch;
    global_access(block, line->allocation, region, &stamp, &known->clock);
}

void cache_access(struct checked_block *block, const struct access *access,
                  const struct stamp *stamp)
{
    int core = lane_core(stamp->lane);
    uint64_t end = region_end(&access->region);
    for (uint64_t start = access->region.start; start < end;) {
        struct cache_line *line = fill_line(block, core, access->allocation, start);
        struct region part = region_span(start, MIN(end, region_end(&line->bytes)) - start);
        if (stamp->use == USE_WRITE)
            write_element(&block->order, line, &part, *stamp);
        else if (line->filled != block->order.core[core].moment && !is_dirty(line, &part))
            access_as(block, line, &part, *stamp, USE_CACHED_READ, stamp->epoch, line->filled);
        start += part.run_bytes;
    }
}

static int compare_lines(const void *a, const void *b)
{
    uint64_t first = (*(struct cache_line *const *)a)->bytes.start;
    uint64_t second = (*(struct cache_line *const *)b)->bytes.start;
    return (first > second) - (first < second);
}

static void take_lines_by_address(GHashTable *table, const struct region *region,
                                  uint64_t line_bytes, GPtrArray *taken)
{
    for (uint64_t run = 0, start = region->start; run < region->runs; run++, start += region->pitch)
        for (uint64_t key = start / line_bytes; key * line_bytes < start + region->run_bytes;
             key++) {
            void *line = NULL;
            if (g_hash_table_steal_extended(table, (void *)key, NULL, &line))
                g_ptr_array_add(taken, line);
        }
}

/* Removes the lines that meet the region, and returns them in order. */
static GPtrArray *take_lines(struct checked_block *block, int core, const struct region *region)
{
    struct scalar_cache *cache = &block->chip->cache[core];
    uint64_t line_bytes = (uint64_t)block->rules->scalar_cache_line_bytes;
    GPtrArray *taken = g_ptr_array_new_with_free_func(free_line);
    cache->last_used = NULL;
    if (region &&
        region->runs + region_bytes(region) / line_bytes < g_hash_table_size(cache->lines)) {
        take_lines_by_address(cache->lines, region, line_bytes, taken);
        return taken;
    }

    GHashTableIter lines;
    void *line = NULL;
    for (g_hash_table_iter_init(&lines, cache->lines); g_hash_table_iter_next(&lines, NULL, &line);)
        if (!region || regions_meet(region, &((struct cache_line *)line)->bytes)) {
            g_ptr_array_add(taken, line);
            g_hash_table_iter_steal(&lines);
        }
    if (!g_hash_table_size(cache->lines))
        cache_clear(cache);
    g_ptr_array_sort(taken, compare_lines);
    return taken;
}

static void write_back(struct checked_block *block, const struct cache_line *line, uint32_t epoch)
{
    for (const struct dirty_run *run = line->dirty; run; run = run->next)
        for (uint32_t i = 0; i < run->trail.count; i++) {
            struct trail element = trail_part(&run->trail, i, 1);
            access_as(block, line, &element.first, element.stamp, USE_DIRTY, epoch, run->written);
        }
    access_as(block, line, &line->bytes, line->first_write, USE_WRITE_BACK, epoch, line->filled);
}

void cache_flush(struct checked_block *block, int core, const struct region *region)
{
    if (!block->chip->cache[core].lines)
        return;
    g_autoptr(GPtrArray) lines = take_lines(block, core, region);
    uint32_t epoch = order_tick_scalar(&block->order, core);
    for (guint i = 0; i < lines->len; i++) {
        const struct cache_line *line = lines->pdata[i];
        if (line->dirty)
            write_back(block, line, epoch);
    }
}

void cache_report_unflushed(struct checked_block *block, int core)
{
    if (!block->chip->cache[core].lines)
        return;
    g_autoptr(GPtrArray) lines = take_lines(block, core, NULL);
    for (guint i = 0; i < lines->len; i++) {
        const struct cache_line *line = lines->pdata[i];
        if (line->dirty)
            explain_unflushed_at_end(block, &line->first_write, line->allocation, &line->bytes);
    }
}
