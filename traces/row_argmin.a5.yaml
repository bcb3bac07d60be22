# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: row_argmin
cycles: 10104
instructions: 2400
pipes:
  S: {busy: 0.023}
  V: {busy: 0.274}
  MTE2: {busy: 0.699}
  MTE3: {busy: 0.048}
outputs:
  values: {dtype: f32, shape: [100], digest: "30b89dde46b6145e"}
  indices: {dtype: i32, shape: [100], digest: "be4050fca2e44011"}
tasks:
  - {launch: row_argmin, stream: 0, blocks: 64, start: 0, end: 14777}
lines:
  - {file: kernel.c, line: 29, instruction: TROWARGMIN, count: 300, cycles: 52900, stall_cycles: 349974}
  - {file: kernel.c, line: 35, instruction: TCMP, count: 400, cycles: 26800, stall_cycles: 9400}
  - {file: kernel.c, line: 37, instruction: TSEL, count: 400, cycles: 26800, stall_cycles: 18800}
  - {file: kernel.c, line: 39, instruction: TSEL, count: 400, cycles: 26800, stall_cycles: 18800}
  - {file: kernel.c, line: 47, instruction: TADDS, count: 200, cycles: 13400, stall_cycles: 13800}
  - {file: kernel.c, line: 54, instruction: TPARTARGMIN, count: 200, cycles: 40200, stall_cycles: 9400}
  - {file: kernel.c, line: 81, instruction: TLOAD, count: 300, cycles: 525890, stall_cycles: 1908}
  - {file: kernel.c, line: 91, instruction: TSTORE, count: 100, cycles: 26960, stall_cycles: 133200}
  - {file: kernel.c, line: 92, instruction: TSTORE, count: 100, cycles: 26960, stall_cycles: 0}
