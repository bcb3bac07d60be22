source: bounds.c
defines: {MENDED: 0}
expect: bounds
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
