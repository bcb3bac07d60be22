#include "sim/files/output.h"
#include "tests/support/command.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534 };
static const char large[100000];

static void start_with_earlier_file(void)
{
    enter_new_folder();
    write_text("out", "earlier");
}

static void assert_only_earlier_file(void)
{
    assert_string_equal(read_text("out"), "earlier");
    assert_string_equal(shell("ls -A")->out, "out\n");
}

static int status_of_child(bool (*child)(void))
{
    pid_t pid = fork();
    if (pid == 0)
        _exit(!child());
    int status = -1;
    waitpid(pid, &status, 0);
    return status;
}

static bool refused_with(const char *cause)
{
    g_autoptr(GError) error = NULL;
    return !output_write_file("out", large, sizeof large, &error) && strstr(error->message, cause);
}

TEST(a_file_changes_only_at_the_commit)
{
    start_with_earlier_file();
    assert_int_equal(chmod("out", 0640), 0);
    struct output *output = output_open("out", NULL);
    fputs("later", output_stream(output));
    fflush(output_stream(output));
    assert_string_equal(read_text("out"), "earlier");
    assert_true(output_commit(output, NULL));
    assert_string_equal(read_text("out"), "later");
    assert_string_equal(shell("ls -A; stat -c %a out")->out, "out\n640\n");
}

TEST(an_abandoned_file_leaves_nothing)
{
    start_with_earlier_file();
    struct output *output = output_open("out", NULL);
    fwrite(large, 1, sizeof large, output_stream(output));
    output_abandon(output);
    assert_only_earlier_file();
}

static bool die_while_writing(void)
{
    fwrite(large, 1, sizeof large, output_stream(output_open("out", NULL)));
    return raise(SIGKILL);
}

TEST(a_kill_leaves_the_earlier_file)
{
    start_with_earlier_file();
    assert_int_equal(WTERMSIG(status_of_child(die_while_writing)), SIGKILL);
    assert_string_equal(read_text("out"), "earlier");
}

static bool run_out_of_room(void)
{
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof large - 1, sizeof large - 1});
    return refused_with("out: cannot write: File too large");
}

TEST(a_full_disk_leaves_the_earlier_file)
{
    start_with_earlier_file();
    assert_int_equal(status_of_child(run_out_of_room), 0);
    assert_only_earlier_file();
}

static bool write_without_the_right(void)
{
    return (getuid() != 0 || setuid(NOBODY) == 0) && refused_with("Permission denied");
}

TEST(a_read_only_folder_leaves_the_earlier_file)
{
    start_with_earlier_file();
    assert_int_equal(chmod("out", 0666) | chmod(".", 0555), 0);
    int status = status_of_child(write_without_the_right);
    assert_int_equal(status | chmod(".", 0755), 0);
    assert_only_earlier_file();
}

TEST(a_link_is_followed_and_a_missing_folder_is_named)
{
    start_with_earlier_file();
    assert_int_equal(symlink("out", "link"), 0);
    assert_true(output_write_file("link", "later", 5, NULL));
    assert_string_equal(read_text("out"), "later");

    g_autoptr(GError) error = NULL;
    assert_null(output_open("none/out", &error));
    assert_string_equal(error->message, "none/out: cannot write: No such file or directory");
}
