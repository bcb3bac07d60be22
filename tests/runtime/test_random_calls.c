#include "tests/support/calls.h"
#include "tests/support/test.h"

#include <stdio.h>

TEST(random_operands_give_a_result_or_a_diagnostic)
{
    /* TPRINT would fill the log. */
    FILE *usual = stderr;
    stderr = tmpfile();
    int64_t accepted = 0, count = 0;
    for (int round = 0; round < 20000 && count >= 0; round++) {
        uint8_t bytes[200];
        random_bytes(bytes, sizeof bytes);
        count = run_calls(bytes, sizeof bytes);
        accepted += count;
    }
    end_calls();
    fclose(stderr);
    stderr = usual;
    assert_true(count >= 0);
    assert_true(accepted > 5000);
}
