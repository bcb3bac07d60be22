# 2,000 tokens from a vocabulary of 8,000.
source: kernel.c
blocks: all
reference: embedding_reference
trace: ../../traces/embedding
defines: {TOKENS: 2000, WIDTH: 768}
args:
  table: {dtype: f16, shape: [8000, WIDTH], fill: normal}
  ids: {dtype: i32, shape: [TOKENS], fill: {integers: [0, 7999]}}
  out: {dtype: f16, shape: [TOKENS, WIDTH]}
