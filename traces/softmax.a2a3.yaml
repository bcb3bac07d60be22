# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: softmax
cycles: 24699
instructions: 4096
pipes:
  S: {busy: 0.021}
  V: {busy: 0.662}
  MTE2: {busy: 0.809}
  MTE3: {busy: 0.231}
outputs:
  out: {dtype: f32, shape: [4096, 1024], digest: "4a9077860ab10a9d"}
tasks:
  - {launch: softmax, stream: 0, blocks: 48, start: 0, end: 38167}
lines:
  - {file: kernel.c, line: 20, instruction: TROWEXPANDSUB, count: 512, cycles: 89600, stall_cycles: 11264}
  - {file: kernel.c, line: 22, instruction: TEXP, count: 512, cycles: 146944, stall_cycles: 11264}
  - {file: kernel.c, line: 28, instruction: TROWMAX, count: 512, cycles: 121856, stall_cycles: 327425}
  - {file: kernel.c, line: 31, instruction: TMAXS, count: 512, cycles: 12800, stall_cycles: 11264}
  - {file: kernel.c, line: 34, instruction: TROWSUM, count: 512, cycles: 121856, stall_cycles: 15872}
  - {file: kernel.c, line: 62, instruction: TLOAD, count: 512, cycles: 986456, stall_cycles: 184886}
  - {file: kernel.c, line: 72, instruction: TROWEXPANDDIV, count: 512, cycles: 291328, stall_cycles: 11264}
  - {file: kernel.c, line: 78, instruction: TSTORE, count: 512, cycles: 273414, stall_cycles: 909773}
