/* CPU levels. Each file in a folder named simd or families is compiled once for each level. */
#ifndef ISA_LEVEL_H
#define ISA_LEVEL_H

#include <built_levels.h>
#include <stdbool.h>

#define LEVEL_QUOTE(name) #name
#define LEVEL_TEXT(level) LEVEL_QUOTE(level)

/* Ends the declaration of a name that such files share, to give each level its own:
 *     void copy_rows(const struct view *to, const struct view *from) PER_LEVEL(copy_rows); */
#define PER_LEVEL(name) __asm__(#name "_" LEVEL_TEXT(SIMD_LEVEL))

/* For other files: the address of the chosen level's `name`, as in
 * AT_LEVEL(copy_rows)(to, from). */
#define AT_LEVEL(name) \
    ({ \
        BUILT_LEVELS(LEVEL_DECLARE, name) \
        static __typeof__(name) *const each_level[] = {BUILT_LEVELS(LEVEL_ADDRESS, name)}; \
        each_level[level_index()]; \
    })
#define LEVEL_DECLARE(level, name) extern __typeof__(name) name##_##level;
#define LEVEL_ADDRESS(level, name) &name##_##level,

/* The best level that this CPU has is chosen at start-up, and again by a NULL or empty name.
 * Returns false if the name is not a level that can run here. Call it while no kernel runs. */
bool level_choose(const char *name);
int level_index(void);
/* The names of the levels that can run here, worst first; NULL past the last. */
const char *level_name(int index);

#endif
