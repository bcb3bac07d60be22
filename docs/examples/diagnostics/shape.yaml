source: shape.c
defines: {MENDED: 0}
expect: shape
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
