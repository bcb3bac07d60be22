#include "tests/kernels/trial.h"

#include "isa/number.h"
#include "memory/dtype.h"
#include "sim/host/host.h"

#include <math.h>

struct argument {
    pto_data tensor;
    int64_t shape[6];
    void *expected; /* of an output */
    double number;
};

static struct argument arguments[12];
static int argument_count;

static struct argument *find(const char *name)
{
    int i = 0;
    while (i < argument_count && !g_str_equal(arguments[i].tensor.name, name))
        i++;
    assert_in_range(i, 0, argument_count - 1);
    return &arguments[i];
}

static pto_data lend_array(const pto_case *c, const char *name, bool is_output)
{
    pto_data tensor = find(name)->tensor;
    tensor.case_ = c;
    tensor.data = is_output ? find(name)->expected : tensor.data;
    return tensor;
}

static double lend_number(const pto_case *c, const char *name)
{
    (void)c;
    return find(name)->number;
}

static int64_t lend_integer(const pto_case *c, const char *name)
{
    return (int64_t)lend_number(c, name);
}

static double get(const void *data, pto_dtype dtype, int64_t index)
{
    return number_real(number_decode(element_load(data, dtype, index), dtype));
}

static int64_t get_int(const void *data, pto_dtype dtype, int64_t index)
{
    return (int64_t)get(data, dtype, index);
}

static void set(void *data, pto_dtype dtype, int64_t index, double value)
{
    element_store(data, dtype, index, number_encode(number_of_real(value), dtype));
}

static void set_int(void *data, pto_dtype dtype, int64_t index, int64_t value)
{
    set(data, dtype, index, (double)value);
}

static void complain(const pto_case *c, const char *name, int64_t row, int64_t col,
                     const char *file, int line)
{
    (void)c;
    fail_msg("%s:%d: (%ld, %ld) is outside %s", file, line, (long)row, (long)col, name);
}

static const float *values_of(pto_dtype dtype)
{
    static float values[PTO_DTYPE_COUNT][1 << 16];
    if (dtype_bits(dtype) > 16)
        return NULL;
    for (uint64_t bits = values[dtype][1] == 0 ? 0 : 1 << 16; bits >> dtype_bits(dtype) == 0;
         bits++)
        values[dtype][bits] = (float)number_real(number_decode(bits, dtype));
    return values[dtype];
}

double number(const char *name, double value)
{
    arguments[argument_count++] = (struct argument){.tensor.name = name, .number = value};
    return value;
}

static struct argument *add_tensor(const char *name, pto_dtype dtype, const int64_t *shape)
{
    struct argument *argument = &arguments[argument_count++];
    pto_data *tensor = &argument->tensor;
    *argument = (struct argument){
        .tensor = {
            .name = name, .dtype = dtype, .rows = 1, .cols = 1, .values_ = values_of(dtype)}};
    tensor->shape = memcpy(argument->shape, shape, sizeof argument->shape);
    for (; shape[tensor->rank]; tensor->rank++) {
        tensor->rows *= tensor->cols;
        tensor->cols = shape[tensor->rank];
    }
    assert_int_equal(aclrtMemAllocManaged(&tensor->data,
                                          (uint64_t)dtype_bytes(dtype, tensor->rows * tensor->cols),
                                          ACL_RT_MEM_ATTACH_GLOBAL),
                     ACL_SUCCESS);
    return argument;
}

void *input(const char *name, pto_dtype dtype, const int64_t *shape, double low, double high)
{
    const pto_data *tensor = &add_tensor(name, dtype, shape)->tensor;
    for (int64_t i = 0; i < tensor->rows * tensor->cols; i++)
        set(tensor->data, dtype, i, g_rand_double_range(test_random(), low, high));
    return tensor->data;
}

void *output(const char *name, pto_dtype dtype, const int64_t *shape)
{
    struct argument *argument = add_tensor(name, dtype, shape);
    argument->expected =
        g_malloc0((gsize)dtype_bytes(dtype, argument->tensor.rows * argument->tensor.cols));
    return argument->tensor.data;
}

static void compare(const struct argument *argument, double abs, double rel)
{
    const pto_data *tensor = &argument->tensor;
    for (int64_t i = 0; i < tensor->rows * tensor->cols; i++) {
        double got = get(tensor->data, tensor->dtype, i);
        double wanted = get(argument->expected, tensor->dtype, i);
        if (got != wanted && !(isnan(got) && isnan(wanted)) &&
            !(isfinite(wanted) && fabs(got - wanted) <= abs + rel * fabs(wanted)))
            fail_msg("%s, %ldx%ld: element %ld is %.9g, not %.9g", tensor->name, (long)tensor->rows,
                     (long)tensor->cols, (long)i, got, wanted);
    }
}

void judge(aclError launched, void (*reference)(const pto_case *), double abs, double rel)
{
    assert_int_equal(launched, ACL_SUCCESS);
    assert_int_equal(aclrtSynchronizeStream(NULL), ACL_SUCCESS);
    reference(
        &(pto_case){lend_array, lend_number, lend_integer, get, get_int, set, set_int, complain});
    for (int i = 0; i < argument_count; i++)
        if (arguments[i].expected)
            compare(&arguments[i], abs, rel);
    for (; argument_count > 0; argument_count--) {
        g_free(arguments[argument_count - 1].expected);
        if (arguments[argument_count - 1].tensor.data)
            assert_int_equal(aclrtFree(arguments[argument_count - 1].tensor.data), ACL_SUCCESS);
    }
}

int64_t draw_size(int64_t most)
{
    int choice = random_between(0, 5);
    return choice == 0 ? 1 : random_between(1, (int32_t)(choice == 1 ? MIN(most, 40) : most));
}

void on_both_chips(int count, void (*trial)(void))
{
    for (int chip = 0; chip < 2; chip++) {
        /* A test that failed has left its runtime standing. */
        aclFinalize();
        argument_count = 0;
        g_setenv("PTOSIM_DEVICE", chip ? "a5" : "a2a3", true);
        assert_int_equal(aclInit(NULL), ACL_SUCCESS);
        assert_int_equal(aclrtSetDevice(0), ACL_SUCCESS);
        for (int i = 0; i < count; i++)
            trial();
        assert_int_equal(diagnostics_count(&host_log()->diagnostics), 0);
        assert_int_equal(aclrtResetDevice(0), ACL_SUCCESS);
        assert_int_equal(aclFinalize(), ACL_SUCCESS);
    }
}
