# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: embedding
cycles: 4599
instructions: 4200
pipes:
  S: {busy: 0.353}
  V: {busy: 0.000}
  MTE2: {busy: 0.776}
  MTE3: {busy: 0.298}
outputs:
  out: {dtype: f16, shape: [2000, 768], digest: "f9214db59e4c6d83"}
tasks:
  - {launch: embedding, stream: 0, blocks: 48, start: 0, end: 18067}
lines:
  - {file: kernel.c, line: 27, instruction: pto_get_int, count: 2000, cycles: 69400, stall_cycles: 0}
  - {file: kernel.c, line: 28, instruction: TLOAD, count: 2000, cycles: 805164, stall_cycles: 1523}
  - {file: kernel.c, line: 31, instruction: TSTORE, count: 200, cycles: 65721, stall_cycles: 131906}
