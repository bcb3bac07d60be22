/* What the checker remembers of one access, apart from its bytes. */
#ifndef SIM_CHECK_STAMP_H
#define SIM_CHECK_STAMP_H

#include "isa/op.h"
#include "sim/record/lane.h"
#include "sim/record/site.h"

/* The last three are what the scalar cache does on behalf of a scalar access. */
enum __attribute__((packed)) use {
    USE_READ,
    USE_WRITE,
    USE_CACHED_READ, /* a read that knows only what was known when its line was filled */
    USE_DIRTY,       /* bytes that are in the cache alone, from their write to the flush */
    USE_WRITE_BACK   /* a whole line, from its fill to the flush */
};

/* Two accesses with the same pact may meet. An atomic's pact is its option code. */
enum { NO_PACT, PACT_UNIT_FLAG = UINT8_MAX };

struct stamp {
    const struct site *site;
    uint32_t block;
    uint32_t epoch;     /* on any lane but a scalar one, the position of the instruction */
    uint32_t execution; /* of the site on its core, from 1 */
    union {
        struct {
            uint8_t lane;
            enum use use;
            uint8_t pact;
            uint8_t mode; /* enum access_mode */
        };
        uint32_t kind; /* of two accesses of one kind and block, the later stands for both */
    };
};

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* Storing the four bytes one by one would stall the next load of `kind`. */
static inline uint32_t stamp_kind(unsigned lane, enum use use, unsigned pact, unsigned mode)
{
    return lane | (unsigned)use << 8 | pact << 16 | mode << 24;
}

static inline bool stamp_writes(const struct stamp *stamp)
{
    return stamp->use != USE_READ && stamp->use != USE_CACHED_READ;
}

static inline bool stamp_is_scalar(const struct stamp *stamp)
{
    return lane_pipe(stamp->lane) == PIPE_S;
}

static inline bool stamps_share_core(const struct stamp *a, const struct stamp *b)
{
    return a->block == b->block && lane_core(a->lane) == lane_core(b->lane);
}

static inline bool stamps_share_lane(const struct stamp *a, const struct stamp *b)
{
    return a->block == b->block && a->lane == b->lane;
}

#endif
