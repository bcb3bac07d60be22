/* Each adviser looks for one kind of loss in a studied launch, works out what the launch would take
 * without it, and offers that as advice. */
#ifndef SIM_EXPLAIN_ADVISE_H
#define SIM_EXPLAIN_ADVISE_H

#include "sim/explain/study.h"

/* Returns the launch's cycles with perfect synchronisation, and lists what orders nothing. */
double advise_on_order(struct explanation *explanation, struct study *study);
void advise_on_queues(struct explanation *explanation, struct study *study);
void advise_on_banks(struct explanation *explanation, struct study *study);
void advise_on_scalar_loops(struct explanation *explanation, struct study *study);
/* With `is_overlapped`, nothing is left to gain by ordering the instructions better. */
void advise_on_tile_size(struct explanation *explanation, struct study *study, bool is_overlapped);
void advise_on_rows(struct explanation *explanation, struct study *study);
void advise_on_reuse(struct explanation *explanation, struct study *study);
void advise_on_cores(struct explanation *explanation, const struct study *study);

/* ---- For advisers ---- */

/* For mends that tuning never runs out of: finer shares, and yet more or larger tiles. */
#define LEAST_REWORK_GAIN 0.15

/* Whether a launch that took `cycles` instead would be worth the advice. */
bool is_worth_advice(const struct study *study, double cycles);
/* The same with LEAST_REWORK_GAIN. */
bool is_worth_rework(const struct study *study, double cycles);
/* It takes the advice's texts. */
void offer(struct explanation *explanation, const struct study *study, struct advice advice,
           double cycles);
/* "TADD at line 12", with the file if that is not the one of `from`. Free it with g_free. */
char *refer_to(const struct site *site, const struct site *from);

/* How long a transfer holds its pipe with the chip to itself, if it takes `hit_cycles` from L2. */
double transfer_alone_cycles(const struct device *device, const struct step *step,
                             double hit_cycles, double missed_share);
/* Its bytes at the full rate of its path. */
double transfer_payload_cycles(const struct device *device, const struct step *step);

#endif
