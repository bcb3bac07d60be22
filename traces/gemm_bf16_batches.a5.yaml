# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: gemm_batched
cycles: 4605
instructions: 480
pipes:
  S: {busy: 0.025}
  MTE2: {busy: 0.479}
  MTE3: {busy: 0.000}
  M: {busy: 0.151}
  MTE1: {busy: 0.097}
  FIX: {busy: 0.071}
outputs:
  c: {dtype: f32, shape: [12, 200, 100], digest: "5ba94dfad14ecce1"}
tasks:
  - {launch: gemm_batched, stream: 0, blocks: 32, start: 0, end: 13185}
lines:
  - {file: cube_pipeline.h, line: 42, instruction: TMATMUL, count: 24, cycles: 4968, stall_cycles: 63440}
  - {file: cube_pipeline.h, line: 47, instruction: TMATMUL_ACC, count: 96, cycles: 18780, stall_cycles: 672}
  - {file: kernel.c, line: 41, instruction: TLOAD, count: 48, cycles: 57024, stall_cycles: 264}
  - {file: kernel.c, line: 42, instruction: TLOAD, count: 48, cycles: 33236, stall_cycles: 0}
  - {file: kernel.c, line: 50, instruction: TEXTRACT, count: 120, cycles: 9225, stall_cycles: 68360}
  - {file: kernel.c, line: 51, instruction: TEXTRACT, count: 120, cycles: 9225, stall_cycles: 0}
  - {file: kernel.c, line: 78, instruction: TSTORE, count: 24, cycles: 10476, stall_cycles: 83516}
