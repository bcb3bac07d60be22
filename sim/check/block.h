/* The checker's own state, which its files share. */
#ifndef SIM_CHECK_BLOCK_H
#define SIM_CHECK_BLOCK_H

#include "sim/check/check.h"
#include "sim/check/cures.h"
#include "sim/check/ledger.h"
#include "sim/check/notes.h"
#include "sim/check/order.h"
#include "sim/check/scalar_cache.h"
#include "sim/check/slots.h"
#include "sim/check/tenants.h"
#include "sim/check/undefined.h"

struct checker {
    const struct device *device;
    bool values;
    uint64_t blocks_launched;
    struct checked_block *spare_blocks;
    GMutex chip_lock;
    struct chip *spare_chips;
};

struct checked_launch {
    struct checker *checker;
    pto_kernel_kind kind;
    int64_t blocks;
    uint64_t first_serial;  /* of block 0 */
    bool *sealed;           /* see struct trail_set */
    struct ledgers ledgers; /* as far as the blocks are merged */
};

struct site_count {
    uint64_t block; /* the serial number that the counts belong to */
    uint32_t executions[MAX_CORES];
};

/* The scalar accesses to one buffer, which one lane makes. */
struct elements {
    uint32_t lane, last_epoch; /* 0 if there are none */
    struct ledger ledger;
};

/* What a block needs only while it runs. */
struct chip {
    struct slots slots;
    struct elements elements[ON_CHIP_SPACES];
    bool has_elements; /* in any space */
    struct undefined undefined;
    struct scalar_cache cache[MAX_CORES];
    struct site_count *site_counts; /* by the site's index */
    uint32_t site_room;
    /* As in struct check_notes, for a record that has none. */
    struct slot **found;
    struct spot *spots;
    int found_room;
    struct cures cures;
    struct tenants tenants;
    struct chip *next;
};

enum { MAX_NOTED = 8 };

struct checked_block {
    const struct sync_rules *rules;
    struct checked_launch *launch;
    struct diagnostics *diagnostics;
    uint32_t index;
    bool values;
    struct chip *chip; /* NULL before its first access, and after its end */

    struct ledgers ledgers;

    /* What has been reported for the present record, which counts once for each other line. */
    int noted_count;
    struct {
        const struct site *site;
        int what;
    } noted[MAX_NOTED];

    /* Each core's last cross-core set that a later one may overtake, for explaining a race. */
    struct overtaking {
        const struct site *first, *second;
        int lane;
        uint32_t epoch;
    } overtaken[MAX_CORES];

    struct checked_block *next;
    struct order order;
};

/* Safe on any thread. */
void block_take_chip(struct checked_block *block);

#endif
