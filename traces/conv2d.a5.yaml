# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: conv2d
cycles: 3166
instructions: 1260
pipes:
  S: {busy: 0.081}
  MTE2: {busy: 0.596}
  MTE3: {busy: 0.000}
  M: {busy: 0.326}
  MTE1: {busy: 0.311}
  FIX: {busy: 0.096}
outputs:
  out: {dtype: f32, shape: [4, 28, 28, 64], digest: "c13f898c0cd82515"}
tasks:
  - {launch: conv2d, stream: 0, blocks: 32, start: 0, end: 11746}
lines:
  - {file: cube_pipeline.h, line: 42, instruction: TMATMUL, count: 28, cycles: 3836, stall_cycles: 23278}
  - {file: cube_pipeline.h, line: 47, instruction: TMATMUL_ACC, count: 308, cycles: 32788, stall_cycles: 19018}
  - {file: kernel.c, line: 51, instruction: TLOAD, count: 112, cycles: 37487, stall_cycles: 10433}
  - {file: kernel.c, line: 52, instruction: TLOAD, count: 112, cycles: 71378, stall_cycles: 0}
  - {file: kernel.c, line: 60, instruction: TIMG2COL, count: 336, cycles: 30912, stall_cycles: 45683}
  - {file: kernel.c, line: 61, instruction: TEXTRACT, count: 336, cycles: 19264, stall_cycles: 0}
  - {file: kernel.c, line: 86, instruction: TSTORE, count: 28, cycles: 9744, stall_cycles: 33662}
