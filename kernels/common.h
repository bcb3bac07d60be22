/* What the library's kernels share. */
#ifndef KERNELS_COMMON_H
#define KERNELS_COMMON_H

#include <ptosim/kernel.h>

/* Later work of `to` starts when all earlier work of `from` is complete. */
#define hand_over(from, to, id) (set_flag(from, to, id), wait_flag(from, to, id))

/* With two buffers, flag 0 or 1 from a buffer's last user to its first says that it is free. Both
 * start free, and both flags must be down again when the kernel ends. */
#define free_both(from, to) (set_flag(from, to, 0), set_flag(from, to, 1))
#define reclaim_both(from, to) (wait_flag(from, to, 0), wait_flag(from, to, 1))

static inline int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t divide_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

static inline int64_t round_up(int64_t count, int64_t unit)
{
    return divide_up(count, unit) * unit;
}

/* The elements in 32 bytes. A tile's row is a multiple of this. */
static inline int64_t block_elements(pto_dtype dtype)
{
    return 256 / pto_dtype_bits(dtype);
}

/* The part of a tensor from (row, col) that fits a tile; smaller at the tensor's edges. */
static inline pto_tensor piece_of(pto_tensor x, int64_t row, int64_t col, pto_tile tile)
{
    return pto_window(x, row, col, least(tile.rows, pto_rows(x) - row),
                      least(tile.cols, pto_cols(x) - col));
}

/* The tile, valid over as much as the piece has. */
static inline pto_tile fitted(pto_tile tile, pto_tensor piece)
{
    return pto_valid(tile, pto_rows(piece), pto_cols(piece));
}

/* A packed tensor as one long row. */
static inline pto_tensor flattened(pto_tensor x)
{
    return PTO_TENSOR(x.data, x.dtype, 1, pto_rows(x) * pto_cols(x));
}

/* The width of a one-row tile of at most `bytes` that leaves some of `x` for every block. */
static inline int64_t share_of(pto_tensor x, int64_t bytes)
{
    int64_t full_speed = 16 * block_elements(x.dtype);
    int64_t share = round_up(divide_up(pto_cols(x) + 1, get_block_num()), full_speed);
    return least(share, bytes * 8 / pto_dtype_bits(x.dtype));
}

/* The size of a tile that takes whole rows of `x` if it can, and leaves some for every block. */
struct strip {
    int64_t rows, cols;
};

static inline struct strip strip_of(pto_tensor x, int64_t elements)
{
    enum { MOST_ROWS = 128 };
    int64_t cols =
        least(round_up(pto_cols(x) ? pto_cols(x) : 1, block_elements(x.dtype)), elements);
    int64_t share = pto_rows(x) ? divide_up(pto_rows(x), get_block_num()) : 1;
    return (struct strip){least(least(elements / cols, MOST_ROWS), share), cols};
}

/* One value for each row of a tile. Reductions and broadcasts take it as a column, and
 * element-wise instructions take the same bytes as a row. */
struct per_row {
    pto_tile column, row;
};

static inline struct per_row make_per_row(pto_dtype dtype, int64_t rows)
{
    int64_t room = round_up(rows, block_elements(dtype));
    struct per_row values = {PTO_TILE(PTO_VEC, dtype, room, 1), PTO_TILE(PTO_VEC, dtype, 1, room)};
    TRESHAPE(values.row, values.column);
    return values;
}

static inline struct per_row first_rows(struct per_row values, int64_t rows)
{
    return (struct per_row){pto_valid(values.column, rows, 1), pto_valid(values.row, 1, rows)};
}

#endif
