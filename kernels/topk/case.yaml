# The 1,000 least of 100,000, with many ties. `work` has twice the rows and columns of x.
source: kernel.c
blocks: all
reference: topk_reference
trace: ../../traces/topk
args:
  x: {dtype: f32, shape: [1, 100000], fill: {integers: [-20000, 20000]}}
  work: {dtype: f32, shape: [2, 200000]}
  values: {dtype: f32, shape: [1, 1000]}
  indices: {dtype: i64, shape: [1, 1000]}
  ascending: true
