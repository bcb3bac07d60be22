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
};

/* Elements that follow each other in the result. It may go on into later lines, if both arrays are
 * packed alike. */
struct run {
    int64_t batch, line, start;
    int count;
};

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

/* As screen_run, but for whole elements: a complex one has the larger of its parts' errors. */
static bool find_errors(const struct rule *rule, const void *golden, const void *actual, int count,
                        struct screened *found)
{
    if (rule->golden == rule->actual &&
        !memcmp(golden, actual, (size_t)dtype_bytes(rule->actual, count * rule->parts)))
        return false;
    if (!AT_LEVEL(screen_run)(rule, golden, actual, count * rule->parts, found))
        return false;
    for (size_t i = 0; rule->parts == 2 && i < (size_t)count; i++)
        found->errors[i] = MAX(found->errors[2 * i], found->errors[2 * i + 1]);
    return true;
}

static void compare_run(struct walk *walk, struct run run)
{
    char spare[2][SCREEN_RUN * MAX_PART_BYTES];
    struct screened found;
    if (!find_errors(&walk->rule, gather(walk, walk->golden, run, spare[0]),
                     gather(walk, walk->actual, run, spare[1]), run.count, &found))
        return;
    walk->tally.only_zeros &= found.only_zeros;
    walk->tally.only_nans &= found.only_nans;

    bool by_columns = walk->actual->layout == PTO_DN;
    int64_t length = array_line_length(walk->actual);
    for (int done = 0, count; done < run.count; done += count) {
        count = 1;
        if (!found.errors[done])
            continue;
        int64_t line = run.line + (run.start + done) / length, along = (run.start + done) % length;
        pto_mismatch start = {run.batch, by_columns ? along : line, by_columns ? line : along};
        count = (int)MIN(run.count - done, length - along);
        tally_add(&walk->tally, &start, found.errors + done, count);
    }
}

/* Completes a mismatch that has only its place, from the worse part of a complex element. */
static void measure(const struct walk *walk, pto_mismatch *at)
{
    const struct rule *rule = &walk->rule;
    struct element golden = array_element(walk->golden, at->batch, at->row, at->col);
    struct element actual = array_element(walk->actual, at->batch, at->row, at->col);
    at->error = 0;
    for (int part = 0; part < rule->parts; part++) {
        pto_mismatch found = {at->batch, at->row, at->col, .imaginary = part};
        if (!rule_passes(rule,
                         element_load(golden.base, rule->golden, golden.index * rule->parts + part),
                         element_load(actual.base, rule->actual, actual.index * rule->parts + part),
                         &found) &&
            found.error > at->error)
            *at = found;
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
    int64_t band = alike ? length : BAND_LENGTH, most = SCREEN_RUN / walk->rule.parts;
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
    /* One long line is quicker than many of one element. */
    if (array->layout == PTO_ND && array->ld == 1 && array->cols == 1) {
        array->layout = PTO_DN;
        array->ld = array->rows;
    }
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
    bool same_sizes = golden->batches == actual->batches && golden->rows == actual->rows &&
                      golden->cols == actual->cols;
    if (same_sizes && types_comparable(golden->dtype, actual->dtype))
        return true;
    struct shape golden_shape = array_shape(golden), actual_shape = array_shape(actual);
    g_autofree char *wanted = shape_describe(&golden_shape), *found = shape_describe(&actual_shape);
    return file_fail(error, "cannot compare", "the golden data is %s, and the result is %s%s",
                     wanted, found, same_sizes ? "; " GOLDEN_TYPES : "");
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

    struct walk walk = {.golden = &golden, .actual = &actual};
    rule_init(&walk.rule, golden.dtype, actual.dtype,
              tolerance ? *tolerance : pto_default_tolerance(actual.dtype));
    *result = (pto_comparison){0};
    tally_start(&walk.tally, &actual, result);
    for (int64_t batch = 0; result->elements && batch < actual.batches; batch++)
        compare_matrix(&walk, batch);
    for (int i = 0; i < MIN(result->mismatches, PTO_FIRST_MISMATCHES); i++)
        measure(&walk, &result->first[i]);
    if (result->mismatches)
        measure(&walk, &result->worst);

    result->verdict = result->mismatches ? PTO_MISMATCH : PTO_MATCH;
    struct subject subject = {&golden, &actual, shape ? *shape : array_shape(&actual), &walk.rule};
    describe_comparison(&subject, &walk.tally);
    return !result->mismatches;
}

int64_t count_wrong(const struct rule *rule, const void *golden, const void *actual, int64_t first,
                    int64_t end)
{
    int64_t wrong = 0;
    struct screened found;
    for (int count; first < end; first += count) {
        count = (int)MIN(SCREEN_RUN / rule->parts, end - first);
        if (find_errors(rule, (const char *)golden + dtype_bytes(rule->golden, first * rule->parts),
                        (const char *)actual + dtype_bytes(rule->actual, first * rule->parts),
                        count, &found))
            wrong += AT_LEVEL(count_above)(found.errors, count, 0);
    }
    return wrong;
}

bool pto_compare(const pto_array *golden, const pto_array *actual, const pto_tolerance *tolerance,
                 pto_comparison *comparison)
{
    pto_comparison unwanted;
    return compare_arrays(golden, actual, NULL, tolerance, comparison ? comparison : &unwanted);
}
