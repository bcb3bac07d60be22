#include <math.h>
#include <ptosim/reference.h>
#include <stdlib.h>

struct entry {
    double key;
    int64_t col;
};

static int compare(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    if (isnan(a->key) != isnan(b->key))
        return isnan(a->key) ? 1 : -1;
    if (a->key < b->key || a->key > b->key)
        return a->key < b->key ? -1 : 1;
    return a->col < b->col ? -1 : 1;
}

void topk_reference(const pto_case *c)
{
    pto_data x = pto_input(c, "x");
    pto_data values = pto_output(c, "values"), indices = pto_output(c, "indices");
    double sign = pto_integer(c, "ascending") ? 1 : -1;
    struct entry *entries = calloc((size_t)x.cols, sizeof *entries);
    for (int64_t row = 0; row < x.rows; row++) {
        for (int64_t col = 0; col < x.cols; col++)
            entries[col] = (struct entry){sign * pto_at(x, row, col), col};
        qsort(entries, (size_t)x.cols, sizeof *entries, compare);
        for (int64_t i = 0; i < values.cols; i++) {
            pto_put(values, row, i, pto_at(x, row, entries[i].col));
            pto_put_int(indices, row, i, entries[i].col);
        }
    }
    free(entries);
}
