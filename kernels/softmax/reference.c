#include <math.h>
#include <ptosim/reference.h>

void softmax_reference(const pto_case *c)
{
    pto_data x = pto_input(c, "x"), out = pto_output(c, "out");
    for (int64_t row = 0; row < x.rows; row++) {
        double peak = -INFINITY, total = 0;
        for (int64_t col = 0; col < x.cols; col++)
            peak = pto_at(x, row, col) > peak ? pto_at(x, row, col) : peak;
        for (int64_t col = 0; col < x.cols; col++) {
            double weight = exp(pto_at(x, row, col) - peak);
            pto_put(out, row, col, weight);
            total += weight;
        }
        for (int64_t col = 0; col < x.cols; col++)
            pto_put(out, row, col, pto_at(out, row, col) / total);
    }
}
