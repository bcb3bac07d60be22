# Ragged along both sides.
source: kernel.c
blocks: all
reference: transpose_reference
trace: ../../traces/transpose
defines: {ROWS: 1000, COLS: 1500}
args:
  x: {dtype: f16, shape: [ROWS, COLS], fill: normal}
  out: {dtype: f16, shape: [COLS, ROWS]}
