/* Global memory: allocations with real capacity, which cost host memory only where touched. */
#ifndef MEMORY_GLOBAL_H
#define MEMORY_GLOBAL_H

#include "memory/mirror.h"
#include "memory/region.h"

#include <glib.h>

/* Device pointers lie in a range that no process can map, so dereferencing one always traps, and
 * they are the same in every run. An allocation's address is its pointer's distance into it. */
#define DEVICE_POINTER_BASE UINT64_C(0xffffa00000000000)
#define DEVICE_ADDRESS_BYTES (UINT64_C(1) << 46)

/* What other parts keep for each byte, line or page of an allocation. */
enum allocation_notes { NOTES_DEFINED, NOTES_L2, NOTES_MANAGED, NOTES_HOST, NOTES_KINDS };

struct site;

struct allocation {
    uintptr_t pointer; /* what the program holds */
    uint64_t address;  /* what regions hold */
    uint64_t bytes, padding_bytes;
    uint8_t *data;
    struct mirror *mirror;                 /* NULL unless the program can dereference `pointer` */
    const struct site *made_at, *freed_at; /* the host's calls, or NULL */
    uint64_t writes_queued, writes_done;   /* by copies and sets */
    char *name;                            /* for messages, or NULL; owned */
    bool freed; /* a freed allocation is remembered, without its bytes, to explain later uses */
    bool stale; /* a timing-only run skipped a write to it */
    void *notes[NOTES_KINDS]; /* NULL until added */
    uint64_t notes_bytes[NOTES_KINDS];
};

struct global_memory;

struct global_memory *global_create(uint64_t capacity_bytes);
void global_destroy(struct global_memory *memory);
uint64_t global_free_bytes(const struct global_memory *memory);

/* NULL if `bytes` and `padding` do not fit. The bytes start undefined. Padding takes capacity but
 * is out of bounds. */
struct allocation *global_allocate(struct global_memory *memory, uint64_t bytes, uint64_t padding);
/* The same for bytes that the program reaches too. They take no capacity. */
struct allocation *global_allocate_mirrored(struct global_memory *memory, uint64_t bytes);
void global_free(struct global_memory *memory, struct allocation *allocation);

/* Zeroed bytes that are freed with the allocation. Not safe on several threads. */
void *allocation_add_notes(struct allocation *allocation, enum allocation_notes kind,
                           uint64_t bytes);

/* Zeroed bytes that cost host memory only where touched; NULL if there is no room. */
void *sparse_new(uint64_t bytes);
void sparse_free(void *data, uint64_t bytes);

/* The allocation, live or freed, whose pages a pointer is in or at the end of or, for a device
 * pointer, the nearest. NULL for any other pointer. Safe on many threads while nothing is allocated
 * or freed. */
struct allocation *global_find(const struct global_memory *memory, const void *pointer);
/* The last allocation that starts at or before an address, or NULL. */
struct allocation *global_at(const struct global_memory *memory, uint64_t address);
/* The allocations that are not freed (struct allocation *), by address. The caller owns the
 * array. */
GPtrArray *global_list(const struct global_memory *memory);

static inline bool is_device_pointer(const void *pointer)
{
    return (uintptr_t)pointer - DEVICE_POINTER_BASE < DEVICE_ADDRESS_BYTES;
}

static inline bool allocation_holds(const struct allocation *allocation, const void *pointer,
                                    uint64_t bytes)
{
    uint64_t offset = (uintptr_t)pointer - allocation->pointer;
    return !allocation->freed && offset <= allocation->bytes && bytes <= allocation->bytes - offset;
}

static inline uint8_t *allocation_data(const struct allocation *allocation, uint64_t address)
{
    return allocation->data + (address - allocation->address);
}

#endif
