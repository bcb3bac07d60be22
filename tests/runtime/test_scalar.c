#include "tests/runtime/common.h"

PTO_KERNEL(through_a_tile, PTO_VECTOR, (pto_tensor, out), (double, value), (double *, seen))
{
    pto_tile tile = PTO_TILE(PTO_VEC, out.dtype, 2, 64);
    pto_set(tile, 1, 63, value);
    pto_set(out, 1, 2, pto_get_float(tile, 1, 63));
    seen[0] = pto_get_float(out, 1, 2);
    seen[1] = (double)pto_get_int(out, 1, 2);
}

TEST(scalars_take_the_type_of_their_place)
{
    const struct {
        pto_dtype dtype;
        double value, stored;
    } cases[] = {{PTO_F32, 0.1, 0.1F}, {PTO_F16, 2049, 2048}, {PTO_BF16, -259, -260},
                 {PTO_I8, -3.9, -3},   {PTO_U8, 257, 1},      {PTO_I64, -0x1p40, -0x1p40},
                 {PTO_F8E4M3, 17, 16}};
    start_machine("a5");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double seen[2] = {0};
        pto_tensor out = new_tensor(cases[i].dtype, 2, 4);
        assert_clean(RUN_KERNEL(through_a_tile, 1, out, cases[i].value, seen));
        assert_true(seen[0] == cases[i].stored);
        assert_true(seen[1] == (double)(int64_t)cases[i].stored);
    }
}

PTO_KERNEL(peek, PTO_VECTOR, (pto_tensor, x), (int, row), (int, col), (float *, seen))
{
    *seen = (float)pto_get_float(x, row, col);
}

PTO_KERNEL(peek_at_l1, PTO_CUBE)
{
    pto_get_float(PTO_TILE(PTO_MAT, PTO_F32, 16, 16), 0, 0);
}

TEST(scalar_access_keeps_to_its_tensor_and_its_core)
{
    start_machine("a2a3");
    pto_tensor x = new_counting_tensor(4, 8);
    float seen = 0;
    assert_clean(RUN_KERNEL(peek, 1, pto_transposed(x), 7, 2, &seen));
    assert_true(seen == 2 * 8 + 7);
    assert_reports(RUN_KERNEL(peek, 1, x, 4, 0, &seen), FAULT_BOUNDS, "outside the 4x8 tensor");
    assert_reports(RUN_KERNEL(peek, 1, x, 0, -1, &seen), FAULT_BOUNDS, "(0, -1)");
    assert_reports(RUN_KERNEL(peek, 1, PTO_TENSOR(x.data, PTO_F32, 5, 8), 4, 0, &seen),
                   FAULT_BOUNDS, "past its end");
    assert_reports(RUN_KERNEL(peek_at_l1, 1, 0), FAULT_PIPE, "cannot reach L1");
}

enum source { FROM_NOTHING, FROM_INPUT, FROM_OUTPUT, FROM_TILE };

PTO_KERNEL(steered, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (int, source))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    pto_auto_sync();
    TLOAD(tile, x);
    TSTORE(out, tile);
    int64_t count = source == FROM_NOTHING  ? 5
                    : source == FROM_INPUT  ? pto_get_int(x, 0, 5)
                    : source == FROM_OUTPUT ? pto_get_int(out, 0, 5)
                                            : pto_get_int(tile, 0, 5);
    for (int64_t i = 0; i < count; i++)
        TADD(tile, tile, tile);
}

static const struct launch_result *steer(enum source source, bool timing_only)
{
    start_machine_with("a2a3", NULL, (struct machine_options){.timing_only = timing_only});
    return RUN_KERNEL(steered, 1, new_tensor(PTO_F32, 1, 64), new_counting_tensor(1, 64), source);
}

TEST(timing_alone_gives_the_same_cycles_or_asks_for_values)
{
    for (int source = FROM_NOTHING; source <= FROM_TILE; source++) {
        double cycles = steer(source, false)->profile->cycles;
        const struct launch_result *result = steer(source, true);
        assert_int_equal(result->needs_values, source >= FROM_OUTPUT);
        assert_true(result->needs_values || result->profile->cycles == cycles);
    }
}
