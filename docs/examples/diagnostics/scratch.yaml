source: scratch.c
defines: {MENDED: 0}
expect: scratch
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
