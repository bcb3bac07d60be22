source: race_of_blocks.c
blocks: 2
defines: {MENDED: 0}
expect: race
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
