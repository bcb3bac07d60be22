/* The shipped cases against their references and the traces in traces/, which hold each output's
 * digest and each line's cycles. After a change that is meant to move them, run
 *     ptosim test kernels --update && ptosim test kernels --update --device a5 */
#include "isa/level.h"
#include "tests/support/command.h"

static const char *const library = SOURCE_DIR "/kernels";

static void expect_recorded(const struct outcome *outcome)
{
    assert_status(outcome, 0);
    assert_null(strstr(outcome->out, "warning"));
    assert_null(strstr(outcome->err, "warning"));
}

TEST(the_library_reproduces_its_traces_on_both_chips)
{
    enter_new_folder();
    expect_recorded(ptosim("test", library));
    expect_recorded(ptosim("test", library, "--device", "a5"));
}

TEST(bytes_and_cycles_are_the_same_at_every_cpu_level_and_thread_count)
{
    enter_new_folder();
    for (int level = 0; level_name(level); level++) {
        g_setenv("PTOSIM_SIMD", level_name(level), true);
        for (int many = 0; many < 2; many++)
            expect_recorded(ptosim("test", SOURCE_DIR "/kernels/gemm",
                                   SOURCE_DIR "/kernels/attention", SOURCE_DIR "/kernels/topk",
                                   SOURCE_DIR "/kernels/norm", "--threads", many ? "5" : "1"));
    }
    g_unsetenv("PTOSIM_SIMD");
}
