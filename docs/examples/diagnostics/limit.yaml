source: limit.c
defines: {MENDED: 0}
expect: limit
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
