source: host.c
defines: {MENDED: 0}
expect: host
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
