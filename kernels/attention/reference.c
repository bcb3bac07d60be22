#include <math.h>
#include <ptosim/reference.h>
#include <stdlib.h>

void attention_reference(const pto_case *c)
{
    pto_data q = pto_input(c, "q"), k = pto_input(c, "k"), v = pto_input(c, "v");
    pto_data out = pto_output(c, "out");
    int64_t heads = pto_integer(c, "heads"), queries = q.rows / heads, keys = k.rows / heads;
    double scale = pto_number(c, "scale"), *weights = calloc((size_t)keys, sizeof *weights);
    for (int64_t row = 0; row < q.rows; row++) {
        int64_t first = row / queries * keys;
        int64_t seen = pto_integer(c, "causal") ? row % queries + keys - queries + 1 : keys;
        double peak = -INFINITY, total = 0;
        for (int64_t key = 0; key < seen; key++) {
            weights[key] = 0;
            for (int64_t i = 0; i < q.cols; i++)
                weights[key] += scale * pto_at(q, row, i) * pto_at(k, first + key, i);
            peak = fmax(peak, weights[key]);
        }
        for (int64_t key = 0; key < seen; key++) {
            weights[key] = exp(weights[key] - peak);
            total += weights[key];
        }
        for (int64_t col = 0; col < out.cols; col++) {
            double sum = 0;
            for (int64_t key = 0; key < seen; key++)
                sum += weights[key] * pto_at(v, first + key, col);
            pto_put(out, row, col, sum / total);
        }
    }
    free(weights);
}
