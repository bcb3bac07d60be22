# A 3x3 filter from 64 channels to 64, on four images of 28x28.
source: kernel.c
blocks: all
reference: conv2d_reference
trace: ../../traces/conv2d
args:
  x: {dtype: f16, shape: [4, 4, 28, 28, 16], fill: {uniform: [-1, 1]}}
  weights: {dtype: f16, shape: [4, 3, 3, 16, 64], fill: {uniform: [-1, 1]}}
  out: {dtype: f32, shape: [4, 28, 28, 64], tolerance: {abs: 1e-3}}
  height: 28
  width: 28
  filter: 3
  stride: 1
  padding: 1
