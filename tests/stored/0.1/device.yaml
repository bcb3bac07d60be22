name: stored
description: A made-up chip with round numbers
cube_cores: 2
vector_cores: 4
clock_mhz: 1000
memory_bytes: 1GiB
managed_page_bytes: 2MiB
stream_depth: 1024
alignment_bytes: 32
buffers:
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
  on_paper: true
  multi_pass: true
  hidden_scratch_bytes: 8KiB
  left_layout: ZZ
  ordered_matmul_boxes: 10
sync:
  order:
    S: ordered
    V: unordered
    MTE2: unordered
    MTE3: unordered
    M: unordered
    MTE1: unordered
    FIX: unordered
  queue_depth:
    V: 8
    MTE2: 8
    MTE3: 8
    M: 8
    MTE1: 8
    FIX: 8
  flag_ids: 8
  cross_flag_ids: 16
  cross_flag_limit: 15
  cross_wait_stops_issue: true
  cross_one_mode: false
  fifos_on_chip: false
  scalar_cache_line_bytes: 64
  flush_at_kernel_end: true
launch:
  start_us: 1
  vector_core_us: 0
  cube_core_us: 0
  spacing_cycles: 0
  block_cycles: 0
scalar:
  instruction_cycles: 1
  sync_cycles: 1
  access_cycles: 10
  loop_element_cycles: 30
  cache_bytes: 4KiB
  miss_cycles: 100
  flush_cycles: 100
flags:
  pipe_cycles: 5
  block_cycles: 100
  chip_cycles: 500
  wait_cycles: 0
vector:
  repeat_bytes: 256
  least_cycles: 1
  row_cycles: 0
  banks:
    groups: 16
    per_group: 3
    span_bytes: 64KiB
    group_reads: 1
    group_accesses: 2
    read_write_cycles: 2
  cycles:
    add:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    multiply:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    multiply_add:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    logic:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    divide:
      wide: 4
      narrow: 4
      start: 0
      latency: 10
    exp:
      wide: 4
      narrow: 4
      start: 0
      latency: 10
    log:
      wide: 4
      narrow: 4
      start: 0
      latency: 10
    sqrt:
      wide: 4
      narrow: 4
      start: 0
      latency: 10
    rsqrt:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    compare:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    select:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    convert:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    copy:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    fill:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    broadcast:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    reduce:
      wide: 4
      narrow: 4
      start: 0
      latency: 10
    reduce_blocks:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    reduce_pairs:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    transpose:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    compress:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    gather:
      wide: 16
      narrow: 16
      start: 0
      latency: 10
    gather_blocks:
      wide: 1
      narrow: 1
      start: 0
      latency: 10
    sort:
      wide: 16
      narrow: 16
      start: 0
      latency: 10
    merge:
      wide: 16
      narrow: 16
      start: 0
      latency: 10
cube:
  macs_per_cycle:
    bits_4: 16384
    bits_8: 8192
    bits_16: 4096
    bits_32: 1024
    tf32: 2048
  start_cycles: 0
  latency_cycles: 20
  drain_elements_per_cycle: 64
paths:
  gm_to_vec:
    bytes_per_cycle: 64
    row: 1
    start: 0
    latency: 100
  gm_to_mat:
    bytes_per_cycle: 64
    row: 1
    start: 0
    latency: 100
  gm_to_mat_fractal:
    bytes_per_cycle: 64
    row: 1
    start: 0
    latency: 100
  vec_to_gm:
    bytes_per_cycle: 64
    row: 1
    start: 0
    latency: 100
  mat_to_gm:
    bytes_per_cycle: 64
    row: 1
    start: 0
    latency: 100
  acc_to_gm:
    bytes_per_cycle: 64
    row: 1
    start: 0
    latency: 100
  mat_to_left:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
  mat_to_right:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
  mat_to_right_transposed:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
  img2col:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
  mat_to_scale:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
  mat_to_bias:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
  mat_to_scaling:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
  mat_fill:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
  acc_to_mat:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
  acc_to_vec:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
  vec_to_mat:
    bytes_per_cycle: 256
    row: 0
    start: 0
    latency: 20
l2:
  bytes: 4MiB
  line_bytes: 512
  read_bytes_per_cycle: 256
  write_bytes_per_cycle: 256
  requests_per_cycle: 4
  atomic_factor: 2
  vector_crowd_cycles: 0
  cube_crowd_cycles: 0
  row_alignment_bytes: 512
  split_row_bytes: 512
  prefetch_start_cycles: 10
hbm:
  read_gb_per_s: 128
  write_gb_per_s: 128
  write_back_gb_per_s: 128
  latency_cycles: 100
  vector_bytes_per_cycle: 64
  cube_bytes_per_cycle: 64
link:
  gb_per_s: 16
  host_gb_per_s: 16
  copy_start_us: 1
  page_fault_us: 10
