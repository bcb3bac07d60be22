source: kernel.c
kernel: shift
device: device.yaml
blocks: ROWS
defines: {ROWS: 2}
args:
  x: {dtype: i32, shape: [ROWS, 8], fill: {iota: [0, 1]}}
  between: {dtype: i32, shape: [ROWS, 8]}
  out: {dtype: i32, shape: [ROWS, 8], golden: out.npy, tolerance: {abs: 0}}
launches:
  - {args: {out: between, by: 100}, name: first}
  - {args: {x: between, by: -1}, stream: side, after: first}
