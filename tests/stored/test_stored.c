/* Each folder here has files as a release's users stored them. They are never edited. */
#include "tests/support/command.h"

static void check_release(const char *folder)
{
    enter_new_folder();
    g_autofree char *spec = g_build_filename(folder, "case.yaml", NULL);
    g_autofree char *trace = g_build_filename(folder, "trace.yaml", NULL);
    assert_status(ptosim("run", spec, "--trace", "new.yaml"), 0);
    /* The cycles may differ, as the timing model gets better. */
    const struct outcome *diff = ptosim("diff", trace, "new.yaml");
    if (diff->status != 0)
        assert_contains(diff->out, "outputs: the same");
}

TEST(the_case_device_and_trace_of_release_0_1_still_open)
{
    check_release(SOURCE_DIR "/tests/stored/0.1");
}
