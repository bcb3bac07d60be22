source: alignment.c
defines: {MENDED: 0}
expect: alignment
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
