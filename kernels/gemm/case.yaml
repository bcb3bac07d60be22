# To compare tilings: ptosim sweep case.yaml -D TILE_M=64,128 -D TILE_N=128,256
source: kernel.c
kernel: gemm
blocks: all
reference: gemm_reference
trace: ../../traces/gemm
defines: {M: 768, N: 1024, K: 512, TYPE: f16}
args:
  a: {dtype: TYPE, shape: [M, K], fill: {uniform: [-1, 1]}}
  b: {dtype: TYPE, shape: [K, N], fill: {uniform: [-1, 1]}}
  c: {dtype: f32, shape: [M, N], tolerance: {abs: 1e-3}}
