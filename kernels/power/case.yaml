# Positive bases to powers of either sign.
source: kernel.c
blocks: all
reference: power_reference
trace: ../../traces/power
defines: {N: 300001}
args:
  base: {dtype: f32, shape: [N], fill: {uniform: [0.01, 20]}}
  exponent: {dtype: f32, shape: [N], fill: {uniform: [-4, 4]}}
  out: {dtype: f32, shape: [N], tolerance: {ulp: 1}}
