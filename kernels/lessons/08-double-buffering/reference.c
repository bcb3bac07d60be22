#include <math.h>
#include <ptosim/reference.h>

void reference(const pto_case *c)
{
    pto_data x = pto_input(c, "x"), out = pto_output(c, "out");
    for (int64_t row = 0; row < x.rows; row++)
        for (int64_t col = 0; col < x.cols; col++)
            pto_put(out, row, col, exp(-pto_at(x, row, col) * pto_at(x, row, col)));
}
