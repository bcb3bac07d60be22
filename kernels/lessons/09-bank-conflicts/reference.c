#include <ptosim/reference.h>

void reference(const pto_case *c)
{
    pto_data growths = pto_input(c, "growths"), deposits = pto_input(c, "deposits");
    pto_data out = pto_output(c, "out");
    for (int64_t row = 0; row < out.rows; row++) {
        for (int64_t col = 0; col < out.cols; col++) {
            double balance = 0;
            for (int year = 0; year < 50; year++)
                balance = balance * pto_at(growths, row, col) + pto_at(deposits, row, col);
            pto_put(out, row, col, balance);
        }
    }
}
