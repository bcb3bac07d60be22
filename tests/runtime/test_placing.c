#include "tests/runtime/common.h"

PTO_KERNEL(placed, PTO_VECTOR, (int64_t, offset), (bool, use_first))
{
    pto_tile free = PTO_TILE(PTO_VEC, PTO_F32, 16, 64), fixed = PTO_TILE(PTO_VEC, PTO_F32, 16, 64);
    if (use_first)
        TEXPANDS(free, 1);
    TASSIGN(fixed, offset);
    TEXPANDS(fixed, 2);
    if (!use_first)
        TEXPANDS(free, 1);
}

TEST(tassign_keeps_to_the_buffer_and_out_of_other_tiles_room)
{
    start_machine("a2a3");
    int64_t last = (192 << 10) - 4096;
    assert_clean(RUN_KERNEL(placed, 1, last, true));
    assert_reports(RUN_KERNEL(placed, 1, last + 32, true), FAULT_CAPACITY, "f32 16x64, made at");
    assert_reports(RUN_KERNEL(placed, 1, -32, true), FAULT_CAPACITY, "offset -32");
    assert_reports(RUN_KERNEL(placed, 1, INT64_MAX, true), FAULT_CAPACITY, "offset");
    assert_reports(RUN_KERNEL(placed, 1, 8208, true), FAULT_ALIGNMENT, "multiple of 32");
    assert_clean(RUN_KERNEL(placed, 1, 0, false));
    assert_clean(RUN_KERNEL(placed, 1, 4096, true));
    assert_reports(RUN_KERNEL(placed, 1, 4064, true), FAULT_CAPACITY, "has been given room");
}

PTO_KERNEL(many_tiles, PTO_VECTOR, (int, count), (int, cols), (bool, one_site))
{
    for (int i = 0; i < count; i++)
        if (one_site || i % 2)
            TEXPANDS(PTO_TILE(PTO_VEC, PTO_F32, 16, cols), 0);
        else
            TEXPANDS(PTO_TILE(PTO_VEC, PTO_F32, 16, cols), 1);
}

TEST(running_out_of_room_lists_what_fills_the_buffer)
{
    start_machine("a2a3");
    assert_clean(RUN_KERNEL(many_tiles, 1, 48, 64, true));
    assert_reports(RUN_KERNEL(many_tiles, 1, 49, 64, true), FAULT_CAPACITY,
                   "48 tiles of f32 16x64");
    assert_reports(RUN_KERNEL(many_tiles, 1, 49, 64, false), FAULT_CAPACITY, "24 more tiles");
    assert_reports(RUN_KERNEL(many_tiles, 1, 1, 4096, true), FAULT_CAPACITY, "196608 bytes  free");
    assert_reports(RUN_KERNEL(many_tiles, 1, 1, 7, true), FAULT_ALIGNMENT, "16x8");
    start_machine("a5");
    assert_clean(RUN_KERNEL(many_tiles, 1, 64, 64, true));
}

/* Each tile holds its own number, so any two that shared bytes would show. */
PTO_KERNEL(random_tiles, PTO_VECTOR, (pto_tensor, out), (const int *, cols), (const int *, offsets))
{
    pto_tile tiles[100];
    for (int i = 0; i < 100; i++) {
        tiles[i] = PTO_TILE(PTO_VEC, PTO_I32, 1, cols[i]);
        if (offsets[i] >= 0)
            TASSIGN(tiles[i], offsets[i]);
    }
    for (int i = 0; i < 100; i++)
        TEXPANDS(tiles[i], i);
    SYNC(PIPE_V, PIPE_MTE3);
    for (int i = 0; i < 100; i++)
        TSTORE(pto_window(out, i, 0, 1, cols[i]), tiles[i]);
}

TEST(tiles_that_are_not_placed_fill_the_gaps_between_those_that_are)
{
    start_machine("a2a3");
    for (int round = 0; round < 20; round++) {
        int cols[100], offsets[100];
        for (int i = 0; i < 100; i++) {
            cols[i] = 8 * random_between(1, 32);
            offsets[i] =
                random_between(0, 2) ? -1 : i * 37 % 100 * 1280 + 32 * random_between(0, 8);
        }
        pto_tensor out = new_tensor(PTO_I32, 100, 256);
        assert_clean(RUN_KERNEL(random_tiles, 1, out, cols, offsets));
        const int32_t *values = tensor_data(out);
        for (int i = 0; i < 100 * 256; i++)
            assert_int_equal(values[i], i % 256 < cols[i / 256] ? i / 256 : 0);
    }
}

PTO_KERNEL(views, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (int, row), (int, col),
           (int, flat))
{
    pto_tile line = PTO_TILE(PTO_VEC, PTO_F32, 1, 1024), part = PTO_TILE(PTO_VEC, PTO_F32, 4, 16);
    pto_tile matrix = PTO_TILE(PTO_VEC, PTO_F32, flat / 64, 64);
    pto_tensor moved = PTO_TENSOR(NULL, PTO_F32, 1, 1024);
    TASSIGN(moved, x.data);
    pto_event loaded = TLOAD(line, moved);
    TRESHAPE(matrix, line);
    TSUBVIEW(part, matrix, row, col);
    TSTORE(out, part, loaded);
}

TEST(views_name_the_bytes_of_their_source)
{
    ON_BOTH_DEVICES (device) {
        pto_tensor x = new_counting_tensor(16, 64), out = new_tensor(PTO_F32, 4, 16);
        assert_clean(RUN_KERNEL(views, 1, out, x, 12, 48, 1024));
        for (int i = 0; i < 64; i++)
            assert_int_equal(((float *)tensor_data(out))[i], (12 + i / 16) * 64 + 48 + i % 16);
        assert_reports(RUN_KERNEL(views, 1, out, x, 13, 48, 1024), FAULT_BOUNDS, "(13, 48)");
        assert_reports(RUN_KERNEL(views, 1, out, x, 0, 4, 1024), FAULT_ALIGNMENT, "block");
        assert_reports(RUN_KERNEL(views, 1, out, x, 0, 0, 1088), FAULT_SHAPE, "has only 4096");
    }
}

PTO_KERNEL(scale_address, PTO_CUBE, (int, buffer), (int32_t *, offset))
{
    pto_tile data = PTO_TILE(PTO_LEFT, PTO_F8E4M3, 16, 64);
    pto_tile scale = PTO_TILE((pto_buffer)buffer, PTO_F8E8M0, 16, 16);
    TASSIGN(data, 2048);
    TGET_SCALE_ADDR(scale, data);
    *offset = scale.offset;
}

TEST(a_scale_tile_follows_its_data)
{
    int32_t offset = 0;
    start_machine("a5");
    assert_clean(RUN_KERNEL(scale_address, 1, PTO_LEFT_SCALE, &offset));
    assert_int_equal(offset, 2048 / 16);
    assert_reports(RUN_KERNEL(scale_address, 1, PTO_RIGHT_SCALE, &offset), FAULT_TYPE, "PTO_LEFT");
    start_machine("a2a3");
    assert_reports(RUN_KERNEL(scale_address, 1, PTO_LEFT_SCALE, &offset), FAULT_TYPE, "a5 has it");
}

PTO_KERNEL(load, PTO_VECTOR, (pto_tensor, x), (int, buffer))
{
    TLOAD(PTO_TILE((pto_buffer)buffer, PTO_F32, 16, 64), x);
}

TEST(a_tensor_stays_inside_its_allocation_and_a_tile_in_its_core)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 16, 64);
    char *start = x.data;
    float on_host[1024];
    assert_clean(RUN_KERNEL(load, 1, x, PTO_VEC));
    assert_reports(RUN_KERNEL(load, 1, x, PTO_MAT), FAULT_PIPE, "no such buffer");
    assert_reports(RUN_KERNEL(load, 1, pto_window(x, 1, 0, 16, 64), PTO_VEC), FAULT_BOUNDS,
                   "(1, 0)");

    const struct {
        void *pointer;
        enum fault_code code;
        const char *text;
    } cases[] = {{start + 4, FAULT_BOUNDS, "4 past its end"},
                 {start - 4, FAULT_BOUNDS, "byte -4"},
                 {start + 2, FAULT_ALIGNMENT, "middle"},
                 {NULL, FAULT_BOUNDS, "NULL"},
                 {on_host, FAULT_BOUNDS, "device memory"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_reports(RUN_KERNEL(load, 1, PTO_TENSOR(cases[i].pointer, PTO_F32, 16, 64), PTO_VEC),
                       cases[i].code, cases[i].text);

    struct global_memory *memory = machine_memory(test_machine());
    global_free(memory, global_find(memory, x.data));
    assert_reports(RUN_KERNEL(load, 1, x, PTO_VEC), FAULT_HOST, "was freed");
}

PTO_KERNEL(all_widths, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 3000);
    pto_auto_sync();
    for (int pass = 0; pass < 2; pass++)
        for (int cols = 1; cols <= 3000; cols++) {
            TLOAD(pto_valid(tile, 1, cols), pto_window(x, 0, 0, 1, cols));
            TSTORE(pto_window(out, 0, 0, 1, cols), pto_valid(tile, 1, cols));
        }
}

TEST(more_distinct_instructions_than_a_thread_remembers)
{
    start_machine("a2a3");
    pto_tensor x = new_counting_tensor(1, 3000), out = new_tensor(PTO_F32, 1, 3000);
    assert_clean(RUN_KERNEL(all_widths, 1, out, x));
    assert_counts_times(out, 1);
}

/* The same lines and tiles in each block, but the tiles take their rooms in another order. */
PTO_KERNEL(rooms_in_turn, PTO_VECTOR, (pto_tensor, out))
{
    pto_tile tiles[] = {PTO_TILE(PTO_VEC, PTO_F32, 1, 8), PTO_TILE(PTO_VEC, PTO_F32, 1, 8)};
    int64_t first = get_block_idx() % 2;
    pto_auto_sync();
    TEXPANDS(tiles[first], first + 1);
    TEXPANDS(tiles[!first], !first + 1);
    pto_set(tiles[0], 0, 0, 5);
    TSUB(tiles[0], tiles[0], tiles[1]);
    TSTORE(pto_window(out, get_block_idx(), 0, 1, 8), tiles[0]);
}

TEST(blocks_may_give_the_same_tiles_different_rooms)
{
    start_machine_with("a2a3", NULL, (struct machine_options){.threads = 1});
    pto_tensor out = new_tensor(PTO_F32, 4, 8);
    assert_clean(RUN_KERNEL(rooms_in_turn, 4, out));
    const float *values = tensor_data(out);
    for (int i = 0; i < 4 * 8; i++)
        assert_true(values[i] == (i % 8 ? -1 : 3));
}
