/* The references of kernels/, under names that one program can hold. */
#ifndef TESTS_KERNELS_REFERENCES_H
#define TESTS_KERNELS_REFERENCES_H

#include <ptosim/reference.h>

typedef void reference_function(const pto_case *c);

reference_function add_reference, power_reference, gelu_reference, softmax_reference;
reference_function rms_reference, layer_reference, min_reference, max_reference;
reference_function transpose_reference, embedding_reference, topk_reference;
reference_function gemm_reference, batched_reference, conv2d_reference, attention_reference;

#endif
