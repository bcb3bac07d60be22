#include "sim/device/schema.h"

#define CYCLES(key, type, member) KEY_REAL(key, type, member, 0, 1e6)
#define RATE(key, type, member) KEY_REAL(key, type, member, 1e-3, 1e9)
#define MICROSECONDS(key, type, member) KEY_REAL(key, type, member, 0, 1e6)

static const struct key launch_keys[] = {
    MICROSECONDS("start_us", struct launch_figures, start_us),
    MICROSECONDS("vector_core_us", struct launch_figures, vector_core_us),
    MICROSECONDS("cube_core_us", struct launch_figures, cube_core_us),
    CYCLES("spacing_cycles", struct launch_figures, spacing_cycles),
    CYCLES("block_cycles", struct launch_figures, block_cycles),
    {0}};

static const struct key scalar_keys[] = {
    CYCLES("instruction_cycles", struct scalar_figures, instruction_cycles),
    CYCLES("sync_cycles", struct scalar_figures, sync_cycles),
    CYCLES("access_cycles", struct scalar_figures, access_cycles),
    CYCLES("loop_element_cycles", struct scalar_figures, loop_element_cycles),
    KEY_SIZE("cache_bytes", struct scalar_figures, cache_bytes, 1, 1 << 20),
    CYCLES("miss_cycles", struct scalar_figures, miss_cycles),
    CYCLES("flush_cycles", struct scalar_figures, flush_cycles),
    {0}};

static const struct key flag_keys[] = {CYCLES("pipe_cycles", struct flag_figures, pipe_cycles),
                                       CYCLES("block_cycles", struct flag_figures, block_cycles),
                                       CYCLES("chip_cycles", struct flag_figures, chip_cycles),
                                       CYCLES("wait_cycles", struct flag_figures, wait_cycles),
                                       {0}};

static const struct key bank_keys[] = {
    KEY_INTEGER("groups", struct bank_figures, groups, 1, MAX_BANK_GROUPS),
    KEY_INTEGER("per_group", struct bank_figures, per_group, 1, 1024),
    KEY_SIZE("span_bytes", struct bank_figures, span_bytes, 32, 1 << 30),
    RATE("group_reads", struct bank_figures, group_reads),
    RATE("group_accesses", struct bank_figures, group_accesses),
    CYCLES("read_write_cycles", struct bank_figures, read_write_cycles),
    {0}};

static const struct key unit_keys[] = {CYCLES("wide", struct unit_figures, repeat_32_cycles),
                                       CYCLES("narrow", struct unit_figures, repeat_16_cycles),
                                       CYCLES("start", struct unit_figures, start_cycles),
                                       CYCLES("latency", struct unit_figures, latency_cycles),
                                       {0}};

#define UNIT_KEY(name, key) key,
static const char *const unit_names[] = {VECTOR_UNITS(UNIT_KEY) NULL};
static const char *const path_names[] = {PATH_UNITS(UNIT_KEY) NULL};

static const struct key vector_keys[] = {
    KEY_SIZE("repeat_bytes", struct vector_figures, repeat_bytes, 32, 1 << 20),
    CYCLES("least_cycles", struct vector_figures, least_cycles),
    CYCLES("row_cycles", struct vector_figures, row_cycles),
    KEY_GROUP("banks", struct vector_figures, banks, bank_keys),
    KEY_EACH("cycles", struct vector_figures, unit, unit_names, AS_GROUP(unit_keys)),
    {0}};

static const struct key mac_keys[] = {
    RATE("bits_4", struct cube_figures, macs_4),   RATE("bits_8", struct cube_figures, macs_8),
    RATE("bits_16", struct cube_figures, macs_16), RATE("bits_32", struct cube_figures, macs_32),
    RATE("tf32", struct cube_figures, macs_tf32),  {0}};

static const struct key cube_keys[] = {
    KEY_SECTION("macs_per_cycle", mac_keys),
    CYCLES("start_cycles", struct cube_figures, start_cycles),
    CYCLES("latency_cycles", struct cube_figures, latency_cycles),
    RATE("drain_elements_per_cycle", struct cube_figures, drain_elements),
    {0}};

static const struct key path_keys[] = {
    RATE("bytes_per_cycle", struct path_figures, bytes_per_cycle),
    CYCLES("row", struct path_figures, row_cycles),
    CYCLES("start", struct path_figures, start_cycles),
    CYCLES("latency", struct path_figures, latency_cycles),
    {0}};

static const struct key l2_keys[] = {
    KEY_SIZE("bytes", struct l2_figures, bytes, 0, 1LL << 40),
    KEY_SIZE("line_bytes", struct l2_figures, line_bytes, 32, 1 << 20),
    RATE("read_bytes_per_cycle", struct l2_figures, read_bytes_per_cycle),
    RATE("write_bytes_per_cycle", struct l2_figures, write_bytes_per_cycle),
    RATE("requests_per_cycle", struct l2_figures, requests_per_cycle),
    KEY_REAL("atomic_factor", struct l2_figures, atomic_factor, 1, 1e3),
    CYCLES("vector_crowd_cycles", struct l2_figures, vector_crowd_cycles),
    CYCLES("cube_crowd_cycles", struct l2_figures, cube_crowd_cycles),
    KEY_SIZE("row_alignment_bytes", struct l2_figures, row_alignment_bytes, 1, 1 << 20),
    KEY_REAL("split_row_bytes", struct l2_figures, split_row_bytes, 0, 1e6),
    CYCLES("prefetch_start_cycles", struct l2_figures, prefetch_start_cycles),
    {0}};

static const struct key hbm_keys[] = {
    RATE("read_gb_per_s", struct hbm_figures, read_gb_per_s),
    RATE("write_gb_per_s", struct hbm_figures, write_gb_per_s),
    RATE("write_back_gb_per_s", struct hbm_figures, write_back_gb_per_s),
    CYCLES("latency_cycles", struct hbm_figures, latency_cycles),
    RATE("vector_bytes_per_cycle", struct hbm_figures, vector_bytes_per_cycle),
    RATE("cube_bytes_per_cycle", struct hbm_figures, cube_bytes_per_cycle),
    {0}};

static const struct key link_keys[] = {
    RATE("gb_per_s", struct link_figures, gb_per_s),
    RATE("host_gb_per_s", struct link_figures, host_gb_per_s),
    MICROSECONDS("copy_start_us", struct link_figures, copy_start_us),
    MICROSECONDS("page_fault_us", struct link_figures, page_fault_us),
    {0}};

const struct key figure_keys[] = {
    KEY_GROUP("launch", struct figures, launch, launch_keys),
    KEY_GROUP("scalar", struct figures, scalar, scalar_keys),
    KEY_GROUP("flags", struct figures, flags, flag_keys),
    KEY_GROUP("vector", struct figures, vector, vector_keys),
    KEY_GROUP("cube", struct figures, cube, cube_keys),
    KEY_EACH("paths", struct figures, path, path_names, AS_GROUP(path_keys)),
    KEY_GROUP("l2", struct figures, l2, l2_keys),
    KEY_GROUP("hbm", struct figures, hbm, hbm_keys),
    KEY_GROUP("link", struct figures, link, link_keys),
    {0}};

static bool check_power_of_two(const int64_t *bytes, const struct filling *filling, GError **error)
{
    return (*bytes & (*bytes - 1)) == 0 ||
           filling_fail(filling, bytes, NULL, error,
                        "must be a power of two, not %" G_GINT64_FORMAT, *bytes);
}

bool figures_check(const struct figures *figures, const struct filling *filling, GError **error)
{
    return check_power_of_two(&figures->l2.line_bytes, filling, error) &&
           check_power_of_two(&figures->l2.row_alignment_bytes, filling, error) &&
           check_power_of_two(&figures->vector.repeat_bytes, filling, error);
}
