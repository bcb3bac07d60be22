#include "tests/support/test.h"

#include <stdlib.h>

enum { MAX_TESTS = 2048 };

static struct CMUnitTest tests[MAX_TESTS], final_tests[MAX_TESTS];
static size_t test_count, final_count;
static GRand *generator;

static int reseed(void **state)
{
    (void)state;
    const char *seed = getenv("PTOSIM_TEST_SEED");
    g_rand_set_seed(generator, seed ? (guint32)strtoul(seed, NULL, 0) : 1);
    return 0;
}

void test_register(const char *name, CMUnitTestFunction function, bool last)
{
    g_assert(test_count + final_count < MAX_TESTS);
    struct CMUnitTest test = {.name = name, .test_func = function, .setup_func = reseed};
    if (last)
        final_tests[final_count++] = test;
    else
        tests[test_count++] = test;
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in:\n%s\n", part, text ? text : "(null)");
    _fail(file, line);
}

GRand *test_random(void)
{
    return generator;
}

int32_t random_between(int32_t low, int32_t high)
{
    return g_rand_int_range(generator, low, high + 1);
}

void random_bytes(void *bytes, size_t count)
{
    for (size_t done = 0; done < count; done += sizeof(guint32)) {
        guint32 word = g_rand_int(generator);
        memcpy((char *)bytes + done, &word, MIN(sizeof word, count - done));
    }
}

int main(int argc, char **argv)
{
    generator = g_rand_new_with_seed(1);
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    else
        for (size_t i = 0; i < final_count; i++)
            tests[test_count++] = final_tests[i];
    g_autofree char *name = g_path_get_basename(argv[0]);
    return _cmocka_run_group_tests(name, tests, test_count, NULL, NULL) != 0;
}
