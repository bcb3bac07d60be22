#include <ptosim/reference.h>

void reference(const pto_case *c)
{
    pto_data x = pto_input(c, "x"), weights = pto_input(c, "weights"), out = pto_output(c, "out");
    for (int64_t row = 0; row < x.rows; row++) {
        double total = 0;
        for (int64_t col = 0; col < x.cols; col++)
            total += pto_at(x, row, col) * pto_at(weights, 0, col);
        for (int64_t col = 0; col < x.cols; col++)
            pto_put(out, row, col, pto_at(x, row, col) * pto_at(weights, 0, col) / total);
    }
}
