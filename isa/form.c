#include "isa/form.h"

#define KIND(name) (1U << PTO_OPERAND_##name)

static const struct {
    const char *mark, *type;
    unsigned kinds;
} roles[] = {
    [ROLE_TILE] = {"", "", KIND(TILE)},
    [ROLE_GM] = {":gm", "pto_tensor ", KIND(TENSOR)},
    [ROLE_VALUE] = {":value", "value ", KIND(SIGNED) | KIND(UNSIGNED) | KIND(REAL)},
    [ROLE_INT] = {":int", "int ", KIND(SIGNED) | KIND(UNSIGNED)},
    [ROLE_IMAGE] = {":image", "pto_image ", KIND(IMAGE)},
    [ROLE_FIFO] = {":fifo", "pto_fifo ", KIND(FIFO)},
    [ROLE_COUNTS] = {":counts", "pto_merge_counts *", KIND(COUNTS)},
    [ROLE_POINTER] = {":pointer", "void *", KIND(POINTER)},
};

static void parse_option(struct form *form, const char *word)
{
    g_autofree char *name = g_ascii_strup(word + 1, (gssize)strlen(word) - 2);
    int group = 0;
    while (group < GROUP_COUNT && !g_str_equal(name, option_group_name(group)))
        group++;
    g_assert(group < GROUP_COUNT);
    form->options |= UINT64_C(1) << group;
}

static void parse_operand(struct form *form, char *word)
{
    g_assert(form->count < MAX_OPERANDS);
    char *star = strchr(word, '*');
    if (star)
        memmove(star, star + 1, strlen(star));

    char *mark = strchrnul(word, ':');
    size_t role = 0;
    while (role < G_N_ELEMENTS(roles) && !g_str_equal(mark, roles[role].mark))
        role++;
    g_assert(role < G_N_ELEMENTS(roles));
    *mark = '\0';

    if (star || (form->typed < 0 && (role == ROLE_TILE || role == ROLE_GM || role == ROLE_IMAGE)))
        form->typed = form->count;
    g_strlcpy(form->operand[form->count].name, word, sizeof form->operand[0].name);
    form->operand[form->count++].role = (enum role)role;
}

static struct forms *parse_forms(const char *text)
{
    struct forms *forms = g_new0(struct forms, 1);
    struct form *form = forms->form;
    *form = (struct form){.index = forms->count++, .typed = -1};

    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        if (**word == '|') {
            g_assert(forms->count < MAX_FORMS);
            *++form = (struct form){.index = forms->count++, .typed = -1};
        } else if (**word == '[') {
            parse_option(form, *word);
        } else if (**word) {
            parse_operand(form, *word);
        }
    }
    return forms;
}

const struct forms *instruction_forms(const struct instruction *instruction)
{
    static GMutex lock;
    static GHashTable *parsed;

    g_mutex_lock(&lock);
    if (!parsed)
        parsed = g_hash_table_new(g_str_hash, g_str_equal);
    struct forms *forms = g_hash_table_lookup(parsed, instruction->forms);
    if (!forms) {
        forms = parse_forms(instruction->forms);
        g_hash_table_insert(parsed, (char *)instruction->forms, forms);
    }
    g_mutex_unlock(&lock);
    return forms;
}

static bool form_takes(const struct form *form, uint64_t kinds)
{
    for (int i = 0; i < form->count; i++)
        if (!(roles[form->operand[i].role].kinds >> operand_kind(kinds, i) & 1))
            return false;
    for (kinds >>= 4 * form->count; kinds; kinds >>= 4)
        if (!((KIND(OPTION) | KIND(EVENT)) >> operand_kind(kinds, 0) & 1))
            return false;
    return true;
}

static const char *kind_name(pto_operand_kind kind)
{
    static const char *const names[PTO_OPERAND_KIND_COUNT] = {
        "nothing", "tile",  "tensor", "integer", "integer", "real number",
        "option",  "event", "image",  "FIFO",    "counts",  "pointer"};
    return kind < PTO_OPERAND_KIND_COUNT ? names[kind] : "unknown";
}

const struct form *form_match(const struct instruction *instruction, uint64_t kinds,
                              struct fault *fault)
{
    const struct forms *forms = instruction_forms(instruction);
    for (int i = 0; i < forms->count; i++)
        if (form_takes(&forms->form[i], kinds))
            return &forms->form[i];

    g_autoptr(GString) given = g_string_new(NULL);
    for (; kinds; kinds >>= 4)
        g_string_append_printf(given, "%s%s", given->len ? ", " : "",
                               kind_name(operand_kind(kinds, 0)));
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (int i = 0; i < forms->count; i++) {
        g_string_append(wanted, i ? " or " : "");
        form_describe(wanted, instruction, &forms->form[i], false);
    }
    fault_set(fault, FAULT_TYPE, "no form takes (%s)", given->str);
    fault_mend(fault, "write %s", wanted->str);
    return NULL;
}

int form_find(const struct form *form, const char *name)
{
    for (int i = 0; i < form->count; i++)
        if (g_str_equal(form->operand[i].name, name))
            return i;
    return -1;
}

void form_describe(GString *text, const struct instruction *instruction, const struct form *form,
                   bool in_full)
{
    g_string_append_printf(text, "%s(", instruction->mnemonic);
    bool after_first_view = false;
    for (int i = 0; i < form->count; i++) {
        enum role role = form->operand[i].role;
        g_string_append_printf(text, "%s%s%s%s", i ? ", " : "", roles[role].type,
                               form->operand[i].name,
                               in_full && after_first_view && i == form->typed ? "*" : "");
        after_first_view |= role == ROLE_TILE || role == ROLE_GM;
    }
    for (int group = 0; in_full && group < GROUP_COUNT; group++) {
        if (!(form->options >> group & 1))
            continue;
        g_autofree char *name = g_ascii_strdown(option_group_name(group), -1);
        g_string_append_printf(text, "%s[%s]", g_str_has_suffix(text->str, "(") ? "" : ", ", name);
    }
    g_string_append_c(text, ')');
}
