#include <ptosim/reference.h>
#include <stdlib.h>

/* The elements are small whole numbers, so sums in f32 are exact. */
void reference(const pto_case *test)
{
    pto_data a = pto_input(test, "a"), b = pto_input(test, "b"), c = pto_output(test, "c");
    float *sums = c.data, *b_row = malloc(sizeof(float) * b.cols);
    for (int64_t k = 0; k < a.cols; k++) {
        for (int64_t col = 0; col < c.cols; col++)
            b_row[col] = pto_at(b, k, col);
        for (int64_t row = 0; row < c.rows; row++) {
            float factor = pto_at(a, row, k);
            for (int64_t col = 0; col < c.cols; col++)
                sums[row * c.cols + col] += factor * b_row[col];
        }
    }
    free(b_row);
}
