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

# ---- Timing. a2a3.yaml says what each figure means. ----

launch:
  start_us: 2           # [estimate] as on a2a3
  vector_core_us: 0.013 # [fit] a task of loads alone outlasts them by 2.8 us on 64 cores
  cube_core_us: 0.1     # [fit]
  spacing_cycles: 4     # [estimate]
  block_cycles: 100     # [estimate]

scalar:
  instruction_cycles: 3    # [estimate] as on a2a3
  sync_cycles: 2           # [estimate] as on a2a3
  access_cycles: 11        # [estimate] as on a2a3
  loop_element_cycles: 34  # [estimate] as on a2a3
  cache_bytes: 32KiB       # [estimate]
  miss_cycles: 150         # [estimate]
  flush_cycles: 150        # [estimate]

flags:
  pipe_cycles: 4    # [estimate] as on a2a3
  block_cycles: 50  # [estimate] a block's cores are wired to each other
  chip_cycles: 850  # [estimate] as on a2a3
  wait_cycles: 7    # [devkit] less [mskpp]

vector:
  repeat_bytes: 256  # [devkit]
  least_cycles: 20   # [estimate] the scalar time for each vector instruction in RMSNorm
  row_cycles: 5      # [pto-tests]
  banks:             # [devkit]
    groups: 8
    per_group: 2
    span_bytes: 256
    group_reads: 2
    group_accesses: 2
    read_write_cycles: 0
  # By [pto-tests], which for this chip probably come from the vendor's simulator. The plain repeat,
  # and how much of the fixed cost is `start`, are [fit].
  cycles:
    divide: {wide: 2, narrow: 4, start: 3, latency: 59}
    exp:    {wide: 2, narrow: 4, start: 3, latency: 58}
    log:    {wide: 2, narrow: 4, start: 3, latency: 59}    # [estimate] as sqrt
    sqrt:   {wide: 2, narrow: 4, start: 3, latency: 59}
    rsqrt:  {wide: 4, narrow: 8, start: 3, latency: 73}
    reduce: {wide: 1, narrow: 1, start: 3, latency: 69}    # [estimate] an add and a reduction
    gather: {wide: 12, narrow: 24, start: 3, latency: 47}  # [estimate] as on a2a3
    sort:   {wide: 32, narrow: 64, start: 0, latency: 22}  # [estimate] as on a2a3
    merge:  {wide: 51, narrow: 51, start: 6, latency: 22}  # [estimate] as on a2a3
    other:  {wide: 1, narrow: 1, start: 3, latency: 47}

cube:
  # [devkit]
  macs_per_cycle: {bits_4: 16384, bits_8: 8192, bits_16: 4096, bits_32: 256, tf32: 2048}
  start_cycles: 2               # [mskpp]
  latency_cycles: 23            # [devkit]
  drain_elements_per_cycle: 64  # [devkit]

paths:
  # Latencies are by [mskpp], and the vector core's rate by [platform]. `row` and `start` are [fit]
  # for loads to the tile buffer, as is the `row` of a fractal load; the rest are [estimate]s.
  gm_to_vec:         {bytes_per_cycle: 100, row: 8.1, start: 31.5, latency: 170}
  gm_to_mat:         {bytes_per_cycle: 128, row: 3, start: 16, latency: 110}
  gm_to_mat_fractal: {bytes_per_cycle: 128, row: 3, start: 16, latency: 200}
  vec_to_gm:         {bytes_per_cycle: 100, row: 8.1, start: 31.5, latency: 230}
  mat_to_gm:         {bytes_per_cycle: 128, row: 3, start: 16, latency: 110}
  acc_to_gm:         {bytes_per_cycle: 128, row: 1, start: 4, latency: 120}
  # Inside a core, by [devkit] and [mskpp].
  img2col:        {bytes_per_cycle: 256, row: 1, start: 2, latency: 48}
  mat_to_scale:   {bytes_per_cycle: 32, row: 0, start: 0, latency: 20}
  mat_to_bias:    {bytes_per_cycle: 32, row: 0, start: 0, latency: 20}
  mat_to_scaling: {bytes_per_cycle: 32, row: 0, start: 0, latency: 26}
  acc_to_mat:     {bytes_per_cycle: 128, row: 0, start: 0, latency: 26}
  acc_to_vec:     {bytes_per_cycle: 128, row: 0, start: 0, latency: 26}
  vec_to_mat:     {bytes_per_cycle: 128, row: 0, start: 0, latency: 26}
  other:          {bytes_per_cycle: 256, row: 0, start: 0, latency: 30}

l2:
  bytes: 128MiB                # [platform]
  line_bytes: 512              # [devkit]
  read_bytes_per_cycle: 3100   # 5.1 TB/s [devkit]
  write_bytes_per_cycle: 3100  # [platform] gives writes the rate of reads
  requests_per_cycle: 12       # [estimate]
  atomic_factor: 2             # [estimate]
  vector_crowd_cycles: 0.13    # [fit]
  cube_crowd_cycles: 0.285     # [fit]
  row_alignment_bytes: 128     # [devkit]
  split_row_bytes: 46          # [fit]
  prefetch_start_cycles: 50    # [estimate]

hbm:
  read_gb_per_s: 1630         # [fit]; 1600 on paper [devkit]
  write_gb_per_s: 1400        # [estimate]
  write_back_gb_per_s: 1050   # [fit]
  latency_cycles: 150         # [estimate]
  vector_bytes_per_cycle: 36  # [fit]
  cube_bytes_per_cycle: 64    # [fit]

link:           # all are [estimate]s
  gb_per_s: 50  # PCIe 5.0 x16
  host_gb_per_s: 20
  copy_start_us: 5
  page_fault_us: 30
