/* out = max(x, 0), for a tensor of any size. */
#include <ptosim/kernel.h>

enum { TILE_ROWS = 32, TILE_COLS = 64 };

PTO_KERNEL(relu, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    pto_auto_sync();
    pto_tile room = PTO_TILE(PTO_VEC, PTO_F32, TILE_ROWS, TILE_COLS);

    for (int64_t row = 0; row < pto_rows(x); row += TILE_ROWS) {
        for (int64_t col = 0; col < pto_cols(x); col += TILE_COLS) {
            int64_t rows = TILE_ROWS, cols = TILE_COLS;
#ifdef SOLVED
            if (rows > pto_rows(x) - row)
                rows = pto_rows(x) - row;
            if (cols > pto_cols(x) - col)
                cols = pto_cols(x) - col;
            pto_tile tile = pto_valid(room, rows, cols);
#else
            /* YOUR TURN: at the edges, make the piece smaller, and the tile's valid region too. */
            pto_tile tile = room;
#endif

            TLOAD(tile, pto_window(x, row, col, rows, cols));
            TRELU(tile, tile);
            TSTORE(pto_window(out, row, col, rows, cols), tile);
        }
    }
}
