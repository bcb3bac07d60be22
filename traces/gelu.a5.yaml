# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: gelu
cycles: 8717
instructions: 3456
pipes:
  S: {busy: 0.036}
  V: {busy: 0.693}
  MTE2: {busy: 0.622}
  MTE3: {busy: 0.293}
outputs:
  out: {dtype: f32, shape: [512, 3072], digest: "65464614f9fb7cec"}
tasks:
  - {launch: gelu, stream: 0, blocks: 64, start: 0, end: 13390}
lines:
  - {file: kernel.c, line: 16, instruction: TMUL, count: 384, cycles: 43776, stall_cycles: 128868}
  - {file: kernel.c, line: 18, instruction: TMULS, count: 384, cycles: 43776, stall_cycles: 18048}
  - {file: kernel.c, line: 20, instruction: TADDS, count: 384, cycles: 43776, stall_cycles: 18048}
  - {file: kernel.c, line: 22, instruction: TMUL, count: 384, cycles: 68352, stall_cycles: 18048}
  - {file: kernel.c, line: 24, instruction: TEXP, count: 384, cycles: 72576, stall_cycles: 18048}
  - {file: kernel.c, line: 26, instruction: TADDS, count: 384, cycles: 43776, stall_cycles: 22272}
  - {file: kernel.c, line: 28, instruction: TDIV, count: 384, cycles: 72960, stall_cycles: 18048}
  - {file: kernel.c, line: 46, instruction: TLOAD, count: 384, cycles: 367208, stall_cycles: 169532}
  - {file: kernel.c, line: 50, instruction: TSTORE, count: 384, cycles: 163331, stall_cycles: 434360}
