# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: gemm
cycles: 12905
instructions: 696
pipes:
  S: {busy: 0.015}
  MTE2: {busy: 0.673}
  MTE3: {busy: 0.000}
  M: {busy: 0.327}
  MTE1: {busy: 0.214}
  FIX: {busy: 0.122}
outputs:
  c: {dtype: f32, shape: [768, 1024], digest: "b3731ca8626ad490"}
tasks:
  - {launch: gemm, stream: 0, blocks: 24, start: 0, end: 29037}
lines:
  - {file: cube_pipeline.h, line: 42, instruction: TMATMUL, count: 24, cycles: 12840, stall_cycles: 116356}
  - {file: cube_pipeline.h, line: 47, instruction: TMATMUL_ACC, count: 168, cycles: 89880, stall_cycles: 51772}
  - {file: kernel.c, line: 41, instruction: TLOAD, count: 48, cycles: 83586, stall_cycles: 408}
  - {file: kernel.c, line: 42, instruction: TLOAD, count: 48, cycles: 149701, stall_cycles: 0}
  - {file: kernel.c, line: 50, instruction: TEXTRACT, count: 192, cycles: 17664, stall_cycles: 188119}
  - {file: kernel.c, line: 51, instruction: TEXTRACT, count: 192, cycles: 54528, stall_cycles: 0}
  - {file: kernel.c, line: 78, instruction: TSTORE, count: 24, cycles: 37778, stall_cycles: 157996}
