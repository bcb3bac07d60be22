# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: topk
cycles: 80638
instructions: 4248
pipes:
  S: {busy: 0.006}
  V: {busy: 0.859}
  MTE2: {busy: 0.040}
  MTE3: {busy: 0.021}
outputs:
  work: {dtype: f32, shape: [600, 2000], digest: "a2f0e41927ecf9e0"}
  values: {dtype: f32, shape: [300, 50], digest: "ab77f14bdfabdb3b"}
  indices: {dtype: i64, shape: [300, 50], digest: "d009e46fbed57ffb"}
tasks:
  - {launch: topk, stream: 0, blocks: 48, start: 0, end: 94106}
lines:
  - {file: kernel.c, line: 52, instruction: TSORT32, count: 300, cycles: 313800, stall_cycles: 6600}
  - {file: kernel.c, line: 56, instruction: TMRGSORT, count: 900, cycles: 2962800, stall_cycles: 19800}
  - {file: kernel.c, line: 75, instruction: TCI, count: 48, cycles: 9792, stall_cycles: 0}
  - {file: kernel.c, line: 87, instruction: TLOAD, count: 300, cycles: 132329, stall_cycles: 2257998}
  - {file: kernel.c, line: 89, instruction: TADDS, count: 300, cycles: 16200, stall_cycles: 26725}
  - {file: kernel.c, line: 94, instruction: TFILLPAD_INPLACE, count: 300, cycles: 11700, stall_cycles: 6600}
  - {file: kernel.c, line: 100, instruction: TSTORE, count: 300, cycles: 46396, stall_cycles: 3319133}
  - {file: kernel.c, line: 202, instruction: TLOAD, count: 300, cycles: 60150, stall_cycles: 2012347}
  - {file: kernel.c, line: 204, instruction: TGATHER, count: 300, cycles: 7800, stall_cycles: 51076}
  - {file: kernel.c, line: 205, instruction: TGATHER, count: 300, cycles: 7800, stall_cycles: 0}
  - {file: kernel.c, line: 209, instruction: TCVT, count: 300, cycles: 7500, stall_cycles: 6600}
  - {file: kernel.c, line: 211, instruction: TSTORE, count: 300, cycles: 46200, stall_cycles: 51260}
  - {file: kernel.c, line: 212, instruction: TSTORE, count: 300, cycles: 46396, stall_cycles: 0}
