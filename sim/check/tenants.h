/* Tiles that were placed by hand, one inside or on top of another. That is how views are made and
 * room is used again, so it is taken for a mistake only when both tiles hold data of their own. */
#ifndef SIM_CHECK_TENANTS_H
#define SIM_CHECK_TENANTS_H

#include "sim/check/stamp.h"
#include "sim/record/record.h"

struct checked_block;

/* A read of one tile that got bytes which another wrote. */
struct misread {
    struct stamp reader, writer;
    const char *operand;
    enum space space;
    struct overlap bytes;
    struct span {
        uint64_t start, end;
    } read_tile, written_tile;
};

/* One tile at one offset. */
struct tenant {
    enum space space;
    struct span room;
    uint64_t rivals; /* bit i is set if tenant i overlaps it */
    bool is_view;    /* it was read before it was ever written */

    /* Its last write. */
    uint64_t written_at; /* counts the block's writes; 0 for never */
    struct region written;
    struct stamp writer;
    bool is_constant, was_read;
    /* Another tile's read of that write, if `operand` is set: a mistake once this one is read. */
    struct misread pending;
};

/* Past this the oldest is forgotten, which never invents a warning. */
enum { MAX_TENANTS = 64 };

/* It is empty if `added` is 0. */
struct tenants {
    uint64_t added, writes;
    uint8_t guess[UINT8_MAX + 1]; /* by a key's hash: where it was last found */
    uint64_t key[MAX_TENANTS];
    struct tenant each[MAX_TENANTS];
};

/* For an instruction with a tile that was placed by hand. */
void tenants_follow(struct checked_block *block, const struct record *record,
                    const struct stamp *stamp);

#endif
