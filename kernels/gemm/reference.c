#include <ptosim/reference.h>
#include <stdlib.h>

/* For packed batches. A b with only one matrix serves them all. */
static void multiply(const pto_case *c, int64_t m, double scale)
{
    pto_data a = pto_input(c, "a"), b = pto_input(c, "b"), out = pto_output(c, "c");
    double *sums = calloc((size_t)out.cols, sizeof *sums);
    for (int64_t row = 0; row < out.rows; row++) {
        int64_t first = b.rows > a.cols ? row / m * a.cols : 0;
        for (int64_t k = 0; k < a.cols; k++) {
            double factor = pto_at(a, row, k);
            for (int64_t col = 0; col < out.cols; col++)
                sums[col] = (k ? sums[col] : 0) + factor * pto_at(b, first + k, col);
        }
        for (int64_t col = 0; col < out.cols; col++)
            pto_put(out, row, col, sums[col] * scale);
    }
    free(sums);
}

void gemm_reference(const pto_case *c)
{
    multiply(c, pto_input(c, "a").rows, 1);
}

void batched_reference(const pto_case *c)
{
    multiply(c, pto_integer(c, "m"), pto_number(c, "scale"));
}
