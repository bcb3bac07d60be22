# Rows that are longer than a tile, and far from centred.
source: kernel.c
kernel: layer_norm
blocks: all
reference: layer_reference
trace: ../../traces/layer_norm
defines: {ROWS: 200, COLS: 5000}
args:
  x: {dtype: f32, shape: [ROWS, COLS], fill: {normal: [10, 2]}}
  gain: {dtype: f32, shape: [COLS], fill: {uniform: [-1, 1]}}
  bias: {dtype: f32, shape: [COLS], fill: {uniform: [-1, 1]}}
  out: {dtype: f32, shape: [ROWS, COLS], tolerance: {abs: 1e-5, rel: 1e-5}}
  epsilon: 1e-5
