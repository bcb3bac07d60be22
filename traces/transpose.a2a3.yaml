# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: transpose
cycles: 7301
instructions: 1152
pipes:
  S: {busy: 0.024}
  V: {busy: 0.183}
  MTE2: {busy: 0.741}
  MTE3: {busy: 0.408}
outputs:
  out: {dtype: f16, shape: [1500, 1000], digest: "6026919248ecee38"}
tasks:
  - {launch: transpose, stream: 0, blocks: 48, start: 0, end: 20769}
lines:
  - {file: kernel.c, line: 31, instruction: TLOAD, count: 384, cycles: 317905, stall_cycles: 64180}
  - {file: kernel.c, line: 33, instruction: TTRANS, count: 384, cycles: 64896, stall_cycles: 240914}
  - {file: kernel.c, line: 35, instruction: TSTORE, count: 384, cycles: 153600, stall_cycles: 210119}
