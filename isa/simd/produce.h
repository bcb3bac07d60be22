/* For instructions that work out f32 values and then convert them to their destination's type. */
#ifndef ISA_SIMD_PRODUCE_H
#define ISA_SIMD_PRODUCE_H

#include "isa/op.h"
#include "isa/simd/convert.h"
#include "isa/simd/vector.h"

enum { PIECE = 256 };

/* At most PIECE elements of one row. */
struct piece {
    int32_t row, col, count;
};

static inline void *piece_start(const struct view *view, struct piece piece)
{
    return (uint8_t *)view_row(view, piece.row) + dtype_bytes(view->dtype, piece.col);
}

/* A piece of a row-major view as f32s: in `room`, unless that is what they are. */
static inline const vf32 *piece_values(const struct view *view, struct piece piece, vf32 *room)
{
    if (view->dtype == PTO_F32)
        return piece_start(view, piece);
    convert_vectors(room, PTO_F32, piece_start(view, piece), view->dtype, piece.count,
                    (struct cast){0});
    return room;
}

/* Fills the valid region of operand 0 with what `produce` makes of each piece. */
ALWAYS_INLINE void produce_all(const struct op *op, struct cast cast,
                               void (*produce)(const struct op *op, struct piece piece,
                                               vf32 *values))
{
    const struct view *dst = &op->view[0];
    _Alignas(VECTOR_BYTES) vf32 values[PIECE / LANES];
    for (int32_t row = 0; row < dst->rows; row++)
        for (int32_t col = 0; col < dst->cols; col += PIECE) {
            struct piece piece = {row, col, MIN(PIECE, dst->cols - col)};
            produce(op, piece, values);
            convert_on_chip(piece_start(dst, piece), dst->dtype, values, PTO_F32, piece.count,
                            cast);
        }
}

#endif
