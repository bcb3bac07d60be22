# The 50 greatest of each row. `work` has twice the rows and columns of x.
source: kernel.c
blocks: all
reference: topk_reference
trace: ../../traces/topk_rows
args:
  x: {dtype: f32, shape: [300, 1000], fill: normal}
  work: {dtype: f32, shape: [600, 2000]}
  values: {dtype: f32, shape: [300, 50]}
  indices: {dtype: i64, shape: [300, 50]}
  ascending: false
