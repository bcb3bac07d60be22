/* Squares 8 MiB of floats in chunks: first on one stream, then on two.
 *     cc overlap.c $(pkg-config --cflags --libs ptosim) && ./a.out */
#include <ptosim/kernel.h>
#include <ptosim/ptosim.h>
#include <stdio.h>

enum { CHUNKS = 8, ROWS = 256, COLS = 1024, CHUNK = ROWS * COLS, BYTES = CHUNK * sizeof(float) };

PTO_KERNEL(square, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 8, COLS);
    pto_tensor rows = pto_window(x, get_block_idx() * 8, 0, 8, COLS);
    pto_event loaded = TLOAD(tile, rows);
    TSTORE(rows, tile, TMUL(tile, tile, tile, loaded));
}

/* While `work` squares one chunk and copies it out, `feed` can copy the next one in. */
static double run_us(aclrtStream feed, aclrtStream work, const float *input, float *output)
{
    float *device;
    aclrtEvent arrived;
    aclrtMalloc((void **)&device, CHUNKS * BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtCreateEventExWithFlag(&arrived, ACL_EVENT_SYNC);

    double start_us = pto_elapsed_us();
    for (int at = 0; at < CHUNKS * CHUNK; at += CHUNK) {
        aclrtMemcpyAsync(device + at, BYTES, input + at, BYTES, ACL_MEMCPY_HOST_TO_DEVICE, feed);
        aclrtRecordEvent(arrived, feed);
        aclrtStreamWaitEvent(work, arrived);
        PTO_LAUNCH(square, ROWS / 8, work, PTO_TENSOR(device + at, PTO_F32, ROWS, COLS));
        aclrtMemcpyAsync(output + at, BYTES, device + at, BYTES, ACL_MEMCPY_DEVICE_TO_HOST, work);
    }
    aclrtSynchronizeStream(work);

    aclrtDestroyEvent(arrived);
    aclrtFree(device);
    return pto_elapsed_us() - start_us;
}

int main(void)
{
    aclrtStream streams[2];
    float *input, *output;
    if (aclInit(NULL) != ACL_SUCCESS)
        return 1;
    aclrtSetDevice(0);
    aclrtCreateStream(&streams[0]);
    aclrtCreateStream(&streams[1]);
    /* Only pinned memory can be copied while the host goes on. */
    aclrtMallocHost((void **)&input, CHUNKS * BYTES);
    aclrtMallocHost((void **)&output, CHUNKS * BYTES);

    int wrong = 0;
    for (int count = 1; count <= 2; count++) {
        for (int i = 0; i < CHUNKS * CHUNK; i++)
            input[i] = (float)(i % 1000 + count);
        printf("%d stream(s): %.0f us\n", count,
               run_us(streams[0], streams[count - 1], input, output));
        for (int i = 0; i < CHUNKS * CHUNK; i++)
            wrong += output[i] != input[i] * input[i];
    }

    aclrtFreeHost(input);
    aclrtFreeHost(output);
    aclrtResetDevice(0);
    aclFinalize();
    return wrong || pto_error_count(NULL);
}
