# The Ascend A2 and A3 generation, with the figures of a 910B1. docs/devices.md explains the keys.
#
# Sources:
#   [platform]   github.com/hicann/runtime at 681ef7610, src/platform/platform_config
#   [devkit]     github.com/hicann/asc-devkit, the API manual and the best-practice examples
#   [pto-isa]    github.com/hw-native-sys/pto-isa at 3186c381, the device headers
#   [sanitizer]  github.com/Ascend/mssanitizer at ffce6d2
#   [estimate]   no figure is published
description: Ascend A2 and A3 (910B1)

cube_cores: 24             # [platform]
vector_cores: 48           # [platform]
clock_mhz: 1850            # [platform]
memory_bytes: 64GiB        # [platform]
managed_page_bytes: 2MiB   # [estimate] the unit that advice and prefetches come in
stream_depth: 2048         # tasks [platform]

alignment_bytes: 32        # of an on-chip address or row [pto-isa]
buffers:                   # bytes in each core [platform]
  ub: 192KiB
  l1: 512KiB
  l0a: 64KiB
  l0b: 64KiB
  l0c: 128KiB
  bias: 1KiB
  scaling: 2KiB
  left_scale: 0
  right_scale: 0

instructions:
  set: a2a3
  on_paper: false             # no chip has TADDC and its kin [pto-isa]
  multi_pass: true            # [pto-isa]
  hidden_scratch_bytes: 8KiB  # at the end of the tile buffer [pto-isa]
  left_layout: ZZ             # [pto-isa]
  ordered_matmul_boxes: 10    # boxes of 16x16 [devkit]

sync:
  order:                       # [devkit]; MTE1 and FIX by [sanitizer]
    S: ordered
    other: unordered
  queue_depth:                 # instructions
    MTE1: 32                   # [devkit]
    other: 32                  # [estimate] 16 or 32 by [sanitizer]
  flag_ids: 8                  # for each pair of pipes [devkit]
  cross_flag_ids: 16           # [devkit]
  cross_flag_limit: 15         # sets that one flag can count [devkit]
  cross_wait_stops_issue: true # [devkit]
  cross_one_mode: false        # [devkit]
  fifos_on_chip: false         # [pto-isa]
  scalar_cache_line_bytes: 64  # [devkit]
  flush_at_kernel_end: true    # as the vendor's compiler arranges [devkit]

launch: {start_us: 0.5, vector_core_us: 0.1, cube_core_us: 0.2, spacing_cycles: 4, block_cycles: 100}
scalar: {instruction_cycles: 4, sync_cycles: 1, access_cycles: 11, loop_element_cycles: 34, cache_bytes: 16KiB, miss_cycles: 150, flush_cycles: 150}
flags: {pipe_cycles: 4, block_cycles: 500, chip_cycles: 800}
vector:
  repeat_bytes: 256
  least_cycles: 3
  row_cycles: 0
  banks: {groups: 16, per_group: 3, span_bytes: 64KiB, group_reads: 1, group_accesses: 2, read_write_cycles: 1.77}
  cycles:
    multiply:      {wide: 1, narrow: 1, start: 0, latency: 25}
    multiply_add:  {wide: 2, narrow: 2, start: 0, latency: 28}
    divide:        {wide: 4, narrow: 4, start: 0, latency: 32}
    exp:           {wide: 2, narrow: 4, start: 0, latency: 31}
    log:           {wide: 2, narrow: 4, start: 0, latency: 33}
    sqrt:          {wide: 2, narrow: 4, start: 0, latency: 32}
    reduce:        {wide: 7, narrow: 7, start: 0, latency: 36}
    reduce_blocks: {wide: 1, narrow: 7, start: 0, latency: 32}
    compress:      {wide: 2, narrow: 2, start: 0, latency: 22}
    gather:        {wide: 12, narrow: 24, start: 3, latency: 22}
    gather_blocks: {wide: 2, narrow: 2, start: 6, latency: 22}
    sort:          {wide: 32, narrow: 64, start: 0, latency: 22}
    merge:         {wide: 16, narrow: 16, start: 6, latency: 22}
    other:         {wide: 1, narrow: 1, start: 0, latency: 22}
cube:
  macs_per_cycle: {bits_4: 16384, bits_8: 8192, bits_16: 4096, bits_32: 1024, tf32: 2048}
  start_cycles: 2
  latency_cycles: 21
  drain_elements_per_cycle: 64
paths:
  gm_to_vec:         {bytes_per_cycle: 124, row: 4, start: 16, latency: 180}
  gm_to_mat:         {bytes_per_cycle: 128, row: 4, start: 16, latency: 150}
  gm_to_mat_fractal: {bytes_per_cycle: 128, row: 4, start: 16, latency: 300}
  vec_to_gm:         {bytes_per_cycle: 66, row: 4, start: 16, latency: 125}
  mat_to_gm:         {bytes_per_cycle: 86, row: 4, start: 16, latency: 125}
  acc_to_gm:         {bytes_per_cycle: 117, row: 1, start: 4, latency: 70}
  mat_to_right:      {bytes_per_cycle: 128, row: 0, start: 2, latency: 26}
  mat_to_right_transposed: {bytes_per_cycle: 128, row: 0, start: 2, latency: 26}
  img2col:           {bytes_per_cycle: 256, row: 1, start: 2, latency: 48}
  mat_to_bias:       {bytes_per_cycle: 32, row: 0, start: 0, latency: 20}
  mat_to_scaling:    {bytes_per_cycle: 32, row: 0, start: 15, latency: 5}
  other:             {bytes_per_cycle: 256, row: 0, start: 2, latency: 26}
l2: {bytes: 192MiB, line_bytes: 512, read_bytes_per_cycle: 3240, write_bytes_per_cycle: 1900, requests_per_cycle: 6.3, atomic_factor: 2, vector_crowd_cycles: 0.42, cube_crowd_cycles: 0.42, row_alignment_bytes: 512, split_row_bytes: 512, prefetch_start_cycles: 50}
hbm: {read_gb_per_s: 1480, write_gb_per_s: 1300, write_back_gb_per_s: 950, latency_cycles: 150, vector_bytes_per_cycle: 47, cube_bytes_per_cycle: 36}
link: {gb_per_s: 25, host_gb_per_s: 20, copy_start_us: 5, page_fault_us: 30}
