source: crash.c
defines: {MENDED: 0}
expect: crash
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
