#include <math.h>
#include <ptosim/reference.h>

static double gelu(double x)
{
    return 0.5 * x * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

void gelu_reference(const pto_case *c)
{
    pto_data out = pto_output(c, "out"), x = pto_input(c, "x");
    for (int64_t row = 0; row < out.rows; row++)
        for (int64_t col = 0; col < out.cols; col++)
            pto_put(out, row, col, gelu(pto_at(x, row, col)));
}
