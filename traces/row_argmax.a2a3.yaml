# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: row_argmax
cycles: 60059
instructions: 516
pipes:
  S: {busy: 0.002}
  V: {busy: 0.850}
  MTE2: {busy: 0.079}
  MTE3: {busy: 0.008}
outputs:
  values: {dtype: f32, shape: [10000], digest: "1e2da5c4d90d92fa"}
  indices: {dtype: i32, shape: [10000], digest: "09ce5984d6293dc2"}
tasks:
  - {launch: row_argmax, stream: 0, blocks: 48, start: 0, end: 73527}
lines:
  - {file: kernel.c, line: 27, instruction: TROWARGMAX, count: 129, cycles: 2450000, stall_cycles: 105940}
  - {file: kernel.c, line: 81, instruction: TLOAD, count: 129, cycles: 243294, stall_cycles: 580648}
  - {file: kernel.c, line: 91, instruction: TSTORE, count: 129, cycles: 19866, stall_cycles: 2552364}
  - {file: kernel.c, line: 92, instruction: TSTORE, count: 129, cycles: 19866, stall_cycles: 0}
