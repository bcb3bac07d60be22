# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: softmax
cycles: 19377
instructions: 4096
pipes:
  S: {busy: 0.020}
  V: {busy: 0.561}
  MTE2: {busy: 0.874}
  MTE3: {busy: 0.243}
outputs:
  out: {dtype: f32, shape: [4096, 1024], digest: "4a9077860ab10a9d"}
tasks:
  - {launch: softmax, stream: 0, blocks: 64, start: 0, end: 24050}
lines:
  - {file: kernel.c, line: 20, instruction: TROWEXPANDSUB, count: 512, cycles: 91136, stall_cycles: 24064}
  - {file: kernel.c, line: 22, instruction: TEXP, count: 512, cycles: 162304, stall_cycles: 24064}
  - {file: kernel.c, line: 28, instruction: TROWMAX, count: 512, cycles: 122880, stall_cycles: 503637}
  - {file: kernel.c, line: 31, instruction: TMAXS, count: 512, cycles: 34304, stall_cycles: 35328}
  - {file: kernel.c, line: 34, instruction: TROWSUM, count: 512, cycles: 122880, stall_cycles: 29696}
  - {file: kernel.c, line: 62, instruction: TLOAD, count: 512, cycles: 1166900, stall_cycles: 63137}
  - {file: kernel.c, line: 72, instruction: TROWEXPANDDIV, count: 512, cycles: 162816, stall_cycles: 35328}
  - {file: kernel.c, line: 78, instruction: TSTORE, count: 512, cycles: 301660, stall_cycles: 1010692}
