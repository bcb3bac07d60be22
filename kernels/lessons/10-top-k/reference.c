#include <ptosim/reference.h>

/* An element's rank is the number of elements that come before it. */
void reference(const pto_case *c)
{
    pto_data x = pto_input(c, "x"), best = pto_output(c, "best"), places = pto_output(c, "places");
    for (int64_t row = 0; row < x.rows; row++) {
        for (int64_t col = 0; col < x.cols; col++) {
            double value = pto_at(x, row, col);
            int64_t rank = 0;
            for (int64_t other = 0; other < x.cols; other++)
                rank +=
                    other < col ? pto_at(x, row, other) >= value : pto_at(x, row, other) > value;
            if (rank < best.cols) {
                pto_put(best, row, rank, value);
                pto_put_int(places, row, rank, col);
            }
        }
    }
}
