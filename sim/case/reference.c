#include "sim/case/reference.h"

#include "isa/simd/convert.h"
#include "memory/dtype.h"
#include "sim/case/child.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

/* How often, within its time limit, the outputs of a slow function are looked at. */
enum { LOOKS_PER_LIMIT = 4 };

/* The start of the memory that both processes see. Room for each tensor follows, and costs nothing
 * unless it is an output. */
struct shared {
    bool returned;
    char mistake[1024];
    bool is_output[CASE_MAX_ARGUMENTS];
};

struct reference {
    pto_case lent; /* first, so that the function's calls lead back here */
    const struct case_file *spec;
    const struct program *program;
    struct allocation *const *tensors; /* for the child only */
    struct shared *shared;
    size_t *offsets, shared_bytes;
    pid_t child;  /* 0 once it has ended */
    int lifeline; /* a pipe that the child holds open, or -1 */
};

G_NORETURN G_GNUC_PRINTF(2, 3) static void give_up(const pto_case *c, const char *format, ...)
{
    struct shared *shared = ((const struct reference *)c)->shared;
    va_list values;
    va_start(values, format);
    g_vsnprintf(shared->mistake, sizeof shared->mistake, format, values);
    va_end(values);
    child_exit();
}

static guint find_argument(const pto_case *c, const char *name, bool is_tensor)
{
    const struct case_file *spec = ((const struct reference *)c)->spec;
    int index = case_find_argument(spec, name);
    if (index < 0)
        give_up(c, "asks for `%s`, which `args` lacks%s", name, case_argument_advice(spec, name));
    if (case_argument_at(spec, (guint)index)->is_tensor != is_tensor)
        give_up(c, "takes `%s` for a %s", name,
                is_tensor ? "tensor, but it is a number" : "number, but it is a tensor");
    return (guint)index;
}

static const float *values_of(pto_dtype dtype)
{
    static float *tables[PTO_DTYPE_COUNT];
    int bits = dtype_bits(dtype);
    if ((bits == 8 || bits == 16) && !tables[dtype]) {
        g_autofree uint16_t *patterns = g_new(uint16_t, 1 << bits);
        for (int i = 0; i < 1 << bits; i++)
            element_store(patterns, dtype, i, (uint64_t)i);
        tables[dtype] = g_new(float, 1 << bits);
        AT_LEVEL(convert_to_f32)(tables[dtype], patterns, dtype, 1 << bits);
    }
    return tables[dtype];
}

static pto_data lend_tensor(const pto_case *c, const char *name, bool is_output)
{
    const struct reference *reference = (const struct reference *)c;
    guint index = find_argument(c, name, true);
    const struct case_argument *argument = case_argument_at(reference->spec, index);
    const struct shape *shape = &argument->shape;
    void *data = reference->tensors[index]->data;
    if (is_output) {
        void *expected = (char *)reference->shared + reference->offsets[index];
        if (!reference->shared->is_output[index] && case_has_values(argument))
            memcpy(expected, data, (size_t)shape_bytes(shape));
        reference->shared->is_output[index] = true;
        data = expected;
    } else if (!case_has_values(argument)) {
        give_up(c, "takes `%s` as an input, but it has no `fill` or `file`", name);
    }
    return (pto_data){.name = argument->name,
                      .data = data,
                      .dtype = shape->dtype,
                      .rank = shape->rank,
                      .shape = shape->extents,
                      .rows = case_rows(shape),
                      .cols = case_cols(shape),
                      .values_ = values_of(shape->dtype),
                      .case_ = c};
}

static struct number find_number(const pto_case *c, const char *name)
{
    return ((const struct reference *)c)->program->numbers[find_argument(c, name, false)];
}

static double lend_number(const pto_case *c, const char *name)
{
    return number_real(find_number(c, name));
}

static int64_t lend_integer(const pto_case *c, const char *name)
{
    return number_integer(find_number(c, name));
}

static double get(const void *data, pto_dtype dtype, int64_t index)
{
    return number_real(number_decode(element_load(data, dtype, index), dtype));
}

static int64_t get_int(const void *data, pto_dtype dtype, int64_t index)
{
    return number_integer(number_decode(element_load(data, dtype, index), dtype));
}

static void set(void *data, pto_dtype dtype, int64_t index, double value)
{
    element_store(data, dtype, index, number_encode(number_of_real(value), dtype));
}

static void set_int(void *data, pto_dtype dtype, int64_t index, int64_t value)
{
    element_store(data, dtype, index, number_encode(number_of_integer(value), dtype));
}

static void refuse_outside(const pto_case *c, const char *name, int64_t row, int64_t col,
                           const char *file, int line)
{
    const struct case_file *spec = ((const struct reference *)c)->spec;
    const struct shape *shape = &case_argument_at(spec, find_argument(c, name, true))->shape;
    give_up(
        c, "reaches (%" PRId64 ", %" PRId64 ") at %s:%d, but `%s` has %" PRId64 " rows of %" PRId64,
        row, col, file, line, name, case_rows(shape), case_cols(shape));
}

G_NORETURN static void run_function(struct reference *reference)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        signal(crashes[i], SIG_DFL);
    reference->lent = (pto_case){lend_tensor, lend_number, lend_integer, get,
                                 get_int,     set,         set_int,      refuse_outside};
    reference->program->reference(&reference->lent);
    reference->shared->returned = true;
    child_exit();
}

static bool share_memory(struct reference *reference, GError **error)
{
    const struct case_file *spec = reference->spec;
    size_t page = (size_t)getpagesize(), bytes = sizeof(struct shared);
    for (guint i = 0; i < spec->arguments->len; i++) {
        const struct case_argument *argument = case_argument_at(spec, i);
        reference->offsets[i] = (bytes / page + 1) * page;
        bytes = reference->offsets[i] + (argument->is_tensor ? shape_bytes(&argument->shape) : 0);
    }
    void *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shared == MAP_FAILED)
        return file_fail_errno(error, spec->path, "make room for the reference's outputs");
    reference->shared = shared;
    reference->shared_bytes = bytes;
    return true;
}

static bool start_child(struct reference *reference, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return file_fail_errno(error, "ptosim", "start a process");
    reference->lifeline = ends[0];
    reference->child = child_fork(error);
    if (reference->child == 0)
        run_function(reference);
    close(ends[1]);
    return reference->child > 0;
}

struct reference *reference_start(const struct case_file *spec, const struct program *program,
                                  struct allocation *const *tensors, GError **error)
{
    struct reference *reference = g_new(struct reference, 1);
    *reference = (struct reference){.spec = spec,
                                    .program = program,
                                    .tensors = tensors,
                                    .offsets = g_new(size_t, spec->arguments->len),
                                    .lifeline = -1};
    if (share_memory(reference, error) && start_child(reference, error))
        return reference;
    reference_free(reference);
    return NULL;
}

static uint64_t digest_outputs(const struct reference *reference)
{
    uint64_t digest = 0;
    for (guint i = 0; i < reference->spec->arguments->len; i++) {
        const void *values = reference_values(reference, i);
        const struct shape *shape = &case_argument_at(reference->spec, i)->shape;
        if (values)
            digest = XXH3_64bits_withSeed(values, (size_t)shape_bytes(shape), digest);
    }
    return digest;
}

/* A slow function keeps changing its outputs, and an endless loop runs out of changes. */
static bool ends_in_time(const struct reference *reference, double limit_seconds)
{
    int look_milliseconds = (int)CLAMP(limit_seconds * 1000 / LOOKS_PER_LIMIT, 1, INT_MAX);
    GPollFD lifeline = {reference->lifeline, G_IO_HUP};
    uint64_t before = 0;
    for (int idle_looks = 0; idle_looks < LOOKS_PER_LIMIT;) {
        if (g_poll(&lifeline, 1, look_milliseconds) > 0)
            return true;
        uint64_t now = digest_outputs(reference);
        idle_looks = now == before ? idle_looks + 1 : 0;
        before = now;
    }
    return false;
}

bool reference_wait(struct reference *reference, double limit_seconds, GError **error)
{
    const struct shared *shared = reference->shared;
    const struct case_file *spec = reference->spec;
    const struct yaml_node *named = spec->reference_function ?: spec->reference_source;
    if (!ends_in_time(reference, limit_seconds))
        return yaml_fail(named, error,
                         "the reference ran for %g s without changing an output; look for a loop "
                         "that never ends, or raise the limit with --limit",
                         limit_seconds);
    g_autofree char *end = child_describe_end(child_wait(reference->child));
    reference->child = 0;
    const char *trouble = *shared->mistake ? shared->mistake : !shared->returned ? end : NULL;
    if (!trouble && !memchr(shared->is_output, true, spec->arguments->len))
        trouble = "checks nothing: it never calls pto_output";
    return !trouble || yaml_fail(named, error, "the reference %s", trouble);
}

const void *reference_values(const struct reference *reference, guint argument)
{
    return reference->shared->is_output[argument]
               ? (const char *)reference->shared + reference->offsets[argument]
               : NULL;
}

void reference_free(struct reference *reference)
{
    if (!reference)
        return;
    if (reference->child > 0) {
        kill(reference->child, SIGKILL);
        child_wait(reference->child);
    }
    if (reference->lifeline >= 0)
        close(reference->lifeline);
    if (reference->shared)
        munmap(reference->shared, reference->shared_bytes);
    g_free(reference->offsets);
    g_free(reference);
}
