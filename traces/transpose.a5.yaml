# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: transpose
cycles: 6125
instructions: 1152
pipes:
  S: {busy: 0.022}
  V: {busy: 0.094}
  MTE2: {busy: 0.681}
  MTE3: {busy: 0.663}
outputs:
  out: {dtype: f16, shape: [1500, 1000], digest: "6026919248ecee38"}
tasks:
  - {launch: transpose, stream: 0, blocks: 64, start: 0, end: 10798}
lines:
  - {file: kernel.c, line: 31, instruction: TLOAD, count: 384, cycles: 314678, stall_cycles: 82057}
  - {file: kernel.c, line: 33, instruction: TTRANS, count: 384, cycles: 36700, stall_cycles: 290066}
  - {file: kernel.c, line: 35, instruction: TSTORE, count: 384, cycles: 294815, stall_cycles: 142999}
