#include "sim/timing/traffic.h"

#include "memory/managed.h"
#include "sim/timing/cycles.h"

#include <math.h>

void traffic_init(struct traffic *traffic, const struct device *device)
{
    const struct l2_figures *l2 = &device->figures.l2;
    *traffic = (struct traffic){.device = device,
                                .l2 = l2_create((uint64_t)l2->bytes, (uint64_t)l2->line_bytes),
                                .next_cycle = INFINITY};
    for (enum channel_kind kind = 0; kind < CHANNEL_COUNT; kind++)
        channel_init(&traffic->channel[kind]);
}

void traffic_clear(struct traffic *traffic)
{
    l2_destroy(traffic->l2);
    agenda_clear(&traffic->streaming);
    for (enum channel_kind kind = 0; kind < CHANNEL_COUNT; kind++)
        agenda_clear(&traffic->channel[kind].jobs);
}

static void find_next_cycle(struct traffic *traffic)
{
    traffic->next_cycle = agenda_next_time(&traffic->streaming);
    for (enum channel_kind kind = 0; kind < CHANNEL_COUNT; kind++)
        traffic->next_cycle = MIN(traffic->next_cycle, traffic->channel[kind].next_end_cycle);
}

/* The host serves faults one after another, while copies go on sharing the link. */
static double migrate_piece(struct traffic *traffic, struct transfer *transfer,
                            const struct piece *piece, double now)
{
    struct migration migration =
        managed_touch(piece->allocation, &piece->region, piece->use & L2_WRITES);
    if (migration.pages == 0 && migration.bytes == 0)
        return migration.arrival_cycle;

    const struct device *device = traffic->device;
    const struct link_figures *link = &device->figures.link;
    double link_cycles = in_ticks(cycles_at_rate(device, (double)migration.bytes, link->gb_per_s));
    double fault_cycles = cycles_of_us(device, (double)migration.pages * link->page_fault_us);
    traffic->migration_end_cycle =
        later(traffic->migration_end_cycle, now) + in_ticks(fault_cycles) + link_cycles;
    if (migration.pages > 0)
        managed_arrive(piece->allocation, &piece->region, traffic->migration_end_cycle);
    transfer->counts.migrated_bytes += migration.bytes;
    channel_add(&traffic->channel[CHANNEL_TO_DEVICE], now, link_cycles, NULL);
    find_next_cycle(traffic);
    return later(traffic->migration_end_cycle, migration.arrival_cycle);
}

double traffic_migrate(struct traffic *traffic, struct transfer *transfer,
                       const struct piece *pieces, double now)
{
    double arrival_cycle = now;
    transfer->has_pages = true;
    for (const struct piece *piece = pieces;; piece++) {
        if (piece->allocation && is_managed(piece->allocation))
            arrival_cycle = later(arrival_cycle, migrate_piece(traffic, transfer, piece, now));
        if (piece->is_last)
            return arrival_cycle;
    }
}

/* A row that lies across more lines than its length needs is moved in part twice. */
static double split_row_bytes(const struct l2_figures *l2, const struct region *region,
                              uint64_t lines)
{
    uint64_t offsets = region->start | (region->runs > 1 ? region->pitch : 0);
    if ((offsets & ((uint64_t)l2->row_alignment_bytes - 1)) == 0)
        return 0;
    uint64_t least_lines = region->runs * ((region->run_bytes - 1) / (uint64_t)l2->line_bytes + 1);
    return (double)(lines - least_lines) * l2->split_row_bytes;
}

static double l2_cycles(const struct l2_figures *l2, unsigned use, double bytes, double lines)
{
    double rate = use & L2_WRITES ? l2->write_bytes_per_cycle : l2->read_bytes_per_cycle;
    double cycles = later(bytes / rate, lines / l2->requests_per_cycle);
    return (use & L2_WRITES) && (use & L2_READS) ? cycles * l2->atomic_factor : cycles;
}

/* Returns how many of the piece's bytes the core has to wait for HBM for. */
static double weigh_piece(struct traffic *traffic, struct transfer *transfer,
                          const struct piece *piece)
{
    const struct device *device = traffic->device;
    const struct l2_figures *l2 = &device->figures.l2;
    const struct hbm_figures *hbm = &device->figures.hbm;
    struct l2_outcome outcome =
        l2_touch(traffic->l2, piece->allocation, &piece->region, piece->use);
    if (outcome.lines == 0)
        return 0;

    uint64_t bytes = region_bytes(&piece->region);
    double extra_bytes = split_row_bytes(l2, &piece->region, outcome.lines);
    transfer->lines += (double)outcome.lines;
    transfer->counts.split_bytes += (uint64_t)extra_bytes;
    transfer->channel_cycles[piece->use & L2_WRITES ? CHANNEL_L2_WRITE : CHANNEL_L2_READ] +=
        l2_cycles(l2, piece->use, (double)bytes + extra_bytes, (double)outcome.lines);
    if (piece->use & L2_WRITES) {
        transfer->counts.written_bytes += bytes;
    } else {
        transfer->counts.read_bytes += bytes;
        transfer->counts.l2_hits += outcome.lines - outcome.misses;
        transfer->counts.l2_misses += outcome.misses;
    }
    if (outcome.misses == 0)
        return 0;

    double missed_share = (double)outcome.misses / (double)outcome.lines;
    double missed_bytes = (double)outcome.misses * (double)l2->line_bytes + extra_bytes;
    double fetched_bytes = piece->use & L2_READS ? missed_bytes : 0;
    double written_bytes =
        (piece->use & L2_WRITES) && (piece->use & L2_BYPASSES) ? missed_bytes : 0;
    double evicted_bytes = outcome.write_backs * (double)l2->line_bytes;
    transfer->counts.hbm_bytes += (uint64_t)(fetched_bytes + written_bytes + evicted_bytes);
    transfer->channel_cycles[CHANNEL_HBM] +=
        cycles_at_rate(device, fetched_bytes, hbm->read_gb_per_s) +
        cycles_at_rate(device, written_bytes, hbm->write_gb_per_s) +
        cycles_at_rate(device, evicted_bytes, hbm->write_back_gb_per_s);
    /* The rest of a line that is asked for in part follows behind. */
    double unasked_bytes = fetched_bytes - extra_bytes - missed_share * (double)bytes;
    if (unasked_bytes > 0 && extra_bytes == 0)
        transfer->trailing_cycles += cycles_at_rate(device, unasked_bytes, hbm->read_gb_per_s);
    return fetched_bytes + written_bytes > 0 ? missed_share * (double)bytes : 0;
}

/* A place that another address holds is left to it: then a crowd goes unseen for once. */
static void join_crowd(struct traffic *traffic, struct transfer *transfer, uint64_t address)
{
    struct crowd *crowd =
        &traffic->crowds[address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - CROWD_BITS)];
    if (crowd->address != address) {
        if (crowd->members > 0)
            return;
        *crowd = (struct crowd){.address = address};
    }
    crowd->members++;
    crowd->most_members = MAX(crowd->most_members, crowd->members);
    if (transfer->missed)
        crowd->fill_end_cycle = transfer->end_cycle;
    transfer->crowd = crowd;
}

/* A core can have only so many bytes on the way from HBM, which bounds its rate for misses. */
static void slow_down_for_misses(const struct hbm_figures *hbm, struct transfer *transfer,
                                 double missed_bytes, double now)
{
    double rate = transfer->on_cube ? hbm->cube_bytes_per_cycle : hbm->vector_bytes_per_cycle;
    double bytes = (double)(transfer->counts.read_bytes + transfer->counts.written_bytes);
    double hit_cycles = (transfer->end_cycle - now) * (1 - missed_bytes / bytes);
    transfer->end_cycle =
        later(transfer->end_cycle, now + in_ticks(hit_cycles + missed_bytes / rate));
    transfer->missed = true;
}

void traffic_weigh(struct traffic *traffic, struct transfer *transfer, const struct piece *pieces,
                   double now)
{
    double missed_bytes = 0;
    for (const struct piece *piece = pieces;; piece++) {
        if (piece->allocation)
            missed_bytes += weigh_piece(traffic, transfer, piece);
        if (piece->is_last)
            break;
    }
    if (pieces->in_background) {
        transfer->channel_cycles[CHANNEL_L2_READ] = 0;
        transfer->trailing_cycles = transfer->channel_cycles[CHANNEL_HBM];
    }
    if (transfer->is_copy || pieces->in_background || transfer->lines == 0)
        return;
    if (missed_bytes > 0)
        slow_down_for_misses(&traffic->device->figures.hbm, transfer, missed_bytes, now);
    join_crowd(traffic, transfer, pieces->region.start);
}

void traffic_start(struct traffic *traffic, struct transfer *transfer, double now)
{
    transfer->start_cycle = now;
    for (enum channel_kind kind = 0; kind < CHANNEL_COUNT; kind++) {
        bool is_last_chance = kind == CHANNEL_COUNT - 1 && transfer->open_jobs == 0;
        if (transfer->channel_cycles[kind] > 0 || is_last_chance) {
            double trailing_cycles = kind == CHANNEL_HBM ? transfer->trailing_cycles : 0;
            channel_add(&traffic->channel[kind], now,
                        transfer->channel_cycles[kind] - trailing_cycles, transfer);
            if (trailing_cycles > 0)
                channel_add(&traffic->channel[kind], now, trailing_cycles, NULL);
            transfer->open_jobs++;
        }
    }
    find_next_cycle(traffic);
}

static void leave_crowd(struct transfer *transfer)
{
    if (--transfer->crowd->members == 0)
        transfer->crowd->most_members = 0;
    transfer->crowd = NULL;
}

/* A line serves the crowd one request at a time, and none before it has come from HBM. */
static void wait_in_crowd(const struct l2_figures *l2, struct transfer *transfer)
{
    struct crowd *crowd = transfer->crowd;
    if (!transfer->missed && crowd->fill_end_cycle >= transfer->end_cycle) {
        transfer->end_cycle = crowd->fill_end_cycle;
        transfer->missed = true;
    }
    double turn_cycles = transfer->on_cube ? l2->cube_crowd_cycles : l2->vector_crowd_cycles;
    double cycles = transfer->lines * crowd->most_members * turn_cycles;
    transfer->end_cycle = later(transfer->end_cycle, transfer->start_cycle + in_ticks(cycles));
}

/* Returns the transfer if that was its last job. */
static struct transfer *end_job(struct traffic *traffic, double now)
{
    struct channel *channel = traffic->channel;
    while (channel->next_end_cycle != now)
        channel++;
    struct transfer *transfer = channel_end_job(channel);
    if (!transfer || --transfer->open_jobs > 0)
        return NULL;
    transfer->end_cycle = later(transfer->end_cycle, now);
    if (transfer->crowd && transfer->missed)
        transfer->crowd->fill_end_cycle = transfer->end_cycle;
    return transfer;
}

/* A transfer stays to its last byte, since others may join its crowd until then. */
static bool stays(struct traffic *traffic, struct transfer *transfer, double now)
{
    if (!transfer->crowd)
        return false;
    wait_in_crowd(&traffic->device->figures.l2, transfer);
    if (transfer->end_cycle > now)
        agenda_add(&traffic->streaming,
                   (struct appointment){transfer->end_cycle, traffic->streamed++, transfer});
    else
        leave_crowd(transfer);
    return transfer->crowd;
}

struct transfer *traffic_step(struct traffic *traffic)
{
    double now = traffic->next_cycle;
    struct transfer *transfer = agenda_next_time(&traffic->streaming) == now
                                    ? agenda_take(&traffic->streaming).subject
                                    : end_job(traffic, now);
    if (transfer && stays(traffic, transfer, now))
        transfer = NULL;
    if (transfer && transfer->missed)
        transfer->latency_cycles += in_ticks(traffic->device->figures.hbm.latency_cycles);
    find_next_cycle(traffic);
    return transfer;
}

void traffic_cancel(struct traffic *traffic, struct transfer *transfer, double now)
{
    for (enum channel_kind kind = 0; kind < CHANNEL_COUNT; kind++)
        channel_cancel(&traffic->channel[kind], now, transfer);
    agenda_cancel(&traffic->streaming, transfer);
    find_next_cycle(traffic);
    if (transfer->crowd)
        leave_crowd(transfer);
}
