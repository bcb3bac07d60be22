# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: add
cycles: 34993
instructions: 4096
pipes:
  S: {busy: 0.013}
  V: {busy: 0.067}
  MTE2: {busy: 0.973}
  MTE3: {busy: 0.194}
outputs:
  out: {dtype: f32, shape: [4194304], digest: "d1f16844c5038427"}
tasks:
  - {launch: add, stream: 0, blocks: 64, start: 0, end: 39666}
lines:
  - {file: kernel.c, line: 32, instruction: TLOAD, count: 1024, cycles: 1403165, stall_cycles: 6976}
  - {file: kernel.c, line: 33, instruction: TLOAD, count: 1024, cycles: 1403585, stall_cycles: 0}
  - {file: kernel.c, line: 37, instruction: TADD, count: 1024, cycles: 149504, stall_cycles: 2083743}
  - {file: kernel.c, line: 41, instruction: TSTORE, count: 1024, cycles: 435548, stall_cycles: 2000281}
