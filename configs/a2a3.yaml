# The Ascend A2 and A3 generation, with the figures of a 910B1. docs/devices.md explains the keys.
#
# Sources:
#   [platform]   github.com/hicann/runtime at 681ef7610, src/platform/platform_config
#   [devkit]     github.com/hicann/asc-devkit, the API manual and the best-practice examples
#   [pto-isa]    github.com/hw-native-sys/pto-isa at 3186c381, the device headers
#   [sanitizer]  github.com/Ascend/mssanitizer at ffce6d2
#   [mskpp]      github.com/Ascend/mskpp at 065b75c, csrc/prof_data: loop averages on a chip
#   [pto-tests]  github.com/hw-native-sys/pto-isa at 3186c381, the cycles in tests/costmodel
#   [msmodeling] github.com/Ascend/msmodeling at 84fec85, tensor_cast/device.py
#   [fit]        fitted to the kernel times in tests/accuracy/kernel_times.c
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

# ---- Timing. docs/timing.md says how the figures work together. ----

launch:                  # before the first block starts
  start_us: 2            # [msmodeling]; it takes in a core's cold start
  vector_core_us: 0.11   # more for each core that a vector kernel uses [fit]
  cube_core_us: 0.28     # more for each cube core that another kernel uses [fit]
  spacing_cycles: 4      # from one block's start to the next [estimate]
  block_cycles: 100      # from a block's start to its first instruction [estimate]

scalar:
  instruction_cycles: 3    # to issue an instruction [mskpp]
  sync_cycles: 2           # to issue a set, a wait or a barrier [fit]
  access_cycles: 11        # to read or write one element: a third of the next [devkit]
  loop_element_cycles: 34  # to read two, add and write [devkit]
  cache_bytes: 16KiB       # for its accesses to global memory [estimate]
  miss_cycles: 150         # more for a line from L2 [estimate]
  flush_cycles: 150        # [estimate]

flags:               # cycles from the end of the work before a set to the wait that it lets pass
  pipe_cycles: 4     # in one core; [devkit] bounds it at about 7 [estimate]
  block_cycles: 850  # between a cube core and its vector cores [fit]
  chip_cycles: 850   # between blocks [estimate] as the last
  wait_cycles: 10    # that a wait takes its pipe even if the flag is up [fit]

vector:
  repeat_bytes: 256  # of each operand in one repeat [devkit]
  least_cycles: 3    # that a pass holds the pipe [mskpp]
  row_cycles: 0      # a row that is not joined to the next takes this, and 1 a repeat, at least
  banks:                     # [devkit]
    groups: 16               # consecutive 32-byte blocks go to consecutive groups
    per_group: 3             # banks
    span_bytes: 64KiB        # of addresses before a group turns to its next bank
    group_reads: 1           # in one cycle
    group_accesses: 2        # reads and writes in one cycle
    read_write_cycles: 1.77  # of a repeat whose write overlaps a read's banks in part
  # A pass holds the pipe for `start`, and for each repeat `wide` (elements of 32 bits or more) or
  # `narrow`; its result comes `latency` later. Repeats are by [devkit] and [mskpp], and latencies
  # by [pto-tests]; 22 is that of an add [devkit], and an estimate for the rest.
  cycles:
    multiply:      {wide: 1, narrow: 1, start: 0, latency: 28}
    multiply_add:  {wide: 2, narrow: 2, start: 0, latency: 28}
    divide:        {wide: 4, narrow: 4.5, start: 0, latency: 32}
    exp:           {wide: 2, narrow: 4, start: 0, latency: 31}
    log:           {wide: 2, narrow: 4, start: 0, latency: 33}
    sqrt:          {wide: 2, narrow: 4, start: 0, latency: 32}
    rsqrt:         {wide: 1, narrow: 1, start: 0, latency: 26}
    reduce:        {wide: 7, narrow: 7, start: 0, latency: 36}
    reduce_blocks: {wide: 1, narrow: 7, start: 0, latency: 22}
    compress:      {wide: 2, narrow: 2, start: 0, latency: 22}
    gather:        {wide: 12, narrow: 24, start: 3, latency: 22}
    gather_blocks: {wide: 2, narrow: 2, start: 6, latency: 22}
    sort:          {wide: 32, narrow: 64, start: 0, latency: 22}
    merge:         {wide: 51, narrow: 51, start: 6, latency: 22}  # [fit]; the peak is 16 [mskpp]
    other:         {wide: 1, narrow: 1, start: 0, latency: 22}

cube:
  # By the width of the inputs [devkit]
  macs_per_cycle: {bits_4: 16384, bits_8: 8192, bits_16: 4096, bits_32: 1024, tf32: 2048}
  start_cycles: 2               # [mskpp]
  latency_cycles: 21            # [mskpp]
  drain_elements_per_cycle: 64  # out of L0C [devkit]

# A transfer holds its pipe for `start` cycles, and then for its bytes or for `row` cycles for each
# separate row of global memory, whichever is longer; it is complete `latency` cycles later. In
# img2col, `row` is for each line of the image that a box of 16 pixels spans, if it spans several.
paths:
  # Rates and latencies are by [mskpp], for lines in L2; `row` and `start` are [estimate]s.
  gm_to_vec:         {bytes_per_cycle: 124, row: 4, start: 16.5, latency: 180}  # start: [fit]
  gm_to_mat:         {bytes_per_cycle: 165, row: 4, start: 16, latency: 160}
  gm_to_mat_fractal: {bytes_per_cycle: 112, row: 4.8, start: 16, latency: 200}  # [fit]
  vec_to_gm:         {bytes_per_cycle: 86, row: 4, start: 16, latency: 134}     # rate: [platform]
  mat_to_gm:         {bytes_per_cycle: 86, row: 4, start: 16, latency: 134}     # [estimate]
  acc_to_gm:         {bytes_per_cycle: 122, row: 1, start: 4, latency: 50}
  # Inside a core, by [devkit] and [mskpp].
  mat_to_right:            {bytes_per_cycle: 128, row: 0, start: 2, latency: 26}
  mat_to_right_transposed: {bytes_per_cycle: 128, row: 0, start: 2, latency: 26}
  img2col:                 {bytes_per_cycle: 256, row: 1, start: 2, latency: 48}
  mat_to_bias:             {bytes_per_cycle: 32, row: 0, start: 0, latency: 20}
  mat_to_scaling:          {bytes_per_cycle: 32, row: 0, start: 15, latency: 5}
  acc_to_mat:              {bytes_per_cycle: 256, row: 0, start: 0, latency: 20}
  other:                   {bytes_per_cycle: 256, row: 0, start: 2, latency: 26}

l2:
  bytes: 192MiB                # [platform]
  line_bytes: 512              # [devkit]
  read_bytes_per_cycle: 2900   # for all cores [fit]; [devkit] gives 5.2 TB/s, which is 2810
  write_bytes_per_cycle: 2064  # for all cores: 86 for each cube core [platform]
  requests_per_cycle: 6.3      # a row asks once for each line that it reaches [estimate]
  atomic_factor: 2             # an atomic store takes L2 this many times as long [estimate]
  vector_crowd_cycles: 0.42    # for each request and each core that is at the same address [fit]
  cube_crowd_cycles: 0.42      # the same for a cube core [estimate] as the last
  row_alignment_bytes: 512     # rows that are off this boundary may be split [devkit]
  split_row_bytes: 512         # more traffic for each line too many that a row reaches [fit]
  prefetch_start_cycles: 50    # that a background prefetch holds its pipe [estimate]

hbm:
  read_gb_per_s: 1450         # for all cores [fit]; 1800 on paper [devkit]
  write_gb_per_s: 1300        # of copies, and of stores that bypass L2 [estimate]
  write_back_gb_per_s: 950    # of dirty lines, whose writes break into the reads [fit]
  latency_cycles: 150         # more than a hit [estimate]
  vector_bytes_per_cycle: 47  # that one core can miss [mskpp]
  cube_bytes_per_cycle: 47    # [estimate] as the last

link:                # to the host; all are [estimate]s
  gb_per_s: 25       # in each direction: PCIe 4.0 x16
  host_gb_per_s: 20  # of a copy within the host
  copy_start_us: 5
  page_fault_us: 30  # for each managed page that a kernel finds missing
