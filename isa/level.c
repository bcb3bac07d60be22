#include "isa/level.h"

#include <glib.h>

#define LEVEL_NAME(level, unused) #level,
static const char *const names[] = {BUILT_LEVELS(LEVEL_NAME, )};
static int chosen;

static bool cpu_has(const char *level)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (g_str_equal(level, "avx512"))
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512cd");
    if (g_str_equal(level, "avx2"))
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi2");
#endif
    return g_str_equal(level, "baseline");
}

const char *level_name(int index)
{
    return index < (int)G_N_ELEMENTS(names) && cpu_has(names[index]) ? names[index] : NULL;
}

bool level_choose(const char *name)
{
    bool found = false;
    for (int i = 0; level_name(i); i++)
        if (!name || !*name || g_ascii_strcasecmp(name, names[i]) == 0) {
            chosen = i;
            found = true;
        }
    return found;
}

int level_index(void)
{
    return chosen;
}

__attribute__((constructor)) static void choose_the_best(void)
{
    level_choose(NULL);
}
