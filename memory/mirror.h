/* Bytes that are mapped twice: once for the program, and once for the simulator. The page tables of
 * the first mapping then show what the program has touched, also through system calls, which
 * protecting the pages would break. */
#ifndef MEMORY_MIRROR_H
#define MEMORY_MIRROR_H

#include <stdbool.h>
#include <stdint.h>

/* One read can make all the pages of an aligned window of this size look touched. */
enum { MIRROR_WINDOW_BYTES = 64 << 10 };

struct mirror {
    uint8_t *program, *own;
    uint64_t bytes;
    void *reserved; /* the addresses around `program` */
};

/* NULL if there is no room. The bytes are zero, and cost memory only where touched. */
struct mirror *mirror_create(uint64_t bytes);
/* Gives up the bytes and keeps the program's addresses, so that a later use of them traps. */
void mirror_release(struct mirror *mirror);
void mirror_destroy(struct mirror *mirror);

uint64_t mirror_page_bytes(void);

/* Visits the offset of each page, in the windows that reach into [start, end), that the program has
 * touched since the last call for it. Returns false if the system does not tell. */
bool mirror_take_touches(struct mirror *mirror, uint64_t start, uint64_t end,
                         void (*visit)(uint64_t offset, void *context), void *context);

/* While this stays the same, no mirror has new touches. */
uint64_t mirror_touch_epoch(void);

#endif
