source: scale.c
blocks: 4
args:
  x: {dtype: f32, shape: [256, 64], fill: {uniform: [-1, 1], seed: 7}}
  out: {dtype: f32, shape: [256, 64]}
  factor: 0.5
