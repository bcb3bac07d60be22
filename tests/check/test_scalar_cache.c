#include "tests/check/sync.h"

PTO_KERNEL(each_block_sets, PTO_VECTOR, (pto_tensor, out), (int, step))
{
    pto_set(out, 0, get_block_idx() * step, 7.0f);
}

TEST(two_cores_may_not_write_one_line)
{
    for (int d = 0; d < 2; d++) {
        start_machine(both_devices[d]);
        pto_tensor out = new_tensor(PTO_F32, 1, 64);
        assert_clean(RUN_KERNEL(each_block_sets, 4, out, 16));
        assert_only(RUN_KERNEL(each_block_sets, 2, out, 15), FAULT_CACHE, SEVERITY_ERROR,
                    "64-byte cache line at byte 0");
    }
}

TEST(the_line_and_the_final_flush_are_the_devices)
{
    start_machine_with("a2a3", (const char *[]){"sync.scalar_cache_line_bytes=32", NULL},
                       (struct machine_options){0});
    assert_clean(RUN_KERNEL(each_block_sets, 2, new_tensor(PTO_F32, 1, 64), 8));
    start_machine_with("a2a3", (const char *[]){"sync.flush_at_kernel_end=false", NULL},
                       (struct machine_options){0});
    assert_only(RUN_KERNEL(each_block_sets, 1, new_tensor(PTO_F32, 1, 64), 16), FAULT_CACHE,
                SEVERITY_ERROR, "never flushed");
}

enum { WRITER_FLUSHES = 1, READ_BEFORE = 2, READER_FLUSHES = 4, SECOND_WRITES = 8 };

PTO_KERNEL(hand_over, PTO_VECTOR, (pto_tensor, x), (int, how))
{
    if (get_block_idx() == 0)
        pto_set(x, 0, 0, 1.0f);
    if (get_block_idx() == 0 && (how & WRITER_FLUSHES))
        pto_flush(x);
    if (get_block_idx() == 1 && (how & READ_BEFORE))
        pto_get_float(x, 0, 5);
    SYNCALL();
    if (get_block_idx() == 0)
        return;
    if (how & READER_FLUSHES)
        pto_flush_all();
    if (how & SECOND_WRITES)
        pto_set(x, 0, 1, 2.0f);
    else
        pto_get_float(x, 0, 0);
}

TEST(a_value_crosses_cores_only_if_the_writer_flushes_and_the_reader_has_no_old_line)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 1, 16);
    assert_clean(RUN_KERNEL(hand_over, 2, x, WRITER_FLUSHES));
    assert_clean(RUN_KERNEL(hand_over, 2, x, WRITER_FLUSHES | READ_BEFORE | READER_FLUSHES));
    assert_only(RUN_KERNEL(hand_over, 2, x, READER_FLUSHES), FAULT_CACHE, SEVERITY_ERROR,
                "may still be in a scalar cache");
    assert_only(RUN_KERNEL(hand_over, 2, x, WRITER_FLUSHES | READ_BEFORE), FAULT_CACHE,
                SEVERITY_ERROR, "drop the old line");
}

TEST(cores_may_write_one_line_in_turn_if_each_starts_from_the_others_flush)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 1, 16);
    assert_clean(RUN_KERNEL(hand_over, 2, x, SECOND_WRITES | WRITER_FLUSHES));
    assert_reports(RUN_KERNEL(hand_over, 2, x, SECOND_WRITES), FAULT_CACHE, "another core");
    assert_reports(RUN_KERNEL(hand_over, 2, x, SECOND_WRITES | WRITER_FLUSHES | READ_BEFORE),
                   FAULT_CACHE, "another core");
}

PTO_KERNEL(set_then_transfer, PTO_VECTOR, (pto_tensor, x), (bool, flushed), (bool, stores),
           (int, col))
{
    pto_tile tile = F32_TILE(1, 8);
    TEXPANDS(tile, 0.0f);
    pto_set(x, 0, 0, 1.0f);
    if (flushed)
        pto_flush(x);
    pipe_barrier(PIPE_ALL);
    if (stores)
        TSTORE(pto_window(x, 0, col, 1, 8), tile);
    else
        TLOAD(tile, pto_window(x, 0, col, 1, 8));
}

TEST(a_load_misses_unflushed_bytes_even_after_a_barrier)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 1, 32);
    const struct diagnostic *fault =
        assert_only(RUN_KERNEL(set_then_transfer, 1, x, false, false, 0), FAULT_CACHE,
                    SEVERITY_ERROR, "pto_flush");
    assert_string_equal(fault->at.site->name, "TLOAD");
    assert_string_equal(fault->other.site->name, "pto_set");
    assert_clean(RUN_KERNEL(set_then_transfer, 1, x, true, false, 0));
    assert_clean(RUN_KERNEL(set_then_transfer, 1, x, false, false, 1));
}

TEST(a_line_with_scalar_and_tile_stores_is_an_error_and_with_a_flush_a_warning)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 1, 32);
    assert_only(RUN_KERNEL(set_then_transfer, 1, x, false, true, 15), FAULT_CACHE, SEVERITY_ERROR,
                "both scalar and tile stores");
    assert_only(RUN_KERNEL(set_then_transfer, 1, x, true, true, 15), FAULT_CACHE, SEVERITY_WARNING,
                "even with flushes");
    assert_clean(RUN_KERNEL(set_then_transfer, 1, x, false, true, 16));
}

PTO_KERNEL(store_then_get, PTO_VECTOR, (pto_tensor, x), (int, first_col), (bool, flushed))
{
    pto_tile tile = F32_TILE(1, 8);
    pto_get_float(x, 0, first_col);
    TSTORE(pto_window(x, 0, 0, 1, 8), tile, TEXPANDS(tile, 1.0f));
    SYNC(PIPE_MTE3, PIPE_S);
    if (flushed)
        pto_flush(pto_window(x, 0, 0, 1, 1));
    pto_get_float(x, 0, 0);
}

TEST(a_cached_line_does_not_see_the_cores_own_store)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 1, 32);
    assert_only(RUN_KERNEL(store_then_get, 1, x, 15, false), FAULT_CACHE, SEVERITY_ERROR,
                "may have filled before they were written");
    assert_clean(RUN_KERNEL(store_then_get, 1, x, 15, true));
    assert_clean(RUN_KERNEL(store_then_get, 1, x, 16, false));
}

PTO_KERNEL(scalar_prefix_sums, PTO_VECTOR, (pto_tensor, x))
{
    for (int64_t col = 1; col < pto_cols(x); col++)
        pto_set(x, get_block_idx(), col,
                pto_get_float(x, get_block_idx(), col - 1) +
                    pto_get_float(x, get_block_idx(), col));
}

TEST(a_core_sees_its_own_scalar_writes)
{
    start_machine("a2a3");
    assert_clean(RUN_KERNEL(scalar_prefix_sums, 3, new_tensor(PTO_F32, 3, 4096)));
}

PTO_KERNEL(take_turns_by_polling, PTO_VECTOR, (pto_tensor, counter))
{
    while (pto_poll(counter, 0, 0) != get_block_idx())
        continue;
    pto_set(counter, 0, 0, get_block_idx() + 1);
    pto_flush(counter);
}

TEST(a_poll_that_sees_a_scalar_write_knows_its_flush)
{
    start_machine("a2a3");
    assert_clean(RUN_KERNEL(take_turns_by_polling, 8, new_tensor(PTO_I32, 1, 16)));
}

PTO_KERNEL(flush_one_of_many, PTO_VECTOR, (pto_tensor, x), (int, loaded_row))
{
    for (int64_t row = 0; row < pto_rows(x); row++)
        pto_set(x, row, 3, 7.0f);
    pto_flush(pto_window(x, 5, 0, 1, 16));
    pipe_barrier(PIPE_ALL);
    TLOAD(PTO_TILE(PTO_VEC, PTO_F32, 1, 16), pto_window(x, loaded_row, 0, 1, 16));
}

TEST(a_flush_writes_back_its_own_line_and_not_the_next)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 12, 16);
    assert_clean(RUN_KERNEL(flush_one_of_many, 1, x, 5));
    for (int row = 4; row <= 6; row += 2)
        assert_only(RUN_KERNEL(flush_one_of_many, 1, x, row), FAULT_CACHE, SEVERITY_ERROR,
                    "pto_flush");
}

PTO_KERNEL(two_words_in_a_line, PTO_VECTOR, (pto_tensor, words), (pto_tensor, seen))
{
    if (get_block_idx() == 1) {
        pto_set(words, 0, 9, 4);
        pto_set(words, 0, 2, 30);
        pto_flush(words);
        return;
    }
    while (!pto_poll(words, 0, 9))
        continue;
    pto_set(seen, 0, 0, pto_poll(words, 0, 9) + pto_poll(words, 0, 2));
}

TEST(one_flush_shows_a_poll_every_write_to_its_line)
{
    start_machine("a2a3");
    pto_tensor seen = new_tensor(PTO_I32, 1, 16);
    assert_clean(RUN_KERNEL(two_words_in_a_line, 2, new_tensor(PTO_I32, 1, 16), seen));
    assert_int_equal(*(int32_t *)tensor_data(seen), 34);
}
