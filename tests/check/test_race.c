/* Races inside one core. */
#include "tests/check/sync.h"

enum link { NOTHING, FLAG, WRONG_FLAG, EARLY_FLAG, LATE_WAIT, CHAIN, EVENT, BARRIER, BARRIER_ALL };

PTO_KERNEL(load_then_scale, PTO_VECTOR, (pto_tensor, x), (enum link, link))
{
    pto_tile tile = F32_TILE(4, 64), result = F32_TILE(4, 64);
    if (link == EARLY_FLAG)
        SYNC(PIPE_MTE2, PIPE_V);
    pto_event loaded = TLOAD(tile, x);
    if (link == FLAG)
        SYNC(PIPE_MTE2, PIPE_V);
    if (link == WRONG_FLAG || link == CHAIN)
        SYNC(PIPE_MTE2, PIPE_MTE3);
    if (link == CHAIN)
        SYNC(PIPE_MTE3, PIPE_V);
    if (link == BARRIER || link == BARRIER_ALL)
        pipe_barrier(link == BARRIER ? PIPE_MTE2 : PIPE_ALL);
    if (link == LATE_WAIT)
        set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    TMULS(result, tile, 2.0f, link == EVENT ? loaded : (pto_event){0});
    if (link == LATE_WAIT)
        wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
}

static const struct launch_result *run_linked(enum link link)
{
    start_machine("a2a3");
    return RUN_KERNEL(load_then_scale, 1, new_tensor(PTO_F32, 4, 64), link);
}

TEST(a_race_names_both_lines_the_bytes_and_the_flag_to_add)
{
    const struct diagnostic *race =
        assert_only(run_linked(NOTHING), FAULT_RACE, SEVERITY_ERROR,
                    "TMULS (execution 1, on V in block 0) reads bytes 0..1023 of the tile buffer");
    assert_contains(race->mend, "set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); "
                                "wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);");
    assert_string_equal(race->other.site->name, "TLOAD");
    assert_int_equal(race->at.lane, PIPE_V);
    assert_int_equal(race->other.lane, PIPE_MTE2);
    assert_int_equal(race->other.position, 1);
    assert_int_equal(race->space, SPACE_VEC);
    assert_int_equal(race->bytes.bytes, 1024);
    assert_null(race->detail);
}

TEST(flags_chains_of_flags_events_and_a_full_barrier_order_two_pipes)
{
    assert_clean(run_linked(FLAG));
    assert_clean(run_linked(CHAIN));
    assert_clean(run_linked(EVENT));
    assert_clean(run_linked(BARRIER_ALL));
    assert_reports(run_linked(BARRIER), FAULT_RACE, "TMULS");
}

TEST(a_flag_that_nearly_orders_a_race_is_pointed_out)
{
    assert_reports(run_linked(WRONG_FLAG), FAULT_RACE,
                   "wrong pipes: it goes from MTE2 to MTE3, not from MTE2 to V");
    assert_reports(run_linked(LATE_WAIT), FAULT_RACE, "V has not waited for that set");
    const struct diagnostic *early =
        assert_reports(run_linked(EARLY_FLAG), FAULT_RACE, "before that TLOAD");
    assert_contains(early->mend, "EVENT_ID1");
}

PTO_KERNEL(two_on_one_pipe, PTO_VECTOR, (enum link, link))
{
    pto_tile a = F32_TILE(1, 64), b = F32_TILE(1, 64);
    pto_event filled = TEXPANDS(a, 1.0f);
    if (link == BARRIER)
        pipe_barrier(PIPE_V);
    if (link == FLAG || link == CHAIN)
        SYNC(PIPE_V, PIPE_MTE2);
    if (link == CHAIN)
        SYNC(PIPE_MTE2, PIPE_V);
    TABS(b, a, link == EVENT ? filled : (pto_event){0});
}

TEST(a_set_is_no_barrier_for_its_own_pipe_but_a_round_trip_is)
{
    start_machine("a2a3");
    assert_reports(RUN_KERNEL(two_on_one_pipe, 1, NOTHING), FAULT_RACE, "pipe_barrier(PIPE_V)");
    assert_reports(RUN_KERNEL(two_on_one_pipe, 1, FLAG), FAULT_RACE, "a2a3 does not order");
    assert_clean(RUN_KERNEL(two_on_one_pipe, 1, CHAIN));
    assert_clean(RUN_KERNEL(two_on_one_pipe, 1, BARRIER));
    assert_clean(RUN_KERNEL(two_on_one_pipe, 1, EVENT));
}

TEST(the_device_says_whether_a_pipe_keeps_order)
{
    start_machine("a5");
    assert_clean(RUN_KERNEL(two_on_one_pipe, 1, NOTHING));
    start_machine_with("a5", (const char *[]){"sync.order.V=doubtful", NULL},
                       (struct machine_options){0});
    assert_only(RUN_KERNEL(two_on_one_pipe, 1, NOTHING), FAULT_RACE, SEVERITY_WARNING,
                "is not known to order");
}

PTO_KERNEL(interleaved_stores, PTO_VECTOR, (pto_tensor, out), (int, second_col))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_I8, 8, 32, .valid = {8, 5});
    pto_event filled = TLOAD(tile, pto_window(out, 8, 0, 8, 5));
    TSTORE(pto_window(out, 0, 0, 8, 5), tile, filled);
    TSTORE(pto_window(out, 0, second_col, 8, 5), tile);
}

TEST(strided_regions_are_compared_to_the_byte)
{
    start_machine("a2a3");
    pto_tensor out = new_tensor(PTO_I8, 16, 10);
    assert_clean(RUN_KERNEL(interleaved_stores, 1, out, 5));
    assert_reports(RUN_KERNEL(interleaved_stores, 1, out, 4), FAULT_RACE, "8 of bytes 4..74 of");
}

PTO_KERNEL(refill, PTO_VECTOR, (pto_tensor, x), (int, guarded_turns))
{
    pto_tile tile = F32_TILE(1, 64);
    for (int turn = 0; turn < 10; turn++) {
        TSTORE(pto_window(x, turn, 0, 1, 64), tile, TLOAD(tile, pto_window(x, 10, 0, 1, 64)));
        pipe_barrier(PIPE_MTE2);
        if (turn < guarded_turns)
            SYNC(PIPE_MTE3, PIPE_MTE2);
    }
}

TEST(a_race_in_a_loop_names_its_executions_and_is_counted)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 11, 64);
    assert_clean(RUN_KERNEL(refill, 1, x, 9));
    const struct diagnostic *race =
        assert_only(RUN_KERNEL(refill, 1, x, 6), FAULT_RACE, SEVERITY_ERROR, "TLOAD (execution 8,");
    assert_contains(race->other_message, "TSTORE (execution 7,");
    assert_int_equal(race->count, 3);
}

PTO_KERNEL(load_back, PTO_VECTOR, (pto_tensor, x), (int, row))
{
    pto_tile tile = F32_TILE(1, 64), copy = F32_TILE(1, 64);
    pto_event stored[20], filled = TEXPANDS(tile, 1.0f);
    for (int i = 0; i < 20; i++)
        stored[i] = TSTORE(pto_window(x, i, 0, 1, 64), tile, filled);
    TLOAD(copy, pto_window(x, row, 0, 1, 64), stored[11]);
}

TEST(each_store_of_a_loop_keeps_its_own_place_in_the_order)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 20, 64);
    assert_clean(RUN_KERNEL(load_back, 1, x, 11));
    assert_reports(RUN_KERNEL(load_back, 1, x, 12), FAULT_RACE, "TSTORE (execution 13,");
}

PTO_KERNEL(old_event, PTO_VECTOR, (pto_tensor, x), (int, turns), (int, row))
{
    pto_tile tiles[] = {F32_TILE(1, 64), F32_TILE(1, 64)}, other = F32_TILE(1, 64);
    pto_event early = TEXPANDS(other, 0.0f, TLOAD(tiles[0], pto_window(x, 0, 0, 1, 64)));
    for (int i = 0; i < turns; i++) {
        TEXPANDS(other, 0.0f, TLOAD(tiles[1], pto_window(x, 1, 0, 1, 64)));
        pipe_barrier(PIPE_MTE2);
    }
    TSTORE(pto_window(x, 2, 0, 1, 64), tiles[row], early);
}

TEST(an_old_event_carries_what_its_pipe_knew_then_and_no_more)
{
    start_machine("a5");
    pto_tensor x = new_tensor(PTO_F32, 3, 64);
    for (int turns = 1; turns <= 10000; turns *= 10) {
        assert_clean(RUN_KERNEL(old_event, 1, x, turns, 0));
        assert_reports(RUN_KERNEL(old_event, 1, x, turns, 1), FAULT_RACE, "TSTORE");
    }
}

PTO_KERNEL(queued_before_the_scalar_wait, PTO_VECTOR, (pto_tensor, x), (bool, queued_first))
{
    pto_tile tile = F32_TILE(4, 64);
    TLOAD(tile, x);
    wait_flag(PIPE_MTE3, PIPE_V, EVENT_ID1);
    if (queued_first)
        TABS(tile, tile);
    SYNC(PIPE_MTE2, PIPE_S);
    if (!queued_first)
        TABS(tile, tile);
    /* A set that is issued now would pass the scalar pipe's knowledge on. */
    wait_flag(PIPE_MTE3, PIPE_V, EVENT_ID2);
    set_flag(PIPE_MTE3, PIPE_V, EVENT_ID1);
    set_flag(PIPE_MTE3, PIPE_V, EVENT_ID2);
}

TEST(a_held_instruction_learns_through_the_set_that_releases_it)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 4, 64);
    assert_clean(RUN_KERNEL(queued_before_the_scalar_wait, 1, x, false));
    assert_clean(RUN_KERNEL(queued_before_the_scalar_wait, 1, x, true));
}

PTO_KERNEL(scalar_then_vector, PTO_VECTOR, (bool, writes), (enum link, link))
{
    pto_tile tile = F32_TILE(1, 64);
    TEXPANDS(tile, 1.0f);
    if (link != NOTHING)
        SYNC(PIPE_V, PIPE_S);
    for (int col = 0; col < 64; col++)
        writes ? pto_set(tile, 0, col, 2.0f) : (void)pto_get_float(tile, 0, col);
    if (link == CHAIN)
        SYNC(PIPE_S, PIPE_V);
    if (link == BARRIER_ALL)
        pipe_barrier(PIPE_ALL);
    TMULS(tile, tile, 2.0f);
}

TEST(scalar_accesses_need_flags_on_both_sides)
{
    start_machine("a5");
    for (int writes = 0; writes < 2; writes++) {
        assert_clean(RUN_KERNEL(scalar_then_vector, 1, writes, CHAIN));
        assert_clean(RUN_KERNEL(scalar_then_vector, 1, writes, BARRIER_ALL));
        assert_reports(RUN_KERNEL(scalar_then_vector, 1, writes, NOTHING), FAULT_RACE,
                       "set_flag(PIPE_V, PIPE_S,");
        assert_only(RUN_KERNEL(scalar_then_vector, 1, writes, FLAG), FAULT_RACE,
                    writes ? SEVERITY_ERROR : SEVERITY_WARNING, "set_flag(PIPE_S, PIPE_V,");
    }
}

PTO_KERNEL(many_shapes, PTO_VECTOR, (pto_tensor, x), (bool, ordered))
{
    pto_tile tile = F32_TILE(32, 64);
    TSTORE(pto_window(x, 0, 0, 1, 8), pto_valid(tile, 1, 8), TEXPANDS(tile, 0.0f));
    pto_tile other = F32_TILE(32, 64);
    for (int i = 0; i < 2000; i++)
        TEXPANDS(pto_valid(other, 1 + i * 7 % 32, 1 + i * 11 % 61), 0.0f);
    if (ordered)
        SYNC(PIPE_MTE3, PIPE_V);
    TEXPANDS(tile, 1.0f);
}

TEST(an_old_access_outlives_thousands_of_other_regions)
{
    start_machine("a5");
    pto_tensor x = new_tensor(PTO_F32, 1, 8);
    assert_clean(RUN_KERNEL(many_shapes, 1, x, true));
    assert_only(RUN_KERNEL(many_shapes, 1, x, false), FAULT_RACE, SEVERITY_ERROR, "bytes 0..31 ");
}

PTO_KERNEL(broadcast_beside_a_load, PTO_VECTOR, (pto_tensor, x), (int, offset))
{
    pto_tile data = F32_TILE(8, 64), column = F32_TILE(8, 1), loaded = F32_TILE(1, 64);
    TASSIGN(data, 0);
    TASSIGN(column, 4096);
    TASSIGN(loaded, offset);
    TLOAD(loaded, x);
    TROWEXPANDMUL(data, data, column);
}

TEST(hidden_scratch_races_like_any_write)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 1, 64);
    assert_clean(RUN_KERNEL(broadcast_beside_a_load, 1, x, 184 * 1024 - 256));
    assert_reports(RUN_KERNEL(broadcast_beside_a_load, 1, x, 184 * 1024), FAULT_RACE, "scratch");
}

PTO_KERNEL(scale_rows, PTO_VECTOR, (pto_tensor, x), (bool, frees), (bool, has_barrier))
{
    pto_tile a = F32_TILE(1, 64), b = F32_TILE(1, 64);
    for (int row = 0; row < 4; row++) {
        TLOAD(a, pto_window(x, row, 0, 1, 64));
        TLOAD(b, pto_window(x, 4, 0, 1, 64));
        SYNC(PIPE_MTE2, PIPE_V);
        TMUL(a, a, b);
        if (has_barrier)
            pipe_barrier(PIPE_V);
        TABS(a, a);
        SYNC(PIPE_V, PIPE_MTE3);
        TSTORE(pto_window(x, row, 0, 1, 64), a);
        if (frees)
            SYNC(PIPE_MTE3, PIPE_MTE2);
    }
}

/* What is printed, and how many reports that has in full. */
static const char *scale_rows_prints(bool frees, bool has_barrier, int reports)
{
    static char printed[4096];
    start_machine("a2a3");
    const struct launch_result *result =
        RUN_KERNEL(scale_rows, 1, new_tensor(PTO_F32, 5, 64), frees, has_barrier);
    g_autoptr(GString) text = g_string_new(NULL);
    diagnostics_describe(text, &result->diagnostics, 0, false);
    g_strlcpy(printed, text->str, sizeof printed);
    assert_int_equal(g_string_replace(text, "error[race]", "", 0), reports);
    for (int i = 0; i < reports; i++)
        assert_true(diagnostic_needs_mend(diagnostics_at(&result->diagnostics, (size_t)i)));
    return printed;
}

TEST(one_missing_flag_is_one_report_and_another_mistake_is_another)
{
    assert_string_equal(scale_rows_prints(true, true, 0), "");
    assert_contains(scale_rows_prints(false, true, 1), "set_flag(PIPE_MTE3, PIPE_MTE2,");
    assert_contains(scale_rows_prints(false, true, 1), "also cures");
    assert_null(strstr(scale_rows_prints(true, false, 1), "also cures"));
    assert_contains(scale_rows_prints(false, false, 2), "set_flag(PIPE_MTE3, PIPE_MTE2,");
    assert_contains(scale_rows_prints(false, false, 2), "add pipe_barrier(PIPE_V)");
}

PTO_KERNEL(no_flags, PTO_VECTOR, (pto_tensor, x))
{
    pto_tile tile = F32_TILE(1, 64);
    TLOAD(tile, x);
    TABS(tile, tile);
    TSTORE(x, tile);
}

TEST(mends_cure_a_race_together)
{
    start_machine("a2a3");
    const struct diagnostics *races =
        &RUN_KERNEL(no_flags, 1, new_tensor(PTO_F32, 1, 64))->diagnostics;
    assert_int_equal(diagnostics_count(races), 3);
    assert_contains(diagnostics_at(races, 0)->mend, "(PIPE_MTE2, PIPE_V,");
    assert_contains(diagnostics_at(races, 1)->mend, "(PIPE_V, PIPE_MTE3,");
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(diagnostic_needs_mend(diagnostics_at(races, i)), i < 2);
}

PTO_KERNEL(store_after, PTO_VECTOR, (pto_tensor, x), (bool, loads_more))
{
    pto_tile tile = F32_TILE(1, 64);
    TABS(tile, tile, TLOAD(tile, x));
    if (loads_more)
        TLOAD(F32_TILE(1, 64), x);
    SYNC(PIPE_MTE2, PIPE_MTE3);
    TSTORE(x, tile);
}

TEST(a_flag_that_is_needed_is_not_called_wrong)
{
    assert_null(strstr(scale_rows_prints(false, true, 1), "wrong pipes"));
    pto_tensor x = new_tensor(PTO_F32, 1, 64);
    assert_reports(RUN_KERNEL(store_after, 1, x, false), FAULT_RACE, "wrong pipes");
    assert_null(assert_reports(RUN_KERNEL(store_after, 1, x, true), FAULT_RACE, "TABS")->detail);
}

PTO_KERNEL(operands_swapped, PTO_VECTOR, (pto_tensor, x))
{
    TLOAD(x, F32_TILE(1, 64));
}

TEST(a_call_that_fits_no_form_is_shown_the_kinds_that_do)
{
    start_machine("a2a3");
    assert_reports(RUN_KERNEL(operands_swapped, 1, new_tensor(PTO_F32, 1, 64)), FAULT_TYPE,
                   "write TLOAD(dst, pto_tensor gm) or TLOAD(pto_image dst, pto_tensor gm)");
}

/* The store is held until the round ends, so all the fills run before it. */
PTO_KERNEL(refill_behind_an_atomic_store, PTO_VECTOR, (pto_tensor, x), (bool, mended))
{
    pto_tile tile = F32_TILE(1, 8);
    for (int i = 0; i < 3; i++) {
        pipe_barrier(PIPE_V);
        if (mended) {
            set_flag(PIPE_MTE3, PIPE_V, EVENT_ID0);
            wait_flag(PIPE_MTE3, PIPE_V, EVENT_ID0);
        }
        pto_event filled = TEXPANDS(tile, 1.0f);
        TSTORE(x, tile, PTO_ATOMIC_ADD, filled);
    }
}

TEST(a_mend_follows_the_order_of_issue_when_a_pipe_is_held_back)
{
    start_machine("a2a3");
    pto_tensor x = new_tensor(PTO_F32, 1, 8);
    assert_reports(RUN_KERNEL(refill_behind_an_atomic_store, 1, x, false), FAULT_RACE,
                   "add set_flag(PIPE_MTE3, PIPE_V, EVENT_ID0)");
    assert_clean(RUN_KERNEL(refill_behind_an_atomic_store, 1, x, true));
}
