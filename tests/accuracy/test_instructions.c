#include "tests/accuracy/instruction_cycles.h"

#include <math.h>
#include <stdio.h>

/* In percent: the errors of docs/timing.md, with a little room. */
static const double MOST_MEDIAN_ERROR = 1, MOST_MEAN_ERROR = 11;

static int compare_errors(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(instruction_cycles_are_near_those_of_a_chip)
{
    size_t count = instruction_figure_count;
    g_autofree double *errors = g_new(double, count);
    double sum = 0;
    printf("%-24s %-6s %-14s %9s %9s %7s\n", "instruction", "device", "operands", "measured",
           "predicted", "error");
    for (size_t i = 0; i < count; i++) {
        const struct instruction_figure *figure = &instruction_figures[i];
        double cycles = predict_cycles(figure), error = 100 * (cycles / figure->cycles - 1);
        g_autofree char *operands =
            g_strdup_printf("%s %dx%d", dtype_name(figure->dtype), figure->rows, figure->cols);
        printf("%-24s %-6s %-14s %9.1f %9.1f %+6.1f%%\n", figure->benchmark->name, figure->device,
               operands, figure->cycles, cycles, error);
        errors[i] = fabs(error);
        sum += errors[i];
    }
    qsort(errors, count, sizeof *errors, compare_errors);
    double median = errors[count / 2], mean = sum / (double)count;
    printf("%zu figures: median error %.1f%%, mean %.1f%%\n", count, median, mean);
    assert_true(median <= MOST_MEDIAN_ERROR);
    assert_true(mean <= MOST_MEAN_ERROR);
}
