source: capacity.c
defines: {MENDED: 0}
expect: capacity
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
