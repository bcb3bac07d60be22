/* One thread's decoded instructions, so that a loop pays for its operand checks once. */
#ifndef SIM_RUNTIME_OP_CACHE_H
#define SIM_RUNTIME_OP_CACHE_H

#include "isa/decode.h"
#include "sim/check/notes.h"
#include "sim/timing/cost.h"

/* An op, and what the runtime has worked out about it. */
struct decoded {
    bool has_scalar_phase, has_unit_flag;
    bool serial;                     /* its effects must not meet another block's half-way */
    bool publishes;                  /* it is a small write that a pto_poll may see */
    unsigned tiles, tensors, values; /* bit i is view or number i */
    uint32_t reach_bytes[MAX_VIEWS]; /* of a tile: where its capacity ends */
    uint64_t relative_start[MAX_ACCESSES];
    uint64_t memory_version; /* while it is the machine's, the op's allocations are still there */
    uint64_t block_serial;   /* of the block whose buffers its tiles point into */
    int32_t offset[MAX_OPERANDS]; /* as in its call */
    struct check_notes notes;
    struct cost cost;
    struct op op;
    struct fault flaw; /* if the op is flawed */
};

struct op_cache;

struct op_cache *op_cache_create(void);
void op_cache_destroy(struct op_cache *cache);
void op_cache_clear(struct op_cache *cache);

/* `who` tells apart the cores for which one call means different things. Tiles count by the
 * names of their rooms, which another block may have put at other offsets. */
struct decoded *op_cache_find(struct op_cache *cache, const struct call *call, uint64_t who);
/* Room for the next op. It may push out all the others. */
struct decoded *op_cache_next(struct op_cache *cache);
/* Files what op_cache_next gave. */
void op_cache_keep(struct op_cache *cache, const struct call *call, uint64_t who);

#endif
