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

launch_cycles: 990         # 0.6 us on one core [devkit]
