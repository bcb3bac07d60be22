# A ptosim trace. `ptosim diff` compares two.
version: 1
device: a2a3
kernel: attention
cycles: 21341
instructions: 2844
pipes:
  S: {busy: 0.013}
  V: {busy: 0.358}
  MTE2: {busy: 0.133}
  MTE3: {busy: 0.037}
  M: {busy: 0.065}
  MTE1: {busy: 0.058}
  FIX: {busy: 0.104}
outputs:
  work: {dtype: u8, shape: [32, 655360], digest: "decdf3fde8c68b53"}
  out: {dtype: f32, shape: [6, 500, 64], digest: "3f2e968a28bf9d87"}
tasks:
  - {launch: attention, stream: 0, blocks: 24, start: 0, end: 37473}
lines:
  - {file: kernel.c, line: 39, instruction: TSTORE, count: 240, cycles: 93994, stall_cycles: 453035}
  - {file: kernel.c, line: 47, instruction: TLOAD, count: 300, cycles: 140122, stall_cycles: 1053204}
  - {file: kernel.c, line: 83, instruction: TEXTRACT, count: 120, cycles: 14383, stall_cycles: 70721}
  - {file: kernel.c, line: 84, instruction: TEXTRACT, count: 120, cycles: 18576, stall_cycles: 0}
  - {file: kernel.c, line: 89, instruction: TMATMUL, count: 120, cycles: 33480, stall_cycles: 90426}
  - {file: kernel.c, line: 106, instruction: TLOAD, count: 24, cycles: 18869, stall_cycles: 168}
  - {file: kernel.c, line: 107, instruction: TLOAD, count: 60, cycles: 35390, stall_cycles: 8514}
  - {file: kernel.c, line: 114, instruction: TLOAD, count: 60, cycles: 32258, stall_cycles: 12488}
  - {file: kernel.c, line: 133, instruction: TTRI, count: 48, cycles: 150000, stall_cycles: 1344}
  - {file: kernel.c, line: 135, instruction: TAXPY, count: 48, cycles: 13344, stall_cycles: 1056}
  - {file: kernel.c, line: 150, instruction: TMULS, count: 120, cycles: 18144, stall_cycles: 53431}
  - {file: kernel.c, line: 153, instruction: TROWMAX, count: 120, cycles: 34656, stall_cycles: 3360}
  - {file: kernel.c, line: 155, instruction: TMAX, count: 120, cycles: 3000, stall_cycles: 3060}
  - {file: kernel.c, line: 157, instruction: TSUB, count: 120, cycles: 3000, stall_cycles: 2640}
  - {file: kernel.c, line: 158, instruction: TROWEXPANDSUB, count: 120, cycles: 21000, stall_cycles: 0}
  - {file: kernel.c, line: 160, instruction: TMOV, count: 120, cycles: 3000, stall_cycles: 2640}
  - {file: kernel.c, line: 161, instruction: TEXP, count: 120, cycles: 4080, stall_cycles: 0}
  - {file: kernel.c, line: 162, instruction: TEXP, count: 120, cycles: 33288, stall_cycles: 0}
  - {file: kernel.c, line: 166, instruction: TCVT, count: 120, cycles: 17424, stall_cycles: 4920}
  - {file: kernel.c, line: 171, instruction: TROWSUM, count: 120, cycles: 34656, stall_cycles: 0}
  - {file: kernel.c, line: 174, instruction: TFUSEDMULADD, count: 120, cycles: 3720, stall_cycles: 3060}
  - {file: kernel.c, line: 186, instruction: TMOV, count: 48, cycles: 4056, stall_cycles: 16422}
  - {file: kernel.c, line: 188, instruction: TROWEXPANDMUL, count: 72, cycles: 8550, stall_cycles: 16879}
  - {file: kernel.c, line: 190, instruction: TADD, count: 72, cycles: 10368, stall_cycles: 2016}
  - {file: kernel.c, line: 206, instruction: TEXPANDS, count: 48, cycles: 1200, stall_cycles: 0}
  - {file: kernel.c, line: 207, instruction: TEXPANDS, count: 48, cycles: 1200, stall_cycles: 0}
  - {file: kernel.c, line: 215, instruction: TROWEXPANDDIV, count: 48, cycles: 14970, stall_cycles: 1056}
  - {file: kernel.c, line: 218, instruction: TSTORE, count: 48, cycles: 16130, stall_cycles: 46152}
