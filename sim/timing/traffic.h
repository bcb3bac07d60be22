/* What transfers share: L2, HBM and the link to the host. */
#ifndef SIM_TIMING_TRAFFIC_H
#define SIM_TIMING_TRAFFIC_H

#include "memory/l2.h"
#include "sim/device/device.h"
#include "sim/timing/channel.h"
#include "sim/timing/profile.h"

/* Some of the global memory that an instruction reads or writes. */
struct piece {
    struct allocation *allocation;
    struct region region;
    uint8_t use;        /* of enum l2_use; an atomic store both reads and writes */
    bool is_last;       /* of its instruction */
    bool in_background; /* it goes only as far as L2, and its instruction does not wait */
};

/* Transfers that are at one address at the same time. */
struct crowd {
    uint64_t address;
    int32_t members, most_members;
    double fill_end_cycle; /* when the lines that one of them missed are all in L2 */
};

/* An instruction's or a copy's bytes on their way. */
struct transfer {
    /* When its last byte is on the way, and how much later that arrives. The owner fills in what
     * holds without misses or other traffic; both grow until the transfer ends. */
    double end_cycle, latency_cycles;
    bool on_cube, is_copy;

    struct traffic_counts counts;
    double channel_cycles[CHANNEL_COUNT];

    double trailing_cycles; /* the part of HBM's that it does not wait for */
    int open_jobs;
    bool has_pages; /* or has sent for them */
    bool missed;
    double start_cycle, lines;
    struct crowd *crowd;
};

enum { CROWD_BITS = 9 };

struct traffic {
    const struct device *device;
    struct l2 *l2;
    struct channel channel[CHANNEL_COUNT];
    struct agenda streaming; /* transfers that the channels are done with, by their ends */
    uint64_t streamed;
    double next_cycle; /* when a job or a transfer next ends */
    double migration_end_cycle;
    struct crowd crowds[1 << CROWD_BITS];
};

static inline double cycles_of_us(const struct device *device, double us)
{
    return us * device->clock_mhz;
}

static inline double cycles_at_rate(const struct device *device, double bytes, double gb_per_s)
{
    return cycles_of_us(device, bytes / (gb_per_s * 1e3));
}

void traffic_init(struct traffic *traffic, const struct device *device);
void traffic_clear(struct traffic *traffic);

/* Sends for the managed pages that the pieces lack, and returns when all are on the device. */
double traffic_migrate(struct traffic *traffic, struct transfer *transfer,
                       const struct piece *pieces, double now);
/* Passes the pieces through L2, and adds what they ask of each channel to the transfer. */
void traffic_weigh(struct traffic *traffic, struct transfer *transfer, const struct piece *pieces,
                   double now);
/* Puts the transfer's channel_cycles on the channels. */
void traffic_start(struct traffic *traffic, struct transfer *transfer, double now);
/* At next_cycle. Returns the transfer that this ends, or NULL. */
struct transfer *traffic_step(struct traffic *traffic);
void traffic_cancel(struct traffic *traffic, struct transfer *transfer, double now);

#endif
