#include "sim/compare/describe.h"

#include "isa/number.h"
#include "memory/dtype.h"
#include "sim/files/spelling.h"

#include <inttypes.h>
#include <math.h>

static void append_digits(GString *text, const char *format, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text,
                    isnan(value) ? "nan" : g_ascii_formatd(digits, sizeof digits, format, value));
}

/* From the array, since a double does not hold every integer. */
static void append_value(GString *text, const pto_array *array, const pto_mismatch *at,
                         double value)
{
    if (dtype_is_float(part_dtype(array->dtype))) {
        int bits = dtype_bits(part_dtype(array->dtype));
        append_digits(text, bits == 64 ? "%.17g" : bits == 32 ? "%.9g" : "%.5g", value);
        return;
    }
    struct element element = array_element(array, at->batch, at->row, at->col);
    struct number number =
        number_decode(element_load(element.base, array->dtype, element.index), array->dtype);
    if (dtype_is_signed(array->dtype))
        g_string_append_printf(text, "%" PRId64, number.integer);
    else
        g_string_append_printf(text, "%" PRIu64, number.natural);
}

static void append_mismatch(GString *text, const char *label, const struct subject *subject,
                            const pto_mismatch *mismatch)
{
    const pto_array *actual = subject->actual;
    struct shape place = subject->shape;
    int64_t index = (mismatch->batch * actual->rows + mismatch->row) * actual->cols + mismatch->col;
    for (int i = place.rank - 1; i >= 0; i--) {
        place.extents[i] = index % subject->shape.extents[i];
        index /= subject->shape.extents[i];
    }
    g_string_append_printf(text, "\n  %-6s ", label);
    shape_append_extents(text, &place);
    if (part_dtype(actual->dtype) != actual->dtype)
        g_string_append(text, mismatch->imaginary ? " imaginary part" : " real part");
    append_value(g_string_append(text, " is "), actual, mismatch, mismatch->actual);
    append_value(g_string_append(text, ", golden "), subject->golden, mismatch, mismatch->golden);
    if (!isfinite(mismatch->golden) || !isfinite(mismatch->actual))
        return;
    if (dtype_is_float(subject->rule->actual)) {
        append_digits(g_string_append(text, ": off by "), "%.3g", mismatch->error);
        g_string_append_printf(text, " (%" PRIu64 " ulp)", mismatch->ulp);
    } else {
        g_string_append_printf(text, ": off by %" PRIu64, mismatch->ulp);
    }
}

/* Adds a phrase if the wrong elements keep to a part of an axis. */
static void note_spread(GPtrArray *phrases, const struct spread *spread, const char *one,
                        const char *many)
{
    int64_t least = spread->least, most = spread->most, width = most - least + 1;
    bool periodic = spread->period > 1 && width > 2 * spread->period;
    if (spread->extent == 1 || (2 * width > spread->extent && !periodic))
        return;
    GString *phrase = g_string_new(NULL);
    bool last = most == spread->extent - 1;
    if (width == 1)
        g_string_printf(phrase, last ? "the last %s (%" PRId64 ")" : "%s %" PRId64, one, most);
    else if (periodic)
        g_string_printf(phrase, "%s %" PRId64 " to %" PRId64 " in steps of %" PRId64, many, least,
                        most, spread->period);
    else if (last)
        g_string_printf(phrase, "the last %" PRId64 " %s (%" PRId64 " to %" PRId64 ")", width, many,
                        least, most);
    else
        g_string_printf(phrase, "%s %" PRId64 " to %" PRId64, many, least, most);
    g_ptr_array_add(phrases, g_string_free(phrase, false));
}

/* Whether `count` is most of the wrong elements, in a place that is a small part of the whole. */
static bool is_cluster(const struct tally *tally, int64_t count, int64_t share)
{
    return 2 * count > tally->result->mismatches && share >= 4;
}

static bool append_dense_cell(GString *text, const struct tally *tally)
{
    const pto_mismatch_map *map = &tally->result->map;
    const struct spread *spread = tally->spread;
    for (int row = 0; row < map->rows && spread[AXIS_BATCH].extent == 1; row++) {
        for (int col = 0; col < map->cols; col++) {
            if (!is_cluster(tally, map->wrong[row][col], map->rows * map->cols))
                continue;
            g_string_append_printf(
                text,
                "%" PRId64 " in rows %" PRId64 " to %" PRId64 ", columns %" PRId64 " to %" PRId64,
                map->wrong[row][col], row * map->cell_rows,
                MIN((row + 1) * map->cell_rows, spread[AXIS_ROW].extent) - 1, col * map->cell_cols,
                MIN((col + 1) * map->cell_cols, spread[AXIS_COL].extent) - 1);
            return true;
        }
    }
    return false;
}

static void append_loose_cluster(GString *text, const struct tally *tally)
{
    const struct spread *rows = &tally->spread[AXIS_ROW], *cols = &tally->spread[AXIS_COL];
    int64_t wrong = tally->result->mismatches;
    if (wrong == tally->result->elements)
        g_string_append(text, "everywhere");
    else if (tally->on_edge == wrong && MIN(rows->extent, cols->extent) > 2)
        g_string_append(text, "all in the last row or the last column");
    else if (is_cluster(tally, cols->in_last, cols->extent))
        g_string_append_printf(text, "%" PRId64 " in the last column", cols->in_last);
    else if (is_cluster(tally, rows->in_last, rows->extent))
        g_string_append_printf(text, "%" PRId64 " in the last row", rows->in_last);
    else if (!append_dense_cell(text, tally))
        g_string_append(text, "scattered");
}

static void append_cluster(GString *text, const struct subject *subject, const struct tally *tally)
{
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    bool flat = subject->shape.rank == 1;
    note_spread(phrases, &tally->spread[AXIS_BATCH], "batch", "batches");
    note_spread(phrases, &tally->spread[AXIS_ROW], "row", "rows");
    note_spread(phrases, &tally->spread[AXIS_COL], flat ? "element" : "column",
                flat ? "elements" : "columns");
    g_string_append(text, "\n  where: ");
    for (guint i = 0; i < phrases->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "all in ", (char *)phrases->pdata[i]);
    if (!phrases->len)
        append_loose_cluster(text, tally);
    if (tally->only_zeros || tally->only_nans)
        g_string_append_printf(text, "; each is %s", tally->only_zeros ? "zero" : "NaN");
}

static void append_rule(GString *text, const struct rule *rule)
{
    const pto_tolerance *tolerance = &rule->tolerance;
    bool by_size = tolerance->abs || tolerance->rel;
    if (!tolerance->ulp && !by_size) {
        bool rounded = rule->golden != rule->actual && dtype_is_float(rule->actual);
        g_string_append(text, rule->may_truncate ? "golden rounded or truncated"
                              : rounded          ? "golden rounded"
                                                 : "equal");
        return;
    }
    g_string_append(text, "within ");
    if (tolerance->ulp)
        g_string_append_printf(text, "%" PRIu64 " ulp%s", tolerance->ulp, by_size ? " or " : "");
    if (tolerance->abs)
        append_real(text, tolerance->abs);
    if (tolerance->rel) {
        append_real(g_string_append(text, tolerance->abs ? " + " : ""), tolerance->rel);
        g_string_append(text, " * |golden|");
    }
}

void describe_comparison(const struct subject *subject, const struct tally *tally)
{
    pto_comparison *result = tally->result;
    g_autoptr(GString) text = g_string_new(NULL);
    if (result->mismatches)
        g_string_printf(text, "%" PRId64 " of %" PRId64 " elements %s", result->mismatches,
                        result->elements, result->mismatches == 1 ? "differs" : "differ");
    else
        g_string_printf(text,
                        result->elements == 1 ? "%" PRId64 " element matches"
                                              : "all %" PRId64 " elements match",
                        result->elements);
    append_rule(g_string_append(text, " (rule: "), subject->rule);
    g_string_append_c(text, ')');

    if (result->mismatches)
        append_mismatch(text, "worst:", subject, &result->worst);
    if (result->mismatches > 1) {
        for (int i = 0; i < MIN(result->mismatches, PTO_FIRST_MISMATCHES); i++)
            append_mismatch(text, i ? "" : "first:", subject, &result->first[i]);
        append_cluster(text, subject, tally);
    }
    g_strlcpy(result->text, text->str, sizeof result->text);
}
