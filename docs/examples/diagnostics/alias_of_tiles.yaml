source: alias_of_tiles.c
defines: {MENDED: 0}
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
