/* The cores of one block: cross-core flags and FIFOs. */
#include "tests/runtime/common.h"

enum { SIDE = 32, TILE_ELEMENTS = SIDE * SIDE, TRANSFERS = 11 };

PTO_KERNEL(counting, PTO_MIXED, (int, mode), (int, cube_id), (int, sets), (int, waits))
{
    for (int i = 0; i < (pto_is_cube() ? waits : sets); i++)
        if (pto_is_cube())
            wait_cross_flag(PIPE_MTE2, (pto_cross_mode)mode, cube_id);
        else if (mode != PTO_CROSS_ONE || get_subblockid() == 1)
            set_cross_flag(PIPE_MTE3, (pto_cross_mode)mode, 2);
}

TEST(cross_core_flags_count_to_their_limit)
{
    ON_BOTH_DEVICES (device) {
        assert_clean(RUN_KERNEL(counting, 3, PTO_CROSS_BLOCK, 2, 15, 15));
        assert_reports(RUN_KERNEL(counting, 1, PTO_CROSS_BLOCK, 2, 16, 16), FAULT_FLAG, "overflow");
        assert_reports(RUN_KERNEL(counting, 1, PTO_CROSS_BLOCK, 2, 3, 2), FAULT_FLAG, "counts 1");
        assert_reports(RUN_KERNEL(counting, 1, PTO_CROSS_BLOCK, 2, 2, 3), FAULT_DEADLOCK,
                       "2 sets and 3 waits");
        assert_reports(RUN_KERNEL(counting, 1, PTO_CROSS_BLOCK, 16, 1, 1), FAULT_FLAG, "0 to 15");
        assert_reports(RUN_KERNEL(counting, 1, PTO_CROSS_PAIR, 2, 1, 1), FAULT_FLAG,
                       "not the cube");
        assert_reports(RUN_KERNEL(counting, 1, 3, 2, 1, 1), FAULT_FLAG, "not a mode");
    }
    assert_clean(RUN_KERNEL(counting, 1, PTO_CROSS_ONE, 16 + 2, 1, 1));
    assert_reports(RUN_KERNEL(counting, 1, PTO_CROSS_ONE, 2, 1, 1), FAULT_DEADLOCK, "0 sets");
    start_machine("a2a3");
    assert_reports(RUN_KERNEL(counting, 1, PTO_CROSS_ONE, 2, 1, 1), FAULT_FLAG, "a5 has it");
}

PTO_KERNEL(swap_halves, PTO_MIXED, (pto_tensor, data), (bool, meet))
{
    if (pto_is_cube())
        return;
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 64);
    pto_event loaded = TLOAD(tile, pto_window(data, get_subblockid(), 0, 1, 64));
    if (meet) {
        set_cross_flag(PIPE_MTE2, PTO_CROSS_PAIR, 0);
        wait_cross_flag(PIPE_MTE3, PTO_CROSS_PAIR, 0);
    }
    TSTORE(pto_window(data, 1 - get_subblockid(), 0, 1, 64), tile, loaded);
}

TEST(the_two_vector_cores_meet_on_a_flag)
{
    ON_BOTH_DEVICES (device) {
        pto_tensor data = new_counting_tensor(2, 64);
        assert_clean(RUN_KERNEL(swap_halves, 1, data, true));
        for (int i = 0; i < 128; i++)
            assert_int_equal(((float *)tensor_data(data))[i], (i + 64) % 128);
        assert_reports(RUN_KERNEL(swap_halves, 1, data, false), FAULT_RACE, "TSTORE");
    }
}

/* How a kernel uses its rings. */
struct plan {
    pto_option split;
    int slots;
    bool by_tensor, on_chip, forgets_to_free;
};

static pto_fifo ring_of(pto_direction direction, pto_tensor rings, const struct plan *plan)
{
    return (pto_fifo){.direction = direction,
                      .flag = 2 * (int)direction,
                      .slots = plan->slots,
                      .slot_bytes = TILE_ELEMENTS * sizeof(float),
                      .ring = plan->on_chip ? NULL : pto_window(rings, direction, 0, 1, 1).data,
                      .offset = 0x10000};
}

static void push(pto_fifo fifo, pto_tile tile, const struct plan *plan)
{
    pto_tensor slot = PTO_TENSOR(NULL, PTO_F32, tile.rows, tile.cols);
    if (plan->by_tensor) {
        TALLOC(fifo, slot, plan->split);
        TSTORE(slot, tile);
        TPUSH(fifo, slot, plan->split);
    } else if (pto_is_cube()) {
        TPUSH(fifo, tile, plan->split);
    } else {
        TPUSH(fifo, tile, get_subblockid(), plan->split);
    }
}

static pto_tile pop(pto_fifo fifo, pto_tile tile, const struct plan *plan)
{
    pto_tensor slot = PTO_TENSOR(NULL, PTO_F32, tile.rows, tile.cols);
    if (plan->by_tensor) {
        TPOP(fifo, slot, plan->split);
        TLOAD(tile, slot);
        TFREE(fifo, slot, plan->split);
    } else if (pto_is_cube()) {
        TPOP(fifo, tile, plan->split);
    } else {
        TPOP(fifo, tile, get_subblockid(), plan->split);
    }
    return tile;
}

static void finish_pop(pto_fifo fifo, const struct plan *plan)
{
    if (!plan->by_tensor && !plan->forgets_to_free)
        TFREE(fifo, plan->split);
}

static void multiply_on_cube(pto_fifo in, pto_fifo out, pto_tensor b, const struct plan *plan)
{
    pto_tile a_l1 = PTO_TILE(PTO_MAT, PTO_F32, SIDE, SIDE);
    pto_tile b_l1 = PTO_TILE(PTO_MAT, PTO_F32, SIDE, SIDE);
    pto_tile left = PTO_TILE(PTO_LEFT, PTO_F32, SIDE, SIDE);
    pto_tile right = PTO_TILE(PTO_RIGHT, PTO_F32, SIDE, SIDE);
    pto_tile product = PTO_TILE(PTO_ACC, PTO_F32, SIDE, SIDE);
    TLOAD(b_l1, b);
    TMOV(right, b_l1);
    for (int i = 0; i < TRANSFERS; i++) {
        TMOV(left, pop(in, a_l1, plan));
        finish_pop(in, plan);
        TMATMUL(product, left, right);
        push(out, product, plan);
    }
}

/* out = (2 x) @ b + 1 for each square of x: vector cores, then the cube, then the vector cores. */
PTO_KERNEL(round_trip, PTO_MIXED, (pto_tensor, out), (pto_tensor, x), (pto_tensor, b),
           (pto_tensor, rings), (const struct plan *, plan))
{
    pto_fifo down = ring_of(PTO_CUBE_TO_VECTOR, rings, plan);
    pto_fifo up = ring_of(PTO_VECTOR_TO_CUBE, rings, plan);
    pto_auto_sync();
    if (pto_is_cube()) {
        multiply_on_cube(up, down, b, plan);
        return;
    }
    bool by_rows = plan->split.code == PTO_SPLIT_ROWS.code;
    int64_t rows = by_rows ? SIDE / 2 : SIDE, cols = by_rows ? SIDE : SIDE / 2;
    int64_t row = get_subblockid() * (SIDE - rows), col = get_subblockid() * (SIDE - cols);
    pto_tile sent = PTO_TILE(PTO_VEC, PTO_F32, rows, cols);
    pto_tile landing = PTO_TILE(PTO_VEC, PTO_F32, rows, cols);
    for (int64_t i = 0; i < TRANSFERS; i++) {
        TLOAD(sent, pto_window(x, i * SIDE + row, col, rows, cols));
        TMULS(sent, sent, 2.0F);
        push(up, sent, plan);
        TADDS(sent, pop(down, landing, plan), 1.0F);
        finish_pop(down, plan);
        TSTORE(pto_window(out, i * SIDE + row, col, rows, cols), sent);
    }
}

static pto_tensor small_integers(int64_t rows)
{
    pto_tensor tensor = new_tensor(PTO_F32, rows, SIDE);
    for (int64_t i = 0; i < rows * SIDE; i++)
        ((float *)tensor_data(tensor))[i] = (float)random_between(-9, 9);
    return tensor;
}

static const struct launch_result *run_round_trip(struct plan plan)
{
    pto_tensor x = small_integers(TRANSFERS * SIDE), b = small_integers(SIDE);
    pto_tensor out = new_tensor(PTO_F32, TRANSFERS * SIDE, SIDE);
    pto_tensor rings = new_undefined_tensor(PTO_F32, 2, (int64_t)plan.slots * TILE_ELEMENTS);
    const struct launch_result *result = RUN_KERNEL(round_trip, 1, out, x, b, rings, &plan);
    const float *xs = tensor_data(x), *bs = tensor_data(b), *outs = tensor_data(out);
    for (int i = 0; !result->stopped && i < TRANSFERS * TILE_ELEMENTS; i++) {
        float expected = 1;
        for (int k = 0; k < SIDE; k++)
            expected += 2 * xs[i / SIDE * SIDE + k] * bs[k * SIDE + i % SIDE];
        assert_true(outs[i] == expected);
    }
    return result;
}

TEST(tiles_go_to_the_cube_and_back_through_rings)
{
    ON_BOTH_DEVICES (device)
        for (int slots = 1; slots <= 4; slots++)
            for (int way = 0; way < (device ? 6 : 4); way++)
                assert_clean(
                    run_round_trip((struct plan){.split = way % 2 ? PTO_SPLIT_COLS : PTO_SPLIT_ROWS,
                                                 .slots = slots,
                                                 .by_tensor = way / 2 == 1,
                                                 .on_chip = way / 2 == 2}));
}

/* The vector cores hand the cube three rows each, in tiles that have room for eight. */
PTO_KERNEL(push_few_rows, PTO_MIXED, (pto_tensor, ring), (pto_tensor, x))
{
    pto_fifo fifo = {PTO_VECTOR_TO_CUBE, .slots = 1, .slot_bytes = 6 * SIDE * sizeof(float),
                     .ring = ring.data};
    pto_auto_sync();
    if (pto_is_cube()) {
        pto_tile whole = PTO_TILE(PTO_MAT, PTO_F32, 16, SIDE, .valid = {6, SIDE});
        TPOP(fifo, whole, PTO_SPLIT_ROWS);
        return;
    }
    pto_tile half = PTO_TILE(PTO_VEC, PTO_F32, 8, 2 * SIDE, .valid = {3, SIDE});
    TLOAD(half, pto_window(x, 3 * get_subblockid(), 0, 3, SIDE));
    TPUSH(fifo, half, PTO_SPLIT_ROWS);
}

TEST(a_slot_in_global_memory_holds_the_valid_region_without_gaps)
{
    ON_BOTH_DEVICES (device) {
        pto_tensor ring = new_undefined_tensor(PTO_F32, 6, SIDE), x = small_integers(6);
        assert_clean(RUN_KERNEL(push_few_rows, 1, ring, x));
        assert_memory_equal(tensor_data(ring), tensor_data(x), 6 * SIDE * sizeof(float));
    }
}

/* The cube sends five rows or columns of whatever the ring holds: three, and then two. */
PTO_KERNEL(pop_odd_halves, PTO_MIXED, (pto_tensor, out), (pto_tensor, ring), (bool, by_rows),
           (bool, on_chip))
{
    pto_fifo fifo = {PTO_CUBE_TO_VECTOR, .slots = 1, .slot_bytes = 25 * sizeof(float),
                     .ring = on_chip ? NULL : ring.data};
    pto_auto_sync();
    if (pto_is_cube()) {
        pto_tensor slot = PTO_TENSOR(NULL, PTO_F32, 5, 5);
        if (!on_chip) {
            TALLOC(fifo, slot);
            TPUSH(fifo, slot);
        }
        return;
    }
    int64_t first = 3 * get_subblockid(), count = 3 - get_subblockid();
    pto_tensor part =
        by_rows ? pto_window(out, first, 0, count, 5) : pto_window(out, 0, first, 5, count);
    pto_tile half = PTO_TILE(PTO_VEC, PTO_F32, 8, 8, .valid = {pto_rows(part), pto_cols(part)});
    TPOP(fifo, half, by_rows ? PTO_SPLIT_ROWS_ODD : PTO_SPLIT_COLS_ODD);
    TSTORE(part, half);
}

TEST(an_odd_split_gives_the_first_vector_core_one_more)
{
    ON_BOTH_DEVICES (device)
        for (int by_rows = 0; by_rows < 2; by_rows++) {
            pto_tensor ring = new_counting_tensor(5, 5), out = new_tensor(PTO_F32, 5, 5);
            assert_clean(RUN_KERNEL(pop_odd_halves, 1, out, ring, by_rows, false));
            assert_memory_equal(tensor_data(out), tensor_data(ring), 25 * sizeof(float));
            if (device)
                assert_reports(RUN_KERNEL(pop_odd_halves, 1, out, ring, by_rows, true), FAULT_TYPE,
                               "odd split");
        }
}

TEST(a_ring_on_chip_needs_its_device_and_its_tfree)
{
    struct plan plan = {.split = PTO_SPLIT_ROWS, .slots = 2, .forgets_to_free = true};
    start_machine("a2a3");
    assert_clean(run_round_trip(plan));
    plan.on_chip = true;
    assert_reports(run_round_trip(plan), FAULT_TYPE, "a5 has");
    start_machine("a5");
    assert_reports(run_round_trip(plan), FAULT_DEADLOCK, "TFREE");
}

/* The cube squares a matrix and pushes half of that, as i8. */
PTO_KERNEL(unsplit, PTO_MIXED, (pto_tensor, out), (pto_tensor, x), (pto_fifo, fifo), (int, takers))
{
    pto_auto_sync();
    if (pto_is_cube()) {
        pto_tile l1 = PTO_TILE(PTO_MAT, PTO_F32, SIDE, SIDE);
        pto_tile left = PTO_TILE(PTO_LEFT, PTO_F32, SIDE, SIDE);
        pto_tile right = PTO_TILE(PTO_RIGHT, PTO_F32, SIDE, SIDE);
        pto_tile square = PTO_TILE(PTO_ACC, PTO_F32, SIDE, SIDE);
        TLOAD(l1, x);
        TMOV(left, l1);
        TMOV(right, l1);
        TMATMUL(square, left, right);
        SET_QUANT_SCALAR(0.5F);
        TPUSH(square, fifo);
    } else if (get_subblockid() < takers) {
        pto_tile tile = PTO_TILE(PTO_VEC, PTO_I8, SIDE, SIDE);
        TPOP(tile, fifo);
        TSTORE(pto_window(out, get_subblockid() * SIDE, 0, SIDE, SIDE), tile);
    }
}

TEST(an_unsplit_push_quantises_for_the_vector_cores_that_take_part)
{
    ON_BOTH_DEVICES (device) {
        int takers = device ? 1 : 2;
        pto_tensor x = new_tensor(PTO_F32, SIDE, SIDE), out = new_tensor(PTO_I8, 2 * SIDE, SIDE);
        for (int i = 0; i < TILE_ELEMENTS; i++)
            ((float *)tensor_data(x))[i] = 2;
        const pto_fifo fifo = {PTO_CUBE_TO_VECTOR, 0,      1,
                               TILE_ELEMENTS,      PTO_I8, new_tensor(PTO_I8, SIDE, SIDE).data};
        assert_clean(RUN_KERNEL(unsplit, 1, out, x, fifo, takers));
        for (int i = 0; i < takers * TILE_ELEMENTS; i++)
            assert_int_equal(((int8_t *)tensor_data(out))[i], 2 * 2 * SIDE / 2);
        assert_reports(RUN_KERNEL(unsplit, 1, out, x, fifo, takers - 1), FAULT_FLAG, "its TPOP");

        pto_fifo wrong = fifo;
        wrong.slot_bytes--;
        assert_reports(RUN_KERNEL(unsplit, 1, out, x, wrong, takers), FAULT_CAPACITY, "a slot has");
        wrong.direction = PTO_VECTOR_TO_CUBE;
        assert_reports(RUN_KERNEL(unsplit, 1, out, x, wrong, takers), FAULT_PIPE, "consumer");
    }
}

PTO_KERNEL(unit_flag, PTO_CUBE, (pto_tensor, out), (pto_tensor, x), (pto_option, multiply),
           (pto_option, store), (int, stores))
{
    pto_tile l1 = PTO_TILE(PTO_MAT, PTO_F32, 16, 16), square = PTO_TILE(PTO_ACC, PTO_F32, 16, 16);
    pto_tile left = PTO_TILE(PTO_LEFT, PTO_F32, 16, 16);
    pto_tile right = PTO_TILE(PTO_RIGHT, PTO_F32, 16, 16);
    TMOV(left, l1, TLOAD(l1, x));
    pto_event moved = TMOV(right, l1);
    for (int64_t i = 0; i < 3; i++) {
        pipe_barrier(PIPE_M);
        TMATMUL(square, left, right, multiply, moved);
        for (int j = 0; j < stores; j++)
            TSTORE(pto_window(out, i * 16, 0, 16, 16), square, store);
    }
}

TEST(the_unit_flag_orders_a_matmul_and_its_store)
{
    ON_BOTH_DEVICES (device) {
        pto_tensor x = new_tensor(PTO_F32, 16, 16), out = new_tensor(PTO_F32, 48, 16);
        assert_clean(RUN_KERNEL(unit_flag, 1, out, x, PTO_PHASE_FINAL, PTO_PHASE_FINAL, 1));
        assert_reports(RUN_KERNEL(unit_flag, 1, out, x, PTO_PHASE_NONE, PTO_PHASE_NONE, 1),
                       FAULT_RACE, "TSTORE");
        assert_reports(RUN_KERNEL(unit_flag, 1, out, x, PTO_PHASE_PARTIAL, PTO_PHASE_FINAL, 1),
                       FAULT_DEADLOCK, "nothing raises");
        assert_reports(RUN_KERNEL(unit_flag, 1, out, x, PTO_PHASE_FINAL, PTO_PHASE_FINAL, 2),
                       FAULT_DEADLOCK, "an earlier store has lowered");
        assert_reports(RUN_KERNEL(unit_flag, 1, out, x, PTO_PHASE_FINAL, PTO_PHASE_FINAL, 0),
                       FAULT_DEADLOCK, "is still up");
        assert_reports(RUN_KERNEL(unit_flag, 1, out, x, PTO_PHASE_FINAL, PTO_PHASE_PARTIAL, 1),
                       FAULT_DEADLOCK, "is still up");
    }
}

TEST(a_kernel_needs_a_device_with_its_kind_of_core)
{
    start_machine_with("a2a3", (const char *[]){"vector_cores=1", NULL},
                       (struct machine_options){0});
    assert_reports(RUN_KERNEL(counting, 2, PTO_CROSS_BLOCK, 2, 1, 1), FAULT_PIPE,
                   "lacks the cores");
}

PTO_KERNEL(insert_for_the_cube, PTO_MIXED, (pto_layout, layout))
{
    pto_tile part = PTO_TILE(PTO_VEC, PTO_F16, 16, 16, .layout = layout);
    pto_tile whole = PTO_TILE(PTO_MAT, PTO_F16, 32, 16);
    if (pto_is_cube())
        return;
    TASSIGN(whole, 0);
    TINSERT(whole, part, 16 * get_subblockid(), 0);
}

TEST(an_insert_into_the_cubes_buffer_does_not_convert)
{
    start_machine("a5");
    assert_clean(RUN_KERNEL(insert_for_the_cube, 1, PTO_NZ));
    assert_reports(RUN_KERNEL(insert_for_the_cube, 1, PTO_ND), FAULT_SHAPE, "TINSERT: dst");
}
