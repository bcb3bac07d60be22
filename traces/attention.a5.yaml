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
  - {file: kernel.c, line: 65, instruction: TEXTRACT, count: 192, cycles: 23479, stall_cycles: 326357}
  - {file: kernel.c, line: 66, instruction: TEXTRACT, count: 192, cycles: 17760, stall_cycles: 0}
  - {file: kernel.c, line: 71, instruction: TMATMUL, count: 192, cycles: 53952, stall_cycles: 313379}
  - {file: kernel.c, line: 75, instruction: TPUSH, count: 192, cycles: 94683, stall_cycles: 297800}
  - {file: kernel.c, line: 88, instruction: TLOAD, count: 24, cycles: 16432, stall_cycles: 96}
  - {file: kernel.c, line: 89, instruction: TLOAD, count: 96, cycles: 42932, stall_cycles: 10404}
  - {file: kernel.c, line: 96, instruction: TLOAD, count: 96, cycles: 43410, stall_cycles: 22368}
  - {file: kernel.c, line: 97, instruction: TPOP, count: 96, cycles: 56066, stall_cycles: 233583}
  - {file: kernel.c, line: 129, instruction: TPOP, count: 192, cycles: 119449, stall_cycles: 234380}
  - {file: kernel.c, line: 132, instruction: TMULS, count: 192, cycles: 48600, stall_cycles: 158461}
  - {file: kernel.c, line: 135, instruction: TROWMAX, count: 192, cycles: 97824, stall_cycles: 9024}
  - {file: kernel.c, line: 137, instruction: TMAX, count: 192, cycles: 12864, stall_cycles: 13248}
  - {file: kernel.c, line: 139, instruction: TSUB, count: 192, cycles: 12864, stall_cycles: 9024}
  - {file: kernel.c, line: 140, instruction: TROWEXPANDSUB, count: 192, cycles: 48600, stall_cycles: 0}
  - {file: kernel.c, line: 142, instruction: TMOV, count: 192, cycles: 12864, stall_cycles: 9024}
  - {file: kernel.c, line: 143, instruction: TEXP, count: 192, cycles: 14976, stall_cycles: 0}
  - {file: kernel.c, line: 144, instruction: TEXP, count: 192, cycles: 68712, stall_cycles: 0}
  - {file: kernel.c, line: 148, instruction: TCVT, count: 192, cycles: 48600, stall_cycles: 12480}
  - {file: kernel.c, line: 150, instruction: TPUSH, count: 192, cycles: 97548, stall_cycles: 598657}
  - {file: kernel.c, line: 153, instruction: TROWSUM, count: 192, cycles: 97824, stall_cycles: 0}
  - {file: kernel.c, line: 156, instruction: TFUSEDMULADD, count: 192, cycles: 12864, stall_cycles: 13248}
  - {file: kernel.c, line: 164, instruction: TPOP, count: 192, cycles: 135888, stall_cycles: 349910}
  - {file: kernel.c, line: 168, instruction: TMOV, count: 48, cycles: 20400, stall_cycles: 2338}
  - {file: kernel.c, line: 170, instruction: TROWEXPANDMUL, count: 144, cycles: 61200, stall_cycles: 94524}
  - {file: kernel.c, line: 172, instruction: TADD, count: 144, cycles: 61200, stall_cycles: 6768}
  - {file: kernel.c, line: 188, instruction: TEXPANDS, count: 48, cycles: 3216, stall_cycles: 0}
  - {file: kernel.c, line: 189, instruction: TEXPANDS, count: 48, cycles: 3216, stall_cycles: 0}
  - {file: kernel.c, line: 197, instruction: TROWEXPANDDIV, count: 48, cycles: 20976, stall_cycles: 2256}
  - {file: kernel.c, line: 200, instruction: TSTORE, count: 48, cycles: 20232, stall_cycles: 190221}
