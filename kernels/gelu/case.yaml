# The tails of the input reach where GELU is nearly 0, and nearly x.
source: kernel.c
blocks: all
reference: gelu_reference
trace: ../../traces/gelu
defines: {ROWS: 512, COLS: 3072}
args:
  x: {dtype: f32, shape: [ROWS, COLS], fill: {normal: [0, 3]}}
  out: {dtype: f32, shape: [ROWS, COLS], tolerance: {abs: 1e-7, rel: 1e-5}}
