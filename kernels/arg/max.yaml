# Many short rows.
source: kernel.c
kernel: row_argmax
blocks: all
reference: max_reference
trace: ../../traces/row_argmax
defines: {ROWS: 10000, COLS: 100}
args:
  x: {dtype: f32, shape: [ROWS, COLS], fill: normal}
  values: {dtype: f32, shape: [ROWS]}
  indices: {dtype: i32, shape: [ROWS]}
