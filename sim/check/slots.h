/* A slot for each region of an on-chip buffer that a block's instructions use. Kernels come back
 * to the same few regions, so a slot remembers which others it overlaps. */
#ifndef SIM_CHECK_SLOTS_H
#define SIM_CHECK_SLOTS_H

#include "memory/region_index.h"
#include "sim/check/stamp.h"

enum { INLINE_STAMPS = 4 };

/* What every access needs comes first, so that it shares few of the host's cache lines. */
struct slot {
    struct stamp inline_stamps[INLINE_STAMPS];
    uint64_t written_at; /* counts the block's writes; 0 for never */
    uint32_t writer_kind;
    enum space space;
    bool defined;   /* true only if all of it is */
    bool straddles; /* its tile and a neighbour's overlap, and neither lies inside the other */
    uint32_t stamp_count, neighbour_count;
    struct stamp *stamps; /* the last access of each kind */
    struct slot **neighbours;
    struct region_node node;
    uint32_t stamp_room, neighbour_room;
    uint64_t tile_start, tile_end; /* all the room of the tile that it was first seen in */
    struct slot *next;
};

static inline struct slot *slot_of_node(struct region_node *node)
{
    return (struct slot *)((char *)node - offsetof(struct slot, node));
}

enum { SLOT_CACHE_BITS = 10 };

/* All zeros is empty. */
struct slots {
    struct slot *cache[1 << SLOT_CACHE_BITS];
    struct region_index index[ON_CHIP_SPACES];
    struct slot *live, *spare;
    uint32_t count, count_after_sweep;
    uint64_t writes, sweeps;
};

static inline struct slot **slots_cache_entry(struct slots *slots, enum space space,
                                              const struct region *region)
{
    uint64_t key =
        region->start + (region->run_bytes << 20) + (region->runs << 40) + ((uint64_t)space << 32);
    return &slots->cache[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_CACHE_BITS)];
}

struct slot *slots_find_or_add(struct slots *slots, const struct access *access,
                               const struct view *tile);

static inline struct slot *slots_get(struct slots *slots, const struct access *access,
                                     const struct view *tile)
{
    struct slot *slot = *slots_cache_entry(slots, access->space, &access->region);
    return slot && slot->space == access->space && region_equal(&slot->node.region, &access->region)
               ? slot
               : slots_find_or_add(slots, access, tile);
}

/* Where the slot's stamp of this kind is, until the next sweep. A new one has the epoch 0. */
uint32_t slot_stamp_place(struct slot *slot, uint32_t kind);

/* Its last write, or NULL. */
const struct stamp *slot_writer(const struct slot *slot);

/* Frees the slots whose accesses later ones stand for. No slot may be in use. */
void slots_sweep(struct slots *slots);

static inline bool slots_need_sweep(const struct slots *slots)
{
    enum { FEW_SLOTS = 128 };
    return slots->count > 2 * slots->count_after_sweep + FEW_SLOTS;
}

/* The slot of another tile that has overwritten part of this one's since it was filled, or NULL. */
const struct slot *slot_overwritten_by(const struct slot *slot);

/* Empties it, and keeps its memory. */
void slots_reset(struct slots *slots);
void slots_free(struct slots *slots);

#endif
