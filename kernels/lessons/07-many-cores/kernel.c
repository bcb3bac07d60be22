/* totals += the sum of each column of x. */
#include "../common.h"

enum { TILE_ROWS = 32, TILE_COLS = 256 };

PTO_KERNEL(column_totals, PTO_VECTOR, (pto_tensor, totals), (pto_tensor, x))
{
#ifdef SOLVED
    int64_t first = get_block_idx() * TILE_ROWS, step = get_block_num() * TILE_ROWS;
#else
    /* YOUR TURN: block 0 does all the work. Give every block its share of the rows. */
    if (get_block_idx() != 0)
        return;
    int64_t first = 0, step = TILE_ROWS;
#endif

    pto_auto_sync();
    pto_tile room = PTO_TILE(PTO_VEC, PTO_F32, TILE_ROWS, TILE_COLS);
    pto_tile part = PTO_TILE(PTO_VEC, PTO_F32, 1, TILE_COLS);
    pto_tile sum = PTO_TILE(PTO_VEC, PTO_F32, 1, TILE_COLS);
    TEXPANDS(sum, 0);

    for (int64_t row = first; row < pto_rows(x); row += step) {
        pto_tensor piece = piece_of(x, row, 0, room);
        TLOAD(fitted(room, piece), piece);
        TCOLSUM(part, fitted(room, piece));
        TADD(sum, sum, part);
    }

#ifdef SOLVED
    TSTORE(totals, sum, PTO_ATOMIC_ADD);
#else
    /* YOUR TURN: then every block has a sum, and they all belong in the same place. */
    TSTORE(totals, sum);
#endif
}
