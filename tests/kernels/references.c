#include "tests/kernels/references.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "kernels/add/reference.c"
#include "kernels/arg/reference.c"
#include "kernels/attention/reference.c"
#include "kernels/conv2d/reference.c"
#include "kernels/embedding/reference.c"
#include "kernels/gelu/reference.c"
#include "kernels/gemm/reference.c"
#include "kernels/norm/reference.c"
#include "kernels/power/reference.c"
#include "kernels/softmax/reference.c"
#include "kernels/topk/reference.c"
#include "kernels/transpose/reference.c"
/* NOLINTEND(bugprone-suspicious-include) */
