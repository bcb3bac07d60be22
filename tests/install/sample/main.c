#include <ptosim/kernel.h>
#include <ptosim/ptosim.h>
#include <stdio.h>

enum { ROWS = 256, COLS = 64 };

PTO_DECLARE_KERNEL(scale, (pto_tensor, out), (pto_tensor, x), (float, factor));

int main(void)
{
    static float input[ROWS * COLS], golden[ROWS * COLS], output[ROWS * COLS];
    for (int i = 0; i < ROWS * COLS; i++) {
        input[i] = (float)i;
        golden[i] = (float)i / 2;
    }

    void *x, *out;
    aclInit(NULL);
    aclrtSetDevice(0);
    aclrtMalloc(&x, sizeof input, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc(&out, sizeof output, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x, sizeof input, input, sizeof input, ACL_MEMCPY_HOST_TO_DEVICE);
    PTO_LAUNCH(scale, 4, NULL, PTO_TENSOR(out, PTO_F32, ROWS, COLS),
               PTO_TENSOR(x, PTO_F32, ROWS, COLS), 0.5f);
    aclError status = aclrtSynchronizeStream(NULL);
    aclrtMemcpy(output, sizeof output, out, sizeof output, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtFree(x);
    aclrtFree(out);
    aclFinalize();

    pto_array expected = pto_matrix(golden, PTO_F32, ROWS, COLS, 0);
    pto_array actual = pto_matrix(output, PTO_F32, ROWS, COLS, 0);
    pto_comparison comparison;
    bool same = pto_compare(&expected, &actual, NULL, &comparison);
    puts(comparison.text);
    return status == ACL_SUCCESS && same ? 0 : 1;
}
