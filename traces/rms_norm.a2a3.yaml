# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: rms_norm
cycles: 7884
instructions: 2500
pipes:
  S: {busy: 0.037}
  V: {busy: 0.683}
  MTE2: {busy: 0.590}
  MTE3: {busy: 0.225}
outputs:
  out: {dtype: f32, shape: [1000, 1024], digest: "a0854216320e9b34"}
tasks:
  - {launch: rms_norm, stream: 0, blocks: 48, start: 0, end: 21352}
lines:
  - {file: kernel.c, line: 25, instruction: TROWSUM, count: 250, cycles: 113500, stall_cycles: 7000}
  - {file: kernel.c, line: 28, instruction: TMULS, count: 250, cycles: 7750, stall_cycles: 9000}
  - {file: kernel.c, line: 37, instruction: TMUL, count: 250, cycles: 23000, stall_cycles: 71622}
  - {file: kernel.c, line: 42, instruction: TADDS, count: 250, cycles: 6250, stall_cycles: 7000}
  - {file: kernel.c, line: 44, instruction: TSQRT, count: 250, cycles: 8750, stall_cycles: 5500}
  - {file: kernel.c, line: 50, instruction: TROWEXPANDDIV, count: 250, cycles: 78250, stall_cycles: 8000}
  - {file: kernel.c, line: 52, instruction: TCOLEXPANDMUL, count: 250, cycles: 23000, stall_cycles: 8000}
  - {file: kernel.c, line: 66, instruction: TLOAD, count: 250, cycles: 236078, stall_cycles: 95283}
  - {file: kernel.c, line: 68, instruction: TLOAD, count: 250, cycles: 82750, stall_cycles: 0}
  - {file: kernel.c, line: 86, instruction: TSTORE, count: 250, cycles: 85128, stall_cycles: 283167}
