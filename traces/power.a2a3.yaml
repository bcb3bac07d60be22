# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: power
cycles: 283475
instructions: 296
pipes:
  S: {busy: 0.000}
  V: {busy: 0.755}
  MTE2: {busy: 0.010}
  MTE3: {busy: 0.002}
outputs:
  out: {dtype: f32, shape: [300001], digest: "b0157bd1bbd3d145"}
tasks:
  - {launch: power, stream: 0, blocks: 48, start: 0, end: 296943}
lines:
  - {file: kernel.c, line: 31, instruction: TLOAD, count: 74, cycles: 84445, stall_cycles: 596}
  - {file: kernel.c, line: 32, instruction: TLOAD, count: 74, cycles: 84206, stall_cycles: 0}
  - {file: kernel.c, line: 34, instruction: TPOW, count: 74, cycles: 10276222, stall_cycles: 107578}
  - {file: kernel.c, line: 37, instruction: TSTORE, count: 74, cycles: 25054, stall_cycles: 10378287}
