#include "sim/check/undefined.h"

#include "memory/defined.h"
#include "sim/check/explain.h"
#include "sim/check/global.h"

void undefined_reset(struct undefined *undefined)
{
    for (int space = 0; space < ON_CHIP_SPACES; space++)
        shadow_reset(&undefined->shadow[space]);
    undefined->origin_count = 0;
}

void undefined_free(struct undefined *undefined)
{
    for (int space = 0; space < ON_CHIP_SPACES; space++)
        shadow_free(&undefined->shadow[space]);
    sparse_free(undefined->tensor_marks, undefined->tensor_marks_bytes);
}

static struct shadow *shadow_of(struct checked_block *block, enum space space)
{
    struct shadow *shadow = &block->chip->undefined.shadow[space];
    const struct isa_rules *rules = &block->launch->checker->device->isa;
    if (!shadow->state)
        shadow_init(shadow, (uint64_t)rules->buffer_bytes[space_buffer(space)]);
    return shadow;
}

/* The last number stays ORIGIN_UNKNOWN. */
static uint8_t number_origin(struct undefined *undefined, const struct origin *origin)
{
    for (int i = 1; i <= undefined->origin_count; i++) {
        const struct origin *known = &undefined->origin[i];
        if (known->stamp.site == origin->stamp.site && known->kind == origin->kind &&
            known->operand == origin->operand && known->allocation == origin->allocation)
            return (uint8_t)i;
    }
    if (undefined->origin_count == UINT8_MAX - 1)
        return UINT8_MAX;
    undefined->origin[++undefined->origin_count] = *origin;
    return (uint8_t)undefined->origin_count;
}

/* ---- Global memory. A block's own writes reach the allocation's notes only at the next merge,
 * so that what a block sees never depends on another thread. ---- */

struct window {
    const struct region *region;
    uint8_t *marks; /* of the region's start */
};

static bool leaves_part_uncovered(const struct trail *trail, void *region)
{
    struct region written = trail_region(trail);
    return !region_covers(&written, region);
}

static bool is_surely_defined(struct checked_block *block, const struct access *access)
{
    return defined_throughout(access->allocation, &access->region) ||
           !ledger_search(global_ledger(block, access->allocation), &access->region, STORE_SHELVES,
                          leaves_part_uncovered, (void *)&access->region);
}

/* Clears the marks of the bytes that a write has in common with the window. */
static bool clear_written(const struct trail *trail, void *context)
{
    const struct window *window = context;
    const struct region *region = window->region;
    struct region written = trail_region(trail);
    for (uint64_t run = 0; run < region->runs; run++) {
        uint64_t start = region->start + run * region->pitch, end = start + region->run_bytes;
        uint64_t first = start > written.start ? (start - written.start) / written.pitch : 0;
        for (uint64_t i = first; i < written.runs && written.start + i * written.pitch < end; i++) {
            uint64_t from = MAX(start, written.start + i * written.pitch);
            uint64_t to = MIN(end, written.start + i * written.pitch + written.run_bytes);
            if (from < to)
                memset(window->marks + (from - region->start), 0, to - from);
        }
    }
    return true;
}

/* Sets the marks of the undefined bytes, and returns those bytes. */
static struct overlap mark_global(struct checked_block *block, const struct access *access,
                                  uint8_t *marks)
{
    const struct region *region = &access->region;
    for (uint64_t run = 0, start = region->start; run < region->runs; run++, start += region->pitch)
        for (uint64_t at = start, end = start + region->run_bytes; at < end;) {
            uint64_t hole = defined_find(access->allocation, at, end, false);
            at = defined_find(access->allocation, hole, end, true);
            memset(marks + (hole - region->start), UINT8_MAX, at - hole);
        }
    ledger_search(global_ledger(block, access->allocation), region, STORE_SHELVES, clear_written,
                  &(struct window){region, marks});
    return marks_survey(marks, region->start, region);
}

static void clear_marks(uint8_t *marks, const struct region *region)
{
    for (uint64_t run = 0; run < region->runs; run++)
        memset(marks + run * region->pitch, 0, region->run_bytes);
}

/* ---- Scalar accesses ---- */

static void report_on_chip(struct checked_block *block, const struct access *access,
                           const struct stamp *stamp, const char *index)
{
    struct shadow *shadow = shadow_of(block, access->space);
    uint64_t first = 0;
    if (!shadow_find(shadow, &access->region, &first))
        return;
    uint8_t origin = shadow_origin(shadow, first);
    shadow_expand(shadow, &access->region);
    explain_undefined(block, stamp, access, marks_survey(shadow->marks, 0, &access->region), index,
                      origin == NEVER_WRITTEN ? NULL : &block->chip->undefined.origin[origin]);
}

void undefined_scalar_access(struct checked_block *block, const struct access *access,
                             const struct stamp *stamp)
{
    if (access->space != SPACE_GM) {
        if (stamp->use == USE_WRITE)
            shadow_define(shadow_of(block, access->space), &access->region);
        else
            report_on_chip(block, access, stamp, NULL);
    } else if (stamp->use == USE_READ && !is_surely_defined(block, access)) {
        g_autofree uint8_t *marks = g_malloc0(region_end(&access->region) - access->region.start);
        struct overlap bytes = mark_global(block, access, marks);
        if (bytes.bytes)
            explain_undefined(block, stamp, access, bytes, NULL, NULL);
    }
}

/* ---- Instructions ---- */

struct step {
    struct checked_block *block;
    const struct record *record;
    struct slot *const *slots;
    const struct stamp *stamp;
    uint8_t origin; /* NEVER_WRITTEN while no source is undefined */
    uint64_t origin_depth;
    struct op marks;
};

static bool is_source(const struct access *access)
{
    return (access->mode & (ACCESS_READ | ACCESS_CLOBBER)) == ACCESS_READ;
}

static bool is_result(const struct access *access)
{
    return (access->mode & (ACCESS_WRITE | ACCESS_CLOBBER)) == ACCESS_WRITE;
}

static bool is_defined(struct checked_block *block, const struct access *access, struct slot *slot)
{
    uint64_t first = 0;
    if (!slot)
        return is_surely_defined(block, access);
    if (!slot->defined)
        slot->defined = !shadow_find(shadow_of(block, slot->space), &access->region, &first);
    return slot->defined;
}

static void doubt(struct slot *slot)
{
    slot->defined = false;
    for (uint32_t i = 0; i < slot->neighbour_count; i++)
        slot->neighbours[i]->defined = false;
}

static uint8_t new_origin(const struct step *step, enum origin_kind kind,
                          const struct access *access)
{
    return number_origin(&step->block->chip->undefined,
                         &(struct origin){kind, *step->stamp,
                                          op_operand_name(step->record->op, access->view),
                                          kind == ORIGIN_GLOBAL ? access->allocation : NULL});
}

static bool meets_a_result(const struct record *record, const struct access *access)
{
    for (const struct access *other = record->accesses;
         other < record->accesses + record->access_count; other++)
        if (is_result(other) && other->space == access->space &&
            regions_meet(&other->region, &access->region))
            return true;
    return false;
}

/* Results outlast scratch, so after a flow has marked them they are spared. */
static void clobber(const struct step *step, bool spare_results)
{
    for (int i = 0; i < step->record->access_count; i++) {
        const struct access *access = &step->record->accesses[i];
        if (!(access->mode & ACCESS_CLOBBER) || !step->slots[i] ||
            (spare_results && meets_a_result(step->record, access)))
            continue;
        shadow_undefine(shadow_of(step->block, access->space), &access->region,
                        new_origin(step, ORIGIN_SCRATCH, access));
        doubt(step->slots[i]);
    }
}

static uint64_t tensor_span(const struct view *view)
{
    struct region region = view_region(view);
    return region_is_empty(&region) ? 0 : region_end(&region) - view->address;
}

/* Points the views of `marks` at shadows. Returns false if a tensor is too wide for one. */
static bool bind_marks(struct step *step)
{
    const struct record *record = step->record;
    struct undefined *undefined = &step->block->chip->undefined;
    uint64_t span[MAX_VIEWS] = {0}, total = 0;
    step->marks = *record->op;
    for (int i = 0; i < record->access_count; i++) {
        const struct access *access = &record->accesses[i];
        struct view *view = &step->marks.view[access->view];
        if (access->space == SPACE_GM)
            span[access->view] = MAX(span[access->view] ? span[access->view] : tensor_span(view),
                                     region_end(&access->region) - view->address);
    }
    for (int i = 0; i < record->op->view_count; i++)
        total += span[i];
    if (total > undefined->tensor_marks_bytes) {
        sparse_free(undefined->tensor_marks, undefined->tensor_marks_bytes);
        undefined->tensor_marks = sparse_new(2 * total);
        undefined->tensor_marks_bytes = undefined->tensor_marks ? 2 * total : 0;
    }
    if (total > undefined->tensor_marks_bytes)
        return false;

    for (int i = 0; i < record->op->view_count; i++) {
        struct view *view = &step->marks.view[i];
        total -= span[i];
        if (span[i])
            view->data = undefined->tensor_marks + total;
        else if (view->data && view->space != SPACE_GM)
            view->data = shadow_of(step->block, view->space)->marks + view->address;
    }
    return true;
}

static uint8_t *marks_of(const struct step *step, const struct access *access)
{
    const struct view *view = &step->marks.view[access->view];
    return view->data + (access->region.start - view->address);
}

/* The operand's name if its values chose which bytes the instruction touches, or else NULL. */
static const char *index_name(const struct op *op, const struct access *access)
{
    const char *name = op_operand_name(op, access->view);
    return op->locate && (g_str_has_prefix(name, "idx") || g_str_has_prefix(name, "len")) ? name
                                                                                          : NULL;
}

/* A result has one origin. Harmless padding lies at a source's end, so the source whose undefined
 * bytes start soonest is blamed. */
static bool is_likeliest_cause(struct step *step, const struct access *access, uint64_t first)
{
    uint64_t depth = first - access->region.start;
    if (step->origin != NEVER_WRITTEN && depth >= step->origin_depth)
        return false;
    step->origin_depth = depth;
    return true;
}

static void mark_tile(struct step *step, const struct access *access, const struct slot *slot)
{
    struct shadow *shadow = shadow_of(step->block, access->space);
    const struct op *op = step->record->op;
    shadow_expand(shadow, &access->region);
    uint64_t first = 0;
    if (!is_source(access) || slot->defined || !shadow_find(shadow, &access->region, &first))
        return;
    if (index_name(op, access))
        report_on_chip(step->block, access, step->stamp, index_name(op, access));
    uint8_t origin = shadow_origin(shadow, first);
    if (is_likeliest_cause(step, access, first))
        step->origin = origin ? origin : new_origin(step, ORIGIN_UNWRITTEN, access);
}

static void mark_tensor(struct step *step, const struct access *access)
{
    if (!is_source(access) || is_surely_defined(step->block, access))
        return;
    struct overlap bytes = mark_global(step->block, access, marks_of(step, access));
    if (!bytes.bytes)
        return;
    const char *index = index_name(step->record->op, access);
    if (index || is_result(access)) {
        explain_undefined(step->block, step->stamp, access, bytes, index, NULL);
        clear_marks(marks_of(step, access), &access->region);
    } else if (is_likeliest_cause(step, access, bytes.first)) {
        step->origin = new_origin(step, ORIGIN_GLOBAL, access);
    }
}

static void take_results(const struct step *step)
{
    bool reported = false;
    for (int i = 0; i < step->record->access_count; i++) {
        const struct access *access = &step->record->accesses[i];
        if (step->slots[i]) {
            if (is_result(access)) {
                if (step->origin != NEVER_WRITTEN)
                    shadow_blame(shadow_of(step->block, access->space), &access->region,
                                 step->origin);
                doubt(step->slots[i]);
            }
            continue;
        }
        uint8_t *marks = marks_of(step, access);
        struct overlap bytes = step->origin == NEVER_WRITTEN
                                   ? (struct overlap){0}
                                   : marks_survey(marks, access->region.start, &access->region);
        if (!bytes.bytes)
            continue;
        if (is_result(access) && !reported)
            explain_undefined(step->block, step->stamp, access, bytes, NULL,
                              &step->block->chip->undefined.origin[step->origin]);
        reported |= is_result(access);
        clear_marks(marks, &access->region);
    }
}

static bool run_flow(struct step *step)
{
    const struct record *record = step->record;
    if (!bind_marks(step))
        return false;
    for (int i = 0; i < record->access_count; i++) {
        if (step->slots[i])
            mark_tile(step, &record->accesses[i], step->slots[i]);
        else
            mark_tensor(step, &record->accesses[i]);
    }
    record->op->flow(record->op, &step->marks);
    take_results(step);
    clobber(step, true);
    return true;
}

static bool needs_flow(const struct step *step)
{
    bool undefined = false, matters = false;
    for (int i = 0; i < step->record->access_count; i++) {
        const struct access *access = &step->record->accesses[i];
        bool keeps_bits = is_result(access) && (access->mode & ACCESS_PARTIAL) && step->slots[i];
        matters |= is_result(access) || (step->record->op->locate && step->slots[i] &&
                                         index_name(step->record->op, access));
        if (!undefined && (is_source(access) || keeps_bits))
            undefined = !is_defined(step->block, access, step->slots[i]);
    }
    return undefined && matters;
}

void undefined_follow(struct checked_block *block, const struct record *record,
                      struct slot *const *slots, const struct stamp *stamp)
{
    /* `marks` is large, and only a flow needs it. */
    struct step step;
    step.block = block;
    step.record = record;
    step.slots = slots;
    step.stamp = stamp;
    step.origin = NEVER_WRITTEN;
    if (needs_flow(&step) && run_flow(&step))
        return;

    clobber(&step, false);
    for (int i = 0; i < record->access_count; i++) {
        const struct access *access = &record->accesses[i];
        if (slots[i] && is_result(access) && !slots[i]->defined &&
            !(access->mode & ACCESS_PARTIAL)) {
            shadow_define(shadow_of(block, access->space), &access->region);
            slots[i]->defined = true;
        }
    }
}

bool check_has_undefined(const struct checked_block *block, enum space space,
                         const struct region *region)
{
    const struct shadow *shadow = block->chip ? &block->chip->undefined.shadow[space] : NULL;
    uint64_t address = 0;
    return !shadow || !shadow->state || shadow_find(shadow, region, &address);
}
