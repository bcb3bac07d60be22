/* Follows undefined bits through instructions, and reports those that leave a core or steer it. */
#ifndef SIM_CHECK_UNDEFINED_H
#define SIM_CHECK_UNDEFINED_H

#include "sim/check/shadow.h"
#include "sim/check/slots.h"
#include "sim/record/record.h"

struct checked_block;

enum origin_kind {
    ORIGIN_UNKNOWN,   /* the block has more origins than are kept */
    ORIGIN_UNWRITTEN, /* the site was the first to read bytes of a tile that nothing wrote */
    ORIGIN_SCRATCH,
    ORIGIN_GLOBAL /* the site loaded global memory that nothing wrote */
};

struct origin {
    enum origin_kind kind;
    struct stamp stamp;
    const char *operand;                 /* NULL for a scalar access */
    const struct allocation *allocation; /* of ORIGIN_GLOBAL */
};

/* All zeros is ready for a block. */
struct undefined {
    struct shadow shadow[ON_CHIP_SPACES]; /* made at first use */
    int origin_count;
    struct origin origin[UINT8_MAX + 1];
    /* Marks for the tensors of one instruction; all zeros between instructions. */
    uint8_t *tensor_marks;
    uint64_t tensor_marks_bytes;
};

/* `slots` has the slot of each of the record's accesses. It comes before the accesses are
 * recorded. */
void undefined_follow(struct checked_block *block, const struct record *record,
                      struct slot *const *slots, const struct stamp *stamp);
void undefined_scalar_access(struct checked_block *block, const struct access *access,
                             const struct stamp *stamp);

void undefined_reset(struct undefined *undefined);
void undefined_free(struct undefined *undefined);

#endif
