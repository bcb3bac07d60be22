#include <math.h>
#include <ptosim/reference.h>

static void search(const pto_case *c, double sign)
{
    pto_data x = pto_input(c, "x");
    pto_data values = pto_output(c, "values"), indices = pto_output(c, "indices");
    for (int64_t row = 0; row < x.rows; row++) {
        int64_t best = 0;
        for (int64_t col = 1; col < x.cols && !isnan(pto_at(x, row, best)); col++)
            if (!(sign * pto_at(x, row, col) <= sign * pto_at(x, row, best)))
                best = col;
        pto_put(values, 0, row, pto_at(x, row, best));
        pto_put_int(indices, 0, row, best);
    }
}

void min_reference(const pto_case *c)
{
    search(c, -1);
}

void max_reference(const pto_case *c)
{
    search(c, 1);
}
