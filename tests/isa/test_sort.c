#include "tests/isa/values.h"

struct record {
    uint32_t value, index;
};

static struct record *records_of(pto_tile tile, int row)
{
    return (struct record *)(rig_data(tile) + dtype_bytes(tile.dtype, tile_index(tile, row, 0)));
}

static int record_cols(pto_dtype dtype)
{
    return dtype == PTO_F32 ? 2 : 4;
}

static bool goes_before(struct record a, struct record b, pto_dtype dtype)
{
    long double x = value_decode(a.value, dtype), y = value_decode(b.value, dtype);
    return x > y || (isnan(y) && !isnan(x));
}

static void insertion_sort(struct record *records, int count, pto_dtype dtype)
{
    for (int i = 1; i < count; i++)
        for (int j = i; j && goes_before(records[j], records[j - 1], dtype); j--) {
            struct record moved = records[j];
            records[j] = records[j - 1];
            records[j - 1] = moved;
        }
}

TEST(tsort32_sorts_each_run_stably_with_nans_and_padding_last)
{
    FOR_EACH_TYPE ("TSORT32", each)
        for (int round = 0; round < 8; round++) {
            rig_reset(each.set);
            int rows = random_between(1, 3), cols = round % 2 ? random_between(1, 127) : 96,
                padded = (cols + 31) / 32 * 32;
            pto_tile src =
                ragged_tile(each.dtype, rows, cols, round % 3 ? awkward_bits : small_bits);
            pto_tile idx = ragged_tile(PTO_U32, round < 4 ? rows : 1, cols, awkward_bits);
            pto_tile dst =
                ragged_tile(each.dtype, rows, padded * record_cols(each.dtype), tame_bits);
            if (round % 2)
                TSORT32(dst, src, idx, PTO_TILE(PTO_VEC, each.dtype, 1, padded));
            else
                TSORT32(dst, src, idx);
            for (int row = 0; row < rows; row++) {
                struct record expected[128];
                for (int col = 0; col < padded; col++)
                    expected[col] =
                        col < cols
                            ? (struct record){tile_get(src, row, col),
                                              tile_get(idx, round < 4 ? row : 0, col)}
                            : (struct record){each.dtype == PTO_F32 ? 0xffc00000 : 0xfe00, 0};
                for (int col = 0; col < padded; col += 32)
                    insertion_sort(expected + col, 32, each.dtype);
                assert_memory_equal(records_of(dst, row), expected, padded * sizeof *expected);
            }
        }
}

TEST(tsort32_needs_room_for_whole_runs)
{
    rig_reset(SET_A5);
    pto_tile src = PTO_TILE(PTO_VEC, PTO_F32, 1, 40), idx = PTO_TILE(PTO_VEC, PTO_U32, 1, 40);
    pto_tile dst = PTO_TILE(PTO_VEC, PTO_F32, 1, 128), tmp = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    TSORT32(dst, src, idx, tmp);
    rig_expect_fault(FAULT_SHAPE, "no multiple of 32");
    TSORT32(dst, src, idx);
    rig_expect_fault(FAULT_SHAPE, "take 128");
    TSORT32(PTO_TILE(PTO_VEC, PTO_F32, 1, 120), src, idx, tmp);
    rig_expect_fault(FAULT_SCRATCH, "needs 256");
    TSORT32(dst, src, idx, PTO_TILE(PTO_VEC, PTO_F32, 1, 56));
    rig_expect_fault(FAULT_ALIAS, "dst and src");
    TSORT32(dst, pto_valid(dst, 1, 32), idx);
}

static pto_tile list_tile(pto_dtype dtype, int count, int sorted_run)
{
    pto_tile tile = ragged_tile(dtype, 1, count * record_cols(dtype), tame_bits);
    struct record *records = records_of(tile, 0);
    bool ties = random_between(0, 1);
    for (int i = 0; i < count; i++)
        records[i] =
            (struct record){ties ? small_bits(dtype) : awkward_bits(dtype), awkward_bits(PTO_U32)};
    for (int i = 0; sorted_run && i < count; i += sorted_run)
        insertion_sort(records + i, sorted_run, dtype);
    return tile;
}

struct list {
    const struct record *records;
    int length, taken;
};

/* Takes the best head, again and again. Returns how many it took. */
static int merge(struct record *to, struct list *lists, pto_dtype dtype, bool stop_early)
{
    for (int count = 0;;) {
        struct list *best = NULL;
        for (struct list *list = lists; list < lists + 4; list++)
            if (list->taken < list->length &&
                (!best ||
                 goes_before(list->records[list->taken], best->records[best->taken], dtype)))
                best = list;
        if (!best)
            return count;
        to[count++] = best->records[best->taken++];
        if (stop_early && best->taken == best->length)
            return count;
    }
}

TEST(tmrgsort_merges_each_four_blocks)
{
    FOR_EACH_TYPE ("TMRGSORT", each)
        for (int block_len = 64; block_len <= 384; block_len += 64) {
            int block = block_len / record_cols(each.dtype), groups = block_len == 64 ? 3 : 1;
            pto_tile src = list_tile(each.dtype, 4 * block * groups, block);
            pto_tile dst = list_tile(each.dtype, 4 * block * groups, 0);
            TMRGSORT(dst, src, block_len);
            for (int first = 0; first < 4 * block * groups; first += 4 * block) {
                struct list lists[4];
                struct record expected[4 * 192];
                for (int i = 0; i < 4; i++)
                    lists[i] = (struct list){records_of(src, 0) + first + i * block, block};
                merge(expected, lists, each.dtype, false);
                assert_memory_equal(records_of(dst, 0) + first, expected,
                                    4 * block * sizeof *expected);
            }
        }
}

static void issue_merge(pto_tile dst, pto_merge_counts *counts, pto_tile tmp, const pto_tile *src,
                        int count, pto_option mode)
{
    if (count == 2)
        TMRGSORT(dst, counts, tmp, src[0], src[1], mode);
    else if (count == 3)
        TMRGSORT(dst, counts, tmp, src[0], src[1], src[2], mode);
    else
        TMRGSORT(dst, counts, tmp, src[0], src[1], src[2], src[3], mode);
}

TEST(tmrgsort_merges_tiles_wholly_to_the_top_k_or_until_one_runs_out)
{
    FOR_EACH_TYPE ("TMRGSORT", each)
        for (int round = 0; round < 48; round++) {
            rig_reset(each.set);
            int count = 2 + round % 3, cols = record_cols(each.dtype);
            bool stops = round % 2;
            pto_tile src[4];
            struct list lists[4] = {0};
            for (int i = 0; i < count; i++) {
                int length = random_between(0, 5) || !i ? random_between(1, 40) : 0;
                src[i] = list_tile(each.dtype, length, round % 8 < 6 ? length : 0);
                lists[i] = (struct list){records_of(src[i], 0), length};
            }
            struct record expected[160];
            int merged = merge(expected, lists, each.dtype, stops);
            pto_tile tmp = PTO_TILE(PTO_VEC, each.dtype, 1, 160 * cols);
            pto_tile dst = round % 5 == 0   ? src[0]
                           : round % 5 == 1 ? tmp
                                            : list_tile(each.dtype, random_between(1, 100), 0);
            pto_merge_counts counts = {{9, 9, 9, 9}};
            issue_merge(dst, &counts, tmp, src, count, stops ? PTO_EXHAUSTED : PTO_MERGE_ALL);
            assert_memory_equal(records_of(dst, 0), expected,
                                MIN(merged, dst.valid[1] / cols) * sizeof *expected);
            for (int i = 0; i < 4; i++)
                assert_int_equal(counts.taken[i], stops ? lists[i].taken : 9);
            assert_int_equal(rig_last_op()->synchronous && rig_last_op()->answers_kernel, stops);
        }
}

TEST(tmrgsort_refuses_what_the_hardware_cannot_merge)
{
    rig_reset(SET_A5);
    pto_tile src = list_tile(PTO_F32, 128, 32), dst = list_tile(PTO_F32, 128, 0);
    pto_tile tall = PTO_TILE(PTO_VEC, PTO_F32, 2, 256), half = pto_valid(src, 1, 64);
    rig_expect_fault(FAULT_SHAPE, "block_len is 32");
    TMRGSORT(dst, src, 32);
    rig_expect_fault(FAULT_SHAPE, "which is 512");
    TMRGSORT(dst, src, 128);
    rig_expect_fault(FAULT_SHAPE, "2 valid rows");
    TMRGSORT(dst, tall, 64);
    rig_expect_fault(FAULT_SHAPE, "calls for 1024");
    TMRGSORT(PTO_TILE(PTO_VEC, PTO_F32, 1, 248), src, 64);
    rig_expect_fault(FAULT_ALIAS, "dst and src");
    TMRGSORT(src, src, 64);

    pto_merge_counts counts;
    TMRGSORT(dst, &counts, PTO_TILE(PTO_VEC, PTO_F32, 1, 128), half, half);
    rig_expect_fault(FAULT_SCRATCH, "needs 512");
    TMRGSORT(dst, &counts, PTO_TILE(PTO_VEC, PTO_F32, 1, 120), half, half);
    rig_expect_fault(FAULT_ALIAS, "tmp and src0");
    TMRGSORT(dst, &counts, src, half, half);
    rig_expect_fault(FAULT_TYPE, "counts is NULL");
    TMRGSORT(dst, (pto_merge_counts *)NULL, tall, half, half, PTO_EXHAUSTED);
}
