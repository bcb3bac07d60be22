#include "sim/report/overview.h"
#include "sim/trace/put.h"
#include "tests/support/test.h"

#include <math.h>

TEST(an_overview_keeps_the_busy_and_stalled_time_at_any_length)
{
    for (int round = 0; round < 50; round++) {
        struct overview overview;
        overview_init(&overview, &(struct device){.vector_cores = 1});
        double start = random_between(0, 9999), now = start, totals[2] = {0};
        for (int left = random_between(1, 3000); left; left--) {
            bool stalls = random_between(0, 1);
            double cycles = random_between(1, 1 << round % 16) / 4.0;
            overview_add(&overview, &(struct slice){&(struct timed_record){.issue_cycle = now},
                                                    stalls ? SLICE_WAIT : SLICE_WORK,
                                                    .span = {now, now + cycles}});
            totals[stalls] += cycles;
            now += cycles;
        }
        int parts = random_between(1, 600);
        double busy = 0;
        for (int part = 0; part < parts; part++) {
            struct bin share = overview_share(&overview, 0, part, parts);
            assert_true(fabsf(share.busy + share.stalled - 1) < 1e-3);
            busy += share.busy * (now - start) / parts;
        }
        assert_true(fabs(busy - totals[0]) < 1e-3 * (now - start));
        overview_clear(&overview);
    }
}

TEST(numbers_are_put_as_printf_would)
{
    for (int round = 0; round < 2000; round++) {
        uint64_t value;
        random_bytes(&value, sizeof value);
        value = value >> round % 64 >> round % 2;
        char text[80], *at = put_text(put_hex(text, value), " ");
        *put_thousandths(put_text(put_natural(at, value), " "), value % 100000) = '\0';
        g_autofree char *wanted =
            g_strdup_printf("0x%" G_GINT64_MODIFIER "x %" G_GUINT64_FORMAT " %g", value, value,
                            (double)(value % 100000) / 1000);
        assert_string_equal(text, wanted);
    }
}
