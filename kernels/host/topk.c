#include "launching.h"

PTO_DECLARE_KERNEL(topk, (pto_tensor, values), (pto_tensor, indices), (pto_tensor, x),
                   (pto_tensor, work), (bool, ascending));

/* Columns are i32 on the device, up to the end of the last chunk. */
enum { LONGEST_ROW = INT32_MAX - 2048 };

#define REQUIRE_CHOICE(n, k, order) \
    REQUIRE((k) >= 1 && (k) <= (n) && (n) <= LONGEST_ROW && (unsigned)(order) <= PTO_DESCENDING, \
            "1 <= k <= n < 2^31 - 2048, and PTO_ASCENDING or PTO_DESCENDING")

aclError pto_topk_rows(const float *data, int64_t rows, int64_t n, int64_t k, pto_order order,
                       float *values, int64_t *indices, aclrtStream stream)
{
    REQUIRE_CHOICE(n, k, order);
    REQUIRE(SIZES_FIT(1, rows, n), "from 1 to 2^31 - 1 rows");
    void *work = NULL;
    aclError error =
        aclrtMalloc(&work, (size_t)(4 * rows * n) * sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST);
    if (error)
        return error;
    error = PTO_LAUNCH(topk, vector_cores(), stream, PTO_TENSOR(values, PTO_F32, rows, k),
                       PTO_TENSOR(indices, PTO_I64, rows, k), PTO_TENSOR(data, PTO_F32, rows, n),
                       PTO_TENSOR(work, PTO_F32, 2 * rows, 2 * n), order == PTO_ASCENDING);
    return finish_with_workspace(error, work, stream);
}

aclError pto_topk(const float *data, int64_t n, int64_t k, pto_order order, float *values,
                  int64_t *indices, aclrtStream stream)
{
    REQUIRE_CHOICE(n, k, order);
    return pto_topk_rows(data, 1, n, k, order, values, indices, stream);
}

aclError pto_topk_host(const float *data, int64_t n, int64_t k, pto_order order, float *values,
                       int64_t *indices, aclrtStream stream)
{
    REQUIRE_CHOICE(n, k, order);
    size_t data_bytes = (size_t)n * sizeof *data, value_bytes = (size_t)k * sizeof *values;
    size_t index_bytes = (size_t)k * sizeof *indices;
    void *room = NULL;
    aclError error =
        aclrtMalloc(&room, index_bytes + value_bytes + data_bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    if (error)
        return error;

    int64_t *its_indices = room;
    float *its_values = (float *)(its_indices + k), *its_data = its_values + k;
    error = aclrtMemcpy(its_data, data_bytes, data, data_bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    if (!error)
        error = pto_topk(its_data, n, k, order, its_values, its_indices, stream);
    if (!error)
        error =
            aclrtMemcpy(values, value_bytes, its_values, value_bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    if (!error)
        error =
            aclrtMemcpy(indices, index_bytes, its_indices, index_bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    return finish_with_workspace(error, room, stream);
}
