# A ptosim trace. `ptosim diff` compares two.
version: 1
device: stored
kernel: shift
cycles: 1548
instructions: 12
pipes:
  S: {busy: 0.006}
  V: {busy: 0.014}
  MTE2: {busy: 0.163}
  MTE3: {busy: 0.130}
outputs:
  between: {dtype: i32, shape: [2, 8], digest: "f033f5a9c961c83e"}
  out: {dtype: i32, shape: [2, 8], digest: "e05bb81f450db7a6"}
tasks:
  - {launch: shift, stream: 0, blocks: 2, start: 0, end: 1324}
  - {launch: shift, stream: 1, blocks: 2, start: 1324, end: 2548}
lines:
  - {file: kernel.c, line: 6, instruction: TLOAD, count: 4, cycles: 504, stall_cycles: 0}
  - {file: kernel.c, line: 7, instruction: TADDS, count: 4, cycles: 44, stall_cycles: 516}
  - {file: kernel.c, line: 8, instruction: TSTORE, count: 4, cycles: 404, stall_cycles: 572}
