/* The rates and latencies of a device. configs/a2a3.yaml says what each one means. */
#ifndef SIM_DEVICE_FIGURES_H
#define SIM_DEVICE_FIGURES_H

#include "isa/work.h"

enum { PATH_COUNT = UNIT_MATMUL - UNIT_FIRST_PATH, MAX_BANK_GROUPS = 64 };

struct launch_figures {
    double start_us, vector_core_us, cube_core_us;
    double spacing_cycles, block_cycles;
};

struct scalar_figures {
    double instruction_cycles, sync_cycles;
    double access_cycles, loop_element_cycles;
    double miss_cycles, flush_cycles;
    int64_t cache_bytes;
};

struct flag_figures {
    double pipe_cycles, block_cycles, chip_cycles;
    double wait_cycles;
};

struct unit_figures {
    double repeat_32_cycles, repeat_16_cycles;
    double start_cycles, latency_cycles;
};

struct bank_figures {
    int64_t groups, per_group, span_bytes;
    double group_reads, group_accesses;
    double read_write_cycles;
};

struct vector_figures {
    int64_t repeat_bytes;
    double least_cycles, row_cycles;
    struct bank_figures banks;
    struct unit_figures unit[UNIT_FIRST_PATH];
};

struct cube_figures {
    double macs_4, macs_8, macs_16, macs_32, macs_tf32;
    double start_cycles, latency_cycles;
    double drain_elements;
};

struct path_figures {
    double bytes_per_cycle;
    double row_cycles, start_cycles, latency_cycles;
};

struct l2_figures {
    int64_t bytes, line_bytes;
    double read_bytes_per_cycle, write_bytes_per_cycle, requests_per_cycle;
    double atomic_factor;
    double vector_crowd_cycles, cube_crowd_cycles;
    int64_t row_alignment_bytes;
    double split_row_bytes;
    double prefetch_start_cycles;
};

struct hbm_figures {
    double read_gb_per_s, write_gb_per_s, write_back_gb_per_s;
    double latency_cycles;
    double vector_bytes_per_cycle, cube_bytes_per_cycle;
};

struct link_figures {
    double gb_per_s, host_gb_per_s;
    double copy_start_us, page_fault_us;
};

struct figures {
    struct launch_figures launch;
    struct scalar_figures scalar;
    struct flag_figures flags;
    struct vector_figures vector;
    struct cube_figures cube;
    struct path_figures path[PATH_COUNT];
    struct l2_figures l2;
    struct hbm_figures hbm;
    struct link_figures link;
};

static inline const struct path_figures *path_figures(const struct figures *figures, enum unit unit)
{
    return &figures->path[unit - UNIT_FIRST_PATH];
}

#endif
