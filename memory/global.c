#include "memory/global.h"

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
    GTree *by_pointer, *by_address;
    GQueue freed;              /* oldest first */
    uint64_t remembered_bytes; /* of those, which still take addresses */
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
    if (!allocation->mirror)
        sparse_free(allocation->data, allocation->bytes);
    else if (allocation->data)
        mirror_release(allocation->mirror);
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
    g_clear_pointer(&allocation->mirror, mirror_destroy);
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
    memory->by_address = g_tree_new_full(compare_pointers, NULL, NULL, NULL);
    return memory;
}

void global_destroy(struct global_memory *memory)
{
    g_queue_clear(&memory->freed);
    g_tree_destroy(memory->by_address);
    g_tree_destroy(memory->by_pointer);
    g_free(memory);
}

uint64_t global_free_bytes(const struct global_memory *memory)
{
    return memory->free_bytes;
}

static uint64_t extent_of(uint64_t bytes)
{
    return (bytes / SPACING_BYTES + 2) * SPACING_BYTES;
}

/* `above` is the allocation after it. */
static struct allocation *last_up_to(GTree *tree, const void *key, struct allocation **above)
{
    GTreeNode *next = g_tree_upper_bound(tree, key);
    GTreeNode *previous = next ? g_tree_node_previous(next) : g_tree_node_last(tree);
    *above = next ? g_tree_node_value(next) : NULL;
    return previous ? g_tree_node_value(previous) : NULL;
}

/* Moves `next_address` to a gap that is large enough. Addresses are used again only once all have
 * been used, so a stale pointer stays recognisable for as long as possible. */
static bool find_addresses(struct global_memory *memory, uint64_t bytes)
{
    for (int laps = 0; laps < 2 && bytes < DEVICE_ADDRESS_BYTES;) {
        uint64_t end = memory->next_address + extent_of(bytes);
        struct allocation *above, *last = last_up_to(memory->by_address, (void *)(end - 1), &above);
        uint64_t last_end = last ? last->address + extent_of(last->bytes) : 0;
        if (end > DEVICE_ADDRESS_BYTES) {
            memory->next_address = SPACING_BYTES;
            laps++;
        } else if (last_end > memory->next_address) {
            memory->next_address = last_end;
        } else {
            return true;
        }
    }
    return false;
}

static struct allocation *add(struct global_memory *memory, struct allocation wanted)
{
    struct allocation *allocation = g_memdup2(&wanted, sizeof wanted);
    allocation->address = memory->next_address;
    memory->next_address += extent_of(allocation->bytes);
    g_tree_insert(memory->by_pointer, (void *)allocation->pointer, allocation);
    g_tree_insert(memory->by_address, (void *)allocation->address, allocation);
    return allocation;
}

struct allocation *global_allocate(struct global_memory *memory, uint64_t bytes, uint64_t padding)
{
    if (bytes > memory->free_bytes || padding > memory->free_bytes - bytes)
        return NULL;
    uint8_t *data = find_addresses(memory, bytes) ? sparse_new(bytes) : NULL;
    if (!data)
        return NULL;
    if (bytes >= SPACING_BYTES && bytes <= HUGE_PAGES_UP_TO_BYTES)
        madvise(data, bytes, MADV_HUGEPAGE);

    memory->free_bytes -= bytes + padding;
    return add(memory, (struct allocation){.pointer = DEVICE_POINTER_BASE + memory->next_address,
                                           .bytes = bytes,
                                           .padding_bytes = padding,
                                           .data = data});
}

struct allocation *global_allocate_mirrored(struct global_memory *memory, uint64_t bytes)
{
    struct mirror *mirror = find_addresses(memory, bytes) ? mirror_create(bytes) : NULL;
    if (!mirror)
        return NULL;
    return add(memory, (struct allocation){.pointer = (uintptr_t)mirror->program,
                                           .bytes = bytes,
                                           .data = mirror->own,
                                           .mirror = mirror});
}

void global_free(struct global_memory *memory, struct allocation *allocation)
{
    release_bytes(allocation);
    allocation->freed = true;
    if (!allocation->mirror)
        memory->free_bytes += allocation->bytes + allocation->padding_bytes;
    g_queue_push_tail(&memory->freed, allocation);
    memory->remembered_bytes += allocation->bytes;
    while (memory->freed.length > REMEMBERED_FREES ||
           memory->remembered_bytes > DEVICE_ADDRESS_BYTES / 4) {
        struct allocation *oldest = g_queue_pop_head(&memory->freed);
        memory->remembered_bytes -= oldest->bytes;
        g_tree_remove(memory->by_address, (void *)oldest->address);
        g_tree_remove(memory->by_pointer, (void *)oldest->pointer);
    }
}

struct allocation *global_find(const struct global_memory *memory, const void *pointer)
{
    struct allocation *above, *below = last_up_to(memory->by_pointer, pointer, &above);
    uintptr_t place = (uintptr_t)pointer;
    if (below && place - below->pointer < (below->mirror ? below->mirror->bytes + 1 : below->bytes))
        return below;
    if (!is_device_pointer(pointer))
        return NULL;
    if (!below || below->mirror ||
        (above && above->pointer - place < place - below->pointer - below->bytes))
        return above;
    return below;
}

struct allocation *global_at(const struct global_memory *memory, uint64_t address)
{
    struct allocation *above;
    return last_up_to(memory->by_address, (void *)address, &above);
}

GPtrArray *global_list(const struct global_memory *memory)
{
    GPtrArray *list = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(memory->by_address); node;
         node = g_tree_node_next(node)) {
        struct allocation *allocation = g_tree_node_value(node);
        if (!allocation->freed)
            g_ptr_array_add(list, allocation);
    }
    return list;
}
