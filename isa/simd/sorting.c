#include "isa/simd/sorting.h"

#include "isa/simd/keys.h"
#include "isa/simd/packing.h"

enum { RUN_VECTORS = RUN_LENGTH / LANES };

/* Of values in the low bits of lanes. A key is never the least integer. */
ALWAYS_INLINE vi32 keys_of_values(vu32 values, pto_dtype dtype)
{
    int spare = dtype == PTO_F16 ? 16 : 0;
    return rank_floats((vi32)(values << spare), (int32_t)(infinity_bits(dtype) << spare),
                       INT32_MIN + 1);
}

/* Stores LANES pairs, each with `low` in its low half. */
ALWAYS_INLINE void store_pairs(uint64_t *to, vi32 low, vi32 high)
{
#define FIRST_PAIRS(n) ((n) / 2 + (n) % 2 * LANES)
#define LAST_PAIRS(n) (FIRST_PAIRS(n) + LANES / 2)
    ((vi32 *)to)[0] = __builtin_shufflevector(low, high, EACH_LANE(FIRST_PAIRS));
    ((vi32 *)to)[1] = __builtin_shufflevector(low, high, EACH_LANE(LAST_PAIRS));
}

/* ---- Runs of 32 ---- */

ALWAYS_INLINE vi32 load_padded(const void *data, int32_t index, int32_t count, int bits,
                               uint32_t pad)
{
    vi32 lanes = load_lanes(data, index, bits, false);
    return index + LANES <= count
               ? lanes
               : SELECT(LANE_NUMBERS < count - index, lanes, (vi32)SPLAT(vu32, pad));
}

ALWAYS_INLINE vi32 count_if_greater(vi32 count, vi32 a, vi32 b)
{
#if VECTOR_BYTES == 64
    __mmask16 greater = _mm512_cmpgt_epi32_mask((__m512i)a, (__m512i)b);
    return (vi32)_mm512_mask_add_epi32((__m512i)count, greater, (__m512i)count,
                                       _mm512_set1_epi32(1));
#else
    return count - (a > b);
#endif
}

/* A key's place is the number of keys that go before it. Counting them takes fewer steps than a
 * network that must carry positions to be stable, and the steps do not wait for each other. */
static void count_places(int32_t *places, const int32_t *keys)
{
    vi32 before[RUN_VECTORS] = {0}, bar[RUN_VECTORS];
#pragma GCC unroll 8
    for (int i = 0; i < RUN_VECTORS; i++)
        bar[i] = ((const vi32 *)keys)[i] - 1;
#pragma GCC unroll 8
    for (int own = 0; own < RUN_VECTORS; own++)
#pragma GCC unroll 16
        for (int lane = 0; lane < LANES; lane++) {
            /* From here on an equal key is later, and goes after. */
            bar[own] -= LANE_NUMBERS == lane;
            vi32 key = SPLAT(vi32, keys[own * LANES + lane]);
#pragma GCC unroll 8
            for (int i = 0; i < RUN_VECTORS; i++)
                before[i] = count_if_greater(before[i], key, bar[i]);
        }
    memcpy(places, before, sizeof before);
}

ALWAYS_INLINE void sort_runs_of(uint64_t *to, struct run order, struct run payload, pto_dtype dtype)
{
    int bits = dtype == PTO_F16 ? 16 : 32;
    for (int32_t first = 0; first < order.value_count; first += RUN_LENGTH) {
        int32_t keys[RUN_LENGTH], places[RUN_LENGTH];
        uint64_t records[RUN_LENGTH];
        for (int i = 0; i < RUN_LENGTH; i += LANES) {
            vi32 values = load_padded(order.values, first + i, order.value_count, bits, order.pad);
            *(vi32 *)(keys + i) = keys_of_values((vu32)values, dtype);
            store_pairs(
                records + i,
                load_padded(payload.values, first + i, payload.value_count, bits, payload.pad),
                load_padded(payload.indices, first + i, payload.index_count, 32, 0));
        }
        count_places(places, keys);
        /* Unrolled whole, or the compiler makes a vector scatter of it, which is slower. */
#pragma GCC unroll 32
        for (int i = 0; i < RUN_LENGTH; i++)
            to[first + places[i]] = records[i];
    }
}

void sort_runs(uint64_t *to, struct run order, struct run payload, pto_dtype dtype)
{
    if (dtype == PTO_F16)
        sort_runs_of(to, order, payload, PTO_F16);
    else
        sort_runs_of(to, order, payload, PTO_F32);
}

/* ---- Merging ---- */

/* A record's key has the rank of its value above. Below is the complement of its list's number and
 * of its position after the lowest list's start. So no two are equal. Each list of keys stands
 * between two sentinels. */
enum { POSITION_BITS = 28, KEY_MARGIN = LANES + 2 };

static void add_sentinels(uint64_t *keys, int32_t length)
{
    keys[-1] = UINT64_MAX;
    keys[length] = 0;
}

/* A record that is larger than one before it leaves right after that one, as if it were equal. */
static void level_off(uint64_t *keys, int32_t length)
{
    for (int32_t i = 1; i < length; i++)
        keys[i] = MIN(keys[i], keys[i - 1] - 1);
}

ALWAYS_INLINE void make_keys(uint64_t *keys, const uint64_t *records, int32_t length, int32_t first,
                             pto_dtype dtype)
{
    vi32 positions = ~(LANE_NUMBERS + first), rises = {0};
    vi32 previous = SPLAT(vi32, INT32_MAX);
    for (int32_t i = 0; i < length; i += LANES, positions -= LANES) {
#define LANE_BEFORE(n) ((n) + LANES - 1)
        const vi32 *pairs = (const vi32 *)(records + i);
        vi32 ranks = keys_of_values((vu32)even_lanes(pairs[0], pairs[1]), dtype);
        vi32 before = __builtin_shufflevector(previous, ranks, EACH_LANE(LANE_BEFORE));
        rises |= (ranks > before) & (LANE_NUMBERS < length - i);
        previous = ranks;
        store_pairs(keys + i, positions, ranks ^ INT32_MIN);
    }
    if (any_bit((vu8)rises))
        level_off(keys, length);
}

void merger_start(struct merger *merger, const struct lists *order, pto_dtype dtype)
{
    size_t half = 0;
    merger->lowest = 0;
    for (int list = 0; list < MOST_LISTS; list++) {
        half += (size_t)order->length[list] + KEY_MARGIN;
        if (order->length[list] && order->records[list] < order->records[merger->lowest])
            merger->lowest = list;
    }
    merger->allocated = 2 * half > G_N_ELEMENTS(merger->room) ? g_new(uint64_t, 2 * half) : NULL;
    uint64_t *keys = (merger->allocated ? merger->allocated : merger->room) + 1;
    merger->spare = keys + half;

    for (int list = 0; list < MOST_LISTS; list++) {
        int64_t position =
            order->length[list] ? order->records[list] - order->records[merger->lowest] : 0;
        int32_t first = list << POSITION_BITS | (int32_t)position;
        merger->keys[list] = keys;
        merger->length[list] = order->length[list];
        if (dtype == PTO_F16)
            make_keys(keys, order->records[list], order->length[list], first, PTO_F16);
        else
            make_keys(keys, order->records[list], order->length[list], first, PTO_F32);
        keys += order->length[list] + KEY_MARGIN;
    }
}

void merger_end(struct merger *merger)
{
    g_free(merger->allocated);
}

static int32_t count_at_least(const uint64_t *keys, int32_t length, uint64_t bar)
{
    int32_t low = 0, high = length;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (keys[middle] >= bar)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int32_t merger_stop(struct merger *merger, const int32_t limit[MOST_LISTS])
{
    uint64_t bar = 0;
    for (int list = 0; list < MOST_LISTS; list++)
        if (limit[list] <= merger->length[list])
            bar = MAX(bar, limit[list] ? merger->keys[list][limit[list] - 1] : UINT64_MAX);
    int32_t total = 0;
    for (int list = 0; list < MOST_LISTS; list++) {
        merger->length[list] = count_at_least(merger->keys[list], merger->length[list], bar);
        total += merger->length[list];
    }
    return total;
}

/* How many of the first `count` merged keys come from `a`. */
static int64_t share_of_first(const uint64_t *a, int64_t a_length, const uint64_t *b,
                              int64_t b_length, int64_t count)
{
    int64_t low = MAX(count - b_length, 0);
    for (int64_t span = MIN(count, a_length) - low; span > 0; span /= 2) {
        int64_t middle = low + span / 2;
        low += (span - span / 2) & -(int64_t)(a[middle] > b[count - middle - 1]);
    }
    return low;
}

/* A place in each of two lists, counted from the first one's start. */
struct heads {
    int64_t a, b;
};

ALWAYS_INLINE uint64_t take_larger(const uint64_t *keys, struct heads *heads)
{
    uint64_t x = keys[heads->a], y = keys[heads->b];
    heads->a += y < x;
    heads->b += 1 - (y < x);
    return MAX(x, y);
}

ALWAYS_INLINE uint64_t take_smaller(const uint64_t *keys, struct heads *heads)
{
    uint64_t x = keys[heads->a], y = keys[heads->b];
    heads->a -= x < y;
    heads->b += (x < y) - 1;
    return MIN(x, y);
}

/* Each step waits for the one before, so four merges run at once: from both ends, and both ways
 * from the middle. Where they meet they may write a key twice. */
static void merge_two(uint64_t *to, uint64_t *a, int32_t a_length, uint64_t *b, int32_t b_length)
{
    add_sentinels(a, a_length);
    add_sentinels(b, b_length);
    int64_t count = a_length + b_length, half = count / 2, gap = b - a;
    if (count < 2) {
        *to = MAX(*a, *b);
        return;
    }
    int64_t share = share_of_first(a, a_length, b, b_length, half);
    struct heads first = {0, gap}, last = {a_length - 1, gap + b_length - 1};
    struct heads after = {share, gap + half - share}, before = {after.a - 1, after.b - 1};
    for (uint64_t *up = to, *down = to + half - 1; up < to + (count + 3) / 4; up++, down--) {
        *up = take_larger(a, &first);
        up[half] = take_larger(a, &after);
        *down = take_smaller(a, &before);
        down[count - half] = take_smaller(a, &last);
    }
}

static void keys_to_records(uint64_t *to, const uint64_t *keys, int32_t count,
                            const uint64_t *records)
{
#pragma GCC unroll 4
    for (int32_t i = 0; i < count; i++)
        to[i] = records[~keys[i] % (1 << POSITION_BITS)];
}

static bool reaches_into(const uint64_t *to, int32_t count, const struct lists *lists)
{
    for (int list = 0; list < MOST_LISTS; list++)
        if (lists->length[list] && lists->records[list] < to + count &&
            to < lists->records[list] + lists->length[list])
            return true;
    return false;
}

void merger_write(struct merger *merger, void *to, int32_t count, const struct lists *payload)
{
    uint64_t *side[2], *spare = merger->spare;
    int32_t length[2];
    bool pairs_first = merger->length[2] || merger->length[3];
    for (int i = 0; i < 2; i++) {
        if (!pairs_first) {
            side[i] = merger->keys[i];
            length[i] = MIN(merger->length[i], count);
            continue;
        }
        int32_t a = MIN(merger->length[2 * i], count), b = MIN(merger->length[2 * i + 1], count);
        merge_two(spare, merger->keys[2 * i], a, merger->keys[2 * i + 1], b);
        side[i] = spare;
        length[i] = MIN(a + b, count);
        spare += a + b + 2;
    }
    uint64_t *merged = pairs_first ? merger->keys[0] : spare;
    merge_two(merged, side[0], length[0], side[1], length[1]);
    bool in_place = reaches_into(to, count, payload);
    keys_to_records(in_place ? merged : to, merged, count, payload->records[merger->lowest]);
    if (in_place)
        memcpy(to, merged, (size_t)count * RECORD_BYTES);
}
