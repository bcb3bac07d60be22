#include "tests/isa/formula.h"

static __int128 and_of(struct wholes in)
{
    return in.a & in.b;
}

TEST(tand_and_tands_work_bit_by_bit)
{
    check_formula("TAND TANDS", (struct formula){.whole = and_of});
}

static __int128 or_of(struct wholes in)
{
    return in.a | in.b;
}

TEST(tor_and_tors_work_bit_by_bit)
{
    check_formula("TOR TORS", (struct formula){.whole = or_of});
}

static __int128 xor_of(struct wholes in)
{
    return in.a ^ in.b;
}

TEST(txor_and_txors_work_bit_by_bit)
{
    check_formula("TXOR TXORS", (struct formula){.whole = xor_of});
}

static __int128 complement(struct wholes in)
{
    return ~in.a;
}

TEST(tnot_flips_every_bit)
{
    check_formula("TNOT", (struct formula){.whole = complement});
}

static uint64_t likely_count(pto_dtype dtype)
{
    return (uint64_t)random_between(0, dtype_bits(dtype) + 1);
}

static int count_of(struct wholes in)
{
    if (dtype_bits(in.dtype) == 64)
        return (int)(in.b & 63);
    return in.b < 0 || in.b > 32 ? 32 : (int)in.b;
}

static __int128 shifted_left(struct wholes in)
{
    return (uint64_t)in.a << count_of(in);
}

TEST(tshl_and_tshls_shift_left)
{
    check_formula("TSHL TSHLS",
                  (struct formula){.whole = shifted_left, .draw_second = likely_count});
}

static __int128 shifted_right(struct wholes in)
{
    return in.a >> count_of(in);
}

TEST(tshr_and_tshrs_shift_in_the_sign)
{
    check_formula("TSHR TSHRS",
                  (struct formula){.whole = shifted_right, .draw_second = likely_count});
}

TEST(a_defined_bit_that_decides_a_logical_result_leaves_it_defined)
{
    rig_reset(SET_A5);
    pto_tile dst = row_of(PTO_U8, 0), mask = row_of(PTO_U8, 0xa5);
    TANDS(dst, mask, 0x1f);
    *rig_marks(mask) = 0xf0;
    rig_run_flow();
    assert_int_equal(*rig_marks(dst), 0x10);

    TOR(dst, mask, row_of(PTO_U8, 0x3c));
    *rig_marks(mask) = 0xf0;
    rig_run_flow();
    assert_int_equal(*rig_marks(dst), 0xc0);

    TNOT(dst, mask);
    *rig_marks(mask) = 0xf0;
    rig_run_flow();
    assert_int_equal(*rig_marks(dst), 0xf0);
}
