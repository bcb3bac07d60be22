# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: gemm_batched
cycles: 6218
instructions: 816
pipes:
  S: {busy: 0.028}
  MTE2: {busy: 0.475}
  MTE3: {busy: 0.000}
  M: {busy: 0.172}
  MTE1: {busy: 0.093}
  FIX: {busy: 0.054}
outputs:
  c: {dtype: f16, shape: [6, 256, 300], digest: "2eb8e18a8a76d554"}
tasks:
  - {launch: gemm_batched, stream: 0, blocks: 32, start: 0, end: 14798}
lines:
  - {file: cube_pipeline.h, line: 42, instruction: TMATMUL, count: 24, cycles: 4248, stall_cycles: 49490}
  - {file: cube_pipeline.h, line: 47, instruction: TMATMUL_ACC, count: 192, cycles: 32160, stall_cycles: 24669}
  - {file: kernel.c, line: 41, instruction: TLOAD, count: 72, cycles: 52300, stall_cycles: 432}
  - {file: kernel.c, line: 42, instruction: TLOAD, count: 72, cycles: 69819, stall_cycles: 0}
  - {file: kernel.c, line: 50, instruction: TEXTRACT, count: 216, cycles: 12720, stall_cycles: 87259}
  - {file: kernel.c, line: 51, instruction: TEXTRACT, count: 216, cycles: 13793, stall_cycles: 0}
  - {file: kernel.c, line: 76, instruction: TSTORE, count: 24, cycles: 10656, stall_cycles: 52197}
