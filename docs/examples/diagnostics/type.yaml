source: type.c
defines: {MENDED: 0}
expect: type
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
