#include "sim/compare/compare.h"

#include "isa/number.h"
#include "memory/dtype.h"
#include "sim/compare/describe.h"
#include "sim/compare/simd/screen.h"

#include <math.h>

/* Lines that are read across the golden data are done in bands, which stay in the cache. */
enum { MAX_PART_BYTES = 8, BAND_LENGTH = 64 };

struct walk {
    const pto_array *golden, *actual;
    struct rule rule;
    struct tally tally;
    __typeof__(screen_run) *screen;
    int parts; /* of each element */
};

/* Elements that follow each other in the result. It may go on into later lines, if both arrays are
 * packed alike. */
struct run {
    int64_t batch, line, start;
    int count;
};

static void place_in_run(const struct walk *walk, struct run run, int offset, pto_mismatch *place)
{
    int64_t length = array_line_length(walk->actual), line = run.line, along = run.start + offset;
    if (along >= length) {
        line += along / length;
        along %= length;
    }
    bool by_columns = walk->actual->layout == PTO_DN;
    place->batch = run.batch;
    place->row = by_columns ? along : line;
    place->col = by_columns ? line : along;
}

/* A run's elements side by side: where they are, or else in `spare`. */
static const void *gather(const struct walk *walk, const pto_array *array, struct run run,
                          char *spare)
{
    bool by_columns = walk->actual->layout == PTO_DN;
    struct element first = array_element(array, run.batch, by_columns ? run.start : run.line,
                                         by_columns ? run.line : run.start);
    int64_t step = array->layout == walk->actual->layout ? 1 : array->ld;
    int64_t bits = dtype_bits(array->dtype), size = bits / 8;
    const char *from = (const char *)first.base + first.index * bits / 8;
    if (step == 1 && first.index * bits % 8 == 0)
        return from;
    for (int i = 0; i < run.count; i++) {
        if (size == sizeof(float))
            memcpy(spare + i * sizeof(float), from + i * step * size, sizeof(float));
        else if (size)
            memcpy(spare + i * size, from + i * step * size, (size_t)size);
        else
            element_store(spare, array->dtype, i,
                          element_load(first.base, array->dtype, first.index + i * step));
    }
    return spare;
}

static void compare_run(struct walk *walk, struct run run)
{
    char spare[2][SCREEN_RUN * MAX_PART_BYTES];
    const struct rule *rule = &walk->rule;
    const void *golden = gather(walk, walk->golden, run, spare[0]);
    const void *actual = gather(walk, walk->actual, run, spare[1]);
    int parts = run.count * walk->parts;
    if (rule->golden == rule->actual &&
        !memcmp(golden, actual, (size_t)dtype_bytes(rule->actual, parts)))
        return;

    uint16_t suspects[SCREEN_RUN];
    int count = walk->screen(rule, golden, actual, parts, suspects);
    for (int i = 0; i < count; i++) {
        pto_mismatch mismatch = {.imaginary = walk->parts == 2 && suspects[i] % 2};
        if (rule_passes(rule, element_load(golden, rule->golden, suspects[i]),
                        element_load(actual, rule->actual, suspects[i]), &mismatch))
            continue;
        place_in_run(walk, run, suspects[i] >> (walk->parts - 1), &mismatch);
        tally_add(&walk->tally, &mismatch);
    }
}

static void compare_matrix(struct walk *walk, int64_t batch)
{
    const pto_array *golden = walk->golden, *actual = walk->actual;
    int64_t lines = array_lines(actual), length = array_line_length(actual);
    bool alike = golden->layout == actual->layout;
    if (alike && golden->ld == length && actual->ld == length) {
        length *= lines;
        lines = 1;
    }
    int64_t band = alike ? length : BAND_LENGTH, most = SCREEN_RUN / walk->parts;
    for (int64_t begin = 0; begin < length; begin += band) {
        int64_t end = MIN(begin + band, length);
        for (int64_t line = 0; line < lines; line++)
            for (int64_t start = begin; start < end; start += most)
                compare_run(walk, (struct run){batch, line, start, (int)MIN(most, end - start)});
    }
}

static bool settle(pto_array *array, const pto_array *given, const char *role, GError **error)
{
    if (!given || (!given->data && !given->pointers))
        return file_fail(error, role, "there is no data");
    *array = *given;
    if (!array_settle(array, role, error))
        return false;
    for (int64_t batch = 0; array->pointers && batch < array->batches; batch++)
        if (!array->pointers[batch])
            return file_fail(error, role, "pointer %" G_GINT64_FORMAT " is NULL", batch);
    return true;
}

static bool check_comparable(const pto_array *golden, const pto_array *actual,
                             const pto_tolerance *tolerance, GError **error)
{
    if (tolerance && !(tolerance->abs >= 0 && tolerance->rel >= 0 && isfinite(tolerance->rel)))
        return file_fail(error, "the tolerance", "abs and rel must be numbers, and not negative");
    if (golden->batches == actual->batches && golden->rows == actual->rows &&
        golden->cols == actual->cols && types_comparable(golden->dtype, actual->dtype))
        return true;
    struct shape golden_shape = array_shape(golden), actual_shape = array_shape(actual);
    g_autofree char *wanted = shape_describe(&golden_shape), *found = shape_describe(&actual_shape);
    return file_fail(error, "cannot compare", "the golden data is %s, and the result is %s", wanted,
                     found);
}

bool comparison_refuse(pto_comparison *result, const GError *error)
{
    if (result) {
        *result = (pto_comparison){.verdict = PTO_INCOMPARABLE};
        g_strlcpy(result->text, error->message, sizeof result->text);
    }
    return false;
}

bool compare_arrays(const pto_array *given_golden, const pto_array *given_actual,
                    const struct shape *shape, const pto_tolerance *tolerance,
                    pto_comparison *result)
{
    g_autoptr(GError) error = NULL;
    pto_array golden = {0}, actual = {0};
    if (!settle(&golden, given_golden, "the golden data", &error) ||
        !settle(&actual, given_actual, "the result", &error) ||
        !check_comparable(&golden, &actual, tolerance, &error))
        return comparison_refuse(result, error);

    struct walk walk = {.golden = &golden,
                        .actual = &actual,
                        .screen = AT_LEVEL(screen_run),
                        .parts = part_dtype(actual.dtype) == actual.dtype ? 1 : 2};
    rule_init(&walk.rule, golden.dtype, actual.dtype,
              tolerance ? *tolerance : pto_default_tolerance(actual.dtype));
    *result = (pto_comparison){0};
    tally_start(&walk.tally, &actual, result);
    for (int64_t batch = 0; result->elements && batch < actual.batches; batch++)
        compare_matrix(&walk, batch);

    result->verdict = result->mismatches ? PTO_MISMATCH : PTO_MATCH;
    struct subject subject = {&golden, &actual, shape ? *shape : array_shape(&actual), &walk.rule};
    describe_comparison(&subject, &walk.tally);
    return !result->mismatches;
}

bool pto_compare(const pto_array *golden, const pto_array *actual, const pto_tolerance *tolerance,
                 pto_comparison *comparison)
{
    pto_comparison unwanted;
    return compare_arrays(golden, actual, NULL, tolerance, comparison ? comparison : &unwanted);
}
