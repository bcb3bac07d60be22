# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: topk
cycles: 39324
instructions: 563
pipes:
  S: {busy: 0.003}
  V: {busy: 0.320}
  MTE2: {busy: 0.021}
  MTE3: {busy: 0.009}
outputs:
  work: {dtype: f32, shape: [2, 200000], digest: "a3215519db75b6a9"}
  values: {dtype: f32, shape: [1, 1000], digest: "3f0a6dc5522824da"}
  indices: {dtype: i64, shape: [1, 1000], digest: "01baf7c5feab5f13"}
tasks:
  - {launch: topk, stream: 0, blocks: 48, start: 0, end: 52792}
lines:
  - {file: kernel.c, line: 52, instruction: TSORT32, count: 49, cycles: 51254, stall_cycles: 1366}
  - {file: kernel.c, line: 56, instruction: TMRGSORT, count: 147, cycles: 483924, stall_cycles: 3234}
  - {file: kernel.c, line: 75, instruction: TCI, count: 48, cycles: 9792, stall_cycles: 0}
  - {file: kernel.c, line: 87, instruction: TLOAD, count: 49, cycles: 32195, stall_cycles: 10234}
  - {file: kernel.c, line: 89, instruction: TADDS, count: 49, cycles: 2646, stall_cycles: 31758}
  - {file: kernel.c, line: 91, instruction: TMULS, count: 49, cycles: 2935, stall_cycles: 0}
  - {file: kernel.c, line: 94, instruction: TFILLPAD_INPLACE, count: 1, cycles: 28, stall_cycles: 28}
  - {file: kernel.c, line: 100, instruction: TSTORE, count: 49, cycles: 11908, stall_cycles: 570088}
  - {file: kernel.c, line: 119, instruction: TMOV, count: 4, cycles: 152, stall_cycles: 551}
  - {file: kernel.c, line: 125, instruction: TMRGSORT, count: 16, cycles: 54048, stall_cycles: 5970}
  - {file: kernel.c, line: 142, instruction: TLOAD, count: 68, cycles: 15605, stall_cycles: 312213}
  - {file: kernel.c, line: 157, instruction: TSTORE, count: 20, cycles: 4674, stall_cycles: 60719}
  - {file: kernel.c, line: 202, instruction: TLOAD, count: 2, cycles: 458, stall_cycles: 7111}
  - {file: kernel.c, line: 204, instruction: TGATHER, count: 2, cycles: 108, stall_cycles: 466}
  - {file: kernel.c, line: 205, instruction: TGATHER, count: 2, cycles: 108, stall_cycles: 0}
  - {file: kernel.c, line: 208, instruction: TMULS, count: 2, cycles: 72, stall_cycles: 44}
  - {file: kernel.c, line: 209, instruction: TCVT, count: 2, cycles: 76, stall_cycles: 0}
  - {file: kernel.c, line: 211, instruction: TSTORE, count: 2, cycles: 347, stall_cycles: 702}
  - {file: kernel.c, line: 212, instruction: TSTORE, count: 2, cycles: 393, stall_cycles: 0}
