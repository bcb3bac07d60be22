/* Top-k as host programs call it: from plain host memory, and from managed memory. */
#include "tests/kernels/references.h"
#include "tests/kernels/trial.h"

#include <ptosim/ptosim.h>

static void try_host_memory(void)
{
    enum { N = 100000, K = 1000 };
    static float values[K];
    static int64_t indices[K];
    g_autofree float *data = g_memdup2(input("x", PTO_F32, SHAPE(N), -1, 1), N * sizeof(float));
    number("ascending", true);
    aclError error = pto_topk_host(data, N, K, PTO_ASCENDING, values, indices, NULL);
    memcpy(output("values", PTO_F32, SHAPE(K)), values, sizeof values);
    memcpy(output("indices", PTO_I64, SHAPE(K)), indices, sizeof indices);
    judge(error, topk_reference, 0, 0);
}

TEST(the_least_thousand_of_a_hundred_thousand_in_host_memory)
{
    on_both_chips(1, try_host_memory);
}

static double time_on_managed_memory(bool prefetched)
{
    enum { N = 1000000, K = 100 };
    const aclrtMemManagedLocation device = {.type = ACL_MEM_LOCATIONTYPE_DEVICE, .id = 0};
    float *data = input("x", PTO_F32, SHAPE(N), -1, 1);
    number("ascending", false);
    assert_int_equal(
        aclrtMemManagedAdvise(data, N * sizeof *data, ACL_MEM_ADVISE_SET_READ_MOSTLY, device),
        ACL_SUCCESS);
    if (prefetched)
        assert_int_equal(aclrtMemManagedPrefetchAsync(data, N * sizeof *data, device, 0, NULL),
                         ACL_SUCCESS);
    assert_int_equal(aclrtSynchronizeStream(NULL), ACL_SUCCESS);

    double start_us = pto_elapsed_us();
    judge(pto_topk(data, N, K, PTO_DESCENDING, output("values", PTO_F32, SHAPE(K)),
                   output("indices", PTO_I64, SHAPE(K)), NULL),
          topk_reference, 0, 0);
    return pto_elapsed_us() - start_us;
}

static void try_managed_memory(void)
{
    double cold_us = time_on_managed_memory(false), prefetched_us = time_on_managed_memory(true);
    print_message("%.1f us after a prefetch, %.1f us without\n", prefetched_us, cold_us);
    assert_true(prefetched_us < cold_us);
}

TEST(the_greatest_hundred_of_a_million_are_found_sooner_after_a_prefetch)
{
    on_both_chips(1, try_managed_memory);
}
