#include <math.h>
#include <ptosim/reference.h>

static void normalise(const pto_case *c, const pto_data *bias)
{
    pto_data x = pto_input(c, "x"), gain = pto_input(c, "gain"), out = pto_output(c, "out");
    double epsilon = pto_number(c, "epsilon"), count = (double)x.cols;
    for (int64_t row = 0; row < x.rows; row++) {
        double mean = 0, variance = 0;
        for (int64_t col = 0; bias && col < x.cols; col++)
            mean += pto_at(x, row, col) / count;
        for (int64_t col = 0; col < x.cols; col++)
            variance += pow(pto_at(x, row, col) - mean, 2) / count;
        for (int64_t col = 0; col < x.cols; col++) {
            double normal = (pto_at(x, row, col) - mean) / sqrt(variance + epsilon);
            pto_put(out, row, col,
                    normal * pto_at(gain, 0, col) + (bias ? pto_at(*bias, 0, col) : 0));
        }
    }
}

void rms_reference(const pto_case *c)
{
    normalise(c, NULL);
}

void layer_reference(const pto_case *c)
{
    pto_data bias = pto_input(c, "bias");
    normalise(c, &bias);
}
