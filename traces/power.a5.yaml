# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: power
cycles: 4246
instructions: 296
pipes:
  S: {busy: 0.008}
  V: {busy: 0.164}
  MTE2: {busy: 0.570}
  MTE3: {busy: 0.115}
outputs:
  out: {dtype: f32, shape: [300001], digest: "b0157bd1bbd3d145"}
tasks:
  - {launch: power, stream: 0, blocks: 64, start: 0, end: 8918}
lines:
  - {file: kernel.c, line: 31, instruction: TLOAD, count: 74, cycles: 89163, stall_cycles: 326}
  - {file: kernel.c, line: 32, instruction: TLOAD, count: 74, cycles: 92504, stall_cycles: 0}
  - {file: kernel.c, line: 34, instruction: TPOW, count: 74, cycles: 44632, stall_cycles: 149342}
  - {file: kernel.c, line: 37, instruction: TSTORE, count: 74, cycles: 31351, stall_cycles: 191359}
