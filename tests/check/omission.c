#include "tests/check/omission.h"

#include <glib.h>
#include <ptosim/kernel.h>

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(pto_launch);
WRAP(pto_issue);
WRAP(pto_set_flag);
WRAP(pto_wait_flag);
WRAP(pto_pipe_barrier);

enum end { SET, WAIT };

/* One flag of one core in one launch. Its nth set releases its nth wait. */
struct flag {
    GPtrArray *places[2];
    guint uses[2];
};

static enum { PASSING, SURVEYING, OMITTING } mode;
static GHashTable *flags;
static GPtrArray *pieces;
static const char *omitted;
static int launches;
static void (*on_launch)(void *stream);

static const char *intern(char *text)
{
    g_autofree char *owned = text;
    return g_intern_string(owned);
}

static const char *name_place(const char *what, const char *file, int line)
{
    const char *folder = g_strrstr(file, "kernels/");
    return intern(g_strdup_printf("%s at %s:%d", what, folder ? folder : file, line));
}

/* Returns whether it stays in. */
static bool meet_piece(const char *name)
{
    if (mode == SURVEYING && !g_ptr_array_find(pieces, name, NULL))
        g_ptr_array_add(pieces, (char *)name);
    return mode == SURVEYING || name != omitted;
}

static void free_flag(void *data)
{
    struct flag *flag = data;
    g_ptr_array_unref(flag->places[SET]);
    g_ptr_array_unref(flag->places[WAIT]);
    g_free(flag);
}

static bool meet_flag(enum end end, pto_pipe from, pto_pipe to, int64_t id, const char *file,
                      int line)
{
    g_autofree char *key = g_strdup_printf("%d %d %d %d %d %d %d", launches, (int)get_block_idx(),
                                           pto_is_cube(), (int)get_subblockid(), from, to, (int)id);
    struct flag *flag = g_hash_table_lookup(flags, key);
    if (!flag) {
        flag = g_new(struct flag, 1);
        *flag = (struct flag){{g_ptr_array_new(), g_ptr_array_new()}};
        g_hash_table_insert(flags, g_strdup(key), flag);
    }
    guint nth = flag->uses[end]++;
    if (mode == SURVEYING)
        g_ptr_array_add(flag->places[end], (char *)name_place(end ? "wait" : "set", file, line));
    return nth >= MIN(flag->places[SET]->len, flag->places[WAIT]->len) ||
           meet_piece(intern(g_strdup_printf("%s and %s", (char *)flag->places[SET]->pdata[nth],
                                             (char *)flag->places[WAIT]->pdata[nth])));
}

void __wrap_pto_set_flag(pto_pipe from, pto_pipe to, int64_t id, const char *file, int line)
{
    if (mode == PASSING || meet_flag(SET, from, to, id, file, line))
        __real_pto_set_flag(from, to, id, file, line);
}

void __wrap_pto_wait_flag(pto_pipe from, pto_pipe to, int64_t id, const char *file, int line)
{
    if (mode == PASSING || meet_flag(WAIT, from, to, id, file, line))
        __real_pto_wait_flag(from, to, id, file, line);
}

void __wrap_pto_pipe_barrier(pto_pipe pipe, const char *file, int line)
{
    if (mode == PASSING || meet_piece(name_place("barrier", file, line)))
        __real_pto_pipe_barrier(pipe, file, line);
}

pto_event __wrap_pto_issue(const char *mnemonic, const char *file, int line, uint64_t kinds,
                           void *const *operands)
{
    if (mode != PASSING && g_str_equal(mnemonic, "SYNCALL") &&
        !meet_piece(name_place(mnemonic, file, line)))
        return (pto_event){0};
    return __real_pto_issue(mnemonic, file, line, kinds, operands);
}

int __wrap_pto_launch(const pto_kernel *kernel, int64_t blocks, void *stream, const void *arguments,
                      const char *file, int line)
{
    int status = __real_pto_launch(kernel, blocks, stream, arguments, file, line);
    if (mode != PASSING)
        on_launch(stream);
    launches++;
    return status;
}

static void restart_flag(void *key, void *data, void *unused)
{
    (void)key, (void)unused;
    struct flag *flag = data;
    flag->uses[SET] = flag->uses[WAIT] = 0;
}

int omission_survey(void (*work)(void), void (*launched)(void *stream))
{
    g_clear_pointer(&flags, g_hash_table_unref);
    g_clear_pointer(&pieces, g_ptr_array_unref);
    flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_flag);
    pieces = g_ptr_array_new();
    on_launch = launched;
    launches = 0;
    mode = SURVEYING;
    work();
    mode = PASSING;
    return (int)pieces->len;
}

void omission_run(void (*work)(void), int piece)
{
    g_hash_table_foreach(flags, restart_flag, NULL);
    omitted = omission_name(piece);
    launches = 0;
    mode = OMITTING;
    work();
    mode = PASSING;
}

const char *omission_name(int piece)
{
    return pieces->pdata[piece];
}
