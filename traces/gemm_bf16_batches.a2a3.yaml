# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: gemm_batched
cycles: 6813
instructions: 480
pipes:
  S: {busy: 0.021}
  MTE2: {busy: 0.762}
  MTE3: {busy: 0.000}
  M: {busy: 0.138}
  MTE1: {busy: 0.122}
  FIX: {busy: 0.056}
outputs:
  c: {dtype: f32, shape: [12, 200, 100], digest: "5ba94dfad14ecce1"}
tasks:
  - {launch: gemm_batched, stream: 0, blocks: 24, start: 0, end: 22945}
lines:
  - {file: cube_pipeline.h, line: 42, instruction: TMATMUL, count: 24, cycles: 4920, stall_cycles: 113791}
  - {file: cube_pipeline.h, line: 47, instruction: TMATMUL_ACC, count: 96, cycles: 18588, stall_cycles: 1356}
  - {file: kernel.c, line: 41, instruction: TLOAD, count: 48, cycles: 103147, stall_cycles: 408}
  - {file: kernel.c, line: 42, instruction: TLOAD, count: 48, cycles: 41033, stall_cycles: 0}
  - {file: kernel.c, line: 50, instruction: TEXTRACT, count: 120, cycles: 8985, stall_cycles: 114019}
  - {file: kernel.c, line: 51, instruction: TEXTRACT, count: 120, cycles: 14610, stall_cycles: 0}
  - {file: kernel.c, line: 78, instruction: TSTORE, count: 24, cycles: 9165, stall_cycles: 134503}
