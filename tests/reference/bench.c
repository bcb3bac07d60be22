#include "tests/reference/bench.h"

#include "tests/support/command.h"

#include <stdio.h>

enum { MAX_MATRICES = 6 };

#define assert_ok(call) assert_int_equal(call, ACL_SUCCESS)

static struct matrix matrices[MAX_MATRICES];
static int count;

static size_t element_bytes(const struct matrix *matrix)
{
    return (size_t)pto_dtype_bits(matrix->dtype) / 8;
}

static size_t offset_of(const struct matrix *matrix, int64_t row, int64_t col)
{
    return (size_t)(row * matrix->cols + col) * element_bytes(matrix);
}

static size_t bytes_of(const struct matrix *matrix)
{
    return offset_of(matrix, matrix->rows, 0);
}

struct matrix *new_matrix(pto_dtype dtype, int64_t rows, int64_t cols)
{
    assert_in_range(count, 0, MAX_MATRICES - 1);
    struct matrix *matrix = &matrices[count++];
    *matrix = (struct matrix){dtype, rows, cols};
    matrix->input = g_malloc(bytes_of(matrix));
    random_bytes(matrix->input, bytes_of(matrix));
    matrix->golden = g_memdup2(matrix->input, bytes_of(matrix));
    return matrix;
}

void set_golden(struct matrix *matrix, int64_t row, int64_t col, uint64_t bits)
{
    memcpy(matrix->golden + offset_of(matrix, row, col), &bits, element_bytes(matrix));
}

void set_input(struct matrix *matrix, int64_t row, int64_t col, uint64_t bits)
{
    memcpy(matrix->input + offset_of(matrix, row, col), &bits, element_bytes(matrix));
    set_golden(matrix, row, col, bits);
}

pto_tensor corner_of(const struct matrix *matrix, int64_t rows, int64_t cols)
{
    return PTO_TENSOR(matrix->device, matrix->dtype, rows, cols, .ld = matrix->cols);
}

/* An f16 is a whole number of steps of this power of two. */
static int f16_step(long double value)
{
    return value == 0 ? -24 : MAX(ilogbl(value) - 10, -24);
}

double nearest(long double value, pto_dtype dtype)
{
    int step = dtype == PTO_F16 ? f16_step(value) : 0;
    return dtype == PTO_F32 ? (float)value : (double)ldexpl(rintl(ldexpl(value, -step)), step);
}

uint64_t bits_of(long double value, pto_dtype dtype)
{
    union {
        float value;
        uint32_t bits;
    } single = {(float)nearest(value, dtype)};
    if (dtype != PTO_F16)
        return dtype == PTO_F32 ? single.bits : (uint64_t)llrintl(value);
    int step = f16_step(single.value);
    return (value < 0 ? 0x8000 : 0) + (step + 24) * 1024 + (int)ldexp(fabsf(single.value), -step);
}

static void file_name(char name[static 32], const char *kind, int index)
{
    snprintf(name, 32, "%s%d.bin", kind, index);
}

static void load(struct matrix *matrix, const char *path)
{
    size_t bytes = bytes_of(matrix);
    assert_ok(aclrtMallocHost(&matrix->host, bytes));
    assert_ok(aclrtMalloc(&matrix->device, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    FILE *file = fopen(path, "rb");
    assert_int_equal(fread(matrix->host, 1, bytes, file), bytes);
    fclose(file);
    assert_ok(aclrtMemcpy(matrix->device, bytes, matrix->host, bytes, ACL_MEMCPY_HOST_TO_DEVICE));
}

aclrtStream begin_run(const char *device)
{
    aclrtStream stream;
    static bool has_folder;
    if (!has_folder)
        enter_new_folder();
    has_folder = true;
    g_setenv("PTOSIM_DEVICE", device, true);
    assert_ok(aclInit(NULL));
    assert_ok(aclrtSetDevice(0));
    assert_ok(aclrtCreateStream(&stream));
    for (int i = 0; i < count; i++) {
        char name[32];
        file_name(name, "golden", i);
        write_bytes(name, matrices[i].golden, bytes_of(&matrices[i]));
        file_name(name, "input", i);
        write_bytes(name, matrices[i].input, bytes_of(&matrices[i]));
        load(&matrices[i], name);
    }
    return stream;
}

/* Frees the matrix too. */
static bool fetch_and_compare(struct matrix *matrix, const char *path, pto_comparison *comparison)
{
    size_t bytes = bytes_of(matrix);
    assert_ok(aclrtMemcpy(matrix->host, bytes, matrix->device, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    pto_array actual = pto_matrix(matrix->host, matrix->dtype, matrix->rows, matrix->cols, 0);
    bool same = pto_compare_file(path, &actual, &matrix->tolerance, comparison);
    assert_ok(aclrtFree(matrix->device));
    assert_ok(aclrtFreeHost(matrix->host));
    g_free(matrix->input);
    g_free(matrix->golden);
    return same;
}

void end_run(aclrtStream stream, const char *name_format, ...)
{
    va_list arguments;
    va_start(arguments, name_format);
    g_autofree char *name = g_strdup_vprintf(name_format, arguments);
    va_end(arguments);

    bool passed = aclrtSynchronizeStream(stream) == ACL_SUCCESS;
    for (; count > 0; count--) {
        char path[32];
        pto_comparison comparison;
        file_name(path, "golden", count - 1);
        if (!fetch_and_compare(&matrices[count - 1], path, &comparison)) {
            print_error("%s: %s\n", path, comparison.text);
            passed = false;
        }
    }
    assert_ok(aclrtDestroyStream(stream));
    assert_ok(aclrtResetDevice(0));
    assert_ok(aclFinalize());
    if (!passed || pto_error_count(NULL) || pto_warning_count(NULL))
        fail_msg("%s on %s", name, g_getenv("PTOSIM_DEVICE"));
}
