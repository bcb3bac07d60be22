source: flag.c
defines: {MENDED: 0}
expect: flag
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
