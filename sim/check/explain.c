#include "sim/check/explain.h"

#include "sim/check/mend.h"
#include "sim/record/phrases.h"

#include <inttypes.h>

/* ---- Phrases ---- */

struct phrase {
    char text[400];
};

G_GNUC_PRINTF(1, 2) static struct phrase phrase(const char *format, ...)
{
    struct phrase result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static struct phrase name_place(const struct place *place)
{
    const struct allocation *allocation = place->allocation;
    if (place->space != SPACE_GM)
        return phrase("%s", space_name(place->space));
    g_autofree char *unnamed = allocation->name ? NULL : allocation_phrase(allocation);
    return phrase("%s", allocation->name ?: unnamed);
}

/* "bytes 0..63 of the tile buffer". In global memory they count from the allocation's start. */
static struct phrase name_bytes(const struct place *place, struct overlap bytes)
{
    uint64_t base = place->space == SPACE_GM ? place->allocation->address : 0;
    struct phrase where = name_place(place);
    if (bytes.bytes == 1)
        return phrase("byte %" PRIu64 " of %s", bytes.first - base, where.text);
    struct phrase some = bytes.bytes <= bytes.last - bytes.first
                             ? phrase("%" PRIu64 " of ", bytes.bytes)
                             : (struct phrase){0};
    return phrase("%sbytes %" PRIu64 "..%" PRIu64 " of %s", some.text, bytes.first - base,
                  bytes.last - base, where.text);
}

/* "TADD (execution 2, on V in block 0)" */
static struct phrase name_access(const struct checked_block *block, const struct stamp *stamp)
{
    return phrase("%s (execution %" PRIu32 ", on %s in block %" PRIu32 "%s)", stamp->site->name,
                  stamp->execution, pipe_name(lane_pipe(stamp->lane)), stamp->block,
                  core_suffix(block->launch->kind, lane_core(stamp->lane)));
}

static const char *verb(const struct stamp *stamp)
{
    return stamp->mode & ACCESS_CLOBBER  ? "uses as scratch"
           : stamp->mode & ACCESS_ATOMIC ? "atomically updates"
           : stamp_writes(stamp)         ? "writes"
                                         : "reads";
}

static struct party party_of(const struct stamp *stamp)
{
    return (struct party){stamp->site, stamp->block, stamp->lane,
                          stamp_is_scalar(stamp) ? 0 : stamp->epoch};
}

static void locate(struct diagnostic *diagnostic, const struct stamp *at, const struct stamp *other,
                   enum space space, struct overlap bytes)
{
    diagnostic->at = party_of(at);
    if (other)
        diagnostic->other = party_of(other);
    diagnostic->space = space;
    diagnostic->bytes = bytes;
}

/* ---- Races ---- */

static struct phrase race_cause(const struct checked_block *block, const struct finding *race)
{
    const char *device = block->launch->checker->device->name;
    const char *pipe = pipe_name(lane_pipe(race->later.lane));
    bool doubtful = race->severity == SEVERITY_WARNING;
    if (stamps_share_lane(&race->earlier, &race->later))
        return phrase("%.60s %s order two instructions on %s", device,
                      doubtful ? "is not known to" : "does not", pipe);
    if (doubtful)
        return phrase("only the order of issue keeps that read first");
    return race->earlier.block != race->later.block ? phrase("nothing orders the two blocks")
                                                    : phrase("nothing orders the two");
}

static void explain_race(const struct checked_block *block, const struct finding *race,
                         struct diagnostic *diagnostic)
{
    diagnostic->message = g_strdup_printf(
        "%s %s %s while %s may be %s them", name_access(block, &race->later).text,
        verb(&race->later), name_bytes(&race->place, race->bytes).text, race->earlier.site->name,
        stamp_writes(&race->earlier) ? "writing" : "reading");
    diagnostic->other_message =
        g_strdup_printf("%s %s them here, and %s", name_access(block, &race->earlier).text,
                        race->earlier.mode & ACCESS_CLOBBER ? "clobbers" : verb(&race->earlier),
                        race_cause(block, race).text);
    diagnostic->detail = mend_near_miss(block, race);
    diagnostic->mend = mend_race(block, race);
}

/* ---- The scalar cache ---- */

static struct phrase name_line(const struct checked_block *block, const struct place *place,
                               uint64_t address)
{
    uint64_t bytes = (uint64_t)block->rules->scalar_cache_line_bytes;
    return phrase("the %" PRIu64 "-byte cache line at byte %" PRIu64 " of %s", bytes,
                  address - address % bytes - place->allocation->address, name_place(place).text);
}

static void explain_lost_read(const struct checked_block *block, const struct finding *finding,
                              struct diagnostic *diagnostic)
{
    const struct stamp *reader = &finding->later, *writer = &finding->earlier;
    bool stale = finding->hazard == HAZARD_STALE_READ;
    diagnostic->message = g_strdup_printf(
        "%s reads %s%s", name_access(block, reader).text,
        name_bytes(&finding->place, finding->bytes).text,
        stale ? " from a line that the scalar cache may have filled before they were written"
              : ", whose new value may still be in a scalar cache");
    diagnostic->other_message =
        g_strdup_printf("%s writes them here%s", name_access(block, writer).text,
                        stale ? "" : ", and no flush is ordered between the two");
    diagnostic->mend =
        stale ? g_strdup_printf("add pto_flush(tensor); just before line %d, to drop the old line",
                                reader->site->line)
              : g_strdup_printf("add pto_flush(tensor); after line %d, before the flag or barrier "
                                "that orders the two",
                                writer->site->line);
}

static void explain_lost_write(const struct checked_block *block, const struct finding *finding,
                               struct diagnostic *diagnostic)
{
    bool shared = finding->hazard == HAZARD_SHARED_LINE;
    diagnostic->message = g_strdup_printf(
        "%s writes into %s, %s", name_access(block, &finding->later).text,
        name_line(block, &finding->place, finding->bytes.first).text,
        shared ? "which another core writes too" : "which takes both scalar and tile stores");
    diagnostic->other_message = g_strdup_printf(
        "%s writes into that line here; %s", name_access(block, &finding->earlier).text,
        finding->severity == SEVERITY_WARNING
            ? "on the chip that has lost data even with flushes between the two"
            : "a scalar cache writes back whole lines, so one of the two can be lost");
    diagnostic->mend = g_strdup_printf(
        "%s %" PRId64 "-byte lines of %s own, or gather the values in a tile and TSTORE it",
        shared ? "give each core" : "give the scalar stores", block->rules->scalar_cache_line_bytes,
        shared ? "its" : "their");
}

void explain_finding(const struct checked_block *block, const struct finding *finding,
                     struct diagnostic *diagnostic)
{
    locate(diagnostic, &finding->later, &finding->earlier, finding->place.space, finding->bytes);
    if (finding->hazard == HAZARD_RACE)
        explain_race(block, finding, diagnostic);
    else if (stamp_writes(&finding->later))
        explain_lost_write(block, finding, diagnostic);
    else
        explain_lost_read(block, finding, diagnostic);
}

void explain_unflushed_at_end(struct checked_block *block, const struct stamp *stamp,
                              const struct allocation *allocation, const struct region *line)
{
    struct diagnostic *diagnostic =
        diagnostics_report(block->diagnostics, FAULT_CACHE, SEVERITY_ERROR, stamp->site, NULL);
    if (!diagnostic)
        return;
    locate(diagnostic, stamp, NULL, SPACE_GM, regions_overlap(line, line));
    diagnostic->message = g_strdup_printf(
        "%s writes into %s, which is never flushed: %s does not flush at a kernel's end",
        name_access(block, stamp).text,
        name_line(block, &(struct place){SPACE_GM, allocation}, line->start).text,
        block->launch->checker->device->name);
    diagnostic->mend = g_strdup("end the kernel with pto_flush_all();");
}

/* ---- Undefined bytes ---- */

static void explain_origin(const struct checked_block *block, const struct origin *origin,
                           struct diagnostic *diagnostic)
{
    struct phrase who = name_access(block, &origin->stamp);
    int line = origin->stamp.site->line;
    if (origin->kind == ORIGIN_SCRATCH) {
        diagnostic->other_message = g_strdup_printf("they come from here: %s leaves %s undefined",
                                                    who.text, origin->operand);
        diagnostic->mend =
            g_strdup_printf("keep nothing that is still needed in the scratch of line %d", line);
    } else if (origin->kind == ORIGIN_GLOBAL) {
        diagnostic->other_message = g_strdup_printf(
            "they come from here: %s loads bytes of %s that were never written", who.text,
            name_place(&(struct place){SPACE_GM, origin->allocation}).text);
        diagnostic->mend = g_strdup_printf(
            "fill or copy into that memory first, or load only its written part at line %d", line);
    } else {
        diagnostic->other_message =
            g_strdup_printf("they come from here: %s reads bytes of %s that were never written",
                            who.text, origin->operand);
        diagnostic->mend = g_strdup("write those bytes first, or keep them out of the result with "
                                    "a smaller valid region");
    }
}

void explain_undefined(struct checked_block *block, const struct stamp *stamp,
                       const struct access *access, struct overlap bytes, const char *index,
                       const struct origin *origin)
{
    bool direct = origin && origin->kind == ORIGIN_UNWRITTEN && origin->stamp.site == stamp->site;
    const struct stamp *other =
        origin && origin->kind != ORIGIN_UNKNOWN && !direct ? &origin->stamp : NULL;
    struct diagnostic *diagnostic =
        diagnostics_report(block->diagnostics, FAULT_UNDEFINED, SEVERITY_ERROR, stamp->site,
                           other ? other->site : NULL);
    if (!diagnostic)
        return;

    locate(diagnostic, stamp, other, access->space, bytes);
    bool stores = origin && (access->mode & ACCESS_WRITE);
    struct phrase does = index    ? phrase("takes undefined values of %s as indices:", index)
                         : stores ? phrase("stores undefined values to")
                         : access->mode & ACCESS_ATOMIC ? phrase("updates undefined values:")
                                                        : phrase("reads an undefined value:");
    struct phrase why = !origin ? phrase(", never written")
                        : direct
                            ? phrase(", from bytes of %s that were never written", origin->operand)
                            : (struct phrase){0};
    diagnostic->message = g_strdup_printf(
        "%s %s %s%s", name_access(block, stamp).text, does.text,
        name_bytes(&(struct place){access->space, access->allocation}, bytes).text, why.text);
    if (other)
        explain_origin(block, origin, diagnostic);
    else
        diagnostic->mend =
            g_strdup(direct ? "write those bytes first, or store a smaller valid region"
                            : "write those bytes first");
}

/* ---- Tiles that overlap ---- */

void explain_misread(struct checked_block *block, const struct misread *misread)
{
    const struct stamp *reader = &misread->reader, *writer = &misread->writer;
    struct diagnostic *diagnostic = diagnostics_report(
        block->diagnostics, FAULT_ALIAS, SEVERITY_WARNING, reader->site, writer->site);
    if (!diagnostic)
        return;
    struct span read = misread->read_tile, written = misread->written_tile;
    locate(diagnostic, reader, writer, misread->space, misread->bytes);
    diagnostic->message = g_strdup_printf(
        "%s reads %s after another tile overwrote %s: %s", name_access(block, reader).text,
        misread->operand, misread->bytes.bytes < read.end - read.start ? "part of it" : "it",
        name_bytes(&(struct place){misread->space}, misread->bytes).text);
    diagnostic->other_message =
        g_strdup_printf("%s writes that tile here; it takes bytes %" PRIu64 "..%" PRIu64
                        ", and %s takes %" PRIu64 "..%" PRIu64,
                        name_access(block, writer).text, written.start, written.end - 1,
                        misread->operand, read.start, read.end - 1);
    diagnostic->mend = g_strdup_printf("move %s tile to offset %" PRIu64 " or beyond",
                                       read.start == written.start ? "that" : "the upper",
                                       read.start <= written.start ? read.end : written.end);
}

void explain_overwritten(struct checked_block *block, const struct stamp *stamp,
                         const char *operand, const struct slot *slot, const struct slot *intruder)
{
    explain_misread(block,
                    &(struct misread){*stamp,
                                      *slot_writer(intruder),
                                      operand,
                                      slot->space,
                                      regions_overlap(&slot->node.region, &intruder->node.region),
                                      {slot->tile_start, slot->tile_end},
                                      {intruder->tile_start, intruder->tile_end}});
}
