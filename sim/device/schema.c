#include "sim/device/schema.h"

#include <inttypes.h>

#define MAX_BUFFER_BYTES 0x1p26
enum { MAX_CUBE_CORES = 512, MAX_VECTOR_CORES = 1024, MAX_QUEUE_DEPTH = 4096 };

static const char *const sets[] = {[SET_A2A3] = "a2a3", [SET_A5] = "a5", NULL};
static const char *const left_layouts[] = {"", "", "", [PTO_NZ] = "NZ", "ZN", "ZZ", NULL};
static const char *const orders[] = {
    [PIPE_ORDERED] = "ordered", [PIPE_UNORDERED] = "unordered", [PIPE_DOUBTFUL] = "doubtful", NULL};
static const char *const queued_pipes[] = {"", "V", "MTE2", "MTE3", "M", "MTE1", "FIX", NULL};

static const struct key instruction_keys[] = {
    KEY_CHOICE("set", struct isa_rules, set, sets),
    KEY_BOOL("on_paper", struct isa_rules, paper_instructions),
    KEY_BOOL("multi_pass", struct isa_rules, multi_pass),
    KEY_SIZE("hidden_scratch_bytes", struct isa_rules, hidden_scratch_bytes, 0, MAX_BUFFER_BYTES),
    KEY_CHOICE("left_layout", struct isa_rules, left_layout, left_layouts),
    KEY_INTEGER("ordered_matmul_boxes", struct isa_rules, ordered_matmul_boxes, 0, 1e9),
    {0},
};

static const struct key sync_keys[] = {
    KEY_EACH("order", struct sync_rules, order, pipe_keys, AS_CHOICE(orders)),
    KEY_EACH("queue_depth", struct sync_rules, queue_depth, queued_pipes,
             AS_INTEGER(1, MAX_QUEUE_DEPTH)),
    KEY_INTEGER("flag_ids", struct sync_rules, flag_ids, 1, 8),
    KEY_INTEGER("cross_flag_ids", struct sync_rules, cross_flag_ids, 1, 16),
    KEY_INTEGER("cross_flag_limit", struct sync_rules, cross_flag_limit, 1, 255),
    KEY_BOOL("cross_wait_stops_issue", struct sync_rules, cross_wait_stops_issue),
    KEY_BOOL("cross_one_mode", struct sync_rules, cross_one_mode),
    KEY_BOOL("fifos_on_chip", struct sync_rules, fifos_on_chip),
    KEY_SIZE("scalar_cache_line_bytes", struct sync_rules, scalar_cache_line_bytes, 8, 64),
    KEY_BOOL("flush_at_kernel_end", struct sync_rules, flush_at_kernel_end),
    {0},
};

const struct key device_keys[] = {
    {.name = "base", .kind = VALUE_APART},
    {.name = "name", .kind = VALUE_APART},
    {.name = "description", .kind = VALUE_APART},
    KEY_INTEGER("cube_cores", struct device, cube_cores, 1, MAX_CUBE_CORES),
    KEY_INTEGER("vector_cores", struct device, vector_cores, 1, MAX_VECTOR_CORES),
    KEY_REAL("clock_mhz", struct device, clock_mhz, 0.001, 1e6),
    KEY_SIZE("memory_bytes", struct device, memory_bytes, 4096, 0x1p40),
    KEY_SIZE("managed_page_bytes", struct device, managed_page_bytes, 4096, 0x1p30),
    KEY_INTEGER("stream_depth", struct device, stream_depth, 1, 1e6),
    KEY_SIZE("alignment_bytes", struct device, isa.alignment_bytes, 1, 4096),
    KEY_EACH("buffers", struct device, isa.buffer_bytes, buffer_keys, AS_SIZE(0, MAX_BUFFER_BYTES)),
    KEY_GROUP("instructions", struct device, isa, instruction_keys),
    KEY_GROUP("sync", struct device, sync, sync_keys),
    KEY("figures", struct device, figures, .kind = VALUE_INLINE, .members = figure_keys),
    {0},
};

static bool check_power_of_two(const int64_t *value, const struct filling *filling, GError **error)
{
    return !(*value & (*value - 1)) || filling_fail(filling, value, NULL, error,
                                                    "must be a power of two, not %" PRId64, *value);
}

static bool check_aligned(const int64_t *bytes, const struct isa_rules *isa,
                          const struct filling *filling, GError **error)
{
    return *bytes % isa->alignment_bytes == 0 ||
           filling_fail(filling, bytes, &isa->alignment_bytes, error,
                        "must be a multiple of `alignment_bytes`, %" PRId64 ", not %" PRId64,
                        isa->alignment_bytes, *bytes);
}

static bool check_buffers(const struct isa_rules *isa, const struct filling *filling,
                          GError **error)
{
    for (int buffer = 0; buffer < PTO_BUFFER_COUNT; buffer++)
        if (!check_aligned(&isa->buffer_bytes[buffer], isa, filling, error))
            return false;
    const int64_t *ub = &isa->buffer_bytes[PTO_VEC];
    if (*ub == 0)
        return filling_fail(filling, ub, NULL, error, "may not be 0");
    if (*ub < isa->hidden_scratch_bytes)
        return filling_fail(filling, ub, &isa->hidden_scratch_bytes, error,
                            "must hold `instructions.hidden_scratch_bytes`, %" PRId64,
                            isa->hidden_scratch_bytes);
    return check_aligned(&isa->hidden_scratch_bytes, isa, filling, error);
}

bool device_check(const struct device *device, const struct filling *filling, GError **error)
{
    return check_power_of_two(&device->isa.alignment_bytes, filling, error) &&
           check_power_of_two(&device->managed_page_bytes, filling, error) &&
           check_power_of_two(&device->sync.scalar_cache_line_bytes, filling, error) &&
           check_buffers(&device->isa, filling, error) &&
           figures_check(&device->figures, filling, error);
}
