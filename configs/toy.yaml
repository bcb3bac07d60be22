# A small made-up device for teaching. Its numbers are round, so a timeline can be worked out by
# hand: a cycle is a nanosecond, and an add of n repeats holds its pipe for n cycles and has its
# result 10 later. a2a3.yaml explains each figure; docs/timing.md has a worked example.
description: A made-up chip with round numbers

cube_cores: 2
vector_cores: 4
clock_mhz: 1000
memory_bytes: 1GiB
managed_page_bytes: 2MiB
stream_depth: 1024

alignment_bytes: 32
buffers: {ub: 192KiB, l1: 512KiB, l0a: 64KiB, l0b: 64KiB, l0c: 128KiB, bias: 1KiB, scaling: 2KiB,
          left_scale: 0, right_scale: 0}

instructions:
  set: a2a3
  on_paper: true
  multi_pass: true
  hidden_scratch_bytes: 8KiB
  left_layout: ZZ
  ordered_matmul_boxes: 10

sync:
  order: {S: ordered, other: unordered}
  queue_depth: {other: 8}
  flag_ids: 8
  cross_flag_ids: 16
  cross_flag_limit: 15
  cross_wait_stops_issue: true
  cross_one_mode: false
  fifos_on_chip: false
  scalar_cache_line_bytes: 64
  flush_at_kernel_end: true

launch: {start_us: 1, vector_core_us: 0, cube_core_us: 0, spacing_cycles: 0, block_cycles: 0}

scalar:
  instruction_cycles: 1
  sync_cycles: 1
  access_cycles: 10
  loop_element_cycles: 30
  cache_bytes: 4KiB
  miss_cycles: 100
  flush_cycles: 100

flags: {pipe_cycles: 5, block_cycles: 100, chip_cycles: 500, wait_cycles: 0}

vector:
  repeat_bytes: 256
  least_cycles: 1
  row_cycles: 0
  banks: {groups: 16, per_group: 3, span_bytes: 64KiB, group_reads: 1, group_accesses: 2,
          read_write_cycles: 2}
  cycles:
    divide: &slow {wide: 4, narrow: 4, start: 0, latency: 10}
    exp: *slow
    log: *slow
    sqrt: *slow
    reduce: *slow
    gather: &slowest {wide: 16, narrow: 16, start: 0, latency: 10}
    sort: *slowest
    merge: *slowest
    other: {wide: 1, narrow: 1, start: 0, latency: 10}

cube:
  macs_per_cycle: {bits_4: 16384, bits_8: 8192, bits_16: 4096, bits_32: 1024, tf32: 2048}
  start_cycles: 0
  latency_cycles: 20
  drain_elements_per_cycle: 64

paths:
  gm_to_vec: &global {bytes_per_cycle: 64, row: 1, start: 0, latency: 100}
  gm_to_mat: *global
  gm_to_mat_fractal: *global
  vec_to_gm: *global
  mat_to_gm: *global
  acc_to_gm: *global
  other: {bytes_per_cycle: 256, row: 0, start: 0, latency: 20}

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

link: {gb_per_s: 16, host_gb_per_s: 16, copy_start_us: 1, page_fault_us: 10}
