# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
settings:
  - clock_mhz=1000
kernel: scale
cycles: 5120
instructions: 768
pipes:
  S: {busy: 0.000}
  V: {busy: 0.410}
outputs:
  out: {dtype: f32, shape: [4096, 64], digest: "0123456789e12345"}
tasks:
  - {copy: aclrtMemcpy, stream: host, bytes: 1048576, start: 0, end: 900}
  - {launch: scale, stream: 1, blocks: 48, start: 900, end: 6945}
unlisted_tasks: 3
lines:
  - {file: "lib/é.h", line: 3, instruction: TLOAD, count: 256, cycles: 90000, stall_cycles: 0}
  - {file: scale.c, line: 9, instruction: TMULS, count: 256, cycles: 10496, stall_cycles: 880}
  - {file: scale.c, line: 10, instruction: TMULS, count: 256, cycles: 10496, stall_cycles: 20}
  - {file: scale.c, line: 11, instruction: TSTORE, count: 256, cycles: 70000, stall_cycles: 5}
