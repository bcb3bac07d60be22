# Rows of three tiles, with many ties.
source: kernel.c
kernel: row_argmin
blocks: all
reference: min_reference
trace: ../../traces/row_argmin
defines: {ROWS: 100, COLS: 20001}
args:
  x: {dtype: f32, shape: [ROWS, COLS], fill: {integers: [-5000, 5000]}}
  values: {dtype: f32, shape: [ROWS]}
  indices: {dtype: i32, shape: [ROWS]}
