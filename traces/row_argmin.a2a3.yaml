# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: row_argmin
cycles: 15093
instructions: 2400
pipes:
  S: {busy: 0.020}
  V: {busy: 0.505}
  MTE2: {busy: 0.655}
  MTE3: {busy: 0.024}
outputs:
  values: {dtype: f32, shape: [100], digest: "30b89dde46b6145e"}
  indices: {dtype: i32, shape: [100], digest: "be4050fca2e44011"}
tasks:
  - {launch: row_argmin, stream: 0, blocks: 48, start: 0, end: 28561}
lines:
  - {file: kernel.c, line: 29, instruction: TROWARGMIN, count: 300, cycles: 310600, stall_cycles: 228843}
  - {file: kernel.c, line: 35, instruction: TCMP, count: 400, cycles: 20000, stall_cycles: 4400}
  - {file: kernel.c, line: 37, instruction: TSEL, count: 400, cycles: 10000, stall_cycles: 8800}
  - {file: kernel.c, line: 39, instruction: TSEL, count: 400, cycles: 10000, stall_cycles: 8800}
  - {file: kernel.c, line: 47, instruction: TADDS, count: 200, cycles: 5000, stall_cycles: 0}
  - {file: kernel.c, line: 54, instruction: TPARTARGMIN, count: 200, cycles: 15000, stall_cycles: 4400}
  - {file: kernel.c, line: 81, instruction: TLOAD, count: 300, cycles: 535915, stall_cycles: 7727}
  - {file: kernel.c, line: 91, instruction: TSTORE, count: 100, cycles: 15400, stall_cycles: 114200}
  - {file: kernel.c, line: 92, instruction: TSTORE, count: 100, cycles: 15400, stall_cycles: 0}
