#include "sim/compare/compare.h"
#include "sim/cli/command.h"
#include "sim/files/spelling.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static struct {
    char *dtype, *golden_dtype, *shape, *ld, *batch_stride, *ulp, *abs, *rel;
    gboolean column_major;
} given;

/* Each of these readers leaves its value alone if the option was not given. */
static bool read_dtype(const char *option, const char *text, pto_dtype *dtype, GError **error)
{
    if (!text || parse_dtype(text, dtype))
        return true;
    g_autofree char *advice = dtype_advice(text);
    usage_error(error, "%s must be an element type, not `%s`%s", option, text, advice);
    return false;
}

static bool read_count(const char *option, const char *text, int64_t least, int64_t *count,
                       GError **error)
{
    if (!text || (parse_integer(text, count) && *count >= least))
        return true;
    usage_error(error, "%s must be a whole number of at least %d, not `%s`", option, (int)least,
                text);
    return false;
}

static bool read_bound(const char *option, const char *text, double *bound, GError **error)
{
    if (!text || (parse_real(text, bound) && *bound >= 0 && isfinite(*bound)))
        return true;
    usage_error(error, "%s must be a number of at least 0, not `%s`%s", option, text,
                number_advice(text));
    return false;
}

static bool read_tolerance(pto_tolerance *tolerance, GError **error)
{
    int64_t ulp = 0;
    bool read = read_count("--ulp", given.ulp, 0, &ulp, error) &&
                read_bound("--abs", given.abs, &tolerance->abs, error) &&
                read_bound("--rel", given.rel, &tolerance->rel, error);
    tolerance->ulp = (uint64_t)ulp;
    return read;
}

/* A raw file takes its type from the options, or else from the other file. */
static bool find_types(char **paths, pto_dtype *golden, pto_dtype *actual, GError **error)
{
    *golden = *actual = DTYPE_UNKNOWN;
    if (!read_dtype("--dtype", given.dtype, actual, error) ||
        !read_dtype("--golden-dtype", given.golden_dtype, golden, error))
        return false;
    if (*actual == DTYPE_UNKNOWN)
        *actual = tensor_file_dtype(paths[1]);
    if (*golden == DTYPE_UNKNOWN)
        *golden = golden_file_dtype(paths[0], *actual);
    if (*actual == DTYPE_UNKNOWN)
        *actual = *golden;
    return true;
}

/* Both files are opened by themselves first, so that a fault is put down to the file that
 * has it. */
static bool find_shape(char **paths, const pto_dtype *dtypes, struct shape *shape, GError **error)
{
    *shape = (struct shape){.rank = RANK_UNKNOWN};
    for (int i = 0; i < 2; i++)
        if (access(paths[i], R_OK))
            return file_fail_errno(error, paths[i], "read");
    for (int i = 0; i < 2; i++) {
        struct shape wanted = {dtypes[i], RANK_UNKNOWN};
        g_autoptr(tensor_file) file = tensor_file_open(paths[i], &wanted, error);
        if (!file)
            return false;
        if (i == 0 || (tensor_file_peek(paths[0]).rank == RANK_UNKNOWN &&
                       tensor_file_peek(paths[1]).rank != RANK_UNKNOWN))
            *shape = *tensor_file_shape(file);
    }
    if (given.shape && !parse_shape(given.shape, shape)) {
        usage_error(error, "--shape must be sizes such as 16,64, not `%s` (" SHAPE_LIMITS ")",
                    given.shape);
        return false;
    }
    return true;
}

static bool lay_out(const struct shape *shape, pto_array *array, GError **error)
{
    *array = array_of_shape(shape, NULL);
    array->layout = given.column_major ? PTO_DN : PTO_ND;
    bool strided = given.ld || given.batch_stride || given.column_major;
    if (strided && shape->rank < (given.batch_stride ? 3 : 2)) {
        usage_error(error, given.batch_stride
                               ? "--batch-stride needs --shape BATCHES,ROWS,COLUMNS"
                               : "--ld and --column-major need --shape ROWS,COLUMNS");
        return false;
    }
    return read_count("--ld", given.ld, 1, &array->ld, error) &&
           read_count("--batch-stride", given.batch_stride, 1, &array->batch_stride, error);
}

static enum exit_status compare(char **paths, GError **error)
{
    pto_tolerance tolerance = {0};
    pto_dtype dtypes[2];
    struct shape shape;
    pto_array golden;
    if (!read_tolerance(&tolerance, error) || !find_types(paths, &dtypes[0], &dtypes[1], error) ||
        !find_shape(paths, dtypes, &shape, error) || !lay_out(&shape, &golden, error))
        return STATUS_BAD_INPUT;
    pto_array actual = golden;
    golden.dtype = dtypes[0];
    actual.dtype = dtypes[1];
    g_autoptr(tensor_file) golden_file = array_open(&golden, &shape, paths[0], error);
    g_autoptr(tensor_file) actual_file =
        golden_file ? array_open(&actual, &shape, paths[1], error) : NULL;
    if (!actual_file && !given.shape && !given.ld && !given.batch_stride)
        g_prefix_error(error, "%s and %s do not go together: ", paths[0], paths[1]);
    if (!actual_file)
        return STATUS_BAD_INPUT;

    pto_comparison result;
    bool has_tolerance = given.ulp || given.abs || given.rel;
    compare_arrays(&golden, &actual, &shape, has_tolerance ? &tolerance : NULL, &result);
    if (result.verdict == PTO_INCOMPARABLE) {
        g_set_error(error, FILES_ERROR, 0, "%s and %s: %s", paths[0], paths[1], result.text);
        return STATUS_BAD_INPUT;
    }
    puts(result.text);
    return result.verdict == PTO_MATCH ? STATUS_RIGHT : STATUS_DIFFERENT;
}

#define TEXT_OPTION(name, member, help, value) \
    { \
        name, 0, 0, G_OPTION_ARG_FILENAME, &given.member, help, value \
    }

static const GOptionEntry options[] = {
    TEXT_OPTION("dtype", dtype, "The element type, for raw files", "TYPE"),
    TEXT_OPTION("golden-dtype", golden_dtype, "The type of a raw GOLDEN, if it is wider", "TYPE"),
    TEXT_OPTION("shape", shape, "The sizes, such as 16,64", "SIZES"),
    TEXT_OPTION("ld", ld, "Elements from one row to the next", "N"),
    TEXT_OPTION("batch-stride", batch_stride, "Elements from one matrix to the next", "N"),
    {"column-major", 0, 0, G_OPTION_ARG_NONE, &given.column_major,
     "Raw files hold columns, --ld apart", NULL},
    TEXT_OPTION("ulp", ulp, "Pass within N steps of ACTUAL's type", "N"),
    TEXT_OPTION("abs", abs, "Pass within X + rel * |golden|", "X"),
    TEXT_OPTION("rel", rel, "Pass within abs + X * |golden|", "X"),
    {0},
};

COMMAND(compare, .operands = "GOLDEN ACTUAL", .least_operands = 2, .most_operands = 2,
        .summary = "Compare two tensor files, .npy or raw",
        .details =
            "With no tolerance, f32 and f64 pass within 4 ulp and other types must be equal.\n\n"
            "Examples:\n"
            "  ptosim compare golden.npy out.npy --rel 1e-3\n"
            "  ptosim compare golden.bin out.bin --dtype f16 --shape 15,63 --ld 64",
        .options = options, .run = compare);
