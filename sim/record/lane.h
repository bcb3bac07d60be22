/* A lane is one pipe of one core of a block. Core 0 is the block's only core, or the cube core of
 * a mixed block, whose vector cores are cores 1 and 2. */
#ifndef SIM_RECORD_LANE_H
#define SIM_RECORD_LANE_H

#include "memory/space.h"

enum { MAX_CORES = 3, LANE_COUNT = 16 };

enum {
    VECTOR_PIPES = 1 << PIPE_S | 1 << PIPE_V | 1 << PIPE_MTE2 | 1 << PIPE_MTE3,
    CUBE_PIPES = ((1 << PIPE_ALL) - 1) & ~(1 << PIPE_V)
};

static inline int lane_of(int core, pto_pipe pipe)
{
    return (core ? 4 + 4 * core : 0) + (int)pipe;
}

static inline int lane_core(int lane)
{
    return lane < 8 ? 0 : lane / 4 - 1;
}

static inline pto_pipe lane_pipe(int lane)
{
    return (pto_pipe)(lane < 8 ? lane : lane % 4);
}

static inline int block_cores(pto_kernel_kind kind)
{
    return kind == PTO_MIXED ? MAX_CORES : 1;
}

static inline bool core_is_cube(pto_kernel_kind kind, int core)
{
    return kind != PTO_VECTOR && core == 0;
}

/* Bit p is pipe p. */
static inline unsigned core_pipes(pto_kernel_kind kind, int core)
{
    return core_is_cube(kind, core) ? CUBE_PIPES : VECTOR_PIPES;
}

static inline enum space core_vec_space(int core)
{
    return core == 2 ? SPACE_SECOND_VEC : SPACE_VEC;
}

/* Whether a core has flags from one of its pipes to another. */
static inline bool core_has_flags(pto_kernel_kind kind, int core, pto_pipe from, pto_pipe to)
{
    unsigned pair = 1U << from | 1U << to;
    if (from == to || (pair & ~core_pipes(kind, core)))
        return false;
    return !core_is_cube(kind, core) ||
           (!(pair & 1U << PIPE_S) && pair != (1U << PIPE_M | 1U << PIPE_MTE3));
}

/* Without the prefix: "MTE2". */
static inline const char *pipe_name(pto_pipe pipe)
{
    static const char *const names[] = {"S", "V", "MTE2", "MTE3", "M", "MTE1", "FIX", "ALL"};
    return names[pipe];
}

/* For sentences, after "block 3": nothing, or which core of a mixed block. */
static inline const char *core_suffix(pto_kernel_kind kind, int core)
{
    static const char *const suffixes[] = {"'s cube core", "'s vector core 0", "'s vector core 1"};
    return kind == PTO_MIXED ? suffixes[core] : "";
}

#endif
