/* Watches a run, and explains it. Of each launch it tapes the first and the last block, and studies
 * the one that took longer when the launch ends. */
#ifndef SIM_EXPLAIN_EXPLAINER_H
#define SIM_EXPLAIN_EXPLAINER_H

#include "sim/device/device.h"
#include "sim/explain/explanation.h"
#include "sim/runtime/probe.h"

struct explainer;

/* The device must outlive it. */
struct explainer *explainer_create(const struct device *device);
void explainer_destroy(struct explainer *explainer);

/* For the machine's options. */
const struct probe *explainer_probe(const struct explainer *explainer);

/* `profile` covers all the launches since the machine was made, or since the last call. */
struct explanation *explainer_finish(struct explainer *explainer, const struct profile *profile);

#endif
