#include "isa/form.h"
#include "isa/require.h"
#include "tests/isa/rig.h"

TEST(every_row_is_found_by_name_and_describes_itself)
{
    for (size_t i = 0; i < instruction_count(); i++) {
        const struct instruction *row = instruction_at(i);
        assert_ptr_equal(instruction_find(row->mnemonic), row);
        assert_true(instruction_forms(row)->count >= 1);
        assert_true(row->meaning && *row->meaning);
        assert_true(row->types[SET_A2A3] | row->types[SET_A5]);
    }
    assert_null(instruction_find("TNONSENSE"));
}

static void list_untested(const struct instruction *row, GString *missing)
{
    const struct forms *forms = instruction_forms(row);
    uint32_t by_form[MAX_FORMS] = {0};
    for (int set = 0; set < SET_COUNT; set++) {
        uint32_t types = 0;
        for (int form = 0; form < forms->count; form++) {
            uint32_t run = rig_types_run(row->mnemonic, set, form);
            by_form[form] |= run;
            types |= run && forms->form[form].typed < 0 ? ANY_TYPE : run;
        }
        if (row->types[set] & ~types) {
            g_string_append_printf(missing, "%s on %s: ", row->mnemonic, instruction_set_name(set));
            describe_types(missing, row->types[set] & ~types);
            g_string_append_c(missing, '\n');
        }
    }
    for (int form = 0; form < forms->count; form++)
        if (!by_form[form]) {
            form_describe(missing, row, &forms->form[form], false);
            g_string_append_c(missing, '\n');
        }
}

/* The instructions that the runtime carries out are walked in tests/runtime/. */
FINAL_TEST(every_form_and_type_has_a_test)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    for (size_t i = 0; i < instruction_count(); i++)
        if (instruction_at(i)->family->prepare)
            list_untested(instruction_at(i), missing);
    if (missing->len)
        fail_msg("no test runs:\n%s", missing->str);
}
