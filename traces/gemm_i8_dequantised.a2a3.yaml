# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: gemm_batched
cycles: 8446
instructions: 816
pipes:
  S: {busy: 0.027}
  MTE2: {busy: 0.703}
  MTE3: {busy: 0.000}
  M: {busy: 0.172}
  MTE1: {busy: 0.129}
  FIX: {busy: 0.050}
outputs:
  c: {dtype: f16, shape: [6, 256, 300], digest: "2eb8e18a8a76d554"}
tasks:
  - {launch: gemm_batched, stream: 0, blocks: 24, start: 0, end: 24578}
lines:
  - {file: cube_pipeline.h, line: 42, instruction: TMATMUL, count: 24, cycles: 4200, stall_cycles: 74197}
  - {file: cube_pipeline.h, line: 47, instruction: TMATMUL_ACC, count: 192, cycles: 31776, stall_cycles: 45992}
  - {file: kernel.c, line: 41, instruction: TLOAD, count: 72, cycles: 74158, stall_cycles: 648}
  - {file: kernel.c, line: 42, instruction: TLOAD, count: 72, cycles: 95747, stall_cycles: 0}
  - {file: kernel.c, line: 50, instruction: TEXTRACT, count: 216, cycles: 12288, stall_cycles: 125208}
  - {file: kernel.c, line: 51, instruction: TEXTRACT, count: 216, cycles: 20673, stall_cycles: 0}
  - {file: kernel.c, line: 76, instruction: TSTORE, count: 24, cycles: 10149, stall_cycles: 73520}
