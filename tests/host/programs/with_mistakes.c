/* Makes the mistake that its argument names, and drops every return code. */
#include <ptosim/kernel.h>
#include <ptosim/ptosim.h>
#include <string.h>

enum { BYTES = 256 };

PTO_KERNEL(fill, PTO_VECTOR, (float *, data))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    TSTORE(PTO_TENSOR(data, PTO_F32, 1, 64), tile, TEXPANDS(tile, 1.0f));
}

/* A sanitizer would trap first, on an address of its own. */
__attribute__((no_sanitize("address", "thread"), noinline)) static float peek(volatile float *data)
{
    return *data;
}

int main(int count, char **arguments)
{
    const char *mistake = count > 1 ? arguments[1] : "";
    float *device, *pinned;
    aclInit(NULL);
    aclrtSetDevice(0);
    aclrtMalloc((void **)&device, BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMallocHost((void **)&pinned, BYTES);
    PTO_LAUNCH(fill, 1, NULL, device);

    if (strcmp(mistake, "device_pointer") == 0)
        return peek(device + 3) > 0;
    if (strcmp(mistake, "freed_pointer") == 0) {
        aclrtSynchronizeDevice();
        aclrtFreeHost(pinned);
        return peek(pinned) > 0;
    }
    if (strcmp(mistake, "never_synchronised") == 0) {
        aclrtMemcpyAsync(pinned, BYTES, device, BYTES, ACL_MEMCPY_DEVICE_TO_HOST, NULL);
        return peek(pinned) > 1;
    }
    aclrtSynchronizeDevice();
    if (strcmp(mistake, "leak") != 0)
        aclrtFree(device);
    aclrtFreeHost(pinned);
    return aclFinalize();
}
