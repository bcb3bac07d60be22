# Memory bandwidth bounds this one.
source: kernel.c
blocks: all
reference: add_reference
trace: ../../traces/add
defines: {N: 4194304}
args:
  x: {dtype: f32, shape: [N], fill: {uniform: [-1, 1]}}
  y: {dtype: f32, shape: [N], fill: {uniform: [-1, 1]}}
  out: {dtype: f32, shape: [N], tolerance: {ulp: 0}}
