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

launch_cycles: 925         # 0.5 us on one core [devkit]
