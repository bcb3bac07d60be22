# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: conv2d
cycles: 5393
instructions: 1260
pipes:
  S: {busy: 0.062}
  MTE2: {busy: 0.511}
  MTE3: {busy: 0.000}
  M: {busy: 0.265}
  MTE1: {busy: 0.301}
  FIX: {busy: 0.077}
outputs:
  out: {dtype: f32, shape: [4, 28, 28, 64], digest: "c13f898c0cd82515"}
tasks:
  - {launch: conv2d, stream: 0, blocks: 24, start: 0, end: 21525}
lines:
  - {file: cube_pipeline.h, line: 42, instruction: TMATMUL, count: 28, cycles: 3780, stall_cycles: 24879}
  - {file: cube_pipeline.h, line: 47, instruction: TMATMUL_ACC, count: 308, cycles: 32172, stall_cycles: 23967}
  - {file: kernel.c, line: 51, instruction: TLOAD, count: 112, cycles: 44690, stall_cycles: 11185}
  - {file: kernel.c, line: 52, instruction: TLOAD, count: 112, cycles: 75142, stall_cycles: 0}
  - {file: kernel.c, line: 60, instruction: TIMG2COL, count: 336, cycles: 30912, stall_cycles: 43686}
  - {file: kernel.c, line: 61, instruction: TEXTRACT, count: 336, cycles: 25984, stall_cycles: 0}
  - {file: kernel.c, line: 86, instruction: TSTORE, count: 28, cycles: 9969, stall_cycles: 36759}
