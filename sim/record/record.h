/* One thing that a core issues. The timing model reads it when it is issued, and the checker when
 * it runs, which is later if its pipe is held back. Neither keeps the pointer. */
#ifndef SIM_RECORD_RECORD_H
#define SIM_RECORD_RECORD_H

#include "isa/op.h"
#include "sim/record/lane.h"
#include "sim/record/site.h"

struct check_notes;
struct cost;
struct signal;

enum record_kind {
    RECORD_WORK,       /* an instruction: `op`, `cost` and `accesses` */
    RECORD_SET,        /* fires `signal` once all earlier work of the lane is complete */
    RECORD_WAIT,       /* holds the lane back until `signal` has all its sets */
    RECORD_WAIT_EVENT, /* holds it back until `event`, and all before it on that lane, is complete
                        */
    RECORD_BARRIER,    /* holds it back until its own earlier work is complete */
    /* These are on a scalar lane. A wait there holds back all that the core issues later. */
    RECORD_BARRIER_ALL, /* waits for all the core's lanes */
    RECORD_SCALAR,      /* reads or writes one element: one access */
    RECORD_POLL,        /* reads one word of global memory past the scalar cache: one access */
    RECORD_FLUSH        /* flushes the scalar cache's lines in one access; with none, all lines */
};

/* Why a set or a wait is there. */
enum sync_origin {
    SYNC_FLAG,       /* set_flag or wait_flag: `from`, `to` and `id` */
    SYNC_CROSS_FLAG, /* between cores: `id`, and a set's `cross_mode` */
    SYNC_WRITTEN,    /* a barrier or an event that the kernel wrote */
    SYNC_IMPLIED,    /* pto_auto_sync, or a part of an instruction */
    SYNC_MAILBOX,    /* from a small write to a pto_poll that sees it; the set costs nothing */
    /* From a matmul to the store of its accumulator, or back. The hardware orders the two box by
     * box, so they may overlap in time, and nothing else is ordered. */
    SYNC_UNIT_FLAG
};

struct record {
    enum record_kind kind;
    int lane;
    const struct site *site;

    /* The op's views and accesses are bound: they hold data pointers and true addresses. For an op
     * with `locate`, `accesses` is whole only when it runs. */
    const struct op *op;
    const struct cost *cost;
    const struct access *accesses;
    int access_count;

    enum sync_origin origin;
    pto_pipe from, to;
    int id;
    int cross_mode; /* a pto_cross_mode */
    struct signal *signal;
    /* Of the same core. `position` counts the RECORD_WORKs of `lane` from 1. */
    pto_event event;

    /* NULL unless they stay with the op, and `accesses` are its own. */
    struct check_notes *notes;
};

#endif
