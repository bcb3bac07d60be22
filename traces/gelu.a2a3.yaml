# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: gelu
cycles: 10254
instructions: 3456
pipes:
  S: {busy: 0.041}
  V: {busy: 0.746}
  MTE2: {busy: 0.650}
  MTE3: {busy: 0.266}
outputs:
  out: {dtype: f32, shape: [512, 3072], digest: "65464614f9fb7cec"}
tasks:
  - {launch: gelu, stream: 0, blocks: 48, start: 0, end: 23722}
lines:
  - {file: kernel.c, line: 16, instruction: TMUL, count: 384, cycles: 35328, stall_cycles: 92327}
  - {file: kernel.c, line: 18, instruction: TMULS, count: 384, cycles: 35328, stall_cycles: 10752}
  - {file: kernel.c, line: 20, instruction: TADDS, count: 384, cycles: 33024, stall_cycles: 10752}
  - {file: kernel.c, line: 22, instruction: TMUL, count: 384, cycles: 59904, stall_cycles: 8448}
  - {file: kernel.c, line: 24, instruction: TEXP, count: 384, cycles: 61056, stall_cycles: 10752}
  - {file: kernel.c, line: 26, instruction: TADDS, count: 384, cycles: 33024, stall_cycles: 11904}
  - {file: kernel.c, line: 28, instruction: TDIV, count: 384, cycles: 110592, stall_cycles: 8448}
  - {file: kernel.c, line: 46, instruction: TLOAD, count: 384, cycles: 335183, stall_cycles: 179641}
  - {file: kernel.c, line: 50, instruction: TSTORE, count: 384, cycles: 130757, stall_cycles: 378859}
