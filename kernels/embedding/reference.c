#include <ptosim/reference.h>

void embedding_reference(const pto_case *c)
{
    pto_data out = pto_output(c, "out"), table = pto_input(c, "table"), ids = pto_input(c, "ids");
    for (int64_t row = 0; row < out.rows; row++)
        for (int64_t col = 0; col < out.cols; col++)
            pto_put(out, row, col, pto_at(table, pto_at_int(ids, 0, row), col));
}
