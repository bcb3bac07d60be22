source: alias.c
defines: {MENDED: 0}
expect: alias
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
