#include "sim/explain/explanation.h"

static void clear_advice(void *element)
{
    struct advice *advice = element;
    g_free(advice->cause);
    g_free(advice->mend);
}

struct explanation *explanation_create(void)
{
    struct explanation *explanation = g_new0(struct explanation, 1);
    explanation->advice = g_array_new(false, false, sizeof(struct advice));
    g_array_set_clear_func(explanation->advice, clear_advice);
    explanation->critical_path = g_array_new(false, false, sizeof(struct path_line));
    explanation->path_steps = g_array_new(false, false, sizeof(struct path_step));
    explanation->stalls = g_array_new(false, false, sizeof(struct stall));
    explanation->needless = g_array_new(false, false, sizeof(struct needless_sync));
    return explanation;
}

void explanation_free(struct explanation *explanation)
{
    if (!explanation)
        return;
    g_array_unref(explanation->advice);
    g_array_unref(explanation->critical_path);
    g_array_unref(explanation->path_steps);
    g_array_unref(explanation->stalls);
    g_array_unref(explanation->needless);
    g_free(explanation);
}

const char *bound_name(const struct bound *bound)
{
    static const char *const names[CHANNEL_COUNT] = {[CHANNEL_L2_READ] = "L2 reads",
                                                     [CHANNEL_L2_WRITE] = "L2 writes",
                                                     [CHANNEL_HBM] = "HBM",
                                                     [CHANNEL_TO_DEVICE] = "the link",
                                                     [CHANNEL_TO_HOST] = "the link"};
    return bound->is_memory ? names[bound->channel] : pipe_name(bound->pipe);
}

const char *bound_role(const struct bound *bound)
{
    static const char *const roles[PIPE_ALL] = {[PIPE_S] = "scalar work and issue",
                                                [PIPE_V] = "vector arithmetic",
                                                [PIPE_MTE2] = "loads",
                                                [PIPE_MTE3] = "stores",
                                                [PIPE_M] = "matrix multiplication",
                                                [PIPE_MTE1] = "moves into the cube",
                                                [PIPE_FIX] = "results out of the cube"};
    return bound->is_memory ? "memory bandwidth" : roles[bound->pipe];
}

const char *advice_kind_name(enum advice_kind kind)
{
    static const char *const names[] = {
        [ADVICE_DOUBLE_BUFFER] = "double_buffer",   [ADVICE_MORE_BUFFERS] = "more_buffers",
        [ADVICE_NEEDLESS_SYNC] = "needless_sync",   [ADVICE_COARSE_SYNC] = "coarse_sync",
        [ADVICE_BANK_CONFLICTS] = "bank_conflicts", [ADVICE_SMALL_TILES] = "small_tiles",
        [ADVICE_SHORT_ROWS] = "short_rows",         [ADVICE_MISALIGNED_ROWS] = "misaligned_rows",
        [ADVICE_SCALAR_LOOP] = "scalar_loop",       [ADVICE_L2_REUSE] = "l2_reuse",
        [ADVICE_MORE_BLOCKS] = "more_blocks",       [ADVICE_IMBALANCE] = "imbalance",
        [ADVICE_FULL_QUEUE] = "full_queue"};
    return names[kind];
}

char *describe_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = (int)(g_bit_storage(bytes) - 1) / 10;
    double value = (double)bytes / (double)(UINT64_C(1) << 10 * unit);
    return g_strdup_printf(value < 100 ? "%.3g %s" : "%.0f %s", value, units[unit]);
}
