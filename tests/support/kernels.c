#include "tests/support/kernels.h"

#include "memory/defined.h"

const char *const both_devices[2] = {"a2a3", "a5"};

static struct device *device;
static struct machine *machine;
static struct launch_result last_result;

__attribute__((destructor)) static void stop_machine(void)
{
    launch_result_clear(&last_result);
    g_clear_pointer(&machine, machine_destroy);
    g_clear_pointer(&device, device_free);
}

void start_machine_with(const char *name, const char *const *settings,
                        struct machine_options options)
{
    stop_machine();
    g_autoptr(GError) error = NULL;
    device = device_load(name, settings, &error);
    if (!device)
        fail_msg("%s", error->message);
    machine = machine_create(device, &options);
}

void start_machine(const char *name)
{
    start_machine_with(name, NULL, (struct machine_options){0});
}

struct machine *test_machine(void)
{
    return machine;
}

pto_tensor new_undefined_tensor(pto_dtype dtype, int64_t rows, int64_t cols)
{
    struct allocation *allocation =
        global_allocate(machine_memory(machine), (uint64_t)dtype_bytes(dtype, rows * cols), 0);
    assert_non_null(allocation);
    defined_track(allocation);
    return PTO_TENSOR((void *)allocation->pointer, dtype, rows, cols);
}

pto_tensor new_tensor(pto_dtype dtype, int64_t rows, int64_t cols)
{
    pto_tensor tensor = new_undefined_tensor(dtype, rows, cols);
    struct allocation *allocation = global_find(machine_memory(machine), tensor.data);
    struct region all = region_span(allocation->address, allocation->bytes);
    defined_mark(allocation, &all);
    return tensor;
}

pto_tensor new_counting_tensor(int64_t rows, int64_t cols)
{
    pto_tensor tensor = new_tensor(PTO_F32, rows, cols);
    float *values = tensor_data(tensor);
    for (int64_t i = 0; i < rows * cols; i++)
        values[i] = (float)i;
    return tensor;
}

void *tensor_data(pto_tensor tensor)
{
    struct allocation *allocation = global_find(machine_memory(machine), tensor.data);
    return allocation->data + ((uintptr_t)tensor.data - allocation->pointer);
}

static void keep_result(struct launch_result *result, void *context)
{
    (void)context;
    last_result = *result;
}

const struct launch_result *run_kernel(const pto_kernel *kernel, int64_t blocks,
                                       const void *arguments)
{
    launch_result_clear(&last_result);
    machine_launch(machine, &(struct launch_request){kernel, blocks, arguments, keep_result, NULL});
    while (machine_step(machine))
        continue;
    return &last_result;
}

static void fail_with_diagnostics(const struct launch_result *result, const char *file, int line)
{
    for (size_t i = 0; i < diagnostics_count(&result->diagnostics); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        diagnostic_describe(text, diagnostics_at(&result->diagnostics, i), false);
        g_printerr("%s", text->str);
    }
    _fail(file, line);
}

void check_clean(const struct launch_result *result, const char *file, int line)
{
    if (diagnostics_count(&result->diagnostics) || result->stopped)
        fail_with_diagnostics(result, file, line);
}

const struct diagnostic *check_reports(const struct launch_result *result, enum fault_code code,
                                       const char *text, const char *file, int line)
{
    for (size_t i = 0; i < diagnostics_count(&result->diagnostics); i++) {
        const struct diagnostic *diagnostic = diagnostics_at(&result->diagnostics, i);
        g_autoptr(GString) printed = g_string_new(NULL);
        diagnostic_describe(printed, diagnostic, false);
        if (diagnostic->code == code && strstr(printed->str, text))
            return diagnostic;
    }
    print_error("no %s with \"%s\" on %s\n", fault_code_name(code), text, device->name);
    fail_with_diagnostics(result, file, line);
    return NULL;
}
