/* Softmax along each row, 16 rows at a time. */
#include "../common.h"

enum { TILE_ROWS = 16, TILE_COLS = 256 };

static void softmax_in_place(pto_tile data, pto_tile column, pto_tile scratch)
{
#ifdef SOLVED
    TROWMAX(column, data, scratch);
    TROWEXPANDSUB(data, data, column);
    TEXP(data, data);
    TROWSUM(column, data, scratch);
    TROWEXPANDDIV(data, data, column);
#else
    /* YOUR TURN: `column` has room for one value for each row of `data`. */
#endif
}

PTO_KERNEL(softmax, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    pto_auto_sync();
    pto_tile room = PTO_TILE(PTO_VEC, PTO_F32, TILE_ROWS, TILE_COLS);
    pto_tile scratch = PTO_TILE(PTO_VEC, PTO_F32, TILE_ROWS, TILE_COLS);
    pto_tile column = PTO_TILE(PTO_VEC, PTO_F32, TILE_ROWS, 1);

    for (int64_t row = 0; row < pto_rows(x); row += TILE_ROWS) {
        pto_tensor piece = piece_of(x, row, 0, room);
        pto_tile data = fitted(room, piece);
        TLOAD(data, piece);
        softmax_in_place(data, pto_valid(column, pto_rows(piece), 1), scratch);
        TSTORE(piece_of(out, row, 0, room), data);
    }
}
