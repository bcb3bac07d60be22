#include <ptosim/reference.h>

void reference(const pto_case *c)
{
    pto_data x = pto_input(c, "x"), y = pto_input(c, "y"), out = pto_output(c, "out");
    for (int row = 0; row < 16; row++)
        for (int col = 0; col < 64; col++)
            pto_put(out, row, col, pto_at(x, row, col) + pto_at(y, row, col));
}
