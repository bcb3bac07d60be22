# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: attention
cycles: 18076
instructions: 4296
pipes:
  S: {busy: 0.023}
  V: {busy: 0.396}
  MTE2: {busy: 0.263}
  MTE3: {busy: 0.068}
  M: {busy: 0.123}
  MTE1: {busy: 0.109}
  FIX: {busy: 0.227}
outputs:
  work: {dtype: u8, shape: [32, 655360], digest: "c7f156e433b52d61"}
  out: {dtype: f32, shape: [6, 500, 64], digest: "9a10607a8c089cca"}
tasks:
  - {launch: attention, stream: 0, blocks: 24, start: 0, end: 34208}
lines:
  - {file: kernel.c, line: 39, instruction: TSTORE, count: 384, cycles: 172090, stall_cycles: 457925}
  - {file: kernel.c, line: 47, instruction: TLOAD, count: 480, cycles: 245309, stall_cycles: 1129522}
  - {file: kernel.c, line: 83, instruction: TEXTRACT, count: 192, cycles: 23095, stall_cycles: 100321}
  - {file: kernel.c, line: 84, instruction: TEXTRACT, count: 192, cycles: 29376, stall_cycles: 0}
  - {file: kernel.c, line: 89, instruction: TMATMUL, count: 192, cycles: 53568, stall_cycles: 130230}
  - {file: kernel.c, line: 106, instruction: TLOAD, count: 24, cycles: 18869, stall_cycles: 168}
  - {file: kernel.c, line: 107, instruction: TLOAD, count: 96, cycles: 51643, stall_cycles: 12354}
  - {file: kernel.c, line: 114, instruction: TLOAD, count: 96, cycles: 55222, stall_cycles: 24383}
  - {file: kernel.c, line: 150, instruction: TMULS, count: 192, cycles: 29376, stall_cycles: 79904}
  - {file: kernel.c, line: 153, instruction: TROWMAX, count: 192, cycles: 65832, stall_cycles: 5376}
  - {file: kernel.c, line: 155, instruction: TMAX, count: 192, cycles: 4800, stall_cycles: 5148}
  - {file: kernel.c, line: 157, instruction: TSUB, count: 192, cycles: 4800, stall_cycles: 4224}
  - {file: kernel.c, line: 158, instruction: TROWEXPANDSUB, count: 192, cycles: 33960, stall_cycles: 0}
  - {file: kernel.c, line: 160, instruction: TMOV, count: 192, cycles: 4800, stall_cycles: 4224}
  - {file: kernel.c, line: 161, instruction: TEXP, count: 192, cycles: 6528, stall_cycles: 0}
  - {file: kernel.c, line: 162, instruction: TEXP, count: 192, cycles: 53952, stall_cycles: 0}
  - {file: kernel.c, line: 166, instruction: TCVT, count: 192, cycles: 28224, stall_cycles: 7872}
  - {file: kernel.c, line: 171, instruction: TROWSUM, count: 192, cycles: 65832, stall_cycles: 0}
  - {file: kernel.c, line: 174, instruction: TFUSEDMULADD, count: 192, cycles: 5952, stall_cycles: 5148}
  - {file: kernel.c, line: 186, instruction: TMOV, count: 48, cycles: 4056, stall_cycles: 24139}
  - {file: kernel.c, line: 188, instruction: TROWEXPANDMUL, count: 144, cycles: 17334, stall_cycles: 52551}
  - {file: kernel.c, line: 190, instruction: TADD, count: 144, cycles: 21168, stall_cycles: 4032}
  - {file: kernel.c, line: 206, instruction: TEXPANDS, count: 48, cycles: 1200, stall_cycles: 0}
  - {file: kernel.c, line: 207, instruction: TEXPANDS, count: 48, cycles: 1200, stall_cycles: 0}
  - {file: kernel.c, line: 215, instruction: TROWEXPANDDIV, count: 48, cycles: 14970, stall_cycles: 1056}
  - {file: kernel.c, line: 218, instruction: TSTORE, count: 48, cycles: 16130, stall_cycles: 48180}
