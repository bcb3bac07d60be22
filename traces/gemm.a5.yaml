# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: gemm
cycles: 10113
instructions: 696
pipes:
  S: {busy: 0.015}
  MTE2: {busy: 0.479}
  MTE3: {busy: 0.000}
  M: {busy: 0.311}
  MTE1: {busy: 0.128}
  FIX: {busy: 0.085}
outputs:
  c: {dtype: f32, shape: [768, 1024], digest: "b3731ca8626ad490"}
tasks:
  - {launch: gemm, stream: 0, blocks: 32, start: 0, end: 18693}
lines:
  - {file: cube_pipeline.h, line: 42, instruction: TMATMUL, count: 24, cycles: 12888, stall_cycles: 86400}
  - {file: cube_pipeline.h, line: 47, instruction: TMATMUL_ACC, count: 168, cycles: 90216, stall_cycles: 24888}
  - {file: kernel.c, line: 41, instruction: TLOAD, count: 48, cycles: 65808, stall_cycles: 264}
  - {file: kernel.c, line: 42, instruction: TLOAD, count: 48, cycles: 114144, stall_cycles: 0}
  - {file: kernel.c, line: 50, instruction: TEXTRACT, count: 192, cycles: 18048, stall_cycles: 153648}
  - {file: kernel.c, line: 51, instruction: TEXTRACT, count: 192, cycles: 30336, stall_cycles: 0}
  - {file: kernel.c, line: 78, instruction: TSTORE, count: 24, cycles: 27552, stall_cycles: 128064}
