source: deadlock.c
defines: {MENDED: 0}
expect: deadlock
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
