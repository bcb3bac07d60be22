#include "sim/runtime/op_cache.h"

enum { CAPACITY = 1024, SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS };

struct entry {
    struct op_key key;
    struct decoded decoded;
};

struct op_cache {
    int count;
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

static inline uint64_t *put(uint64_t *word, const void *bytes, size_t count)
{
    word[(count - 1) / 8] = 0;
    memcpy(word, bytes, count);
    return word + (count + 7) / 8;
}

static inline uint64_t *put_tile(uint64_t *word, const pto_tile *tile, int32_t offset)
{
    word = put(word, tile, offsetof(pto_tile, offset));
    *word = (uint32_t)offset | (uint64_t)(tile->room != 0) << 32;
    return word + 1;
}

static inline uint64_t *put_tensor(uint64_t *word, const pto_tensor *tensor)
{
    word = put(word, tensor->shape, sizeof tensor->shape);
    word = put(word, tensor->stride, sizeof tensor->stride);
    *word = tensor->dtype | (unsigned)tensor->layout << 8 | (unsigned)tensor->outside << 16;
    return word + 1;
}

static inline uint64_t *put_operand(uint64_t *word, const struct call *call, int i)
{
    const void *operand = call->operands[i];
    enum role role = call->form->operand[i].role;
    if (role == ROLE_TILE)
        return put_tile(word, operand, call->offset[i]);
    if (role == ROLE_GM)
        return put_tensor(word, operand);
    if (role == ROLE_INT)
        return put(word, operand, sizeof(int64_t));
    if (role != ROLE_IMAGE)
        return word;
    const pto_image *image = operand;
    return put(put_tile(word, &image->tile, call->offset[i]), &image->geometry,
               sizeof image->geometry);
}

void op_key_make(struct op_key *key, const struct call *call, uint64_t who)
{
    _Static_assert(sizeof(pto_image) <= 16 * sizeof(uint64_t), "MAX_KEY_WORDS is too small");
    uint64_t *word = key->word;
    *word++ = (uintptr_t)call->instruction ^ who << 56;
    *word++ = call->kinds;
    int i = 0;
    for (; i < call->form->count; i++)
        word = put_operand(word, call, i);
    for (uint64_t kinds = call->kinds >> 4 * i; kinds; kinds >>= 4, i++)
        if (operand_kind(kinds, 0) == PTO_OPERAND_OPTION)
            *word++ = (uint64_t)((const pto_option *)call->operands[i])->code;
    key->count = (int)(word - key->word);

    /* Two steps for each word. The odd rotation keeps equal operands from cancelling. */
    uint64_t hash = 0;
    for (const uint64_t *each = key->word; each < word; each++)
        hash = (hash << 7 | hash >> 57) + *each;
    key->hash = (hash ^ hash >> 29) * UINT64_C(0x9e3779b97f4a7c15);
}

struct decoded *op_cache_find(struct op_cache *cache, const struct op_key *key)
{
    for (uint64_t at = key->hash >> (64 - SLOT_BITS); cache->slot[at]; at = (at + 1) % SLOTS) {
        struct entry *entry = cache->entry[cache->slot[at] - 1];
        if (entry->key.hash == key->hash && entry->key.count == key->count &&
            memcmp(entry->key.word, key->word, (size_t)key->count * sizeof key->word[0]) == 0)
            return &entry->decoded;
    }
    return NULL;
}

struct decoded *op_cache_next(struct op_cache *cache)
{
    if (cache->count == CAPACITY) {
        memset(cache->slot, 0, sizeof cache->slot);
        cache->count = 0;
    }
    if (!cache->entry[cache->count])
        cache->entry[cache->count] = g_new(struct entry, 1);
    return &cache->entry[cache->count]->decoded;
}

void op_cache_keep(struct op_cache *cache, const struct op_key *key)
{
    memcpy(&cache->entry[cache->count]->key, key,
           offsetof(struct op_key, word) + (size_t)key->count * sizeof key->word[0]);
    uint64_t at = key->hash >> (64 - SLOT_BITS);
    while (cache->slot[at])
        at = (at + 1) % SLOTS;
    cache->slot[at] = (uint16_t)++cache->count;
}
