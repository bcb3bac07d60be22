#include "tests/bench/plain.h"

#include <math.h>
#include <string.h>

void plain_add(float *restrict out, const float *x, const float *y, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        out[i] = x[i] + y[i];
}

void plain_add_in_tiles(float *out, const float *x, const float *y, int64_t count)
{
    enum { TILE_FLOATS = 4096 };
    float a[TILE_FLOATS], b[TILE_FLOATS], sum[TILE_FLOATS];
    for (int64_t at = 0; at < count; at += TILE_FLOATS) {
        plain_copy(a, x + at, sizeof a);
        plain_copy(b, y + at, sizeof b);
        plain_add(sum, a, b, TILE_FLOATS);
        plain_copy(out + at, sum, sizeof sum);
    }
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
    __asm__ volatile("" : : "r"(to) : "memory"); /* keeps the copy from being optimised away */
}
