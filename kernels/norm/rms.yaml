# Rows that fit a tile.
source: kernel.c
kernel: rms_norm
blocks: all
reference: rms_reference
trace: ../../traces/rms_norm
defines: {ROWS: 1000, COLS: 1024}
args:
  x: {dtype: f32, shape: [ROWS, COLS], fill: normal}
  gain: {dtype: f32, shape: [COLS], fill: {uniform: [-1, 1]}}
  out: {dtype: f32, shape: [ROWS, COLS], tolerance: {abs: 1e-5, rel: 1e-5}}
  epsilon: 1e-6
