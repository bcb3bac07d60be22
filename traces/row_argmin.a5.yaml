# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: row_argmin
cycles: 9394
instructions: 1200
pipes:
  S: {busy: 0.015}
  V: {busy: 0.177}
  MTE2: {busy: 0.752}
  MTE3: {busy: 0.051}
outputs:
  values: {dtype: f32, shape: [100], digest: "30b89dde46b6145e"}
  indices: {dtype: i32, shape: [100], digest: "be4050fca2e44011"}
tasks:
  - {launch: row_argmin, stream: 0, blocks: 64, start: 0, end: 14067}
lines:
  - {file: kernel.c, line: 29, instruction: TROWARGMIN, count: 300, cycles: 52900, stall_cycles: 385646}
  - {file: kernel.c, line: 36, instruction: TADDS, count: 200, cycles: 13400, stall_cycles: 13800}
  - {file: kernel.c, line: 41, instruction: TPARTARGMIN, count: 200, cycles: 40200, stall_cycles: 9400}
  - {file: kernel.c, line: 67, instruction: TLOAD, count: 300, cycles: 525890, stall_cycles: 1908}
  - {file: kernel.c, line: 77, instruction: TSTORE, count: 100, cycles: 26960, stall_cycles: 472226}
  - {file: kernel.c, line: 78, instruction: TSTORE, count: 100, cycles: 26960, stall_cycles: 0}
