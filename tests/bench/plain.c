#include "tests/bench/plain.h"

#include <math.h>
#include <string.h>

void plain_add(float *restrict out, const float *x, const float *y, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        out[i] = x[i] + y[i];
}

void plain_softmax(float *restrict out, const float *x, int64_t rows, int64_t cols)
{
    for (int64_t row = 0; row < rows; row++, x += cols, out += cols) {
        float peak = x[0], total = 0;
        for (int64_t i = 1; i < cols; i++)
            peak = x[i] > peak ? x[i] : peak;
        for (int64_t i = 0; i < cols; i++)
            total += out[i] = expf(x[i] - peak);
        for (int64_t i = 0; i < cols; i++)
            out[i] /= total;
    }
}

void plain_copy(void *to, const void *from, int64_t bytes)
{
    memcpy(to, from, (size_t)bytes);
}
