source: cache.c
blocks: 2
defines: {MENDED: 0}
expect: cache
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
