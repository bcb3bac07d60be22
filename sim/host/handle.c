#include "sim/host/call.h"

struct entry {
    void *object;
    GDestroyNotify destroy;
};

/* Handles look like aligned pointers, and hold their kind. */
enum { HANDLE_STEP = 64, KIND_STEP = 16 };

static void free_entry(void *data)
{
    struct entry *entry = data;
    if (entry->destroy)
        entry->destroy(entry->object);
    g_free(entry);
}

void *handle_add(enum handle_kind kind, void *object, GDestroyNotify destroy)
{
    static uintptr_t made;
    if (!host.handles)
        host.handles = g_hash_table_new_full(NULL, NULL, NULL, free_entry);
    void *handle = (void *)(++made * HANDLE_STEP + kind * KIND_STEP);
    struct entry entry = {object, destroy};
    g_hash_table_insert(host.handles, handle, g_memdup2(&entry, sizeof entry));
    return handle;
}

void handle_remove(void *handle)
{
    g_hash_table_remove(host.handles, handle);
}

void *handle_find(enum handle_kind kind, void *handle)
{
    if (!host.handles || (uintptr_t)handle % HANDLE_STEP != kind * KIND_STEP)
        return NULL;
    struct entry *entry = g_hash_table_lookup(host.handles, handle);
    return entry ? entry->object : NULL;
}

aclError handle_require(enum handle_kind kind, void *handle, void *object_out)
{
    static const char *const names[HANDLE_KINDS] = {"context", "stream", "event"};
    if (!handle)
        return refuse(ACL_ERROR_INVALID_PARAM, "the %s is NULL", names[kind]);
    *(void **)object_out = handle_find(kind, handle);
    if (!*(void **)object_out)
        return mistake(ACL_ERROR_RT_INVALID_HANDLE, "the %s was destroyed, or never created",
                       names[kind]);
    return ACL_SUCCESS;
}
