#include <ptosim/reference.h>

void transpose_reference(const pto_case *c)
{
    pto_data out = pto_output(c, "out"), x = pto_input(c, "x");
    for (int64_t row = 0; row < out.rows; row++)
        for (int64_t col = 0; col < out.cols; col++)
            pto_put(out, row, col, pto_at(x, col, row));
}
