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
  - {file: kernel.c, line: 65, instruction: TEXTRACT, count: 192, cycles: 23095, stall_cycles: 100321}
  - {file: kernel.c, line: 66, instruction: TEXTRACT, count: 192, cycles: 29376, stall_cycles: 0}
  - {file: kernel.c, line: 71, instruction: TMATMUL, count: 192, cycles: 53568, stall_cycles: 130230}
  - {file: kernel.c, line: 75, instruction: TPUSH, count: 192, cycles: 99612, stall_cycles: 148412}
  - {file: kernel.c, line: 88, instruction: TLOAD, count: 24, cycles: 18869, stall_cycles: 168}
  - {file: kernel.c, line: 89, instruction: TLOAD, count: 96, cycles: 51643, stall_cycles: 12354}
  - {file: kernel.c, line: 96, instruction: TLOAD, count: 96, cycles: 55222, stall_cycles: 24383}
  - {file: kernel.c, line: 97, instruction: TPOP, count: 96, cycles: 56117, stall_cycles: 321699}
  - {file: kernel.c, line: 129, instruction: TPOP, count: 192, cycles: 91800, stall_cycles: 289963}
  - {file: kernel.c, line: 132, instruction: TMULS, count: 192, cycles: 29376, stall_cycles: 79904}
  - {file: kernel.c, line: 135, instruction: TROWMAX, count: 192, cycles: 65832, stall_cycles: 5376}
  - {file: kernel.c, line: 137, instruction: TMAX, count: 192, cycles: 4800, stall_cycles: 5148}
  - {file: kernel.c, line: 139, instruction: TSUB, count: 192, cycles: 4800, stall_cycles: 4224}
  - {file: kernel.c, line: 140, instruction: TROWEXPANDSUB, count: 192, cycles: 33960, stall_cycles: 0}
  - {file: kernel.c, line: 142, instruction: TMOV, count: 192, cycles: 4800, stall_cycles: 4224}
  - {file: kernel.c, line: 143, instruction: TEXP, count: 192, cycles: 6528, stall_cycles: 0}
  - {file: kernel.c, line: 144, instruction: TEXP, count: 192, cycles: 53952, stall_cycles: 0}
  - {file: kernel.c, line: 148, instruction: TCVT, count: 192, cycles: 28224, stall_cycles: 7872}
  - {file: kernel.c, line: 150, instruction: TPUSH, count: 192, cycles: 72478, stall_cycles: 309513}
  - {file: kernel.c, line: 153, instruction: TROWSUM, count: 192, cycles: 65832, stall_cycles: 0}
  - {file: kernel.c, line: 156, instruction: TFUSEDMULADD, count: 192, cycles: 5952, stall_cycles: 5148}
  - {file: kernel.c, line: 164, instruction: TPOP, count: 192, cycles: 97392, stall_cycles: 517859}
  - {file: kernel.c, line: 168, instruction: TMOV, count: 48, cycles: 4056, stall_cycles: 24139}
  - {file: kernel.c, line: 170, instruction: TROWEXPANDMUL, count: 144, cycles: 17334, stall_cycles: 52551}
  - {file: kernel.c, line: 172, instruction: TADD, count: 144, cycles: 21168, stall_cycles: 4032}
  - {file: kernel.c, line: 188, instruction: TEXPANDS, count: 48, cycles: 1200, stall_cycles: 0}
  - {file: kernel.c, line: 189, instruction: TEXPANDS, count: 48, cycles: 1200, stall_cycles: 0}
  - {file: kernel.c, line: 197, instruction: TROWEXPANDDIV, count: 48, cycles: 14970, stall_cycles: 1056}
  - {file: kernel.c, line: 200, instruction: TSTORE, count: 48, cycles: 16130, stall_cycles: 48180}
