/* The warning for a tile that is read after another overwrote part of it. */
#include "tests/check/sync.h"

enum sequel { READ_AT_ONCE, REFILLED, REFILLED_BY_ROWS, READ_THE_REST };

PTO_KERNEL(two_tiles, PTO_VECTOR, (pto_tensor, out), (int, offset), (int, rows),
           (enum sequel, sequel))
{
    pto_tile first = F32_TILE(4, 64), second = F32_TILE(rows, 64), row = F32_TILE(1, 64);
    pto_auto_sync();
    TASSIGN(first, 1024);
    TASSIGN(second, offset);
    TEXPANDS(first, 1.0f);
    TEXPANDS(second, 2.0f);
    if (sequel == REFILLED)
        TEXPANDS(first, 3.0f);
    for (int i = 0; sequel == REFILLED_BY_ROWS && i < 4; i++) {
        TASSIGN(row, 1024 + 256 * i);
        TEXPANDS(row, 3.0f);
    }
    int read_rows = sequel == READ_THE_REST ? 3 : 4;
    TSTORE(pto_window(out, 0, 0, read_rows, 64), pto_valid(first, read_rows, 64));
}

static const struct launch_result *run_two_tiles(int offset, int rows, enum sequel sequel)
{
    start_machine("a2a3");
    return RUN_KERNEL(two_tiles, 1, new_tensor(PTO_F32, 4, 64), offset, rows, sequel);
}

TEST(a_tile_whose_end_another_overwrote_gets_a_warning)
{
    assert_only(run_two_tiles(2048 - 32, 4, READ_AT_ONCE), FAULT_ALIAS, SEVERITY_WARNING,
                "bytes 2016..2047 of the tile buffer");
    assert_only(run_two_tiles(32, 4, READ_AT_ONCE), FAULT_ALIAS, SEVERITY_WARNING,
                "bytes 1024..1055 of the tile buffer");
    assert_clean(run_two_tiles(2048, 4, READ_AT_ONCE));
    assert_clean(run_two_tiles(0, 4, READ_AT_ONCE));
}

TEST(room_that_is_used_again_gets_none)
{
    assert_clean(run_two_tiles(2048 - 32, 4, REFILLED));
    assert_clean(run_two_tiles(2048 - 32, 4, REFILLED_BY_ROWS));
    assert_clean(run_two_tiles(2048 - 32, 4, READ_THE_REST));
}

TEST(a_cleared_tile_that_is_filled_through_another_gets_none)
{
    assert_clean(run_two_tiles(1024 + 256, 2, READ_AT_ONCE));
    assert_clean(run_two_tiles(1024, 4, READ_AT_ONCE));
    assert_clean(run_two_tiles(512, 8, READ_AT_ONCE));
}

PTO_KERNEL(views_of_one_tile, PTO_VECTOR, (pto_tensor, out))
{
    pto_tile whole = F32_TILE(4, 64), upper = pto_valid(whole, 3, 64), lower = upper;
    pto_tile bits = PTO_TILE(PTO_VEC, PTO_I16, 2, 256);
    pto_auto_sync();
    TSUBVIEW(upper, whole, 0, 0);
    TSUBVIEW(lower, whole, 1, 0);
    TRESHAPE(bits, whole);
    TEXPANDS(upper, 1.0f);
    TEXPANDS(lower, 2.0f);
    TSTORE(pto_window(out, 0, 0, 3, 64), upper);
    TEXPANDS(bits, 0);
    TSTORE(out, whole);
}

TEST(views_of_one_tile_get_none)
{
    start_machine("a2a3");
    assert_clean(RUN_KERNEL(views_of_one_tile, 1, new_tensor(PTO_F32, 4, 64)));
}

enum sharing { BOTH_ADDED, BOTH_STORED, FIRST_STORED, IN_TURN, EDITED_AS_A_VIEW, PATCHED };

PTO_KERNEL(one_room, PTO_VECTOR, (pto_tensor, x), (int, offset), (int, rows),
           (enum sharing, sharing))
{
    pto_tile first = F32_TILE(4, 64), second = F32_TILE(rows, 64), sum = F32_TILE(2, 64);
    pto_tensor part = pto_window(x, 0, 0, 4, 64), other = pto_window(x, 4, 0, rows, 64);
    pto_auto_sync();
    TASSIGN(first, 1024);
    TASSIGN(second, offset);
    for (int turn = 0; turn < 2; turn++) {
        sharing == PATCHED ? TEXPANDS(first, 0.0f) : TLOAD(first, part);
        if (sharing == IN_TURN || sharing == BOTH_STORED)
            TSTORE(part, first);
        sharing == EDITED_AS_A_VIEW ? TABS(second, second) : TLOAD(second, other);
        if (sharing == BOTH_ADDED)
            TADD(sum, first, second);
        if (sharing != BOTH_ADDED && sharing != IN_TURN)
            TSTORE(part, first);
        if (sharing != BOTH_ADDED && sharing != FIRST_STORED)
            TSTORE(other, second);
    }
}

static const struct launch_result *run_one_room(int offset, int rows, enum sharing sharing)
{
    start_machine("a2a3");
    return RUN_KERNEL(one_room, 1, new_tensor(PTO_F32, 12, 64), offset, rows, sharing);
}

TEST(two_live_tiles_in_one_room_get_a_warning)
{
    for (enum sharing sharing = BOTH_ADDED; sharing <= FIRST_STORED; sharing++) {
        assert_only(run_one_room(1024, 4, sharing), FAULT_ALIAS, SEVERITY_WARNING,
                    "move that tile to offset 2048");
        assert_only(run_one_room(512, 8, sharing), FAULT_ALIAS, SEVERITY_WARNING,
                    "move the upper tile to offset 2560");
        assert_clean(run_one_room(2048, 4, sharing));
    }
    assert_only(run_one_room(1280, 2, BOTH_STORED), FAULT_ALIAS, SEVERITY_WARNING,
                "part of it: bytes 1280..1791");
}

TEST(tiles_that_share_room_on_purpose_get_none)
{
    assert_clean(run_one_room(1024, 4, IN_TURN));
    assert_clean(run_one_room(1024, 4, EDITED_AS_A_VIEW));
    assert_clean(run_one_room(1280, 2, EDITED_AS_A_VIEW));
    assert_clean(run_one_room(1280, 2, FIRST_STORED));
    assert_clean(run_one_room(1280, 2, PATCHED));
}
