#include "sim/runtime/op_cache.h"

enum { CAPACITY = 1024, SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS };

/* The most that a call's operands and options can come to. */
enum { MAX_KEY_WORDS = 16 * MAX_OPERANDS + 16 };
G_STATIC_ASSERT(sizeof(pto_image) <= 16 * sizeof(uint64_t));

struct entry {
    struct entry *successor; /* the one that was used next, the last time */
    /* All of a call that its op depends on. */
    uint64_t hash, subject, kinds, key[MAX_KEY_WORDS];
    struct decoded decoded;
};

struct op_cache {
    int count;
    struct entry *last;
    uint16_t slot[SLOTS]; /* an entry's place from 1, or 0; open addressing */
    struct entry *entry[CAPACITY];
};

struct op_cache *op_cache_create(void)
{
    return g_new0(struct op_cache, 1);
}

void op_cache_destroy(struct op_cache *cache)
{
    for (int i = 0; i < CAPACITY && cache->entry[i]; i++)
        g_free(cache->entry[i]);
    g_free(cache);
}

/* A call's key is a row of words, which is hashed, compared or kept as it is walked. */
struct key_walk {
    uint64_t *word; /* of an entry's key */
    uint64_t result;
};

typedef void key_step(struct key_walk *walk, uint64_t word);

#define WALKER static inline __attribute__((always_inline))

/* The odd rotation keeps equal operands from cancelling. */
WALKER void hash_word(struct key_walk *walk, uint64_t word)
{
    walk->result = (walk->result << 7 | walk->result >> 57) + word;
}

WALKER void compare_word(struct key_walk *walk, uint64_t word)
{
    walk->result |= *walk->word++ ^ word;
}

WALKER void keep_word(struct key_walk *walk, uint64_t word)
{
    *walk->word++ = word;
}

WALKER void walk_bytes(struct key_walk *walk, const void *bytes, size_t count, key_step *step)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < count; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, MIN(count - at, sizeof word));
        step(walk, word);
    }
}

WALKER void walk_operand(struct key_walk *walk, const struct call *call, int i, key_step *step)
{
    enum role role = call->form->operand[i].role;
    if (G_LIKELY(role == ROLE_TILE) || role == ROLE_IMAGE) {
        const pto_tile *tile = call->operands[i];
        walk_bytes(walk, tile, offsetof(pto_tile, room) + sizeof tile->room, step);
        if (role == ROLE_IMAGE)
            walk_bytes(walk, &((const pto_image *)tile)->geometry, sizeof(pto_geometry), step);
    } else if (role == ROLE_GM) {
        const pto_tensor *tensor = call->operands[i];
        walk_bytes(walk, tensor->shape, sizeof tensor->shape, step);
        walk_bytes(walk, tensor->stride, sizeof tensor->stride, step);
        step(walk, tensor->dtype | (unsigned)tensor->layout << 8 | (unsigned)tensor->outside << 16);
    } else if (role == ROLE_INT) {
        walk_bytes(walk, call->operands[i], sizeof(int64_t), step);
    }
}

WALKER uint64_t walk_key(struct key_walk walk, const struct call *call, key_step *step)
{
    int count = call->form->count;
    for (int i = 0; i < count; i++)
        walk_operand(&walk, call, i, step);
    void *const *rest = call->operands + count;
    for (uint64_t kinds = call->kinds >> 4 * count; kinds; kinds >>= 4, rest++)
        if (operand_kind(kinds, 0) == PTO_OPERAND_OPTION)
            step(&walk, (uint64_t)((const pto_option *)*rest)->code);
    return walk.result;
}

static uint64_t subject_of(const struct call *call, uint64_t who)
{
    return (uintptr_t)call->instruction ^ who << 56;
}

static uint64_t hash_of(const struct call *call, uint64_t who)
{
    uint64_t hash =
        walk_key((struct key_walk){.result = subject_of(call, who) + call->kinds}, call, hash_word);
    return (hash ^ hash >> 29) * UINT64_C(0x9e3779b97f4a7c15);
}

WALKER bool is_for(struct entry *entry, const struct call *call, uint64_t who)
{
    return entry->subject == subject_of(call, who) && entry->kinds == call->kinds &&
           walk_key((struct key_walk){entry->key}, call, compare_word) == 0;
}

static struct decoded *note_use(struct op_cache *cache, struct entry *entry)
{
    if (cache->last)
        cache->last->successor = entry;
    cache->last = entry;
    return &entry->decoded;
}

__attribute__((noinline)) static struct decoded *search(struct op_cache *cache,
                                                        const struct call *call, uint64_t who)
{
    uint64_t hash = hash_of(call, who);
    for (uint64_t at = hash >> (64 - SLOT_BITS); cache->slot[at]; at = (at + 1) % SLOTS) {
        struct entry *entry = cache->entry[cache->slot[at] - 1];
        if (entry->hash == hash && is_for(entry, call, who))
            return note_use(cache, entry);
    }
    return NULL;
}

/* In a loop, the same op follows the last one as did the time before. */
struct decoded *op_cache_find(struct op_cache *cache, const struct call *call, uint64_t who)
{
    struct entry *guess = cache->last ? cache->last->successor : NULL;
    if (!guess || !is_for(guess, call, who))
        return search(cache, call, who);
    cache->last = guess;
    return &guess->decoded;
}

void op_cache_clear(struct op_cache *cache)
{
    memset(cache->slot, 0, sizeof cache->slot);
    cache->count = 0;
    cache->last = NULL;
}

struct decoded *op_cache_next(struct op_cache *cache)
{
    if (cache->count == CAPACITY)
        op_cache_clear(cache);
    if (!cache->entry[cache->count])
        cache->entry[cache->count] = g_new(struct entry, 1);
    return &cache->entry[cache->count]->decoded;
}

void op_cache_keep(struct op_cache *cache, const struct call *call, uint64_t who)
{
    struct entry *entry = cache->entry[cache->count];
    entry->successor = NULL;
    entry->hash = hash_of(call, who);
    entry->subject = subject_of(call, who);
    entry->kinds = call->kinds;
    walk_key((struct key_walk){entry->key}, call, keep_word);

    uint64_t at = entry->hash >> (64 - SLOT_BITS);
    while (cache->slot[at])
        at = (at + 1) % SLOTS;
    cache->slot[at] = (uint16_t)++cache->count;
    note_use(cache, entry);
}
