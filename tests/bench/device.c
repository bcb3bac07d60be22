#include "memory/dtype.h"
#include "sim/case/fill.h"
#include "tests/bench/bench.h"

const struct device *bench_device(const char *name)
{
    static GData *loaded;
    struct device *device = g_datalist_get_data(&loaded, name);
    if (device)
        return device;
    GError *error = NULL;
    device = device_load(name, (const char *const[]){"instructions.on_paper=true", NULL}, &error);
    if (!device)
        give_up("%s", error->message);
    g_datalist_set_data(&loaded, name, device);
    return device;
}

const char *fault_after(aclError queued)
{
    if (!queued && !aclrtSynchronizeDevice())
        return NULL;
    const struct diagnostic *error = diagnostics_first_error(&host_log()->diagnostics);
    return g_intern_string(error ? error->message : aclGetRecentErrMsg());
}

void wait_for(aclError queued)
{
    const char *fault = fault_after(queued);
    if (fault)
        give_up("%s", fault);
}

void *copy_to_device(const void *data, size_t bytes)
{
    void *copy = NULL;
    wait_for(aclrtMalloc(&copy, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    wait_for(aclrtMemcpy(copy, bytes, data, bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    return copy;
}

void *random_values(pto_dtype dtype, int64_t count, double low, double high, uint64_t seed)
{
    struct fill fill = {FILL_UNIFORM, number_of_real(low), number_of_real(high), seed};
    if (!dtype_is_float(dtype))
        fill = (struct fill){FILL_INTEGERS, number_of_integer((int64_t)low),
                             number_of_integer((int64_t)high), seed};
    void *values = g_malloc((gsize)dtype_bytes(dtype, count));
    fill_elements(&fill, dtype, values, count, 0);
    return values;
}
