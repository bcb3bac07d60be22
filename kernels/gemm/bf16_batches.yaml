# Twelve ragged products.
source: kernel.c
kernel: gemm_batched
blocks: all
reference: batched_reference
trace: ../../traces/gemm_bf16_batches
args:
  a: {dtype: bf16, shape: [12, 200, 300], fill: {uniform: [-1, 1]}}
  b: {dtype: bf16, shape: [12, 300, 100], fill: {uniform: [-1, 1]}}
  c: {dtype: f32, shape: [12, 200, 100], tolerance: {abs: 1e-3}}
  m: 200
  batches: 12
  a_stride: 60000
  b_stride: 30000
  c_stride: 20000
  scale: 1
