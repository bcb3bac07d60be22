# The Ascend A5 generation, with the figures of a 950PR_9589. docs/devices.md explains the keys, and
# a2a3.yaml lists the sources.
description: Ascend A5 (950PR)

cube_cores: 32             # [platform]
vector_cores: 64           # [platform]
clock_mhz: 1650            # [platform]
memory_bytes: 128GiB       # [platform]
managed_page_bytes: 2MiB   # [estimate] the unit that advice and prefetches come in
stream_depth: 2049         # tasks [platform]

alignment_bytes: 32        # of an on-chip address or row [pto-isa]
buffers:                   # bytes in each core [platform]
  ub: 256KiB               # [pto-isa]; [platform] leaves 248KiB of it to kernels
  l1: 512KiB
  l0a: 64KiB
  l0b: 64KiB
  l0c: 256KiB
  bias: 4KiB
  scaling: 4KiB
  left_scale: 4KiB         # [pto-isa]
  right_scale: 4KiB        # [pto-isa]

instructions:
  set: a5
  on_paper: false             # no chip has TADDC and its kin [pto-isa]
  multi_pass: false           # [pto-isa]
  hidden_scratch_bytes: 0     # [pto-isa]
  left_layout: NZ             # [pto-isa]
  ordered_matmul_boxes: 10    # boxes of 16x16 [estimate] as on a2a3

sync:
  order:
    S: ordered                  # [devkit]
    V: ordered                  # [devkit]
    MTE2: unordered             # [devkit]
    MTE3: unordered             # [devkit]
    other: doubtful             # [pto-isa] has no barrier for these, and [sanitizer] asks for one
  queue_depth:                  # instructions
    other: 32                   # [estimate] as on a2a3
  flag_ids: 8                   # for each pair of pipes [devkit]
  cross_flag_ids: 16            # [devkit]
  cross_flag_limit: 15          # sets that one flag can count [devkit]
  cross_wait_stops_issue: false # [devkit]
  cross_one_mode: true          # [devkit]
  fifos_on_chip: true           # [pto-isa]
  scalar_cache_line_bytes: 64   # [devkit]
  flush_at_kernel_end: true     # as the vendor's compiler arranges [devkit]

launch: {start_us: 0.6, vector_core_us: 0.02, cube_core_us: 0.04, spacing_cycles: 4, block_cycles: 100}
scalar: {instruction_cycles: 4, sync_cycles: 1, access_cycles: 10, loop_element_cycles: 30, cache_bytes: 32KiB, miss_cycles: 150, flush_cycles: 150}
flags: {pipe_cycles: 4, block_cycles: 50, chip_cycles: 800}
vector:
  repeat_bytes: 256
  least_cycles: 3
  row_cycles: 5
  banks: {groups: 8, per_group: 2, span_bytes: 256, group_reads: 2, group_accesses: 2, read_write_cycles: 0}
  cycles:
    divide:        {wide: 2, narrow: 4, start: 10, latency: 53}
    exp:           {wide: 2, narrow: 4, start: 10, latency: 52}
    log:           {wide: 2, narrow: 4, start: 10, latency: 53}
    sqrt:          {wide: 2, narrow: 4, start: 10, latency: 53}
    rsqrt:         {wide: 4, narrow: 8, start: 10, latency: 66}
    gather:        {wide: 12, narrow: 24, start: 10, latency: 42}
    sort:          {wide: 32, narrow: 64, start: 0, latency: 22}
    merge:         {wide: 16, narrow: 16, start: 6, latency: 22}
    other:         {wide: 1, narrow: 1, start: 10, latency: 42}
cube:
  macs_per_cycle: {bits_4: 16384, bits_8: 8192, bits_16: 4096, bits_32: 256, tf32: 2048}
  start_cycles: 2
  latency_cycles: 23
  drain_elements_per_cycle: 64
paths:
  gm_to_vec:         {bytes_per_cycle: 100, row: 8.4, start: 30, latency: 170}
  gm_to_mat:         {bytes_per_cycle: 128, row: 4, start: 16, latency: 120}
  gm_to_mat_fractal: {bytes_per_cycle: 128, row: 4, start: 16, latency: 300}
  vec_to_gm:         {bytes_per_cycle: 80, row: 8.4, start: 30, latency: 230}
  mat_to_gm:         {bytes_per_cycle: 128, row: 4, start: 16, latency: 120}
  acc_to_gm:         {bytes_per_cycle: 128, row: 1, start: 4, latency: 120}
  img2col:           {bytes_per_cycle: 256, row: 1, start: 2, latency: 48}
  mat_to_scale:      {bytes_per_cycle: 32, row: 0, start: 0, latency: 20}
  mat_to_bias:       {bytes_per_cycle: 32, row: 0, start: 0, latency: 20}
  mat_to_scaling:    {bytes_per_cycle: 32, row: 0, start: 0, latency: 26}
  acc_to_mat:        {bytes_per_cycle: 128, row: 0, start: 0, latency: 26}
  acc_to_vec:        {bytes_per_cycle: 128, row: 0, start: 0, latency: 26}
  vec_to_mat:        {bytes_per_cycle: 128, row: 0, start: 0, latency: 26}
  other:             {bytes_per_cycle: 256, row: 0, start: 0, latency: 30}
l2: {bytes: 128MiB, line_bytes: 512, read_bytes_per_cycle: 3270, write_bytes_per_cycle: 2500, requests_per_cycle: 12, atomic_factor: 2, vector_crowd_cycles: 0.13, cube_crowd_cycles: 0.29, row_alignment_bytes: 128, split_row_bytes: 40, prefetch_start_cycles: 50}
hbm: {read_gb_per_s: 1630, write_gb_per_s: 1400, write_back_gb_per_s: 1050, latency_cycles: 150, vector_bytes_per_cycle: 32, cube_bytes_per_cycle: 36}
link: {gb_per_s: 50, host_gb_per_s: 20, copy_start_us: 5, page_fault_us: 30}
