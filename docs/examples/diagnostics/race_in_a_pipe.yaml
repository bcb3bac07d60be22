source: race_in_a_pipe.c
defines: {MENDED: 0}
expect: race
args:
  x: {dtype: f32, shape: [16, 64], fill: 1}
