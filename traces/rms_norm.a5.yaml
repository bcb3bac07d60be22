# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: rms_norm
cycles: 5904
instructions: 2500
pipes:
  S: {busy: 0.037}
  V: {busy: 0.521}
  MTE2: {busy: 0.643}
  MTE3: {busy: 0.281}
outputs:
  out: {dtype: f32, shape: [1000, 1024], digest: "a0854216320e9b34"}
tasks:
  - {launch: rms_norm, stream: 0, blocks: 64, start: 0, end: 10577}
lines:
  - {file: kernel.c, line: 25, instruction: TROWSUM, count: 250, cycles: 39000, stall_cycles: 11750}
  - {file: kernel.c, line: 28, instruction: TMULS, count: 250, cycles: 16750, stall_cycles: 17250}
  - {file: kernel.c, line: 37, instruction: TMUL, count: 250, cycles: 28500, stall_cycles: 130570}
  - {file: kernel.c, line: 42, instruction: TADDS, count: 250, cycles: 16750, stall_cycles: 11750}
  - {file: kernel.c, line: 44, instruction: TSQRT, count: 250, cycles: 19750, stall_cycles: 11750}
  - {file: kernel.c, line: 50, instruction: TROWEXPANDDIV, count: 250, cycles: 47500, stall_cycles: 14750}
  - {file: kernel.c, line: 52, instruction: TCOLEXPANDMUL, count: 250, cycles: 28500, stall_cycles: 14750}
  - {file: kernel.c, line: 66, instruction: TLOAD, count: 250, cycles: 258231, stall_cycles: 56164}
  - {file: kernel.c, line: 68, instruction: TLOAD, count: 250, cycles: 80459, stall_cycles: 0}
  - {file: kernel.c, line: 86, instruction: TSTORE, count: 250, cycles: 106335, stall_cycles: 280132}
