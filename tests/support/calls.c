#include "tests/support/calls.h"

#include "isa/form.h"
#include "memory/defined.h"
#include "sim/runtime/machine.h"

#include <math.h>
#include <ptosim/kernel.h>

enum { GLOBAL_BYTES = 1 << 16, MOST_CALLS = 6 };

/* The bytes, which give zeros once they run out, and what operands are like unless they differ. */
struct dice {
    const uint8_t *next, *end;
    pto_dtype dtype;
    int32_t rows, cols;
    int32_t offset;
    char *global;
};

union operand {
    pto_tile tile;
    pto_image image;
    pto_tensor tensor;
    pto_fifo fifo;
    pto_option option;
    pto_event event;
    int64_t integer;
    double real;
    void *pointer;
};

static unsigned roll(struct dice *dice, unsigned sides)
{
    return dice->next < dice->end ? *dice->next++ % sides : 0;
}

static bool rarely(struct dice *dice)
{
    return roll(dice, 32) == 31;
}

static int64_t any_size(struct dice *dice)
{
    static const int64_t sizes[] = {
        1,   8,   16,  32,   64,   0,     2,  3,         4,         15,        17,
        128, 256, 512, 4095, 4096, 65536, -1, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};
    return roll(dice, 4) == 3 ? roll(dice, 256) : sizes[roll(dice, G_N_ELEMENTS(sizes))];
}

static int64_t size_like(struct dice *dice, int64_t usual)
{
    return rarely(dice) ? any_size(dice) : usual;
}

static pto_dtype roll_type(struct dice *dice)
{
    return rarely(dice) ? (pto_dtype)roll(dice, PTO_DTYPE_COUNT + 1) : dice->dtype;
}

static pto_buffer usual_buffer(const char *name, int position)
{
    static const char *const names[PTO_BUFFER_COUNT] = {"",     "mat", "a",       "b",      "acc",
                                                        "bias", "fp",  "a_scale", "b_scale"};
    for (int buffer = 0; buffer < PTO_BUFFER_COUNT; buffer++)
        if (g_str_equal(name, names[buffer]))
            return (pto_buffer)buffer;
    if (!pto_is_cube())
        return PTO_VEC;
    return name[0] == 'c'                              ? PTO_ACC
           : g_str_equal(name, "dst") && position == 0 ? PTO_LEFT
                                                       : PTO_MAT;
}

static pto_tile roll_tile(struct dice *dice, pto_buffer where)
{
    where = rarely(dice) ? (pto_buffer)roll(dice, PTO_BUFFER_COUNT + 1) : where;
    pto_dtype dtype = roll_type(dice);
    bool is_row = where == PTO_BIAS || where == PTO_SCALING;
    dtype = where == PTO_SCALING && !rarely(dice) ? PTO_U64 : dtype;
    dtype = where == PTO_ACC && !rarely(dice) ? (dtype == PTO_I8 ? PTO_I32 : PTO_F32) : dtype;
    int64_t rows = size_like(dice, is_row ? 1 : 64), cols = size_like(dice, 64);
    pto_layout layout = rarely(dice) ? (pto_layout)roll(dice, PTO_LAYOUT_COUNT + 1) : 0;
    pto_tile tile = PTO_TILE(where, dtype, rows, cols, .layout = layout, .pad_value = 1.5F);
    tile.valid[0] = pto_narrow_(size_like(dice, MIN(dice->rows, rows)));
    tile.valid[1] = pto_narrow_(size_like(dice, MIN(dice->cols, cols)));
    tile.room = 0;
    tile.offset = where == PTO_VEC || where == PTO_MAT ? dice->offset += 16384 : 0;
    if (rarely(dice)) {
        tile.pad = (pto_pad)roll(dice, PTO_PAD_COUNT + 1);
        tile.origin[0] = pto_narrow_(size_like(dice, 0));
        tile.origin[1] = pto_narrow_(size_like(dice, 0));
        tile.offset = (int32_t)((uint32_t)any_size(dice) << roll(dice, 11));
        tile.room = rarely(dice) ? roll(dice, 256) : 0;
    }
    return tile;
}

static pto_tensor roll_tensor(struct dice *dice)
{
    void *data = (void *)((uintptr_t)dice->global + (uintptr_t)size_like(dice, 0));
    pto_dtype dtype = roll_type(dice);
    pto_layout layout = rarely(dice) ? (pto_layout)roll(dice, PTO_LAYOUT_COUNT + 1) : 0;
    int64_t rows = size_like(dice, dice->rows), cols = size_like(dice, dice->cols);
    pto_tensor tensor = PTO_TENSOR(data, dtype, rows, cols, .layout = layout);
    while (rarely(dice)) {
        unsigned d = roll(dice, 5);
        tensor.shape[d] = size_like(dice, 2);
        tensor.stride[d] = any_size(dice);
    }
    if (!rarely(dice))
        return tensor;
    int64_t row = size_like(dice, 0), col = size_like(dice, 0);
    return pto_window(roll(dice, 2) ? pto_transposed(tensor) : tensor, row, col, rows, cols);
}

static pto_image roll_image(struct dice *dice)
{
    pto_image image = PTO_IMAGE(PTO_MAT, dice->dtype, .shape = {1, 2, 6, 6, 16}, .filter = {3, 3});
    int32_t *words = (int32_t *)&image.geometry;
    while (roll(dice, 3) == 2) {
        unsigned word = roll(dice, sizeof image.geometry / sizeof *words);
        words[word] = pto_narrow_(roll(dice, 2) ? any_size(dice) : roll(dice, 8));
    }
    if (rarely(dice))
        image.tile = roll_tile(dice, pto_is_cube() ? PTO_MAT : PTO_VEC);
    return image;
}

static pto_fifo roll_fifo(struct dice *dice)
{
    pto_fifo fifo = {.direction = (pto_direction)roll(dice, 2)};
    fifo.flag = pto_narrow_(size_like(dice, 2L * fifo.direction));
    fifo.slots = pto_narrow_(size_like(dice, 2));
    fifo.slot_bytes = pto_narrow_(size_like(dice, 16384));
    fifo.dtype = roll_type(dice);
    fifo.ring = rarely(dice) ? NULL : dice->global;
    fifo.offset = pto_narrow_(size_like(dice, 0));
    return fifo;
}

static pto_operand_kind roll_operand(struct dice *dice, const struct form *form, int i,
                                     union operand *operand)
{
    static const double reals[] = {1, 0, -2.5, 1e-40, 1e300, INFINITY, NAN};
    static _Thread_local pto_merge_counts counts;
    switch (form->operand[i].role) {
    case ROLE_TILE:
        operand->tile = roll_tile(dice, usual_buffer(form->operand[i].name, i));
        return PTO_OPERAND_TILE;
    case ROLE_GM:
        operand->tensor = roll_tensor(dice);
        return PTO_OPERAND_TENSOR;
    case ROLE_IMAGE:
        operand->image = roll_image(dice);
        return PTO_OPERAND_IMAGE;
    case ROLE_FIFO:
        operand->fifo = roll_fifo(dice);
        return PTO_OPERAND_FIFO;
    case ROLE_COUNTS:
        operand->pointer = rarely(dice) ? NULL : &counts;
        return PTO_OPERAND_COUNTS;
    case ROLE_POINTER:
        operand->pointer = dice->global;
        return PTO_OPERAND_POINTER;
    default:
        if (form->operand[i].role == ROLE_VALUE && roll(dice, 2)) {
            operand->real = reals[roll(dice, G_N_ELEMENTS(reals))];
            return PTO_OPERAND_REAL;
        }
        operand->integer = roll(dice, 2) ? any_size(dice) : 0;
        return rarely(dice) ? PTO_OPERAND_UNSIGNED : PTO_OPERAND_SIGNED;
    }
}

static int roll_option(struct dice *dice, enum option_group group)
{
    int codes[PTO_OPTION_CODE_COUNT], count = 0;
    for (int code = 1; code < PTO_OPTION_CODE_COUNT; code++)
        if (option_group(code) == group)
            codes[count++] = code;
    return roll(dice, 64) == 63 ? (int)roll(dice, 256) : codes[roll(dice, (unsigned)count)];
}

static const struct instruction *roll_instruction(struct dice *dice)
{
    size_t index = roll(dice, (unsigned)instruction_count());
    unsigned pipes = rarely(dice) ? ~0U : pto_is_cube() ? CUBE_PIPES : VECTOR_PIPES;
    while (!((instruction_at(index)->pipes ? instruction_at(index)->pipes : ON(V)) & pipes))
        index = (index + 1) % instruction_count();
    return instruction_at(index);
}

static void call_instruction(struct dice *dice)
{
    const struct instruction *row = roll_instruction(dice);
    const struct forms *forms = instruction_forms(row);
    const struct form *form = &forms->form[roll(dice, (unsigned)forms->count)];
    union operand operands[16];
    void *pointers[16];
    uint64_t kinds = 0;
    int count = 0;
    dice->offset = -16384;
    if (roll(dice, 2))
        while (!((row->types[SET_A2A3] | row->types[SET_A5]) >> dice->dtype & 1))
            dice->dtype = (pto_dtype)((dice->dtype + 1) % PTO_F64);
    for (; count < form->count; count++)
        kinds |= (uint64_t)roll_operand(dice, form, count, &operands[count]) << 4 * count;
    for (int group = 0; group < GROUP_COUNT; group++)
        if ((form->options >> group & 1) && roll(dice, 2)) {
            operands[count].option.code = roll_option(dice, group);
            kinds |= (uint64_t)PTO_OPERAND_OPTION << 4 * count++;
        }
    if (rarely(dice)) {
        operands[count].event.lane = roll(dice, LANE_COUNT + 1);
        operands[count].event.position = roll(dice, 3);
        kinds |= (uint64_t)(rarely(dice) ? roll(dice, 4) + 12 : PTO_OPERAND_EVENT) << 4 * count++;
    }
    for (int i = 0; i < count; i++)
        pointers[i] = &operands[i];
    pto_issue(row->mnemonic, __FILE__, __LINE__, kinds, pointers);
}

static void call_other(struct dice *dice)
{
    pto_pipe from = (pto_pipe)roll(dice, PIPE_ALL + 2), to = (pto_pipe)roll(dice, PIPE_ALL);
    int64_t id = size_like(dice, 0), col = size_like(dice, 0);
    pto_cross_mode mode = (pto_cross_mode)roll(dice, 5);
    /* clang-format off */
    switch (roll(dice, 11)) {
    case 0: pipe_barrier(from); break;
    case 1: set_flag(from, to, id); break;
    case 2: wait_flag(from, to, id); break;
    case 3: set_cross_flag(from, mode, id); break;
    case 4: wait_cross_flag(from, mode, id); break;
    case 5: pto_auto_sync(); break;
    case 6: pto_get_float(roll_tile(dice, PTO_VEC), id, col); break;
    case 7: pto_get_int(roll_tensor(dice), id, col); break;
    case 8: pto_set(roll_tile(dice, PTO_VEC), id, col, 3); break;
    case 9: pto_set(roll_tensor(dice), id, col, 3); break;
    default: pto_flush(roll_tensor(dice)); break;
    }
    /* clang-format on */
}

static void run_dice(const void *arguments)
{
    struct dice dice = *(const struct dice *)arguments;
    /* Zeros are indices that lie in any table. */
    const pto_tile most = {PTO_I32, PTO_VEC, PTO_ND, .rows = 4, .cols = 4096, .valid = {4, 2048}};
    if (!pto_is_cube() && roll(&dice, 2))
        TSYNC(TEXPANDS(most, 0));
    for (int i = 0; i < MOST_CALLS && dice.next < dice.end; i++) {
        unsigned cores = roll(&dice, 12);
        if (cores == (pto_is_cube() ? 1U : 2U))
            dice.next += MIN(dice.end - dice.next, 40);
        else if (cores == 3)
            call_other(&dice);
        else
            call_instruction(&dice);
    }
}

static struct {
    struct device *device;
    struct machine *machine;
} chips[2];

void end_calls(void)
{
    for (int i = 0; i < 2; i++) {
        g_clear_pointer(&chips[i].machine, machine_destroy);
        g_clear_pointer(&chips[i].device, device_free);
    }
}

static void judge(struct launch_result *result, void *context)
{
    int64_t *accepted = context;
    *accepted = (int64_t)result->profile->instructions;
    for (size_t i = 0; i < diagnostics_count(&result->diagnostics); i++) {
        const struct diagnostic *found = diagnostics_at(&result->diagnostics, i);
        bool hung = found->code == FAULT_LIMIT && strstr(found->message, "without ending");
        if (found->code == FAULT_CRASH || hung || !found->message || !*found->message) {
            g_print("%s: %s\n", fault_code_name(found->code), found->message);
            *accepted = -1;
        }
    }
    launch_result_clear(result);
}

int64_t run_calls(const uint8_t *bytes, size_t count)
{
    struct dice dice = {.next = bytes, .end = bytes + count};
    unsigned chip = roll(&dice, 2);
    if (!chips[chip].machine) {
        chips[chip].device = device_load(chip ? "a5" : "a2a3", NULL, NULL);
        chips[chip].machine =
            machine_create(chips[chip].device, &(struct machine_options){.threads = 1});
    }
    struct machine *machine = chips[chip].machine;
    struct allocation *allocation = global_allocate(machine_memory(machine), GLOBAL_BYTES, 0);
    struct region most = region_span(allocation->address, GLOBAL_BYTES - 100);
    defined_track(allocation);
    defined_mark(allocation, &most);

    pto_kernel kernel = {"calls", __FILE__, __LINE__, (pto_kernel_kind)roll(&dice, 3), run_dice};
    dice.global = (char *)allocation->pointer;
    dice.dtype = (pto_dtype)(roll(&dice, 2) ? roll(&dice, PTO_F64) : roll(&dice, 2));
    dice.rows = roll(&dice, 2) ? (int32_t)roll(&dice, 33) : 32;
    dice.cols = roll(&dice, 2) ? (int32_t)roll(&dice, 65) : 32 << roll(&dice, 2);
    int64_t accepted = 0, blocks = 1 + rarely(&dice);
    machine_launch(machine, &(struct launch_request){&kernel, blocks, &dice, judge, &accepted});
    while (machine_step(machine))
        continue;
    global_free(machine_memory(machine), allocation);
    return accepted;
}
