#include <ptosim/reference.h>

void reference(const pto_case *c)
{
    pto_data x = pto_input(c, "x"), weights = pto_input(c, "weights"), out = pto_output(c, "out");
    for (int64_t row = 0; row < out.rows; row++) {
        for (int64_t col = 0; col < out.cols; col++) {
            double sum = 0;
            for (int64_t k = 0; k < x.cols; k++)
                sum += pto_at(x, row, k) * pto_at(weights, col, k);
            pto_put(out, row, col, sum);
        }
    }
}
