/* Sorting and merging records of a value and an index, largest value first. Both are stable; -0
 * ties with +0, and NaNs come last. */
#ifndef ISA_SIMD_SORTING_H
#define ISA_SIMD_SORTING_H

#include "isa/level.h"
#include "isa/op.h"

enum { RUN_LENGTH = 32, RECORD_BYTES = 8, MOST_LISTS = 4, MOST_RECORDS = UINT16_MAX };

/* For the reference. */
#define RECORDS \
    "A record takes 8 bytes: the value, zeros up to byte 4, then a u32 index. So it is 2 columns " \
    "of f32 or 4 of f16. The largest value comes first. The hardware's place for a NaN is not " \
    "established: here NaNs come last, and -0 ties with +0. All tiles are row-major. "

/* Columns of a tile of records. */
static inline int32_t record_cols(const struct op *op)
{
    return RECORD_BYTES * 8 / dtype_bits(op->dtype);
}

/* Values of f32 or f16, and their indices. */
struct run {
    const void *values;
    const uint32_t *indices;
    int32_t value_count, index_count; /* the rest of a run is padding */
    uint32_t pad;
};

/* Writes the records of `payload` in the order of the values of `order`, run by run. */
void sort_runs(uint64_t *to, struct run order, struct run payload, pto_dtype dtype)
    PER_LEVEL(sort_runs);

/* Lists of records in one buffer. An absent one is empty, and is not the first. */
struct lists {
    const uint64_t *records[MOST_LISTS];
    int32_t length[MOST_LISTS];
};

struct merger {
    uint64_t *keys[MOST_LISTS];
    int32_t length[MOST_LISTS];
    int lowest; /* the list with the lowest address */
    uint64_t *spare, *allocated;
    uint64_t room[1280];
};

/* Looks at the values, once. A list that is not in order gives what the hardware gives by always
 * taking the best head. */
void merger_start(struct merger *merger, const struct lists *order, pto_dtype dtype)
    PER_LEVEL(merger_start);
/* Cuts each list to what is taken by the time that one of them has given `limit[list]` records.
 * A limit past the list's end is never reached. Returns how many that is in all. */
int32_t merger_stop(struct merger *merger, const int32_t limit[MOST_LISTS]) PER_LEVEL(merger_stop);
/* Writes the first `count` records of `payload` in merged order, once. It lies in its buffer as
 * `order` did, and they may overlap it. */
void merger_write(struct merger *merger, void *to, int32_t count, const struct lists *payload)
    PER_LEVEL(merger_write);
void merger_end(struct merger *merger) PER_LEVEL(merger_end);

#endif
