# Try -D ROWS=7 -D COLS=50001 for rows that are longer than a tile.
source: kernel.c
blocks: all
reference: softmax_reference
trace: ../../traces/softmax
defines: {ROWS: 4096, COLS: 1024}
args:
  x: {dtype: f32, shape: [ROWS, COLS], fill: {uniform: [-8, 8]}}
  out: {dtype: f32, shape: [ROWS, COLS], tolerance: {rel: 1e-5}}
