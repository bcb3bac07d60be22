# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: add
cycles: 43783
instructions: 4096
pipes:
  S: {busy: 0.014}
  V: {busy: 0.042}
  MTE2: {busy: 0.974}
  MTE3: {busy: 0.166}
outputs:
  out: {dtype: f32, shape: [4194304], digest: "d1f16844c5038427"}
tasks:
  - {launch: add, stream: 0, blocks: 48, start: 0, end: 57251}
lines:
  - {file: kernel.c, line: 32, instruction: TLOAD, count: 1024, cycles: 1348542, stall_cycles: 10096}
  - {file: kernel.c, line: 33, instruction: TLOAD, count: 1024, cycles: 1349254, stall_cycles: 0}
  - {file: kernel.c, line: 37, instruction: TADD, count: 1024, cycles: 88064, stall_cycles: 1985525}
  - {file: kernel.c, line: 41, instruction: TSTORE, count: 1024, cycles: 348684, stall_cycles: 1850321}
