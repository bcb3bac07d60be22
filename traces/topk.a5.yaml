# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: topk
cycles: 29342
instructions: 579
pipes:
  S: {busy: 0.004}
  V: {busy: 0.320}
  MTE2: {busy: 0.019}
  MTE3: {busy: 0.013}
outputs:
  work: {dtype: f32, shape: [2, 200000], digest: "a3215519db75b6a9"}
  values: {dtype: f32, shape: [1, 1000], digest: "3f0a6dc5522824da"}
  indices: {dtype: i64, shape: [1, 1000], digest: "01baf7c5feab5f13"}
tasks:
  - {launch: topk, stream: 0, blocks: 64, start: 0, end: 34015}
lines:
  - {file: kernel.c, line: 52, instruction: TSORT32, count: 49, cycles: 51254, stall_cycles: 2303}
  - {file: kernel.c, line: 56, instruction: TMRGSORT, count: 147, cycles: 483924, stall_cycles: 3234}
  - {file: kernel.c, line: 75, instruction: TCI, count: 64, cycles: 5248, stall_cycles: 0}
  - {file: kernel.c, line: 87, instruction: TLOAD, count: 49, cycles: 27589, stall_cycles: 4312}
  - {file: kernel.c, line: 89, instruction: TADDS, count: 49, cycles: 4018, stall_cycles: 27638}
  - {file: kernel.c, line: 91, instruction: TMULS, count: 49, cycles: 4013, stall_cycles: 0}
  - {file: kernel.c, line: 94, instruction: TFILLPAD_INPLACE, count: 1, cycles: 67, stall_cycles: 47}
  - {file: kernel.c, line: 100, instruction: TSTORE, count: 49, cycles: 16734, stall_cycles: 567332}
  - {file: kernel.c, line: 119, instruction: TMOV, count: 4, cycles: 268, stall_cycles: 602}
  - {file: kernel.c, line: 125, instruction: TMRGSORT, count: 16, cycles: 54496, stall_cycles: 7230}
  - {file: kernel.c, line: 142, instruction: TLOAD, count: 68, cycles: 16484, stall_cycles: 174565}
  - {file: kernel.c, line: 157, instruction: TSTORE, count: 20, cycles: 6670, stall_cycles: 62450}
  - {file: kernel.c, line: 202, instruction: TLOAD, count: 2, cycles: 483, stall_cycles: 7489}
  - {file: kernel.c, line: 204, instruction: TGATHER, count: 2, cycles: 134, stall_cycles: 485}
  - {file: kernel.c, line: 205, instruction: TGATHER, count: 2, cycles: 134, stall_cycles: 0}
  - {file: kernel.c, line: 208, instruction: TMULS, count: 2, cycles: 134, stall_cycles: 94}
  - {file: kernel.c, line: 209, instruction: TCVT, count: 2, cycles: 134, stall_cycles: 0}
  - {file: kernel.c, line: 211, instruction: TSTORE, count: 2, cycles: 563, stall_cycles: 805}
  - {file: kernel.c, line: 212, instruction: TSTORE, count: 2, cycles: 603, stall_cycles: 0}
