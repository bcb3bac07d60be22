#include <ptosim/reference.h>

enum { GROUP = 16 };

struct conv {
    pto_data x, weights;
    int64_t groups, height, width, filter;
};

/* The sum over the patch whose corner is at (top, left). */
static double convolve(const struct conv *c, int64_t image, int64_t top, int64_t left,
                       int64_t output)
{
    double sum = 0;
    for (int64_t tap = 0; tap < c->groups * c->filter * c->filter; tap++) {
        int64_t plane = image * c->groups + tap / (c->filter * c->filter);
        int64_t y = top + tap / c->filter % c->filter, x = left + tap % c->filter;
        for (int i = 0; y >= 0 && y < c->height && x >= 0 && x < c->width && i < GROUP; i++)
            sum += pto_at(c->x, (plane * c->height + y) * c->width + x, i) *
                   pto_at(c->weights, tap * GROUP + i, output);
    }
    return sum;
}

void conv2d_reference(const pto_case *c)
{
    pto_data x = pto_input(c, "x"), out = pto_output(c, "out");
    struct conv conv = {x,          pto_input(c, "weights"), x.shape[1], x.shape[2],
                        x.shape[3], pto_integer(c, "filter")};
    int64_t stride = pto_integer(c, "stride"), padding = pto_integer(c, "padding");
    for (int64_t pixel = 0; pixel < out.rows; pixel++) {
        int64_t col = pixel % out.shape[2], row = pixel / out.shape[2] % out.shape[1];
        int64_t image = pixel / out.shape[2] / out.shape[1];
        for (int64_t output = 0; output < out.cols; output++)
            pto_put(out, pixel, output,
                    convolve(&conv, image, row * stride - padding, col * stride - padding, output));
    }
}
