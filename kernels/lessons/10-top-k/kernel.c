/* The K greatest of the N values in each row, greatest first, and their columns. */
#include <ptosim/kernel.h>

enum { N = 512, K = 16, RECORD = 2 /* columns of f32 */ };

/* Returns the tile that holds all N records in order. It may use `spare` as it likes. */
static pto_tile sort(pto_tile values, pto_tile columns, pto_tile records, pto_tile spare)
{
    TSORT32(records, values, columns);
#ifdef SOLVED
    TMRGSORT(spare, records, RECORD * 32);
    TMRGSORT(records, spare, RECORD * 128);
#else
    /* YOUR TURN: these are 16 sorted runs of 32 records. Merge them into one. */
#endif
    return records;
}

PTO_KERNEL(top_k, PTO_VECTOR, (pto_tensor, best), (pto_tensor, places), (pto_tensor, x))
{
    pto_auto_sync();
    pto_tile values = PTO_TILE(PTO_VEC, PTO_F32, 1, N), columns = PTO_TILE(PTO_VEC, PTO_U32, 1, N);
    pto_tile records = PTO_TILE(PTO_VEC, PTO_F32, 1, RECORD * N);
    pto_tile spare = PTO_TILE(PTO_VEC, PTO_F32, 1, RECORD * N);
    pto_tile top_values = PTO_TILE(PTO_VEC, PTO_F32, 1, K);
    TCI(columns, 0); /* 0, 1, 2, ... */

    for (int64_t row = get_block_idx(); row < pto_rows(x); row += get_block_num()) {
        TLOAD(values, pto_window(x, row, 0, 1, N));
        pto_tile top = pto_valid(sort(values, columns, records, spare), 1, RECORD * K);

        TGATHER(top_values, top, PTO_P0101);
        TSTORE(pto_window(best, row, 0, 1, K), top_values);
#ifdef SOLVED
        pto_tile top_columns = PTO_TILE(PTO_VEC, PTO_U32, 1, K);
        TGATHER(top_columns, top, PTO_P1010);
        TSTORE(pto_window(places, row, 0, 1, K), top_columns);
#else
        /* YOUR TURN: store the winners' columns in `places`. */
#endif
    }
}
