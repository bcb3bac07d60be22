#include <math.h>
#include <ptosim/reference.h>

void power_reference(const pto_case *c)
{
    pto_data out = pto_output(c, "out"), base = pto_input(c, "base"),
             exponent = pto_input(c, "exponent");
    for (int64_t row = 0; row < out.rows; row++)
        for (int64_t col = 0; col < out.cols; col++)
            pto_put(out, row, col, pow(pto_at(base, row, col), pto_at(exponent, row, col)));
}
