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
        .spread = {{.extent = array->batches}, {.extent = array->rows}, {.extent = array->cols}},
        .only_zeros = true,
        .only_nans = true,
        .along = array->layout == PTO_DN ? AXIS_ROW : AXIS_COL,
        .count_above = AT_LEVEL(count_above)};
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

/* Part of a line, whose first element is wrong. */
struct stretch {
    const pto_mismatch *start;
    const double *errors;
    int count;
};

static pto_mismatch mismatch_at(const struct tally *tally, struct stretch stretch, int offset)
{
    pto_mismatch mismatch = *stretch.start;
    *(tally->along == AXIS_ROW ? &mismatch.row : &mismatch.col) += offset;
    mismatch.error = stretch.errors[offset];
    return mismatch;
}

static void keep_earliest(struct tally *tally, struct stretch stretch)
{
    pto_mismatch *first = tally->result->first;
    int64_t seen = tally->result->mismatches;
    for (int i = 0; i < stretch.count; i++) {
        if (!stretch.errors[i])
            continue;
        pto_mismatch mismatch = mismatch_at(tally, stretch, i);
        int64_t place = MIN(seen, PTO_FIRST_MISMATCHES);
        for (seen++; place > 0 && comes_before(&mismatch, &first[place - 1]); place--)
            if (place < PTO_FIRST_MISMATCHES)
                first[place] = first[place - 1];
        if (place == PTO_FIRST_MISMATCHES)
            return;
        first[place] = mismatch;
    }
}

/* Of equal errors, the earliest is the worst. */
static void keep_worst(struct tally *tally, struct stretch stretch)
{
    pto_mismatch *worst = &tally->result->worst;
    double floor = comes_before(stretch.start, worst) ? nextafter(worst->error, 0) : worst->error;
    if (!tally->count_above(stretch.errors, stretch.count, floor))
        return;
    int largest = 0;
    for (int i = 1; i < stretch.count; i++)
        if (stretch.errors[i] > stretch.errors[largest])
            largest = i;
    pto_mismatch mismatch = mismatch_at(tally, stretch, largest);
    if (mismatch.error > worst->error || comes_before(&mismatch, worst))
        *worst = mismatch;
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
}

/* Once the period is known, only a place off its beat can change it. */
static void spread_along(struct spread *spread, int64_t start, struct stretch stretch)
{
    int last = stretch.count - 1;
    while (!stretch.errors[last])
        last--;
    for (int i = 1, previous = 0; i < last && spread->period != 1; i++) {
        if (!stretch.errors[i])
            continue;
        if (i - previous != spread->period)
            spread_to(spread, start + i, false);
        previous = i;
    }
    spread_to(spread, start + last, false);
}

/* Returns how many are wrong. */
static int add_to_map(struct tally *tally, struct stretch stretch)
{
    pto_mismatch_map *map = &tally->result->map;
    int64_t row = stretch.start->batch * tally->spread[AXIS_ROW].extent + stretch.start->row;
    int64_t col = stretch.start->col, *along = tally->along == AXIS_ROW ? &row : &col;
    int64_t cell = tally->along == AXIS_ROW ? map->cell_rows : map->cell_cols;
    int wrong = 0;
    for (int done = 0, count; done < stretch.count; done += count, *along += count) {
        count = (int)MIN(stretch.count - done, cell - (*along & (cell - 1)));
        int in_cell = count == 1 ? stretch.errors[done] > 0
                                 : tally->count_above(stretch.errors + done, count, 0);
        map->wrong[row >> __builtin_ctzll((uint64_t)map->cell_rows)]
                  [col >> __builtin_ctzll((uint64_t)map->cell_cols)] += in_cell;
        wrong += in_cell;
    }
    return wrong;
}

void tally_add(struct tally *tally, const pto_mismatch *start, const double *errors, int count)
{
    struct stretch stretch = {start, errors, count};
    const int64_t places[AXIS_COUNT] = {start->batch, start->row, start->col};
    int wrong = add_to_map(tally, stretch), on_edge = 0;
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++) {
        struct spread *spread = &tally->spread[axis];
        int in_last = axis == tally->along
                          ? places[axis] + count == spread->extent && errors[count - 1]
                          : wrong * (places[axis] == spread->extent - 1);
        spread_to(spread, places[axis], !tally->result->mismatches);
        spread->in_last += in_last;
        if (axis != AXIS_BATCH)
            on_edge = MAX(on_edge, in_last);
    }
    spread_along(&tally->spread[tally->along], places[tally->along], stretch);
    keep_earliest(tally, stretch);
    keep_worst(tally, stretch);
    tally->on_edge += on_edge;
    tally->result->mismatches += wrong;
}
