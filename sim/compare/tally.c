#include "sim/compare/tally.h"

#include "memory/units.h"

#include <glib.h>
#include <math.h>

/* Cells are a power of two long, so that they line up with tiles. */
static int64_t cell_length(int64_t extent)
{
    int64_t length = 1;
    while (length * PTO_MAP_SIDE < extent)
        length *= 2;
    return length;
}

void tally_start(struct tally *tally, const pto_array *array, pto_comparison *result)
{
    *tally = (struct tally){
        .result = result,
        .spread = {{.extent = array->batches}, {.extent = array->rows}, {.extent = array->cols}}};
    int64_t rows = array->batches * array->rows;
    result->elements = rows * array->cols;
    pto_mismatch_map *map = &result->map;
    map->cell_rows = cell_length(rows);
    map->cell_cols = cell_length(array->cols);
    map->rows = (int)count_of_units(rows, map->cell_rows);
    map->cols = (int)count_of_units(array->cols, map->cell_cols);
}

static bool comes_before(const pto_mismatch *a, const pto_mismatch *b)
{
    if (a->batch != b->batch)
        return a->batch < b->batch;
    return a->row != b->row ? a->row < b->row : a->col < b->col;
}

static void keep_if_early(pto_comparison *result, const pto_mismatch *mismatch)
{
    int64_t place = MIN(result->mismatches, PTO_FIRST_MISMATCHES);
    for (; place > 0 && comes_before(mismatch, &result->first[place - 1]); place--)
        if (place < PTO_FIRST_MISMATCHES)
            result->first[place] = result->first[place - 1];
    if (place < PTO_FIRST_MISMATCHES)
        result->first[place] = *mismatch;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static inline void spread_to(struct spread *spread, int64_t place, bool first)
{
    if (first)
        spread->least = spread->most = place;
    if (spread->period != 1 && place != spread->least)
        spread->period = common_divisor(ABS(place - spread->least), spread->period);
    spread->least = MIN(spread->least, place);
    spread->most = MAX(spread->most, place);
    spread->in_last += place == spread->extent - 1;
}

static void count(struct tally *tally, const pto_mismatch *mismatch)
{
    pto_comparison *result = tally->result;
    const int64_t places[AXIS_COUNT] = {mismatch->batch, mismatch->row, mismatch->col};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        spread_to(&tally->spread[axis], places[axis], !result->mismatches);
    int64_t rows = tally->spread[AXIS_ROW].extent, cols = tally->spread[AXIS_COL].extent;
    tally->on_edge += mismatch->row == rows - 1 || mismatch->col == cols - 1;
    tally->zeros += mismatch->actual == 0;
    tally->nans += isnan(mismatch->actual) != 0;

    pto_mismatch_map *map = &result->map;
    map->wrong[(mismatch->batch * rows + mismatch->row) >>
               __builtin_ctzll((uint64_t)map->cell_rows)]
              [mismatch->col >> __builtin_ctzll((uint64_t)map->cell_cols)]++;
    keep_if_early(result, mismatch);
    result->mismatches++;
}

void tally_add(struct tally *tally, const pto_mismatch *mismatch)
{
    pto_comparison *result = tally->result;
    pto_mismatch *worst = &result->worst;
    if (!result->mismatches || mismatch->error > worst->error ||
        (mismatch->error == worst->error && comes_before(mismatch, worst)))
        *worst = *mismatch;
    bool counted = mismatch->imaginary && result->mismatches &&
                   !comes_before(mismatch, &tally->latest) &&
                   !comes_before(&tally->latest, mismatch);
    if (!counted)
        count(tally, mismatch);
    tally->latest.batch = mismatch->batch;
    tally->latest.row = mismatch->row;
    tally->latest.col = mismatch->col;
}
