#include "tests/reference/bench.h"

struct power_case {
    int rows, cols, valid_rows, valid_cols;
    pto_dtype dtype;
};

static const struct power_case cases[] = {
    {16, 64, 15, 63, PTO_F32},   {16, 64, 15, 63, PTO_I32},  {16, 64, 15, 63, PTO_I16},
    {16, 64, 15, 63, PTO_I8},    {16, 64, 15, 63, PTO_U32},  {16, 64, 15, 63, PTO_U16},
    {16, 64, 15, 63, PTO_U8},    {16, 64, 15, 63, PTO_F16},  {16, 256, 15, 231, PTO_F32},
    {16, 512, 16, 400, PTO_U16}, {16, 512, 16, 400, PTO_F16}};

static bool is_real(pto_dtype dtype)
{
    return dtype == PTO_F32 || dtype == PTO_F16;
}

PTO_KERNEL(power, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (pto_tensor, exponent),
           (int, rows), (int, cols))
{
    pto_tile base = PTO_TILE(PTO_VEC, x.dtype, rows, cols, .valid = {pto_rows(x), pto_cols(x)});
    pto_tile result = PTO_TILE(PTO_VEC, x.dtype, rows, cols, .valid = {pto_rows(x), pto_cols(x)});
    pto_tile scratch = PTO_TILE(PTO_VEC, x.dtype, rows, cols, .valid = {pto_rows(x), pto_cols(x)});
    pto_event loaded = TLOAD(base, x);
    pto_event raised = is_real(x.dtype)
                           ? TPOWS(result, base, pto_get_float(exponent, 0, 0), scratch, loaded)
                           : TPOWS(result, base, pto_get_int(exponent, 0, 0), scratch, loaded);
    TSTORE(out, result, raised);
}

/* Only the low bits are kept, so unsigned arithmetic serves every integer type. */
static uint64_t wrapped_power(uint64_t base, double exponent)
{
    uint64_t result = 1;
    for (int i = 0; i < exponent; i++)
        result *= base;
    return result;
}

static void draw_element(struct matrix *x, struct matrix *out, int row, int col, double exponent)
{
    if (is_real(x->dtype)) {
        double base = nearest(g_rand_double_range(test_random(), 0.05, 20), x->dtype);
        set_input(x, row, col, bits_of(base, x->dtype));
        set_golden(out, row, col, bits_of(powl(base, exponent), x->dtype));
    } else {
        uint64_t base = g_rand_int(test_random());
        set_input(x, row, col, base);
        set_golden(out, row, col, wrapped_power(base, exponent));
    }
}

static void run_case(const char *device, const struct power_case *c, double exponent)
{
    struct matrix *out = new_matrix(c->dtype, c->rows, c->cols);
    struct matrix *x = new_matrix(c->dtype, c->rows, c->cols);
    struct matrix *scalar = new_matrix(c->dtype, 1, 1);
    set_input(scalar, 0, 0, bits_of(exponent, c->dtype));
    out->tolerance.ulp = is_real(c->dtype);
    for (int row = 0; row < c->valid_rows; row++)
        for (int col = 0; col < c->valid_cols; col++)
            draw_element(x, out, row, col, exponent);

    aclrtStream stream = begin_run(device);
    PTO_LAUNCH(power, 1, stream, corner_of(out, c->valid_rows, c->valid_cols),
               corner_of(x, c->valid_rows, c->valid_cols), corner_of(scalar, 1, 1), c->rows,
               c->cols);
    end_run(stream, "%s %dx%d to the power %g", dtype_name(c->dtype), c->rows, c->cols, exponent);
}

static void run_cases(const char *device, bool has_f16)
{
    static const double real_exponents[] = {2.75, -1.5, 3}, whole_exponents[] = {0, 2, 7};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (int e = 0; e < 3 && (has_f16 || cases[i].dtype != PTO_F16); e++)
            run_case(device, &cases[i],
                     is_real(cases[i].dtype) ? real_exponents[e] : whole_exponents[e]);
}

TEST(tpows_on_a2a3)
{
    run_cases("a2a3", false);
}

TEST(tpows_on_a5)
{
    run_cases("a5", true);
}
