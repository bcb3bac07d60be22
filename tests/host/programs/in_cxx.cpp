// A host program and its kernel in C++.
#include <acl/acl.h>
#include <ptosim/kernel.h>
#include <ptosim/ptosim.h>

#include <cstdio>
#include <numeric>
#include <vector>

constexpr int rows = 8, cols = 64;

PTO_KERNEL(add_constant, PTO_VECTOR, (float *, data), (float, constant))
{
    pto_tensor x = PTO_TENSOR(data, PTO_F32, rows, cols);
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, rows, cols);
    pto_auto_sync();
    TLOAD(tile, x);
    TADDS(tile, tile, constant);
    TSTORE(x, tile);
}

int main()
{
    std::vector<float> values(rows * cols);
    std::iota(values.begin(), values.end(), 0.0f);
    const size_t bytes = values.size() * sizeof(float);

    aclrtStream stream = nullptr;
    float *data = nullptr;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream);
    ::aclrtMalloc(reinterpret_cast<void **>(&data), bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    PTO_LAUNCH(add_constant, 1, stream, data, 0.5f);
    aclError status = aclrtSynchronizeStream(stream);
    aclrtMemcpy(values.data(), bytes, data, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%d %g %g\n", status, values.front(), values.back());

    aclError (*release)(void *) = aclrtFree;
    release(data);
    aclrtFree(data);
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    return aclFinalize();
}
