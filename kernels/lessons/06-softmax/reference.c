#include <math.h>
#include <ptosim/reference.h>

/* A long double reaches exp(11356), so the formula serves as it is written. */
void reference(const pto_case *c)
{
    pto_data x = pto_input(c, "x"), out = pto_output(c, "out");
    for (int64_t row = 0; row < x.rows; row++) {
        long double total = 0;
        for (int64_t col = 0; col < x.cols; col++)
            total += expl(pto_at(x, row, col));
        for (int64_t col = 0; col < x.cols; col++)
            pto_put(out, row, col, (double)(expl(pto_at(x, row, col)) / total));
    }
}
