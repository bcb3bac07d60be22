#include "tests/isa/rig.h"

#include "isa/decode.h"
#include "isa/latches.h"
#include "isa/operand.h"

enum { SPACES = SPACE_GM + 1, SPACE_BYTES = 4 << 20, GAP_BYTES = 64 };

/* One copy of all memory. Only the first `used` bytes of each space matter. */
struct memory {
    uint8_t space[SPACES][SPACE_BYTES + ON_CHIP_SLACK_BYTES];
};

static struct memory live, before, other, marks;
static size_t used[SPACES];
static struct isa_rules rules;
static struct latches latches;
static struct op last_op;
static GHashTable *types_run;
static struct {
    bool expected;
    enum fault_code code;
    const char *text;
} next_fault;

/* The call that is being checked. */
static struct {
    struct call call;
    const char *file;
    int line;
} now;

static void G_GNUC_PRINTF(1, 2) fail_call(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error("%s on %s: ", now.call.instruction->mnemonic, rules.device_name);
    vprint_error(format, arguments);
    print_error("\n");
    va_end(arguments);
    level_choose(NULL);
    _fail(now.file, now.line);
}

void rig_reset(enum instruction_set set)
{
    bool a5 = set == SET_A5;
    rules =
        (struct isa_rules){.device_name = instruction_set_name(set),
                           .set = set,
                           .paper_instructions = true,
                           .multi_pass = !a5,
                           .hidden_scratch_offset = a5 ? 0 : 184 << 10,
                           .hidden_scratch_bytes = a5 ? 0 : 8 << 10,
                           .buffer_bytes = {(a5 ? 256 : 192) << 10, 512 << 10, 64 << 10, 64 << 10,
                                            (a5 ? 256 : 128) << 10, (a5 ? 4 : 1) << 10,
                                            (a5 ? 4 : 2) << 10, a5 ? 4 << 10 : 0, a5 ? 4 << 10 : 0},
                           .alignment_bytes = 32,
                           .left_layout = a5 ? PTO_NZ : PTO_ZZ,
                           .ordered_matmul_boxes = 10};
    memset(used, 0, sizeof used);
    latches = (struct latches){0};
    next_fault.expected = false;
}

struct isa_rules *rig_rules(void)
{
    return &rules;
}

static size_t take(enum space space, size_t bytes)
{
    size_t start = used[space];
    used[space] += (bytes + GAP_BYTES - 1) / GAP_BYTES * GAP_BYTES + GAP_BYTES;
    assert_true(used[space] <= SPACE_BYTES);
    random_bytes(live.space[space] + start, used[space] - start);
    return start;
}

pto_tile rig_make_tile(pto_buffer where, pto_dtype dtype, int64_t rows, int64_t cols,
                       pto_tile_options options, const char *file, int line)
{
    (void)file;
    (void)line;
    pto_tile tile = tile_make(where, dtype, rows, cols, &options, &rules);
    tile.offset = (int32_t)take((enum space)where, (size_t)tile_bytes(&tile));
    if (where == PTO_VEC)
        take(SPACE_SECOND_VEC, (size_t)tile_bytes(&tile));
    return tile;
}

void *rig_global(size_t bytes)
{
    return live.space[SPACE_GM] + take(SPACE_GM, bytes);
}

uint8_t *rig_space(enum space space)
{
    return live.space[space];
}

uint8_t *rig_data(pto_tile tile)
{
    return live.space[tile.where] + tile.offset;
}

void rig_expect_fault(enum fault_code code, const char *text)
{
    next_fault.expected = true;
    next_fault.code = code;
    next_fault.text = text;
}

const struct op *rig_last_op(void)
{
    return &last_op;
}

static void *coverage_key(const char *mnemonic, enum instruction_set set, int form)
{
    return GUINT_TO_POINTER((g_quark_from_string(mnemonic) * SET_COUNT + set) * MAX_FORMS + form);
}

uint32_t rig_types_run(const char *mnemonic, enum instruction_set set, int form)
{
    if (!types_run)
        types_run = g_hash_table_new(NULL, NULL);
    return GPOINTER_TO_UINT(g_hash_table_lookup(types_run, coverage_key(mnemonic, set, form)));
}

static void note_coverage(const struct op *op)
{
    const char *mnemonic = op->instruction->mnemonic;
    uint32_t types = rig_types_run(mnemonic, rules.set, op->form->index) | 1U << op->dtype;
    g_hash_table_insert(types_run, coverage_key(mnemonic, rules.set, op->form->index),
                        GUINT_TO_POINTER(types));
}

static void copy_memory(struct memory *to, const struct memory *from)
{
    for (int space = 0; space < SPACES; space++)
        memcpy(to->space[space], from->space[space], used[space]);
}

static void fill_memory(struct memory *memory, int byte)
{
    for (int space = 0; space < SPACES; space++)
        memset(memory->space[space], byte, used[space]);
}

static void bind(struct op *op, struct memory *memory)
{
    for (int i = 0; i < op->view_count; i++)
        op->view[i].data = memory->space[op->view[i].space] + op->view[i].address;
}

/* Decodes at the chosen level and gives tensors their addresses. */
static bool decode(struct op *op, struct fault *fault)
{
    struct call *call = &now.call;
    call->instruction = instruction_find(call->instruction->mnemonic);
    call->form = form_match(call->instruction, call->kinds, fault);
    if (!call->form)
        return false;
    for (int i = 0; i < call->form->count; i++)
        if (call->form->operand[i].role == ROLE_TILE || call->form->operand[i].role == ROLE_IMAGE)
            call->offset[i] = ((const pto_tile *)call->operands[i])->offset;
    if (!call_decode(call, op, fault))
        return false;
    for (int i = 0; i < call->form->count; i++)
        if (call->form->operand[i].role == ROLE_GM)
            op->view[i].address = (uint64_t)((uint8_t *)((pto_tensor *)call->operands[i])->data -
                                             live.space[SPACE_GM]);
    return true;
}

static bool list_accesses(struct op *op, GArray *accesses, struct fault *fault)
{
    bind(op, &live);
    g_array_append_vals(accesses, op->access, (guint)op->access_count);
    if (op->locate && !op->locate(op, accesses, fault))
        return false;
    for (guint i = 0; i < accesses->len; i++) {
        struct access *access = &g_array_index(accesses, struct access, i);
        if (access->space == SPACE_GM)
            access->region.start += op->view[access->view].address;
        if (access->space == SPACE_GM && (int)i < op->access_count)
            op->access[i] = *access;
        if (region_end(&access->region) > used[access->space] && !(access->mode & ACCESS_CLOBBER))
            fail_call("%s reaches past every tile and tensor", op_operand_name(op, access->view));
    }
    return true;
}

static void run(struct op *op, struct memory *memory)
{
    bind(op, memory);
    if (op->compute && (op->access_count || op->locate))
        op->compute(op);
}

/* Sets the bytes of the accesses that have one of these modes. */
static void paint(struct memory *memory, const GArray *accesses, unsigned modes, int byte)
{
    for (guint i = 0; i < accesses->len; i++) {
        const struct access *access = &g_array_index(accesses, struct access, i);
        for (uint64_t r = 0; (access->mode & modes) && r < access->region.runs; r++)
            memset(memory->space[access->space] + access->region.start + r * access->region.pitch,
                   byte, access->region.run_bytes);
    }
}

/* Fails if `a` and `b` differ in a bit that is clear in `marks`. */
static void expect_same(const struct memory *a, const struct memory *b, const char *problem)
{
    for (int space = 0; space < SPACES; space++) {
        const uint8_t *first = a->space[space], *second = b->space[space];
        for (size_t start = 0; start < used[space]; start += GAP_BYTES) {
            if (memcmp(first + start, second + start, GAP_BYTES) == 0)
                continue;
            for (size_t i = start; i < start + GAP_BYTES; i++)
                if ((first[i] ^ second[i]) & ~marks.space[space][i])
                    fail_call("%s: byte %zu of %s", problem, i, space_name((enum space)space));
        }
    }
}

static void check_levels(void)
{
    fill_memory(&marks, 0);
    for (int level = 0; level_name(level + 1); level++) {
        struct op op;
        struct fault fault;
        level_choose(level_name(level));
        assert_true(decode(&op, &fault));
        copy_memory(&other, &before);
        run(&op, &other);
        expect_same(&live, &other, "the CPU levels differ");
    }
    level_choose(NULL);
}

/* Runs again with the marked bits changed; `other` gets the result. */
static void run_disturbed(struct op *op)
{
    for (int space = 0; space < SPACES; space++)
        for (size_t i = 0; i < used[space]; i++)
            other.space[space][i] = before.space[space][i] ^ (marks.space[space][i] & 0x55);
    run(op, &other);
}

static void check_declared(struct op *op, const GArray *accesses)
{
    fill_memory(&marks, 0);
    paint(&marks, accesses, ACCESS_WRITE, 0xff);
    expect_same(&live, &before, "it wrote outside its declared writes");

    fill_memory(&marks, 0xff);
    paint(&marks, accesses, ACCESS_READ, 0);
    run_disturbed(op);
    fill_memory(&marks, 0xff);
    paint(&marks, accesses, ACCESS_WRITE, 0);
    paint(&marks, accesses, ACCESS_PARTIAL | ACCESS_CLOBBER, 0xff);
    expect_same(&live, &other, "a result depends on bytes outside its declared reads");
}

static void run_flow(struct op *op, struct memory *values)
{
    struct op marked = *op;
    bind(op, values);
    bind(&marked, &marks);
    op->flow(op, &marked);
}

uint8_t *rig_marks(pto_tile tile)
{
    return marks.space[tile.where] + tile.offset;
}

void rig_run_flow(void)
{
    run_flow(&last_op, &live);
}

static void check_flow(struct op *op, const GArray *accesses)
{
    /* The checker gives a flow no marks for bytes that the op does not declare. */
    fill_memory(&marks, 0xff);
    paint(&marks, accesses, UINT8_MAX, 0);
    run_flow(op, &before);
    copy_memory(&other, &marks);
    fill_memory(&marks, 0);
    paint(&marks, accesses, UINT8_MAX, 0xff);
    for (int space = 0; space < SPACES; space++)
        for (size_t i = 0; i < used[space]; i++)
            if (marks.space[space][i] && other.space[space][i])
                fail_call("its flow marks byte %zu though all that it declares is defined", i);
    fill_memory(&marks, 0);

    const struct access *source =
        &g_array_index(accesses, struct access, random_between(0, (int)accesses->len - 1));
    /* Other indices might be out of range, which only `locate` may meet. */
    if (!(source->mode & ACCESS_READ) || op->locate)
        return;
    const struct region *region = &source->region;
    marks.space[source->space][region->start +
                               random_between(0, (int)region->runs - 1) * region->pitch +
                               random_between(0, (int)region->run_bytes - 1)] = 0xff;
    run_disturbed(op);
    run_flow(op, &before);
    paint(&marks, accesses, ACCESS_CLOBBER, 0xff);
    expect_same(&live, &other, "its flow misses a result of an undefined byte");
}

static void judge_fault(bool faulted, const struct fault *fault)
{
    bool expected = next_fault.expected;
    next_fault.expected = false;
    if (expected && !faulted)
        fail_call("no %s fault", fault_code_name(next_fault.code));
    if (faulted &&
        !(expected && fault->code == next_fault.code && strstr(fault->message, next_fault.text)))
        fail_call("unexpected fault: [%s] %s", fault_code_name(fault->code), fault->message);
}

pto_event rig_issue(const char *mnemonic, const char *file, int line, uint64_t kinds,
                    void *const *operands)
{
    now.call = (struct call){.instruction = instruction_find(mnemonic),
                             .kinds = kinds,
                             .operands = operands,
                             .rules = &rules,
                             .vec_space = SPACE_VEC,
                             .latches = &latches};
    now.file = file;
    now.line = line;

    struct op *op = &last_op;
    struct fault fault = {0};
    g_autoptr(GArray) accesses = g_array_new(false, false, sizeof(struct access));
    bool faulted = !decode(op, &fault) || op->flawed || !list_accesses(op, accesses, &fault);
    judge_fault(faulted, &fault);
    if (faulted)
        return (pto_event){0};

    note_coverage(op);
    copy_memory(&before, &live);
    run(op, &live);
    if (op->compute && accesses->len && !op->drains_pipes) {
        check_levels();
        check_declared(op, accesses);
        check_flow(op, accesses);
        /* Results that go to the kernel's own variables must come from the true operands. */
        copy_memory(&other, &before);
        run(op, &other);
    }
    fill_memory(&marks, 0);
    return (pto_event){0};
}
