#include "memory/global.h"

#include <glib.h>
#include <sys/mman.h>

enum {
    /* Allocations start on this boundary, with at least as much unused between them. */
    SPACING_BYTES = 2 << 20,
    /* Smaller ones come from the heap: a mapping of their own would cost more than their use. */
    MAPPED_BYTES = 128 << 10,
    /* Up to here a sparsely used allocation wastes little in huge pages. */
    HUGE_PAGES_UP_TO_BYTES = 1 << 30,
    REMEMBERED_FREES = 4096
};

struct global_memory {
    uint64_t free_bytes;
    uint64_t next_address;
    GTree *by_pointer;
    GQueue freed; /* oldest first */
};

void *sparse_new(uint64_t bytes)
{
    if (bytes < MAPPED_BYTES)
        return g_malloc0(bytes + 1);
    void *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return data == MAP_FAILED ? NULL : data;
}

void sparse_free(void *data, uint64_t bytes)
{
    if (bytes < MAPPED_BYTES)
        g_free(data);
    else if (data)
        munmap(data, bytes);
}

void *allocation_add_notes(struct allocation *allocation, enum allocation_notes kind,
                           uint64_t bytes)
{
    void *notes = sparse_new(bytes);
    if (!notes)
        g_error("no address space for %" G_GUINT64_FORMAT " bytes", bytes);
    allocation->notes_bytes[kind] = bytes;
    allocation->notes[kind] = notes;
    return notes;
}

static void release_bytes(struct allocation *allocation)
{
    sparse_free(allocation->data, allocation->bytes);
    allocation->data = NULL;
    for (int kind = 0; kind < NOTES_KINDS; kind++) {
        sparse_free(allocation->notes[kind], allocation->notes_bytes[kind]);
        allocation->notes[kind] = NULL;
    }
}

static void destroy_allocation(void *data)
{
    struct allocation *allocation = data;
    release_bytes(allocation);
    g_free(allocation->name);
    g_free(allocation);
}

static int compare_pointers(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

struct global_memory *global_create(uint64_t capacity_bytes)
{
    struct global_memory *memory = g_new0(struct global_memory, 1);
    memory->free_bytes = capacity_bytes;
    memory->next_address = SPACING_BYTES;
    memory->by_pointer = g_tree_new_full(compare_pointers, NULL, NULL, destroy_allocation);
    return memory;
}

void global_destroy(struct global_memory *memory)
{
    g_queue_clear(&memory->freed);
    g_tree_destroy(memory->by_pointer);
    g_free(memory);
}

uint64_t global_free_bytes(const struct global_memory *memory)
{
    return memory->free_bytes;
}

struct allocation *global_allocate(struct global_memory *memory, uint64_t bytes, uint64_t padding)
{
    if (bytes > memory->free_bytes || padding > memory->free_bytes - bytes)
        return NULL;
    uint64_t extent = (bytes / SPACING_BYTES + 2) * SPACING_BYTES;
    uint8_t *data =
        extent <= DEVICE_ADDRESS_BYTES - memory->next_address ? sparse_new(bytes) : NULL;
    if (!data)
        return NULL;
    if (bytes >= SPACING_BYTES && bytes <= HUGE_PAGES_UP_TO_BYTES)
        madvise(data, bytes, MADV_HUGEPAGE);

    struct allocation *allocation = g_new(struct allocation, 1);
    *allocation = (struct allocation){.pointer = DEVICE_POINTER_BASE + memory->next_address,
                                      .address = memory->next_address,
                                      .bytes = bytes,
                                      .padding_bytes = padding,
                                      .data = data};
    memory->next_address += extent;
    memory->free_bytes -= bytes + padding;
    g_tree_insert(memory->by_pointer, (void *)allocation->pointer, allocation);
    return allocation;
}

void global_free(struct global_memory *memory, struct allocation *allocation)
{
    release_bytes(allocation);
    allocation->freed = true;
    memory->free_bytes += allocation->bytes + allocation->padding_bytes;
    g_queue_push_tail(&memory->freed, allocation);
    if (memory->freed.length > REMEMBERED_FREES) {
        struct allocation *oldest = g_queue_pop_head(&memory->freed);
        g_tree_remove(memory->by_pointer, (void *)oldest->pointer);
    }
}

struct allocation *global_find(const struct global_memory *memory, const void *pointer)
{
    GTreeNode *next = g_tree_upper_bound(memory->by_pointer, pointer);
    GTreeNode *previous = next ? g_tree_node_previous(next) : g_tree_node_last(memory->by_pointer);
    struct allocation *below = previous ? g_tree_node_value(previous) : NULL;
    struct allocation *above = next ? g_tree_node_value(next) : NULL;

    uintptr_t place = (uintptr_t)pointer;
    if (below && place - below->pointer < below->bytes)
        return below;
    if (!is_device_pointer(pointer))
        return NULL;
    if (!below || (above && above->pointer - place < place - below->pointer - below->bytes))
        return above;
    return below;
}
