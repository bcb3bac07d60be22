# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: attention
cycles: 18437
instructions: 4296
pipes:
  S: {busy: 0.017}
  V: {busy: 0.510}
  MTE2: {busy: 0.218}
  MTE3: {busy: 0.067}
  M: {busy: 0.091}
  MTE1: {busy: 0.059}
  FIX: {busy: 0.154}
outputs:
  work: {dtype: u8, shape: [32, 655360], digest: "c7f156e433b52d61"}
  out: {dtype: f32, shape: [6, 500, 64], digest: "5f68feb03cee3a85"}
tasks:
  - {launch: attention, stream: 0, blocks: 32, start: 0, end: 27017}
lines:
  - {file: kernel.c, line: 39, instruction: TSTORE, count: 384, cycles: 192231, stall_cycles: 896457}
  - {file: kernel.c, line: 47, instruction: TLOAD, count: 480, cycles: 311402, stall_cycles: 817873}
  - {file: kernel.c, line: 83, instruction: TEXTRACT, count: 192, cycles: 23479, stall_cycles: 326357}
  - {file: kernel.c, line: 84, instruction: TEXTRACT, count: 192, cycles: 17760, stall_cycles: 0}
  - {file: kernel.c, line: 89, instruction: TMATMUL, count: 192, cycles: 53952, stall_cycles: 313379}
  - {file: kernel.c, line: 106, instruction: TLOAD, count: 24, cycles: 16432, stall_cycles: 96}
  - {file: kernel.c, line: 107, instruction: TLOAD, count: 96, cycles: 42932, stall_cycles: 10404}
  - {file: kernel.c, line: 114, instruction: TLOAD, count: 96, cycles: 43410, stall_cycles: 22368}
  - {file: kernel.c, line: 150, instruction: TMULS, count: 192, cycles: 48600, stall_cycles: 158461}
  - {file: kernel.c, line: 153, instruction: TROWMAX, count: 192, cycles: 97824, stall_cycles: 9024}
  - {file: kernel.c, line: 155, instruction: TMAX, count: 192, cycles: 12864, stall_cycles: 13248}
  - {file: kernel.c, line: 157, instruction: TSUB, count: 192, cycles: 12864, stall_cycles: 9024}
  - {file: kernel.c, line: 158, instruction: TROWEXPANDSUB, count: 192, cycles: 48600, stall_cycles: 0}
  - {file: kernel.c, line: 160, instruction: TMOV, count: 192, cycles: 12864, stall_cycles: 9024}
  - {file: kernel.c, line: 161, instruction: TEXP, count: 192, cycles: 14976, stall_cycles: 0}
  - {file: kernel.c, line: 162, instruction: TEXP, count: 192, cycles: 68712, stall_cycles: 0}
  - {file: kernel.c, line: 166, instruction: TCVT, count: 192, cycles: 48600, stall_cycles: 12480}
  - {file: kernel.c, line: 171, instruction: TROWSUM, count: 192, cycles: 97824, stall_cycles: 0}
  - {file: kernel.c, line: 174, instruction: TFUSEDMULADD, count: 192, cycles: 12864, stall_cycles: 13248}
  - {file: kernel.c, line: 186, instruction: TMOV, count: 48, cycles: 20400, stall_cycles: 2338}
  - {file: kernel.c, line: 188, instruction: TROWEXPANDMUL, count: 144, cycles: 61200, stall_cycles: 94524}
  - {file: kernel.c, line: 190, instruction: TADD, count: 144, cycles: 61200, stall_cycles: 6768}
  - {file: kernel.c, line: 206, instruction: TEXPANDS, count: 48, cycles: 3216, stall_cycles: 0}
  - {file: kernel.c, line: 207, instruction: TEXPANDS, count: 48, cycles: 3216, stall_cycles: 0}
  - {file: kernel.c, line: 215, instruction: TROWEXPANDDIV, count: 48, cycles: 20976, stall_cycles: 2256}
  - {file: kernel.c, line: 218, instruction: TSTORE, count: 48, cycles: 20232, stall_cycles: 190221}
