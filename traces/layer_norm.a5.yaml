# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: layer_norm
cycles: 15003
instructions: 6800
pipes:
  S: {busy: 0.045}
  V: {busy: 0.419}
  MTE2: {busy: 0.548}
  MTE3: {busy: 0.115}
outputs:
  out: {dtype: f32, shape: [200, 5000], digest: "98b978696671a25d"}
tasks:
  - {launch: layer_norm, stream: 0, blocks: 64, start: 0, end: 19676}
lines:
  - {file: kernel.c, line: 25, instruction: TROWSUM, count: 800, cycles: 90000, stall_cycles: 263140}
  - {file: kernel.c, line: 28, instruction: TMULS, count: 400, cycles: 26800, stall_cycles: 27600}
  - {file: kernel.c, line: 30, instruction: TAXPY, count: 400, cycles: 26800, stall_cycles: 27600}
  - {file: kernel.c, line: 37, instruction: TMUL, count: 400, cycles: 36200, stall_cycles: 18800}
  - {file: kernel.c, line: 42, instruction: TADDS, count: 200, cycles: 13400, stall_cycles: 9400}
  - {file: kernel.c, line: 44, instruction: TSQRT, count: 200, cycles: 15800, stall_cycles: 9400}
  - {file: kernel.c, line: 50, instruction: TROWEXPANDDIV, count: 400, cycles: 56400, stall_cycles: 18800}
  - {file: kernel.c, line: 52, instruction: TCOLEXPANDMUL, count: 400, cycles: 36200, stall_cycles: 23600}
  - {file: kernel.c, line: 55, instruction: TCOLEXPANDADD, count: 400, cycles: 36200, stall_cycles: 18800}
  - {file: kernel.c, line: 66, instruction: TLOAD, count: 1200, cycles: 532185, stall_cycles: 322177}
  - {file: kernel.c, line: 68, instruction: TLOAD, count: 400, cycles: 130812, stall_cycles: 0}
  - {file: kernel.c, line: 70, instruction: TLOAD, count: 400, cycles: 131568, stall_cycles: 0}
  - {file: kernel.c, line: 76, instruction: TROWEXPANDSUB, count: 800, cycles: 72400, stall_cycles: 158647}
  - {file: kernel.c, line: 86, instruction: TSTORE, count: 400, cycles: 144600, stall_cycles: 374514}
