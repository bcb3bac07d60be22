#include "tests/bench/bench.h"

#include <stdio.h>

static int targets, misses;

static void print_time(double seconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s "};
    double value = seconds * 1e9;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        value /= 1000;
    printf(" %5.*f %s", value < 9.995 ? 2 : value < 99.95, value, units[unit]);
}

void print_heading(const char *title)
{
    printf("\n%s\n", title);
}

void print_figure(const char *name, struct figure figure)
{
    printf("  %-44s", name);
    print_time(figure.seconds);
    if (figure.baseline_seconds > 0) {
        printf(" %7.2fx %-11s", figure.seconds / figure.baseline_seconds, figure.baseline);
        print_time(figure.baseline_seconds);
    } else if (figure.baseline) {
        printf("   (no %s here)", figure.baseline);
    }
    if (figure.peer_seconds > 0) {
        printf("   peer");
        print_time(figure.peer_seconds);
        printf(", %.2fx ours", figure.peer_seconds / figure.seconds);
    }
    printf("\n");
}

static void print_target(const char *name, double value, const char *relation, double limit,
                         const char *unit, bool met)
{
    targets++;
    misses += !met;
    printf("    %s  %s: %.3g%s, %s %.3g%s\n", met ? "met   " : "MISSED", name, value, unit,
           relation, limit, unit);
}

void print_at_most(const char *name, double value, double limit, const char *unit)
{
    print_target(name, value, "at most", limit, unit, value <= limit);
}

void print_at_least(const char *name, double value, double limit, const char *unit)
{
    print_target(name, value, "at least", limit, unit, value >= limit);
}

void print_tally(void)
{
    if (targets)
        printf("\n%d of %d targets are met.\n", targets - misses, targets);
}
