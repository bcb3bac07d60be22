/* Defining tests. A test program runs all of its tests, or those that match a pattern:
 *     build/tests/test_isa 'tadd*' */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void test_register(const char *name, CMUnitTestFunction function, bool last);

#define DEFINE_TEST(name, last) \
    static void name(void **state); \
    __attribute__((constructor)) static void register_##name(void) \
    { \
        test_register(#name, name, last); \
    } \
    static void name(void **state __attribute__((unused)))

/* TEST(name) { body } */
#define TEST(name) DEFINE_TEST(name, false)
/* Runs after all others, and only when none was left out. */
#define FINAL_TEST(name) DEFINE_TEST(name, true)

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* A generator that starts from the same seed in each test. PTOSIM_TEST_SEED gives another. */
GRand *test_random(void);
/* From `low` to `high`, both included. */
int32_t random_between(int32_t low, int32_t high);
void random_bytes(void *bytes, size_t count);

#endif
