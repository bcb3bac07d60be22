#include "tests/cli/samples.h"

static const char kernel[] =
    "#include <ptosim/kernel.h>\n"
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "#ifndef ROWS\n"
    "#define ROWS 16\n"
    "#endif\n"
    "#ifndef FIRST\n"
    "#define FIRST\n"
    "#endif\n"
    "PTO_KERNEL(scale, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (float, factor))\n"
    "{\n"
    "    pto_tile tile = PTO_TILE(PTO_VEC, x.dtype, ROWS, 64);\n"
    "    int64_t first = get_block_idx() * ROWS, end = pto_rows(x);\n"
    "    FIRST;\n"
    "    for (int64_t row = first; row < end; row += get_block_num() * ROWS) {\n"
    "        pto_event loaded = TLOAD(tile, pto_window(x, row, 0, ROWS, 64));\n"
    "        pto_event scaled = TMULS(tile, tile, factor, loaded);\n"
    "        TSTORE(pto_window(out, row, 0, ROWS, 64), tile, scaled);\n"
    "#if !RACY\n"
    "        set_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);\n"
    "        wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);\n"
    "#endif\n"
    "    }\n"
    "}\n";

void enter_sample(void)
{
    enter_new_folder();
    write_text("scale.c", "%s", kernel);
    static float want[SAMPLE_ELEMENTS];
    for (int i = 0; i < SAMPLE_ELEMENTS; i++)
        want[i] = (float)i / 2;
    write_bytes("want.bin", want, sizeof want);
    write_case("golden: want.bin", "");
}

void write_case(const char *out_keys, const char *more_lines)
{
    write_text("case.yaml",
               "source: scale.c\n"
               "blocks: 2\n"
               "args:\n"
               "  x: {" SAMPLE_TYPE ", fill: iota}\n"
               "  out: {" SAMPLE_TYPE ", %s}\n"
               "  factor: 0.5\n"
               "%s\n",
               out_keys, more_lines);
}

const json_t *json_at(const struct outcome *outcome, const char *path)
{
    static json_t *root;
    json_decref(root);
    const json_t *value = root = json_loads(outcome->out, 0, NULL);
    if (!root)
        fail_msg("this is not JSON:\n%s", outcome->out);
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step; step++)
        value = json_is_array(value) ? json_array_get(value, (size_t)atoi(*step))
                                     : json_object_get(value, *step);
    return value;
}
