#include "sim/case/program.h"

#include "sim/case/compile.h"
#include "sim/files/spelling.h"
#include "sim/host/host.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

enum purpose { FOR_KERNEL, FOR_REFERENCE };

struct library {
    char *path;
    void *handle;
    GPtrArray *kernels; /* of const pto_kernel */
};

struct loader {
    const struct case_file *spec;
    struct program *program;
    GString *warnings;
    GHashTable *by_source;
    GPtrArray *files; /* the case, and all that the compiler read */
};

/* A library announces its kernels only the first time that it is opened. */
static const struct library *open_library(const char *path)
{
    static GHashTable *by_path;
    if (!by_path)
        by_path = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_contains(by_path, path))
        return g_hash_table_lookup(by_path, path);

    host_collect_kernels();
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    g_autoptr(GPtrArray) kernels = host_collected_kernels();
    if (!handle)
        return NULL;
    struct library *library = g_new(struct library, 1);
    *library = (struct library){g_strdup(path), handle, g_steal_pointer(&kernels)};
    g_hash_table_insert(by_path, library->path, library);
    return library;
}

/* `node` is where the case asks for the source. */
static const struct library *load_source(struct loader *loader, const struct yaml_node *node,
                                         const char *source, enum purpose purpose, GError **error)
{
    const struct library *library = g_hash_table_lookup(loader->by_source, source);
    if (library)
        return library;
    if (access(source, R_OK) != 0 || !g_file_test(source, G_FILE_TEST_IS_REGULAR)) {
        yaml_fail(node, error, "cannot read %s: %s", source,
                  access(source, R_OK) ? g_strerror(errno) : "it is not a file");
        return NULL;
    }
    struct compile_request request = {source, (char **)loader->spec->defines->pdata,
                                      purpose == FOR_REFERENCE, loader->warnings, loader->files};
    g_autofree char *path = compile(&request, error);
    if (!path)
        return NULL;
    if (!(library = open_library(path))) {
        const char *reason = dlerror();
        g_set_error(error, COMPILE_ERROR, 0, "%s does not load: %s", source,
                    g_str_has_prefix(reason, path) ? reason + strlen(path) + strlen(": ") : reason);
        return NULL;
    }
    g_string_append(loader->program->identity, path);
    g_hash_table_insert(loader->by_source, g_strdup(source), (void *)library);
    return library;
}

static const struct library *load_named(struct loader *loader, const struct yaml_node *node,
                                        enum purpose purpose, GError **error)
{
    g_autofree char *source = NULL;
    return yaml_path(node, &source, error) ? load_source(loader, node, source, purpose, error)
                                           : NULL;
}

static const pto_kernel *choose_kernel(const struct case_launch *launch, const GPtrArray *kernels,
                                       GError **error)
{
    g_autofree const char **names = g_new0(const char *, kernels->len + 1);
    for (guint i = 0; i < kernels->len; i++) {
        const pto_kernel *kernel = kernels->pdata[i];
        if (launch->kernel ? g_str_equal(kernel->name, launch->kernel->text) : kernels->len == 1)
            return kernel;
        names[i] = kernel->name;
    }
    const char *source = launch->source->text;
    g_autofree char *advice = launch->kernel ? name_advice(launch->kernel->text, names)
                                             : g_strjoinv(", ", (char **)names);
    if (!kernels->len)
        yaml_fail(launch->source, error, "%s defines no PTO_KERNEL", source);
    else if (launch->kernel)
        yaml_fail(launch->kernel, error, "%s has no kernel `%s`%s", source, launch->kernel->text,
                  advice);
    else
        yaml_fail(launch->node, error, "%s has several kernels; name one with `kernel`: %s", source,
                  advice);
    return NULL;
}

static bool load_kernels(struct loader *loader, GError **error)
{
    const struct device *device = loader->spec->device;
    for (guint i = 0; i < loader->spec->launches->len; i++) {
        const struct case_launch *launch = case_launch_at(loader->spec, i);
        struct bound_launch *bound = &loader->program->launches[i];
        const struct library *library = load_named(loader, launch->source, FOR_KERNEL, error);
        if (!library || !(bound->kernel = choose_kernel(launch, library->kernels, error)))
            return false;
        int64_t seats = device_seats(device, bound->kernel->kind);
        bound->blocks = launch->blocks == ALL_BLOCKS ? MAX(seats, 1) : launch->blocks;
    }
    return true;
}

/* dlsym would also find a function of the C library. */
static void *own_function(const struct library *library, const char *name)
{
    void *function = dlsym(library->handle, name);
    Dl_info place;
    return function && dladdr(function, &place) && g_str_equal(place.dli_fname, library->path)
               ? function
               : NULL;
}

/* A function that is named alone is in the kernel's source, or else in reference.c by the case. */
static bool load_reference(struct loader *loader, GError **error)
{
    const struct case_file *spec = loader->spec;
    const struct yaml_node *source = spec->reference_source, *function = spec->reference_function;
    if (!source && !function)
        return true;
    const char *name = function ? function->text : "reference";
    const struct yaml_node *first = source ? source : case_launch_at(spec, 0)->source;
    const struct library *library = load_named(loader, first, FOR_REFERENCE, error);

    g_autofree char *beside = g_str_equal(spec->folder, ".")
                                  ? g_strdup("reference.c")
                                  : g_build_filename(spec->folder, "reference.c", NULL);
    if (library && !source && !own_function(library, name) && access(beside, F_OK) == 0)
        library = load_source(loader, function, beside, FOR_REFERENCE, error);
    if (!library)
        return false;
    loader->program->reference = own_function(library, name);
    return loader->program->reference ||
           yaml_fail(function ? function : source, error,
                     "there is no function `%s` in %s%s; define `void %s(const pto_case *c)`, and "
                     "not as static",
                     name, first->text, source ? "" : " or reference.c", name);
}

static bool mentions(const char *path, const char *pattern)
{
    g_autofree char *text = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* A misspelt -D would otherwise change nothing, in silence. */
static void warn_of_idle_defines(const struct loader *loader)
{
    const struct case_file *spec = loader->spec;
    for (guint i = spec->own_defines; i < spec->defines->len; i++) {
        const char *define = spec->defines->pdata[i];
        int length = (int)strcspn(define, "=");
        g_autofree char *word = g_strdup_printf("\\b%.*s\\b", length, define);
        bool found = false;
        for (guint file = 0; !found && file < loader->files->len; file++)
            found = mentions(loader->files->pdata[file], word);
        if (!found)
            g_string_append_printf(
                loader->warnings,
                "warning: -D %.*s does nothing: neither the case nor its code has that name\n",
                length, define);
    }
}

struct program *program_create(const struct case_file *spec)
{
    struct program *program = g_new(struct program, 1);
    *program = (struct program){.launches = g_new0(struct bound_launch, spec->launches->len),
                                .launch_count = spec->launches->len,
                                .numbers = g_new0(struct number, spec->arguments->len),
                                .identity = g_string_new(NULL)};
    return program;
}

struct program *program_load(const struct case_file *spec, bool with_reference, GString *warnings,
                             GError **error)
{
    g_autoptr(program_code) program = program_create(spec);
    g_autoptr(GHashTable) by_source = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(files, g_strdup(spec->path));
    struct loader loader = {spec, program, warnings, by_source, files};
    if (!load_kernels(&loader, error) || !program_bind(program, spec, error) ||
        (with_reference && !load_reference(&loader, error)))
        return NULL;
    warn_of_idle_defines(&loader);
    return g_steal_pointer(&program);
}

void program_free(struct program *program)
{
    for (guint i = 0; i < program->launch_count; i++)
        g_free(program->launches[i].packed);
    g_free(program->launches);
    g_free(program->numbers);
    g_string_free(program->identity, true);
    g_free(program);
}
