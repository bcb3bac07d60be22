# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: row_argmax
cycles: 5432
instructions: 516
pipes:
  S: {busy: 0.014}
  V: {busy: 0.228}
  MTE2: {busy: 0.761}
  MTE3: {busy: 0.114}
outputs:
  values: {dtype: f32, shape: [10000], digest: "1e2da5c4d90d92fa"}
  indices: {dtype: i32, shape: [10000], digest: "09ce5984d6293dc2"}
tasks:
  - {launch: row_argmax, stream: 0, blocks: 64, start: 0, end: 10104}
lines:
  - {file: kernel.c, line: 27, instruction: TROWARGMAX, count: 129, cycles: 79288, stall_cycles: 228992}
  - {file: kernel.c, line: 81, instruction: TLOAD, count: 129, cycles: 284744, stall_cycles: 711}
  - {file: kernel.c, line: 91, instruction: TSTORE, count: 129, cycles: 34779, stall_cycles: 298198}
  - {file: kernel.c, line: 92, instruction: TSTORE, count: 129, cycles: 34779, stall_cycles: 0}
