#include "tests/report/cases.h"

static const char kernel[] =
    "#include <ptosim/kernel.h>\n"
    "PTO_KERNEL(pipeline, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))\n"
    "{\n"
    "    pto_tile in = PTO_TILE(PTO_VEC, PTO_F32, 4, 64, .valid = {3, 64});\n"
    "    pto_tile sum = PTO_TILE(PTO_VEC, PTO_F32, 4, 64, .valid = {3, 64});\n"
    "    int64_t row = CLASH ? 0 : 3 * get_block_idx();\n"
    "    for (int i = 0; i < ROUNDS; i++) {\n"
    "        /* </script><img src=x onerror=alert(1)><!-- &amp; */\n"
    "        TLOAD(in, pto_window(x, row, 0, 3, 64));\n"
    "        if (!RACY) set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);\n"
    "        if (!RACY) wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);\n"
    "        pto_event added = TADDS(sum, in, 1.5f);\n"
    "        pto_event raised = TEXP(sum, sum, added);\n"
    "        TSTORE(pto_window(out, row, 0, 3, 64), sum, raised);\n"
    "        pipe_barrier(PIPE_ALL);\n"
    "    }\n"
    "}\n";

void write_pipeline_case(void)
{
    enter_new_folder();
    write_text("kernel.c", "%s", kernel);
    write_text("case.yaml", "source: kernel.c\n"
                            "blocks: 4\n"
                            "defines: {ROUNDS: 2, RACY: 0, CLASH: 0}\n"
                            "args:\n"
                            "  x: {dtype: f32, shape: [300, 64], fill: 2}\n"
                            "  out: {dtype: f32, shape: [300, 64], fill: 0}\n");
}

static json_t *parse(const char *text, size_t bytes)
{
    json_error_t error;
    json_t *value = json_loadb(text, bytes, 0, &error);
    if (!value)
        fail_msg("line %d of the JSON: %s", error.line, error.text);
    return value;
}

json_t *read_json(const char *path)
{
    const char *text = read_text(path);
    return parse(text, strlen(text));
}

json_t *read_page_json(const char *path, const char *id)
{
    g_autofree char *tag = g_strdup_printf("<script id=\"%s\" type=\"application/json\">", id);
    const char *text = read_text(path);
    assert_contains(text, tag);
    text = strstr(text, tag) + strlen(tag);
    return parse(text, strcspn(text, "<"));
}
