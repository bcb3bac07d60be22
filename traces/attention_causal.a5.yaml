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
  - {file: kernel.c, line: 65, instruction: TEXTRACT, count: 120, cycles: 14623, stall_cycles: 227697}
  - {file: kernel.c, line: 66, instruction: TEXTRACT, count: 120, cycles: 11208, stall_cycles: 0}
  - {file: kernel.c, line: 71, instruction: TMATMUL, count: 120, cycles: 33720, stall_cycles: 222208}
  - {file: kernel.c, line: 75, instruction: TPUSH, count: 120, cycles: 58971, stall_cycles: 215125}
  - {file: kernel.c, line: 88, instruction: TLOAD, count: 24, cycles: 16432, stall_cycles: 96}
  - {file: kernel.c, line: 89, instruction: TLOAD, count: 60, cycles: 29790, stall_cycles: 7056}
  - {file: kernel.c, line: 96, instruction: TLOAD, count: 60, cycles: 26784, stall_cycles: 11766}
  - {file: kernel.c, line: 97, instruction: TPOP, count: 60, cycles: 30685, stall_cycles: 168161}
  - {file: kernel.c, line: 115, instruction: TTRI, count: 48, cycles: 23760, stall_cycles: 2256}
  - {file: kernel.c, line: 117, instruction: TAXPY, count: 48, cycles: 16488, stall_cycles: 2256}
  - {file: kernel.c, line: 129, instruction: TPOP, count: 120, cycles: 66192, stall_cycles: 180429}
  - {file: kernel.c, line: 132, instruction: TMULS, count: 120, cycles: 24264, stall_cycles: 138743}
  - {file: kernel.c, line: 135, instruction: TROWMAX, count: 120, cycles: 60384, stall_cycles: 5640}
  - {file: kernel.c, line: 137, instruction: TMAX, count: 120, cycles: 8040, stall_cycles: 8280}
  - {file: kernel.c, line: 139, instruction: TSUB, count: 120, cycles: 8040, stall_cycles: 5640}
  - {file: kernel.c, line: 140, instruction: TROWEXPANDSUB, count: 120, cycles: 24264, stall_cycles: 0}
  - {file: kernel.c, line: 142, instruction: TMOV, count: 120, cycles: 8040, stall_cycles: 5640}
  - {file: kernel.c, line: 143, instruction: TEXP, count: 120, cycles: 9360, stall_cycles: 0}
  - {file: kernel.c, line: 144, instruction: TEXP, count: 120, cycles: 38976, stall_cycles: 0}
  - {file: kernel.c, line: 148, instruction: TCVT, count: 120, cycles: 24264, stall_cycles: 7800}
  - {file: kernel.c, line: 150, instruction: TPUSH, count: 120, cycles: 54159, stall_cycles: 408320}
  - {file: kernel.c, line: 153, instruction: TROWSUM, count: 120, cycles: 60384, stall_cycles: 0}
  - {file: kernel.c, line: 156, instruction: TFUSEDMULADD, count: 120, cycles: 8040, stall_cycles: 8280}
  - {file: kernel.c, line: 164, instruction: TPOP, count: 120, cycles: 84055, stall_cycles: 264976}
  - {file: kernel.c, line: 168, instruction: TMOV, count: 48, cycles: 20400, stall_cycles: 27723}
  - {file: kernel.c, line: 170, instruction: TROWEXPANDMUL, count: 72, cycles: 29952, stall_cycles: 68430}
  - {file: kernel.c, line: 172, instruction: TADD, count: 72, cycles: 29952, stall_cycles: 3384}
  - {file: kernel.c, line: 188, instruction: TEXPANDS, count: 48, cycles: 3216, stall_cycles: 0}
  - {file: kernel.c, line: 189, instruction: TEXPANDS, count: 48, cycles: 3216, stall_cycles: 0}
  - {file: kernel.c, line: 197, instruction: TROWEXPANDDIV, count: 48, cycles: 20976, stall_cycles: 2256}
  - {file: kernel.c, line: 200, instruction: TSTORE, count: 48, cycles: 20232, stall_cycles: 182649}
