#include <ptosim/reference.h>

void reference(const pto_case *c)
{
    pto_data x = pto_input(c, "x"), totals = pto_output(c, "totals");
    for (int64_t row = 0; row < x.rows; row++)
        for (int64_t col = 0; col < x.cols; col++)
            pto_put(totals, 0, col, pto_at(totals, 0, col) + pto_at(x, row, col));
}
