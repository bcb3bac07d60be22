source: undefined.c
defines: {MENDED: 0}
expect: undefined
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
