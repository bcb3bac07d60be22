#include "isa/fault.h"
#include "sim/case/parts.h"
#include "sim/files/spelling.h"

#include <sys/stat.h>

static const char *const case_keys[] = {"source",  "kernel", "device",   "blocks",
                                        "defines", "args",   "launches", "reference",
                                        "devices", "trace",  "expect",   NULL};

static bool is_path(const char *name)
{
    return strpbrk(name, "/\\.");
}

/* `node` is a built-in device or the path of a file. */
static struct device *load_named_device(const struct yaml_node *node, const char *const *settings,
                                        GError **error)
{
    g_autofree char *path = NULL;
    if (is_path(node->text) && !yaml_path(node, &path, error))
        return NULL;
    g_autoptr(GError) cause = NULL;
    struct device *device = device_load(path ? path : node->text, NULL, &cause);
    if (!device)
        yaml_fail(node, error, "%s", cause->message);
    if (!device || !settings || !*settings)
        return device;
    /* A mistake in a setting is not the case's. */
    device_free(device);
    return device_load(path ? path : node->text, settings, error);
}

static bool read_device(struct case_file *spec, const struct case_overrides *overrides,
                        GError **error)
{
    const char *const *settings = (const char *const *)overrides->settings;
    const struct yaml_node *node = yaml_find(spec->tree->root, "device");
    if (!yaml_expect(node, YAML_SCALAR, error))
        return false;
    spec->device = overrides->device || !node
                       ? device_load(overrides->device ?: "a2a3", settings, error)
                       : load_named_device(node, settings, error);
    return spec->device;
}

/* Checks every entry of `devices`, and finds the one for the device in use. */
static bool find_variant(const struct case_file *spec, const struct yaml_node **variant,
                         GError **error)
{
    static const char *const keys[] = {"blocks", "defines", "skip", NULL};
    const struct yaml_node *map = yaml_find(spec->tree->root, "devices"), *chosen = NULL;
    if (!yaml_expect(map, YAML_MAP, error))
        return false;
    for (size_t i = 0; map && i < map->count; i++) {
        const struct yaml_node *key = map->keys[i];
        if (!yaml_check_keys(map->items[i], keys, 0, error))
            return false;
        bool in_use = same_name(key->text, spec->device->name);
        if (!in_use) {
            struct device *device = load_named_device(key, NULL, error);
            if (!device)
                return false;
            in_use = same_name(device->name, spec->device->name);
            device_free(device);
        }
        if (!in_use)
            continue;
        if (chosen)
            return yaml_fail_repeated(key, chosen, error);
        chosen = key;
        *variant = map->items[i];
    }
    return true;
}

static bool read_reference(struct case_file *spec, const struct yaml_node *node, GError **error)
{
    if (node && node->kind == YAML_SCALAR) {
        *(is_path(node->text) ? &spec->reference_source : &spec->reference_function) = node;
        return true;
    }
    spec->reference_source = yaml_find(node, "source");
    spec->reference_function = yaml_find(node, "function");
    if (node && (node->kind != YAML_MAP || !node->count))
        return yaml_fail(node, error, "`reference` must name a C file or a function");
    return yaml_check_keys(node, (const char *const[]){"source", "function", NULL}, 0, error) &&
           yaml_expect(spec->reference_source, YAML_SCALAR, error) &&
           yaml_expect(spec->reference_function, YAML_SCALAR, error);
}

static bool read_expected(struct case_file *spec, const struct yaml_node *node, GError **error)
{
#define CODE_NAME(name, text) text,
    static const char *const endings[] = {"pass", "mismatch", FAULT_CODES(CODE_NAME) NULL};
    int index = 0;
    bool read = yaml_choice(node, endings, &index, error);
    spec->expected = endings[index];
    return read;
}

static bool same_file(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    struct stat first, second;
    if (stat(a, &first) == 0 && stat(b, &second) == 0)
        return S_ISREG(first.st_mode) && first.st_dev == second.st_dev &&
               first.st_ino == second.st_ino;
    g_autofree char *one = g_canonicalize_filename(a, NULL);
    g_autofree char *other = g_canonicalize_filename(b, NULL);
    return g_str_equal(one, other);
}

static bool names_file(const struct yaml_node *node, const char *path)
{
    g_autofree char *named = NULL;
    return yaml_path(node, &named, NULL) && same_file(named, path);
}

static bool is_device_file(const struct case_file *spec, const char *path)
{
    const struct yaml_node *own = yaml_find(spec->tree->root, "device");
    return (own && is_path(own->text) && names_file(own, path)) ||
           (spec->chosen_device && is_path(spec->chosen_device) &&
            same_file(spec->chosen_device, path));
}

/* The first `saves` arguments count with the files that they write. */
static bool uses_file(const struct case_file *spec, const char *path, guint saves)
{
    for (guint i = 0; i < spec->arguments->len; i++) {
        const struct case_argument *argument = case_argument_at(spec, i);
        if (same_file(argument->file.path, path) || same_file(argument->golden.path, path) ||
            (i < saves && same_file(argument->save.path, path)))
            return true;
    }
    const struct yaml_node *seen = NULL;
    for (guint i = 0; i < spec->launches->len; seen = case_launch_at(spec, i++)->source)
        if (case_launch_at(spec, i)->source != seen &&
            names_file(case_launch_at(spec, i)->source, path))
            return true;
    return same_file(spec->path, path) || names_file(spec->reference_source, path) ||
           is_device_file(spec, path);
}

bool case_may_write(const struct case_file *spec, const char *path, GError **error)
{
    return !uses_file(spec, path, spec->arguments->len) ||
           file_fail(error, path, "the case uses this file, so it is not overwritten");
}

static bool check_saves(const struct case_file *spec, GError **error)
{
    for (guint i = 0; i < spec->arguments->len; i++) {
        const struct case_path *save = &case_argument_at(spec, i)->save;
        if (save->path && uses_file(spec, save->path, i))
            return yaml_fail(save->node, error, "`save` would overwrite %s, which the case uses",
                             save->path);
    }
    return true;
}

static bool read_case(struct case_file *spec, const struct case_overrides *overrides,
                      GError **error)
{
    const struct yaml_node *root = spec->tree->root, *variant = NULL;
    if (!yaml_check_keys(root, case_keys, 0, error) || !read_device(spec, overrides, error) ||
        !find_variant(spec, &variant, error))
        return false;
    const struct yaml_node *blocks = yaml_find(variant, "blocks") ?: yaml_find(root, "blocks");
    const struct yaml_node *forced_blocks =
        overrides->blocks ? make_scalar(spec, "--blocks", "blocks", overrides->blocks) : NULL;
    return read_defines(spec, yaml_find(root, "defines"), error) &&
           read_defines(spec, yaml_find(variant, "defines"), error) &&
           add_defines(spec, overrides->defines, error) &&
           read_launches(spec, blocks, forced_blocks, error) &&
           read_arguments(spec, yaml_find(root, "args"), error) &&
           read_reference(spec, yaml_find(root, "reference"), error) && check_saves(spec, error) &&
           yaml_path(yaml_find(root, "trace"), &spec->trace, error) &&
           read_expected(spec, yaml_find(root, "expect"), error) &&
           yaml_bool(yaml_find(variant, "skip"), &spec->skipped, error);
}

struct case_file *case_from_yaml(struct yaml_tree *tree, const struct case_overrides *overrides,
                                 GError **error)
{
    g_autoptr(case_file) spec = g_new(struct case_file, 1);
    *spec = (struct case_file){.path = g_strdup(tree->root->file),
                               .folder = g_path_get_dirname(tree->root->file),
                               .tree = tree,
                               .chosen_device = g_strdup(overrides->device),
                               .defines = g_ptr_array_new_null_terminated(1, g_free, true),
                               .arguments = g_array_new(false, false, sizeof(struct case_argument)),
                               .launches = g_array_new(false, false, sizeof(struct case_launch)),
                               .made_nodes = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(spec->arguments, clear_argument);
    g_array_set_clear_func(spec->launches, clear_launch);
    return read_case(spec, overrides, error) ? g_steal_pointer(&spec) : NULL;
}

struct case_file *case_load(const char *path, const struct case_overrides *overrides,
                            GError **error)
{
    if (g_str_has_suffix(path, ".c")) {
        file_fail(error, path,
                  "this is C; give the case file that names it as `source` (`ptosim new NAME` "
                  "writes one)");
        return NULL;
    }
    /* A folder stands for the case that `ptosim new` puts in it. */
    g_autofree char *file = g_file_test(path, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(path, "case.yaml", NULL)
                                : g_strdup(path);
    struct yaml_tree *tree = yaml_load(file, error);
    return tree ? case_from_yaml(tree, overrides, error) : NULL;
}

void case_free(struct case_file *spec)
{
    g_ptr_array_unref(spec->made_nodes);
    g_array_unref(spec->launches);
    g_array_unref(spec->arguments);
    g_ptr_array_unref(spec->defines);
    g_clear_pointer(&spec->device, device_free);
    yaml_tree_free(spec->tree);
    g_free(spec->chosen_device);
    g_free(spec->trace);
    g_free(spec->folder);
    g_free(spec->path);
    g_free(spec);
}

const char *case_relative_path(const struct case_file *spec, const char *path)
{
    size_t length = strlen(spec->folder);
    return !strncmp(path, spec->folder, length) && path[length] == '/' ? path + length + 1 : path;
}
