# Every query sees every key. `work` has a row for each block.
source: kernel.c
blocks: all
reference: attention_reference
trace: ../../traces/attention
defines: {HEADS: 6, LENGTH: 500, WIDTH: 64}
args:
  q: {dtype: f16, shape: [HEADS, LENGTH, WIDTH], fill: normal}
  k: {dtype: f16, shape: [HEADS, LENGTH, WIDTH], fill: normal}
  v: {dtype: f16, shape: [HEADS, LENGTH, WIDTH], fill: normal}
  work: {dtype: u8, shape: [32, 655360]}
  out: {dtype: f32, shape: [HEADS, LENGTH, WIDTH], tolerance: {abs: 2e-3}}
  heads: HEADS
  scale: 0.125
  causal: false
