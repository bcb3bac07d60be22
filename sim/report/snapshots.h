/* The values of tiles at moments of a run. Equal ones are kept once. */
#ifndef SIM_REPORT_SNAPSHOTS_H
#define SIM_REPORT_SNAPSHOTS_H

#include "sim/case/json.h"
#include "sim/device/device.h"
#include "sim/runtime/probe.h"

/* Of a larger tile, a snapshot has the top left corner. */
enum { SNAPSHOT_ELEMENTS = 8192 };

struct snapshots {
    json_t *list; /* of the page's `Snapshot` */
    GHashTable *numbers;
    size_t bytes, elements_read;
};

void snapshots_init(struct snapshots *snapshots);
void snapshots_clear(struct snapshots *snapshots);
/* Returns its place in the list. */
int snapshot_take(struct snapshots *snapshots, const struct watched_block *block,
                  const struct op *op, int view);

#endif
