#include "memory/defined.h"
#include "tests/check/at_line.h"
#include "tests/check/sync.h"

PTO_KERNEL(ragged_sum, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (int, summed_cols))
{
    pto_tile data = F32_TILE(8, 64), scratch = F32_TILE(8, 64), sums = F32_TILE(8, 1);
    pto_auto_sync();
    TLOAD(pto_valid(data, 8, 37), x);
    TMULS(data, data, 2.0f);
    TROWSUM(sums, pto_valid(data, 8, summed_cols), scratch);
    TSTORE(out, sums);
}

TEST(padding_may_be_carried_but_not_summed_and_stored)
{
    for (int d = 0; d < 2; d++) {
        start_machine(both_devices[d]);
        pto_tensor out = new_tensor(PTO_F32, 8, 1), x = new_tensor(PTO_F32, 8, 37);
        assert_clean(RUN_KERNEL(ragged_sum, 1, out, x, 37));
        const struct diagnostic *fault =
            assert_only(RUN_KERNEL(ragged_sum, 1, out, x, 38), FAULT_UNDEFINED, SEVERITY_ERROR,
                        "never written");
        assert_string_equal(fault->at.site->name, "TSTORE");
        assert_string_equal(fault->other.site->name, "TMULS");
        assert_int_equal(fault->bytes.bytes, 32);
    }
}

PTO_KERNEL(keep_data_in_scratch, PTO_VECTOR, (pto_tensor, out))
{
    pto_tile data = F32_TILE(8, 64), scratch = F32_TILE(8, 64), powers = F32_TILE(8, 64);
    pto_auto_sync();
    TEXPANDS(data, 1.0f);
    TEXPANDS(scratch, 1.0f);
    TPOWS(powers, data, 2.0f, scratch);
    TSTORE(out, scratch);
}

TEST(scratch_is_undefined_after_use_on_a_device_that_uses_it)
{
    start_machine("a2a3");
    assert_only(RUN_KERNEL(keep_data_in_scratch, 1, new_tensor(PTO_F32, 8, 64)), FAULT_UNDEFINED,
                SEVERITY_ERROR, "TPOWS (execution 1, on V in block 0) leaves tmp undefined");
    start_machine("a5");
    assert_clean(RUN_KERNEL(keep_data_in_scratch, 1, new_tensor(PTO_F32, 8, 64)));
}

PTO_KERNEL(add_scratch_to_a_padded_tile, PTO_VECTOR, (pto_tensor, out))
{
    pto_tile padded = F32_TILE(8, 64), scratch = F32_TILE(8, 64), powers = F32_TILE(8, 64);
    pto_auto_sync();
    TEXPANDS(pto_valid(padded, 8, 40), 1.0f);
    TPOWS(powers, padded, 2.0f, scratch);
    TADD(powers, padded, scratch);
    TSTORE(out, pto_valid(powers, 8, 40));
}

TEST(harmless_padding_does_not_take_the_blame_from_scratch)
{
    start_machine("a2a3");
    assert_only(RUN_KERNEL(add_scratch_to_a_padded_tile, 1, new_tensor(PTO_F32, 8, 40)),
                FAULT_UNDEFINED, SEVERITY_ERROR, "leaves tmp undefined");
}

PTO_KERNEL(copy_rows, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (pto_option, atomic))
{
    pto_tile row = F32_TILE(1, 64);
    TSTORE(pto_window(out, get_block_idx(), 0, 1, 64), row, atomic,
           TLOAD(row, pto_window(x, get_block_idx(), 0, 1, 64)));
}

TEST(global_memory_is_defined_by_the_stores_of_earlier_launches)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 4, 64), middle = new_undefined_tensor(PTO_F32, 4, 64);
    assert_clean(RUN_KERNEL(copy_rows, 3, middle, x, PTO_ATOMIC_NONE));
    assert_clean(RUN_KERNEL(copy_rows, 3, x, middle, PTO_ATOMIC_NONE));
    assert_only(RUN_KERNEL(copy_rows, 4, x, middle, PTO_ATOMIC_NONE), FAULT_UNDEFINED,
                SEVERITY_ERROR, "TLOAD (execution 1, on MTE2 in block 3) loads bytes of");
    assert_clean(RUN_KERNEL(copy_rows, 3, middle, x, PTO_ATOMIC_ADD));
    assert_only(RUN_KERNEL(copy_rows, 4, middle, x, PTO_ATOMIC_ADD), FAULT_UNDEFINED,
                SEVERITY_ERROR, "updates undefined values");
}

PTO_KERNEL(first_block_fills_its_tile, PTO_VECTOR, (pto_tensor, out))
{
    pto_tile row = F32_TILE(1, 64);
    pto_event filled = get_block_idx() ? (pto_event){0} : TEXPANDS(row, 0.0f);
    TSTORE(pto_window(out, get_block_idx(), 0, 1, 64), row, filled);
}

TEST(a_block_inherits_nothing_from_the_last_on_its_core)
{
    start_machine_with("a2a3", (const char *[]){"vector_cores=1", NULL},
                       (struct machine_options){0});
    assert_only(RUN_KERNEL(first_block_fills_its_tile, 2, new_tensor(PTO_F32, 2, 64)),
                FAULT_UNDEFINED, SEVERITY_ERROR, "in block 1) stores undefined values");
}

PTO_KERNEL(gather_rows, PTO_VECTOR, (pto_tensor, table), (int, indices_set))
{
    pto_tile rows = F32_TILE(8, 64), indices = PTO_TILE(PTO_VEC, PTO_I32, 1, 8);
    pto_auto_sync();
    TEXPANDS(pto_valid(indices, 1, indices_set), 0);
    MGATHER(rows, table, indices, PTO_OOB_CLAMP);
}

TEST(an_undefined_index_is_reported_where_it_is_used)
{
    start_machine("a2a3");
    pto_tensor table = new_tensor(PTO_F32, 4, 64);
    assert_clean(RUN_KERNEL(gather_rows, 1, table, 8));
    assert_only(RUN_KERNEL(gather_rows, 1, table, 7), FAULT_UNDEFINED, SEVERITY_ERROR,
                "as indices");
}

PTO_KERNEL(gather_past_the_table, PTO_VECTOR, (pto_tensor, table), (int, indices_set))
{
    pto_tile indices = PTO_TILE(PTO_VEC, PTO_I32, 1, 8);
    pto_auto_sync();
    TEXPANDS(pto_valid(indices, 1, indices_set), 4);
    MGATHER(F32_TILE(8, 64), table, indices);
}

TEST(an_undefined_index_is_reported_also_when_it_is_out_of_range)
{
    start_machine("a2a3");
    pto_tensor table = new_tensor(PTO_F32, 4, 64);
    assert_only(RUN_KERNEL(gather_past_the_table, 1, table, 8), FAULT_BOUNDS, SEVERITY_ERROR,
                "is 4");
    assert_reports(RUN_KERNEL(gather_past_the_table, 1, table, 7), FAULT_UNDEFINED, "as indices");
}

/* ---- Random programs, against a flag for each element ---- */

enum { STEPS = 40, SIDE = 24, BUFFER_ELEMENTS = 512, SCRATCH_AT = 384 };

enum action { LOAD, STORE, ADD, FILL, POWER, GET, SET, GET_GLOBAL, ACTIONS };

struct step {
    enum action action;
    int rows, cols, row, col;
    int tile[2], pitch[2]; /* in elements; the two are apart */
};

static struct step steps[STEPS];

static pto_tile tile_at(const struct step *step, int element, int pitch)
{
    pto_tile tile =
        PTO_TILE(PTO_VEC, PTO_F32, step->rows, pitch, .valid = {step->rows, step->cols});
    TASSIGN(tile, 4 * element);
    return tile;
}

PTO_KERNEL(follow_steps, PTO_VECTOR, (pto_tensor, matrix))
{
    for (int line = 1; line <= STEPS; line++) {
        const struct step *step = &steps[line - 1];
        pto_tile a = tile_at(step, step->tile[0], step->pitch[0]);
        pto_tile b = tile_at(step, step->tile[1], step->pitch[1]);
        pto_tensor window = pto_window(matrix, step->row, step->col, step->rows, step->cols);
        /* clang-format off */
        switch (step->action) {
        case LOAD: AT_LINE(line, TLOAD, a, window); break;
        case STORE: AT_LINE(line, TSTORE, window, a); break;
        case ADD: AT_LINE(line, TADD, a, a, b); break;
        case FILL: AT_LINE(line, TEXPANDS, a, 1.0f); break;
        case POWER: AT_LINE(line, TPOWS, a, b, 2.0f, tile_at(step, SCRATCH_AT, step->pitch[0])); break;
        case GET: GET_AT_LINE(line, a, step->rows - 1, step->cols - 1); break;
        case SET: SET_AT_LINE(line, a, step->rows - 1, step->cols - 1); break;
        default: GET_AT_LINE(line, window, step->rows - 1, step->cols - 1);
        }
        /* clang-format on */
        pto_flush_all();
        pipe_barrier(PIPE_ALL);
    }
}

static struct step draw_step(void)
{
    struct step step = {(enum action)random_between(0, ACTIONS - 1), random_between(1, 4),
                        random_between(1, 16), random_between(0, 6), random_between(0, 8)};
    int half = random_between(0, 1);
    for (int i = 0; i < 2; i++) {
        step.pitch[i] = 8 * random_between((step.cols + 7) / 8, 3);
        step.tile[i] = 192 * (half ^ i) + 8 * random_between(0, 4);
    }
    if (step.action != POWER && random_between(0, 5) == 0)
        step.tile[0] = SCRATCH_AT;
    return step;
}

struct model {
    bool buffer[BUFFER_ELEMENTS], matrix[SIDE][SIDE]; /* true where defined */
};

/* Returns how many undefined elements the step lets out. */
static int apply(struct model *model, const struct step *step)
{
    int escaped = 0;
    bool one_element = step->action >= GET;
    for (int r = one_element ? step->rows - 1 : 0; r < step->rows; r++)
        for (int c = one_element ? step->cols - 1 : 0; c < step->cols; c++) {
            bool *a = &model->buffer[step->tile[0] + r * step->pitch[0] + c];
            bool b = model->buffer[step->tile[1] + r * step->pitch[1] + c];
            bool *global = &model->matrix[step->row + r][step->col + c];
            enum action action = step->action;
            escaped += action == GET_GLOBAL ? !*global : (action == STORE || action == GET) && !*a;
            *global |= action == STORE;
            *a = action == LOAD    ? *global
                 : action == ADD   ? *a && b
                 : action == POWER ? b
                                   : *a || action == FILL || action == SET;
        }
    /* Scratch is used from its start to the end of the last row's last block. */
    int scratch = (step->rows - 1) * step->pitch[0] + (step->cols + 7) / 8 * 8;
    for (int i = 0; step->action == POWER && i < scratch; i++)
        model->buffer[SCRATCH_AT + i] = false;
    return escaped;
}

static pto_tensor new_patchy_matrix(struct model *model)
{
    pto_tensor matrix = new_undefined_tensor(PTO_F32, SIDE, SIDE);
    struct allocation *allocation = global_find(machine_memory(test_machine()), matrix.data);
    int holes_one_in = random_between(2, 200);
    for (int i = 0; i < SIDE * SIDE; i++) {
        struct region element = region_span(allocation->address + 4 * (uint64_t)i, 4);
        if ((model->matrix[i / SIDE][i % SIDE] = random_between(1, holes_one_in) > 1))
            defined_mark(allocation, &element);
    }
    return matrix;
}

TEST(undefined_bytes_are_reported_exactly_where_a_plain_model_lets_them_out)
{
    start_machine("a2a3");
    for (int trial = 0; trial < 400; trial++) {
        struct model model = {0};
        pto_tensor matrix = new_patchy_matrix(&model);
        for (int i = 0; i < STEPS; i++)
            steps[i] = draw_step();
        const struct launch_result *result = RUN_KERNEL(follow_steps, 1, matrix);
        assert_false(result->stopped);

        uint64_t reported_bytes[STEPS] = {0};
        for (size_t i = 0; i < diagnostics_count(&result->diagnostics); i++) {
            const struct diagnostic *diagnostic = diagnostics_at(&result->diagnostics, i);
            if (diagnostic->code == FAULT_UNDEFINED)
                reported_bytes[diagnostic->at.site->line - 1] += diagnostic->bytes.bytes;
        }
        for (int i = 0; i < STEPS; i++) {
            int expected = 4 * apply(&model, &steps[i]);
            if ((int)reported_bytes[i] != expected)
                fail_msg("trial %d, step %d (action %d): %d bytes, not %d", trial, i + 1,
                         steps[i].action, (int)reported_bytes[i], expected);
        }
    }
}
