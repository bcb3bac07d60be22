source: pipe.c
defines: {MENDED: 0}
expect: pipe
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
