#include "sim/device/device.h"

#include "sim/device/schema.h"
#include "sim/files/embedded.h"
#include "sim/files/spelling.h"

#include <stdlib.h>

enum { MAX_BASES = 16 };

struct loader {
    struct device *device;
    struct filling filling;
    GPtrArray *trees;
    GPtrArray *chain; /* the files that are waiting for their bases, to find a cycle */
    GError **error;
};

static char *stem_of(const char *path)
{
    char *stem = g_path_get_basename(path), *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    return stem;
}

char **device_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (const struct embedded_file *file = embedded_device_files; file->name; file++)
        g_ptr_array_add(names, stem_of(file->name));
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

static const struct embedded_file *find_built_in(const char *name)
{
    g_auto(GStrv) names = device_names();
    int index = name_index(name, (const char *const *)names);
    return index < 0 ? NULL : &embedded_device_files[index];
}

/* `from` is the `base` key that gave the name, or NULL. */
static bool fail_unknown(const char *name, const struct yaml_node *from, GError **error)
{
    g_auto(GStrv) names = device_names();
    g_autofree char *advice = name_advice(name, (const char *const *)names);
    return from ? yaml_fail(from, error, "`%s` is no built-in device and no file%s", name, advice)
                : file_fail(error, name, "no built-in device or file has this name%s", advice);
}

static bool replace_text(char **text, const struct yaml_node *node, GError **error)
{
    const char *given = NULL;
    if (node && node->kind != YAML_NOTHING && !yaml_string(node, &given, error))
        return false;
    if (given) {
        g_free(*text);
        *text = g_strstrip(g_strdup(given));
    }
    return true;
}

static bool apply(struct loader *loader, const struct yaml_node *map)
{
    struct device *device = loader->device;
    return filling_apply(&loader->filling, map, loader->error) &&
           replace_text(&device->name, yaml_find(map, "name"), loader->error) &&
           replace_text(&device->description, yaml_find(map, "description"), loader->error);
}

static bool enter_file(struct loader *loader, const char *path, const struct yaml_node *from)
{
    char *real = realpath(path, NULL);
    bool again = real && g_ptr_array_find_with_equal_func(loader->chain, real, g_str_equal, NULL);
    g_ptr_array_add(loader->chain, real ? real : strdup(path));
    if (again)
        return yaml_fail(from, loader->error, "`base` goes round in a circle, back to %s", path);
    return loader->chain->len <= MAX_BASES ||
           yaml_fail(from, loader->error, "more than the limit of %d files are based on each other",
                     MAX_BASES);
}

static struct yaml_tree *read_tree(struct loader *loader, const char *name,
                                   const struct yaml_node *from)
{
    const struct embedded_file *built_in = find_built_in(name);
    if (built_in)
        return yaml_parse(built_in->name, built_in->text, strlen(built_in->text), loader->error);

    g_autofree char *path = from ? NULL : g_strdup(name);
    if (!yaml_path(from, &path, loader->error))
        return NULL;
    bool found = g_file_test(path, G_FILE_TEST_EXISTS) || fail_unknown(path, from, loader->error);
    return found && enter_file(loader, path, from) ? yaml_load(path, loader->error) : NULL;
}

static bool load_file(struct loader *loader, const char *name, const struct yaml_node *from)
{
    struct yaml_tree *tree = read_tree(loader, name, from);
    if (!tree)
        return false;
    g_ptr_array_add(loader->trees, tree);

    const struct yaml_node *base = yaml_find(tree->root, "base");
    if (base &&
        !(yaml_expect(base, YAML_SCALAR, loader->error) && load_file(loader, base->text, base)))
        return false;
    /* A device never passes for its base. */
    struct device *device = loader->device;
    g_free(device->description);
    device->description = base ? g_strdup_printf("Based on %s", device->name) : g_strdup("");
    g_free(device->name);
    device->name = stem_of(tree->root->file);
    if (!apply(loader, tree->root))
        return false;

    g_autofree char *missing = from ? NULL : filling_missing(&loader->filling);
    return !missing || yaml_fail(tree->root, loader->error,
                                 "missing key `%s`; give it, or start from a device that has it "
                                 "with `base: a2a3`",
                                 missing);
}

static bool apply_setting(struct loader *loader, const char *setting)
{
    struct yaml_tree *tree = yaml_parse_setting(setting, loader->error);
    if (!tree)
        return false;
    g_ptr_array_add(loader->trees, tree);
    if (yaml_find(tree->root, "base"))
        return yaml_fail(tree->root, loader->error, "only a file can have a `base`");
    return apply(loader, tree->root);
}

struct device *device_load(const char *name, const char *const *settings, GError **error)
{
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func((GDestroyNotify)yaml_tree_free);
    g_autoptr(GPtrArray) chain = g_ptr_array_new_with_free_func(free);
    struct device *device = g_new0(struct device, 1);
    device->settings = settings ? g_strdupv((char **)settings) : g_new0(char *, 1);
    struct loader loader = {.device = device, .trees = trees, .chain = chain, .error = error};
    filling_start(&loader.filling, device_keys, device);

    bool loaded = load_file(&loader, name, NULL);
    for (char **setting = device->settings; loaded && *setting; setting++)
        loaded = apply_setting(&loader, *setting);
    loaded = loaded && device_check(device, &loader.filling, error);
    filling_finish(&loader.filling);
    if (!loaded) {
        device_free(device);
        return NULL;
    }
    struct isa_rules *isa = &device->isa;
    isa->device_name = device->name;
    isa->hidden_scratch_offset = isa->buffer_bytes[PTO_VEC] - isa->hidden_scratch_bytes;
    return device;
}

void device_free(struct device *device)
{
    if (!device)
        return;
    g_free(device->name);
    g_free(device->description);
    g_strfreev(device->settings);
    g_free(device);
}

void device_describe(GString *text, const struct device *device)
{
    yaml_append_string(g_string_append(text, "name: "), device->name);
    yaml_append_string(g_string_append(text, "\ndescription: "), device->description);
    keys_describe(g_string_append_c(text, '\n'), device_keys, device);
}

int64_t device_seats(const struct device *device, pto_kernel_kind kind)
{
    if (kind == PTO_MIXED)
        return MIN(device->cube_cores, device->vector_cores / 2);
    return kind == PTO_CUBE ? device->cube_cores : device->vector_cores;
}
