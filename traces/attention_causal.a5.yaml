# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a5
kernel: attention
cycles: 19408
instructions: 2844
pipes:
  S: {busy: 0.011}
  V: {busy: 0.317}
  MTE2: {busy: 0.124}
  MTE3: {busy: 0.040}
  M: {busy: 0.054}
  MTE1: {busy: 0.036}
  FIX: {busy: 0.094}
outputs:
  work: {dtype: u8, shape: [32, 655360], digest: "decdf3fde8c68b53"}
  out: {dtype: f32, shape: [6, 500, 64], digest: "fc1af322da2aaf96"}
tasks:
  - {launch: attention, stream: 0, blocks: 32, start: 0, end: 27988}
lines:
  - {file: kernel.c, line: 39, instruction: TSTORE, count: 240, cycles: 113130, stall_cycles: 623445}
  - {file: kernel.c, line: 47, instruction: TLOAD, count: 300, cycles: 180932, stall_cycles: 613566}
  - {file: kernel.c, line: 83, instruction: TEXTRACT, count: 120, cycles: 14623, stall_cycles: 227697}
  - {file: kernel.c, line: 84, instruction: TEXTRACT, count: 120, cycles: 11208, stall_cycles: 0}
  - {file: kernel.c, line: 89, instruction: TMATMUL, count: 120, cycles: 33720, stall_cycles: 222208}
  - {file: kernel.c, line: 106, instruction: TLOAD, count: 24, cycles: 16432, stall_cycles: 96}
  - {file: kernel.c, line: 107, instruction: TLOAD, count: 60, cycles: 29790, stall_cycles: 7056}
  - {file: kernel.c, line: 114, instruction: TLOAD, count: 60, cycles: 26784, stall_cycles: 11766}
  - {file: kernel.c, line: 133, instruction: TTRI, count: 48, cycles: 23760, stall_cycles: 2256}
  - {file: kernel.c, line: 135, instruction: TAXPY, count: 48, cycles: 16488, stall_cycles: 2256}
  - {file: kernel.c, line: 150, instruction: TMULS, count: 120, cycles: 24264, stall_cycles: 138743}
  - {file: kernel.c, line: 153, instruction: TROWMAX, count: 120, cycles: 60384, stall_cycles: 5640}
  - {file: kernel.c, line: 155, instruction: TMAX, count: 120, cycles: 8040, stall_cycles: 8280}
  - {file: kernel.c, line: 157, instruction: TSUB, count: 120, cycles: 8040, stall_cycles: 5640}
  - {file: kernel.c, line: 158, instruction: TROWEXPANDSUB, count: 120, cycles: 24264, stall_cycles: 0}
  - {file: kernel.c, line: 160, instruction: TMOV, count: 120, cycles: 8040, stall_cycles: 5640}
  - {file: kernel.c, line: 161, instruction: TEXP, count: 120, cycles: 9360, stall_cycles: 0}
  - {file: kernel.c, line: 162, instruction: TEXP, count: 120, cycles: 38976, stall_cycles: 0}
  - {file: kernel.c, line: 166, instruction: TCVT, count: 120, cycles: 24264, stall_cycles: 7800}
  - {file: kernel.c, line: 171, instruction: TROWSUM, count: 120, cycles: 60384, stall_cycles: 0}
  - {file: kernel.c, line: 174, instruction: TFUSEDMULADD, count: 120, cycles: 8040, stall_cycles: 8280}
  - {file: kernel.c, line: 186, instruction: TMOV, count: 48, cycles: 20400, stall_cycles: 27723}
  - {file: kernel.c, line: 188, instruction: TROWEXPANDMUL, count: 72, cycles: 29952, stall_cycles: 68430}
  - {file: kernel.c, line: 190, instruction: TADD, count: 72, cycles: 29952, stall_cycles: 3384}
  - {file: kernel.c, line: 206, instruction: TEXPANDS, count: 48, cycles: 3216, stall_cycles: 0}
  - {file: kernel.c, line: 207, instruction: TEXPANDS, count: 48, cycles: 3216, stall_cycles: 0}
  - {file: kernel.c, line: 215, instruction: TROWEXPANDDIV, count: 48, cycles: 20976, stall_cycles: 2256}
  - {file: kernel.c, line: 218, instruction: TSTORE, count: 48, cycles: 20232, stall_cycles: 182649}
