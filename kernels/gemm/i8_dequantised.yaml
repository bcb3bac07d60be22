# Six batches share one b. The fixpipe scales the i32 sums into f16.
source: kernel.c
kernel: gemm_batched
blocks: all
reference: batched_reference
trace: ../../traces/gemm_i8_dequantised
args:
  a: {dtype: i8, shape: [6, 256, 520], fill: {integers: [-128, 127]}}
  b: {dtype: i8, shape: [520, 300], fill: {integers: [-128, 127]}}
  c: {dtype: f16, shape: [6, 256, 300], tolerance: {ulp: 1}}
  m: 256
  batches: 6
  a_stride: 133120
  b_stride: 0
  c_stride: 76800
  scale: 0.0029296875
