# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: layer_norm
cycles: 31893
instructions: 6800
pipes:
  S: {busy: 0.028}
  V: {busy: 0.701}
  MTE2: {busy: 0.339}
  MTE3: {busy: 0.057}
outputs:
  out: {dtype: f32, shape: [200, 5000], digest: "7c70c72d2c22ac84"}
tasks:
  - {launch: layer_norm, stream: 0, blocks: 48, start: 0, end: 45361}
lines:
  - {file: kernel.c, line: 25, instruction: TROWSUM, count: 800, cycles: 804400, stall_cycles: 212776}
  - {file: kernel.c, line: 28, instruction: TMULS, count: 400, cycles: 12400, stall_cycles: 14400}
  - {file: kernel.c, line: 30, instruction: TAXPY, count: 400, cycles: 12400, stall_cycles: 14400}
  - {file: kernel.c, line: 37, instruction: TMUL, count: 400, cycles: 27000, stall_cycles: 8800}
  - {file: kernel.c, line: 42, instruction: TADDS, count: 200, cycles: 5000, stall_cycles: 5600}
  - {file: kernel.c, line: 44, instruction: TSQRT, count: 200, cycles: 7000, stall_cycles: 4400}
  - {file: kernel.c, line: 50, instruction: TROWEXPANDDIV, count: 400, cycles: 86000, stall_cycles: 8800}
  - {file: kernel.c, line: 52, instruction: TCOLEXPANDMUL, count: 400, cycles: 27000, stall_cycles: 12800}
  - {file: kernel.c, line: 55, instruction: TCOLEXPANDADD, count: 400, cycles: 24600, stall_cycles: 11200}
  - {file: kernel.c, line: 66, instruction: TLOAD, count: 1200, cycles: 480401, stall_cycles: 958856}
  - {file: kernel.c, line: 68, instruction: TLOAD, count: 400, cycles: 132418, stall_cycles: 0}
  - {file: kernel.c, line: 70, instruction: TLOAD, count: 400, cycles: 134182, stall_cycles: 0}
  - {file: kernel.c, line: 76, instruction: TROWEXPANDSUB, count: 800, cycles: 69200, stall_cycles: 76274}
  - {file: kernel.c, line: 86, instruction: TSTORE, count: 400, cycles: 106512, stall_cycles: 670772}
