#include "tests/isa/formula.h"

#include "isa/form.h"

enum arrangement { RAGGED, PACKED, COLUMN_MAJOR };

struct trial {
    enum arrangement arrangement;
    int rows, cols;
    bool small_first; /* src0 is the row, the column or the partly valid one */
    bool by_blocks;
    uint64_t (*draw)(pto_dtype);
};

/* Around a vector, a chunk and a band of rows at every width. */
static const struct trial trials[] = {
    {RAGGED, 3, 83, .draw = awkward_bits},
    {RAGGED, 35, 5, .small_first = true, .draw = awkward_bits},
    {RAGGED, 2, 131, .by_blocks = true, .draw = tame_bits},
    {PACKED, 3, 96, .small_first = true, .by_blocks = true, .draw = awkward_bits},
    {COLUMN_MAJOR, 37, 1, .draw = tame_bits},
};

/* An operand, and which of its elements goes to (row, col). */
struct input {
    pto_tile tile;
    enum { EACH, NUMBER, BY_ROW, BY_COLUMN, BY_BLOCK } use;
    uint64_t bits;
    union {
        double real;
        uint64_t natural;
    } number;
};

long double rounded(long double value, pto_dtype dtype)
{
    return value_decode(value_encode(value, dtype), dtype);
}

bool on_a2a3(void)
{
    return rig_rules()->set == SET_A2A3;
}

pto_tile packed_tile(pto_dtype dtype, int64_t rows, int64_t cols, uint64_t (*draw)(pto_dtype))
{
    return tile_fill(PTO_TILE(PTO_VEC, dtype, rows, cols), draw);
}

pto_tile scratch_tile(void)
{
    return PTO_TILE(PTO_VEC, PTO_U8, 1, 2048);
}

pto_tile make_row(pto_dtype dtype, const long double *values, int count)
{
    pto_tile tile = ragged_tile(dtype, 1, count, tame_bits);
    for (int i = 0; i < count; i++)
        tile_put(tile, 0, i, value_encode(values[i], dtype));
    return tile;
}

void check_row(pto_tile tile, const long double *values, int count, const char *file, int line)
{
    for (int i = 0; i < count; i++)
        check_element(tile, 0, i, value_encode(values[i], tile.dtype), file, line);
}

static pto_tile whole_tile(const struct trial *trial, pto_dtype dtype, uint64_t (*draw)(pto_dtype))
{
    if (trial->arrangement == COLUMN_MAJOR)
        return column_tile(dtype, trial->rows, draw);
    return (trial->arrangement == PACKED ? packed_tile : ragged_tile)(dtype, trial->rows,
                                                                      trial->cols, draw);
}

static struct input number_input(pto_dtype dtype, uint64_t bits)
{
    struct input input = {.use = NUMBER, .bits = bits, .number.natural = bits};
    if (dtype_is_float(dtype))
        input.number.real = (double)value_decode(bits, dtype);
    return input;
}

static struct input small_input(const char *mnemonic, const struct form *form,
                                const struct trial *trial, pto_dtype dtype,
                                uint64_t (*draw)(pto_dtype))
{
    if (g_str_has_prefix(mnemonic, "TCOLEXPAND"))
        return (struct input){ragged_tile(dtype, 1, trial->cols, draw), BY_ROW};
    if (g_str_has_prefix(mnemonic, "TROWEXPAND") && trial->by_blocks && form_find(form, "tmp") < 0)
        return (struct input){packed_tile(dtype, trial->rows, 256 / dtype_bits(dtype), draw),
                              BY_BLOCK};
    if (g_str_has_prefix(mnemonic, "TROWEXPAND"))
        return (struct input){column_tile(dtype, trial->rows, draw), BY_COLUMN};
    pto_tile tile = whole_tile(trial, dtype, draw);
    if (g_str_has_prefix(mnemonic, "TPART"))
        tile = pto_valid(tile, random_between(1, trial->rows),
                         trial->by_blocks ? trial->cols : random_between(0, trial->cols));
    return (struct input){tile};
}

static bool input_reaches(const struct input *input, int row, int col)
{
    return input->use != EACH || (row < input->tile.valid[0] && col < input->tile.valid[1]);
}

static uint64_t input_bits(const struct input *input, int row, int col)
{
    if (input->use == NUMBER)
        return input->bits;
    if (input->use == BY_BLOCK)
        col %= input->tile.cols;
    return tile_get(input->tile, input->use == BY_ROW ? 0 : row, input->use == BY_COLUMN ? 0 : col);
}

/* `bits` holds three sources, then dst's old element. */
static uint64_t expected_bits(const struct formula *formula, const uint64_t bits[4],
                              pto_dtype dtype)
{
    /* A formula of whole numbers alone takes the bits of a float. */
    if (!formula->real && dtype_is_float(dtype))
        dtype = dtype_bits(dtype) == 32 ? PTO_U32 : PTO_U16;
    long double x[4];
    for (int i = 0; i < 4; i++)
        x[i] = value_decode(bits[i], dtype);
    if (dtype_is_float(dtype))
        return value_encode(formula->real((struct reals){x[0], x[1], x[2], x[3], dtype}), dtype);
    __int128 whole =
        formula->whole((struct wholes){(__int128)x[0], (__int128)x[1], (__int128)x[2], dtype});
    return (uint64_t)whole & UINT64_MAX >> (64 - dtype_bits(dtype));
}

static void check_result(pto_tile dst, int row, int col, uint64_t expected, int ulps)
{
    uint64_t actual = tile_get(dst, row, col);
    long double value = value_decode(expected, dst.dtype);
    bool is_near = actual - expected + (uint64_t)ulps <= 2 * (uint64_t)ulps;
    if (!is_near || !isfinite(value) || isnan(tile_value(dst, row, col)))
        assert_element(dst, row, col, expected);
    if (isnan(value))
        assert_int_equal(actual, dst.dtype == PTO_F32   ? 0x7fc00000
                                 : dst.dtype == PTO_F16 ? 0x7e00
                                                        : 0x7fc0);
}

/* Makes the operands after dst, and returns how many of them are sources. */
static int make_inputs(const char *mnemonic, const struct form *form, const struct trial *trial,
                       const struct formula *formula, pto_dtype dtype, struct input *input)
{
    int count = form->count - 1 - (form_find(form, "tmp") >= 0);
    for (int i = 0; i < count; i++) {
        bool special = i == 1 && formula->draw_second && trial->cols % 2 && trial->rows < 4;
        uint64_t (*draw)(pto_dtype) = special ? formula->draw_second : trial->draw;
        if (form->operand[1 + i].role == ROLE_VALUE)
            input[i] = number_input(dtype, draw(dtype));
        else if (i == !trial->small_first)
            input[i] = small_input(mnemonic, form, trial, dtype, draw);
        else
            input[i] = (struct input){whole_tile(trial, dtype, draw)};
    }
    input[count] = (struct input){scratch_tile()};
    return count;
}

static void issue(const char *mnemonic, const struct form *form, pto_tile *dst, struct input *input,
                  bool precise)
{
    void *operands[MAX_OPERANDS] = {dst};
    uint64_t kinds = PTO_OPERAND_TILE;
    pto_operand_kind number_kind =
        dtype_is_float(dst->dtype) ? PTO_OPERAND_REAL : PTO_OPERAND_UNSIGNED;
    for (int i = 1; i < form->count; i++, input++) {
        operands[i] = input->use == NUMBER ? (void *)&input->number : &input->tile;
        kinds |= (uint64_t)(input->use == NUMBER ? number_kind : PTO_OPERAND_TILE) << 4 * i;
    }
    operands[form->count] = (void *)&PTO_PRECISION_HIGH;
    kinds |= (uint64_t)(precise ? PTO_OPERAND_OPTION : 0) << 4 * form->count;
    rig_issue(mnemonic, __FILE__, __LINE__, kinds, operands);
}

static void run_trial(const char *mnemonic, const struct form *form, const struct trial *trial,
                      const struct formula *formula, pto_dtype dtype)
{
    struct input input[4];
    pto_tile dst = whole_tile(trial, dtype, trial->draw);
    int count = make_inputs(mnemonic, form, trial, formula, dtype, input);
    g_autofree uint64_t *expected = g_new(uint64_t, trial->rows * trial->cols);
    g_autofree bool *copied = g_new0(bool, trial->rows * trial->cols);
    for (int at = 0; at < trial->rows * trial->cols; at++) {
        int row = at / trial->cols, col = at % trial->cols;
        uint64_t bits[4] = {[3] = tile_get(dst, row, col)};
        for (int i = 0; i < count; i++) {
            copied[at] |= !input_reaches(&input[i], row, col);
            bits[i] = input_reaches(&input[i], row, col) ? input_bits(&input[i], row, col) : 0;
        }
        expected[at] = copied[at] ? bits[0] | bits[1] : expected_bits(formula, bits, dtype);
    }

    issue(mnemonic, form, &dst, input, formula->precise);
    for (int at = 0; at < trial->rows * trial->cols; at++)
        if (copied[at] || !formula->real)
            assert_int_equal(tile_get(dst, at / trial->cols, at % trial->cols), expected[at]);
        else
            check_result(dst, at / trial->cols, at % trial->cols, expected[at], formula->ulps);
}

void check_formula(const char *mnemonics, struct formula formula)
{
    g_auto(GStrv) names = g_strsplit(mnemonics, " ", -1);
    for (char **name = names; *name; name++) {
        const char *mnemonic = g_intern_string(*name);
        FOR_EACH_TYPE (mnemonic, each) {
            const struct forms *forms = instruction_forms(instruction_find(mnemonic));
            for (const struct form *form = forms->form; form < forms->form + forms->count; form++)
                for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
                    if (trials[i].arrangement == COLUMN_MAJOR && strstr(mnemonic, "EXPAND"))
                        continue;
                    rig_reset(each.set);
                    run_trial(mnemonic, form, &trials[i], &formula, each.dtype);
                }
        }
    }
}
