#include "tests/isa/values.h"

TEST(tpairreducesum_adds_neighbours_and_leaves_the_rest)
{
    FOR_EACH_TYPE ("TPAIRREDUCESUM", each)
        for (int cols = 1; cols < 700; cols = cols * 3 + 1) {
            pto_tile src = ragged_tile(each.dtype, 2, cols * 3 / 2, awkward_bits);
            pto_tile dst = ragged_tile(each.dtype, 2, src.valid[1], tame_bits);
            int sums = src.valid[1] / 2;
            uint64_t after = tile_get(dst, 1, sums);
            TPAIRREDUCESUM(dst, src);
            for (int i = 0; i < 2 * sums; i++) {
                double sum = (double)tile_value(src, i % 2, i / 2 * 2) +
                             (double)tile_value(src, i % 2, i / 2 * 2 + 1);
                assert_element(dst, i % 2, i / 2, value_encode(sum, each.dtype));
            }
            assert_element(dst, 1, sums, after);
        }
}

/* Half of the bytes are 0 or 1, so that prefixes match. */
static uint64_t clustered_bits(pto_dtype dtype)
{
    uint64_t bits = 0;
    for (int byte = 0; byte < dtype_bits(dtype) / 8; byte++)
        bits = bits << 8 |
               (uint64_t)random_between(0, dtype != PTO_U8 && random_between(0, 2) == 0 ? 255 : 1);
    return bits;
}

static uint64_t count_up_to(pto_tile src, pto_tile prefix, int row, int byte, uint64_t bin)
{
    uint64_t count = 0;
    for (int col = 0; col < src.valid[1]; col++) {
        uint64_t bits = tile_get(src, row, col);
        bool counts = (bits >> 8 * byte & 0xff) <= bin;
        for (int higher = byte + 1; higher < dtype_bits(src.dtype) / 8; higher++)
            counts &= (bits >> 8 * higher & 0xff) ==
                      tile_get(prefix, src.dtype == PTO_U16 ? row : 3 - higher, 0);
        count += counts;
    }
    return count;
}

TEST(thistogram_counts_cumulatively_under_a_prefix)
{
    FOR_EACH_TYPE ("THISTOGRAM", each)
        for (int byte = 0; byte < 4; byte++) {
            pto_tile src = ragged_tile(each.dtype, 3, 301, clustered_bits),
                     dst = PTO_TILE(PTO_VEC, PTO_U32, 3, 256);
            pto_tile prefix = each.dtype == PTO_U16 ? column_tile(PTO_U8, 3, clustered_bits)
                                                    : ragged_tile(PTO_U8, 3, 32, clustered_bits);
            bool exists = 8 * byte < dtype_bits(each.dtype);
            if (!exists)
                rig_expect_fault(FAULT_TYPE, "no byte");
            if (8 * byte + 8 == dtype_bits(each.dtype))
                THISTOGRAM(dst, src, prefix);
            else
                THISTOGRAM(dst, src, prefix, (pto_option){PTO_OPTION_BYTE_0 + byte});
            for (int i = 0; exists && i < 3 * 256; i++)
                assert_element(dst, i % 3, i / 3,
                               count_up_to(src, prefix, i % 3, byte, (uint64_t)i / 3));
        }
}
