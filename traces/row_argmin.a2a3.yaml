# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: row_argmin
cycles: 14380
instructions: 1200
pipes:
  S: {busy: 0.013}
  V: {busy: 0.479}
  MTE2: {busy: 0.688}
  MTE3: {busy: 0.025}
outputs:
  values: {dtype: f32, shape: [100], digest: "30b89dde46b6145e"}
  indices: {dtype: i32, shape: [100], digest: "be4050fca2e44011"}
tasks:
  - {launch: row_argmin, stream: 0, blocks: 48, start: 0, end: 27848}
lines:
  - {file: kernel.c, line: 29, instruction: TROWARGMIN, count: 300, cycles: 310600, stall_cycles: 243218}
  - {file: kernel.c, line: 36, instruction: TADDS, count: 200, cycles: 5000, stall_cycles: 0}
  - {file: kernel.c, line: 41, instruction: TPARTARGMIN, count: 200, cycles: 15000, stall_cycles: 4400}
  - {file: kernel.c, line: 67, instruction: TLOAD, count: 300, cycles: 537433, stall_cycles: 48053}
  - {file: kernel.c, line: 77, instruction: TSTORE, count: 100, cycles: 15400, stall_cycles: 565562}
  - {file: kernel.c, line: 78, instruction: TSTORE, count: 100, cycles: 15400, stall_cycles: 0}
