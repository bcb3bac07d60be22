#include "tests/host/runtime.h"

#include <math.h>

static aclError init_with(const char *variable, const char *value)
{
    stop_runtime();
    g_setenv(variable, value, true);
    aclError result = aclInit(NULL);
    g_unsetenv(variable);
    return result;
}

TEST(init_and_finalise_repeat_with_the_real_codes)
{
    stop_runtime();
    for (int round = 0; round < 3; round++) {
        assert_ok(aclInit(NULL));
        assert_int_equal(aclInit(NULL), 100002);
        assert_ok(aclrtSetDevice(0));
        assert_true(pto_elapsed_cycles() == 0);
        assert_ok(aclrtFree(new_device_memory(ROW_BYTES)));
        assert_ok(aclrtResetDevice(0));
        assert_int_equal(aclrtResetDevice(0), 507007);
        assert_ok(aclFinalize());
        assert_int_equal(aclFinalize(), 100037);
        assert_true(pto_elapsed_cycles() > 0);
        assert_no_diagnostics();
    }
}

TEST(finalise_by_reference_counts_down)
{
    uint64_t remaining;
    stop_runtime();
    assert_ok(aclInit(""));
    aclInit(NULL);
    assert_ok(aclFinalizeReference(&remaining));
    assert_int_equal(remaining, 1);
    assert_non_null(host_machine());
    assert_ok(aclFinalizeReference(&remaining));
    assert_int_equal(remaining, 0);
    assert_null(host_machine());
}

TEST(setting_the_device_needs_no_init)
{
    stop_runtime();
    assert_ok(aclrtSetDevice(0));
    assert_ok(aclrtFree(new_device_memory(ROW_BYTES)));
    assert_ok(aclInit(NULL));
}

TEST(the_environment_chooses_the_device)
{
    int64_t value;
    assert_ok(init_with("PTOSIM_DEVICE", "a5"));
    assert_string_equal(aclrtGetSocName(), "a5");
    assert_ok(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &value));
    assert_int_equal(value, 64);
    assert_ok(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE, &value));
    assert_int_equal(value, 256 << 10);
    assert_ok(init_with("PTOSIM_DEVICE", ""));
    assert_string_equal(aclrtGetSocName(), "a2a3");
    assert_ok(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_L2_CACHE_SIZE, &value));
    assert_int_equal(value, 192 * MIB);
}

TEST(a_bad_variable_is_named)
{
    const char *const bad[][2] = {{"PTOSIM_DEVICE", "a7"},
                                  {"PTOSIM_THREADS", "many"},
                                  {"PTOSIM_THREADS", "-1"},
                                  {"PTOSIM_SIMD", "mmx"},
                                  {"PTOSIM_LIMIT", "0"},
                                  {"PTOSIM_LIMIT", "5 s"},
                                  {"PTOSIM_TRACE", "/no/such/folder/trace.yaml"}};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        assert_int_not_equal(init_with(bad[i][0], bad[i][1]), ACL_SUCCESS);
        assert_contains(aclGetRecentErrMsg(), bad[i][0]);
        assert_contains(diagnostics_text(), bad[i][1]);
        assert_null(host_machine());
    }
    assert_ok(init_with("PTOSIM_THREADS", " 3 "));
    assert_ok(init_with("PTOSIM_LIMIT", "inf"));
    assert_ok(init_with("PTOSIM_LIMIT", "none"));
    stop_runtime();
    assert_int_equal(aclInit("/no/such/acl.json"), 100003);
}

TEST(a_message_is_read_once)
{
    start_runtime();
    assert_int_equal(aclrtSetDevice(1), 107001);
    assert_contains(aclGetRecentErrMsg(), "aclrtSetDevice: there is no device 1");
    assert_null(aclGetRecentErrMsg());
    assert_ok(aclrtSynchronizeDevice());
}

TEST(the_device_stays_until_its_last_reset)
{
    int32_t id = -1;
    uint32_t count;
    void *data;
    start_runtime();
    assert_ok(aclrtGetDeviceCount(&count));
    assert_int_equal(count, 1);
    assert_ok(aclrtSetDevice(0));
    assert_ok(aclrtResetDevice(0));
    assert_ok(aclrtGetDevice(&id));
    assert_int_equal(id, 0);
    assert_ok(aclrtSetDevice(0));
    assert_ok(aclrtResetDeviceForce(0));
    assert_int_equal(aclrtGetDevice(&id), 107002);
    assert_int_equal(aclrtSynchronizeDevice(), 107002);
    assert_int_equal(aclrtMalloc(&data, 64, ACL_MEM_MALLOC_HUGE_FIRST), 107002);
}

TEST(streams_belong_to_their_context)
{
    aclrtContext first, second, current;
    start_runtime();
    float *data = new_device_memory(ROW_BYTES);
    aclrtStream stream = new_stream();
    assert_ok(aclrtGetCurrentContext(&first));
    assert_ok(aclrtCreateContext(&second, 0));
    assert_ok(aclrtGetCurrentContext(&current));
    assert_ptr_equal(current, second);
    assert_int_equal(aclrtMemsetAsync(data, 4, 0, 4, stream), 107003);
    assert_ok(aclrtSynchronizeStream(stream));

    assert_ok(launch_add(new_stream(), data, data, 1, 3));
    assert_ok(aclrtDestroyContext(second));
    assert_int_equal(aclrtGetCurrentContext(&current), 107002);
    assert_int_not_equal(aclrtDestroyContext(first), ACL_SUCCESS);
    assert_ok(aclrtSetCurrentContext(first));
    assert_true(read_float(data) == 3);
    assert_int_equal(pto_error_count(NULL), 0);
}

TEST(stale_handles_are_recognised)
{
    start_runtime();
    aclrtStream old = new_stream();
    start_runtime();
    aclrtStream stream = new_stream();
    assert_int_equal(aclrtSynchronizeStream(old), ACL_ERROR_RT_INVALID_HANDLE);
    assert_int_equal(aclrtDestroyEvent(stream), ACL_ERROR_RT_INVALID_HANDLE);
    assert_ok(aclrtDestroyStream(stream));
    assert_int_equal(aclrtDestroyStream(stream), ACL_ERROR_RT_INVALID_HANDLE);
    assert_int_equal(aclrtDestroyStream(NULL), 100000);
}

TEST(half_floats_saturate_and_know_no_infinity)
{
    assert_int_equal(aclFloatToFloat16(1), 0x3c00);
    assert_int_equal(aclFloatToFloat16(2049), 0x6800);
    assert_int_equal(aclFloatToFloat16(0x1p-24f), 1);
    assert_int_equal(aclFloatToFloat16(1e6f), 0x7bff);
    assert_int_equal(aclFloatToFloat16(-INFINITY), 0xfbff);
    assert_int_equal(aclFloatToFloat16(NAN), 0x7bff);
    assert_true(aclFloat16ToFloat(0x7c00) == 65536);
    assert_true(aclFloat16ToFloat(0xffff) == -131008);
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++)
        if ((bits & 0x7c00) != 0x7c00)
            assert_int_equal(aclFloatToFloat16(aclFloat16ToFloat((aclFloat16)bits)), bits);
}
