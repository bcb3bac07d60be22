/* What the runtime's files share: a machine has launches, which have blocks, which have cores. */
#ifndef SIM_RUNTIME_STATE_H
#define SIM_RUNTIME_STATE_H

#include "isa/latches.h"
#include "sim/check/check.h"
#include "sim/runtime/buffers.h"
#include "sim/runtime/channel.h"
#include "sim/runtime/machine.h"
#include "sim/runtime/rooms.h"
#include "sim/runtime/watchdog.h"

#include <pthread.h>

/* One host thread's. */
struct worker {
    struct site_cache *sites;
    struct op_cache *ops;
    /* For the watchdog: the thread, while it runs a block. */
    _Atomic pthread_t thread;
} __attribute__((aligned(64)));

struct machine {
    const struct device *device;
    struct machine_options options;
    struct global_memory *memory;
    struct timing *timing;
    struct checker *checker; /* NULL without checks */

    uint64_t launched, opened_blocks;
    GPtrArray *launches; /* oldest first */
    GPtrArray *round;    /* the blocks of this parallel phase */
    bool serial;         /* no parallel phase is running */
    int64_t idle_rounds; /* in a row, in which no block got anywhere */
    /* Changes whenever the host may have allocated or freed global memory. */
    uint64_t memory_version;

    struct pool *pool;
    struct worker *workers;
    struct watchdog watchdog;
    atomic_bool trapped; /* the debugger has had its stop */
    GMutex spares_lock;
    GSList *spare_buffers, *spare_fibers;
};

struct launch {
    struct machine *machine;
    uint64_t number;
    struct launch_request request;
    pto_kernel_kind kind;
    struct launch_result result;
    struct timed_launch *timed;
    struct checked_launch *checked;
    bool timed_to_the_end;

    GPtrArray *blocks; /* the open ones, in order */
    int64_t opened, ended;
    int64_t seats; /* how many of its blocks the device runs at once */

    GMutex lock; /* for `signals` and `meetings` in the parallel phase */
    struct signal_pool signals;
    GHashTable *meetings;
    GPtrArray *letters; /* a ring of the latest; see mailbox.h */
    uint64_t letters_posted;
};

struct lane {
    GQueue held;          /* of struct task: issued, and not yet run */
    uint32_t issued, run; /* instructions */
};

enum core_state { CORE_RUNNING, CORE_RETURNED, CORE_DRAINED };

struct core {
    struct block *block;
    struct machine *machine;
    struct worker *worker; /* whose thread is running it */
    int index;
    enum core_state state;
    struct fiber *fiber;
    int budget;       /* records that it may still issue in this round */
    bool gives_way;   /* it has just met a wait for another core */
    uint64_t records; /* that it has issued */
    const struct site *last_site;
    /* Set by a signal handler that ended it. */
    int fatal_signal;
    const void *fatal_address;

    struct rooms rooms;
    struct latches latches;
    GArray *located; /* of struct access */

    /* Each part makes its own when the kernel first needs it. */
    struct flags *flags;
    struct core_meetings *meetings;
    struct hazards *auto_sync, *unit_flags;
    struct post *post;
    struct known_operand *known_operands;
    GArray *fifos;
};

struct block {
    struct launch *launch;
    uint8_t watchers[WATCH_MOMENTS]; /* bit i is set if the machine's probe i watches then */
    int64_t index;
    uint64_t serial; /* among all the machine's blocks, from 1 */
    struct timed_block *timed;
    struct checked_block *checked;
    void *probe_notes[MAX_OBSERVERS];
    struct diagnostics diagnostics;
    struct buffers *buffers;
    struct signal_pool signals;
    struct channel *cross_flags;
    GArray *cross_arrivals; /* see cross.c */
    GQueue outbox;          /* letters that the launch has yet to take */

    /* For pto_poll: see mailbox.h. */
    uint64_t horizon;
    uint64_t letters_end; /* one past the number of its latest */
    struct region polled; /* around all the words */
    uint64_t news;        /* counts what may have put its answers out of date */

    bool progressed; /* in this round */
    bool ended, counted;
    bool stopped; /* by a fault, which ends the launch */
    bool needs_values;

    unsigned held_lanes; /* bit l is set while lane l holds a task */
    struct lane lanes[LANE_COUNT];
    int core_count;
    struct core cores[];
};

#endif
