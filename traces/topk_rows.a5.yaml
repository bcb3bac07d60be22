# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: topk
cycles: 59409
instructions: 4264
pipes:
  S: {busy: 0.007}
  V: {busy: 0.885}
  MTE2: {busy: 0.042}
  MTE3: {busy: 0.039}
outputs:
  work: {dtype: f32, shape: [600, 2000], digest: "a2f0e41927ecf9e0"}
  values: {dtype: f32, shape: [300, 50], digest: "ab77f14bdfabdb3b"}
  indices: {dtype: i64, shape: [300, 50], digest: "d009e46fbed57ffb"}
tasks:
  - {launch: topk, stream: 0, blocks: 64, start: 0, end: 64082}
lines:
  - {file: kernel.c, line: 52, instruction: TSORT32, count: 300, cycles: 313800, stall_cycles: 14100}
  - {file: kernel.c, line: 56, instruction: TMRGSORT, count: 900, cycles: 2962800, stall_cycles: 19800}
  - {file: kernel.c, line: 75, instruction: TCI, count: 64, cycles: 5248, stall_cycles: 0}
  - {file: kernel.c, line: 87, instruction: TLOAD, count: 300, cycles: 133324, stall_cycles: 1925563}
  - {file: kernel.c, line: 89, instruction: TADDS, count: 300, cycles: 24600, stall_cycles: 31510}
  - {file: kernel.c, line: 94, instruction: TFILLPAD_INPLACE, count: 300, cycles: 20100, stall_cycles: 14100}
  - {file: kernel.c, line: 100, instruction: TSTORE, count: 300, cycles: 80880, stall_cycles: 3336480}
  - {file: kernel.c, line: 202, instruction: TLOAD, count: 300, cycles: 62880, stall_cycles: 2413801}
  - {file: kernel.c, line: 204, instruction: TGATHER, count: 300, cycles: 20100, stall_cycles: 64465}
  - {file: kernel.c, line: 205, instruction: TGATHER, count: 300, cycles: 20100, stall_cycles: 0}
  - {file: kernel.c, line: 209, instruction: TCVT, count: 300, cycles: 20100, stall_cycles: 14100}
  - {file: kernel.c, line: 211, instruction: TSTORE, count: 300, cycles: 80880, stall_cycles: 80177}
  - {file: kernel.c, line: 212, instruction: TSTORE, count: 300, cycles: 80880, stall_cycles: 0}
