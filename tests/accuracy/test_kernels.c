/* Predicted against measured kernel times. Errors are in percent of the measured time. */
#include "tests/accuracy/kernel_times.h"

#include <math.h>
#include <stdio.h>

/* The mean absolute errors of docs/timing.md, with a little room. These and each family's are no
 * targets: they keep the error from growing. */
static const double MOST_FITTED_ERROR = 4, MOST_SET_ASIDE_ERROR = 9.3;

struct tally {
    double error_sum, worst_error;
    int rows;
};

struct family_tally {
    const struct kernel_family *family;
    struct tally fitted, set_aside;
};

enum { MOST_FAMILIES = 32 };
static struct family_tally families[MOST_FAMILIES];

static void count(struct tally *tally, double error)
{
    tally->error_sum += fabs(error);
    tally->worst_error = fabs(error) > fabs(tally->worst_error) ? error : tally->worst_error;
    tally->rows++;
}

static double mean_error(const struct tally *tally)
{
    return tally->error_sum / tally->rows;
}

static struct tally *tally_of(const struct kernel_time *row)
{
    struct family_tally *entry = families;
    while (entry->family && entry->family != row->family)
        entry++;
    entry->family = row->family;
    return is_set_aside(row) ? &entry->set_aside : &entry->fitted;
}

static void print_shares(pto_pipe pipe, double measured, double predicted)
{
    if (measured > 0)
        printf("  %4s %.2f %.2f", pipe_name(pipe), measured, predicted);
    else
        printf("%16s", "");
}

static double try_rows(bool set_aside)
{
    struct tally all = {0};
    printf("%-30s %-6s %11s %12s %7s  pipe shares, measured and predicted\n", "kernel", "device",
           "measured us", "predicted us", "error");
    for (const struct kernel_time *row = kernel_times; row < kernel_times + kernel_time_count;
         row++) {
        if (is_set_aside(row) != set_aside)
            continue;
        struct prediction prediction = predict(row, NULL);
        double error = 100 * (prediction.time_us / row->time_us - 1);
        g_autofree char *name = g_strdup_printf("%s, %s", row->family->name, row->name);
        printf("%-30s %-6s %11.1f %12.1f %+6.1f%%", name, row->device, row->time_us,
               prediction.time_us, error);
        print_shares(row->family->main_pipe, row->main_share, prediction.main_share);
        print_shares(PIPE_MTE2, row->load_share, prediction.load_share);
        printf("\n");
        count(&all, error);
        count(tally_of(row), error);
    }
    printf("%d rows: mean error %.1f%%, worst %+.1f%%\n", all.rows, mean_error(&all),
           all.worst_error);
    return mean_error(&all);
}

TEST(the_error_on_fitted_kernels_has_not_grown)
{
    assert_true(try_rows(false) <= MOST_FITTED_ERROR);
}

TEST(the_error_on_kernels_set_aside_has_not_grown)
{
    assert_true(try_rows(true) <= MOST_SET_ASIDE_ERROR);
}

static void print_tally(const struct tally *tally)
{
    if (tally->rows > 0)
        printf("  %4d %5.1f%% %+6.1f%%", tally->rows, mean_error(tally), tally->worst_error);
    else
        printf("%21s", "");
}

FINAL_TEST(the_error_has_grown_in_no_family)
{
    int grown = 0;
    printf("%-16s %20s %20s %7s\n", "rows, mean, worst", "fitted", "set aside", "both");
    for (const struct family_tally *entry = families; entry->family; entry++) {
        double error = (entry->fitted.error_sum + entry->set_aside.error_sum) /
                       (entry->fitted.rows + entry->set_aside.rows);
        printf("%-17s", entry->family->name);
        print_tally(&entry->fitted);
        print_tally(&entry->set_aside);
        printf(" %6.1f%%\n", error);
        grown += error > entry->family->most_error;
    }
    assert_int_equal(grown, 0);
}
