/* The one loop of the instructions that work lane by lane. An instruction supplies a function that
 * makes one vector of results, and the loop is inlined around it once for each type. It is for
 * on-chip buffers only: see ON_CHIP_SLACK_BYTES. */
#ifndef ISA_SIMD_SWEEP_H
#define ISA_SIMD_SWEEP_H

#include "isa/simd/half.h"
#include "isa/simd/integer.h"

/* A row of results is made in chunks of this size, at every CPU level. */
enum { CHUNK_BYTES = 64, MAX_STREAMS = 4 };

/* A source. With a pitch of 0 it is the same for every row, and with a step of 0 for
 * every chunk. */
struct stream {
    const uint8_t *data;
    int64_t pitch, step;
};

struct sweep {
    uint8_t *data;
    int64_t pitch, rows, row_bytes;
    pto_dtype dtype;
    struct stream source[MAX_STREAMS];
};

/* Where a vector of results lies, and their type. */
struct place {
    const struct sweep *sweep;
    int64_t row, chunk;
    int offset; /* in bytes, within the chunk */
    pto_dtype type;
};

typedef vu8 bits_maker(struct place at);
/* Floats of every type are computed as f32, and then rounded to nearest. */
typedef vf32 floats_maker(struct place at);

/* ---- For the makers ---- */

ALWAYS_INLINE const uint8_t *source_chunk(struct place at, int source)
{
    const struct stream *stream = &at.sweep->source[source];
    return stream->data + at.row * stream->pitch + at.chunk * stream->step;
}

ALWAYS_INLINE vu8 bits_of(struct place at, int source)
{
    return *(const vu8 *)(source_chunk(at, source) + at.offset);
}

/* Of a 16-bit source for 32-bit results, whose step is half a chunk. */
ALWAYS_INLINE half_vu16 narrow_bits_of(struct place at, int source)
{
    return *(const half_vu16 *)(source_chunk(at, source) + at.offset / 2);
}

ALWAYS_INLINE vf32 floats_of(struct place at, int source)
{
    if (at.type == PTO_F32)
        return (vf32)bits_of(at, source);
    half_vu16 bits = *(const half_vu16 *)(source_chunk(at, source) + at.offset);
    return at.type == PTO_F16 ? f16_to_f32(bits) : bf16_to_f32(bits);
}

/* A vector of 16-bit floats is computed as two of f32. */
ALWAYS_INLINE struct place second_half(struct place at)
{
    at.offset += VECTOR_BYTES / 2;
    return at;
}

/* For a step whose result the hardware holds in the element type. */
ALWAYS_INLINE vf32 rounded_to(pto_dtype type, vf32 x)
{
    if (type == PTO_F32)
        return x;
    return type == PTO_F16 ? f16_to_f32(f32_to_f16(x)) : bf16_to_f32(f32_to_bf16(x));
}

/* ---- The loop ---- */

ALWAYS_INLINE vu8 make_vector(struct place at, floats_maker *floats, bits_maker *bits)
{
    if (!floats)
        return bits(at);
    vf32 low = floats(at);
    if (at.type == PTO_F32)
        return (vu8)canonical_nans(low);
    vf32 high = floats(second_half(at));
    return (vu8)(at.type == PTO_F16 ? f32_pair_to_f16(low, high) : f32_pair_to_bf16(low, high));
}

/* One of the two makers is NULL. */
ALWAYS_INLINE void sweep_as(const struct sweep *shared, pto_dtype type, floats_maker *floats,
                            bits_maker *bits)
{
    /* No store can change a copy, so it stays in registers. */
    const struct sweep sweep = *shared;
    int64_t chunks = sweep.row_bytes / CHUNK_BYTES;
    int rest = (int)(sweep.row_bytes % CHUNK_BYTES);
    for (int64_t row = 0; row < sweep.rows; row++) {
        uint8_t *to = sweep.data + row * sweep.pitch;
        for (int64_t chunk = 0; chunk < chunks; chunk++, to += CHUNK_BYTES)
#pragma GCC unroll 2
            for (int offset = 0; offset < CHUNK_BYTES; offset += VECTOR_BYTES)
                *(vu8 *)(to + offset) =
                    make_vector((struct place){&sweep, row, chunk, offset, type}, floats, bits);
        for (int offset = 0; offset < rest; offset += VECTOR_BYTES)
            store_first_bytes(
                to + offset,
                make_vector((struct place){&sweep, row, chunks, offset, type}, floats, bits),
                MIN(rest - offset, VECTOR_BYTES));
    }
}

/* Each of these does nothing if the sweep's type is not one of `types`. */
ALWAYS_INLINE void sweep_floats(const struct sweep *sweep, uint32_t types, floats_maker *make)
{
#define SWEEP_FLOAT(name) \
    if ((types & name) && sweep->dtype == PTO_##name) \
        sweep_as(sweep, PTO_##name, make, NULL);
    SWEEP_FLOAT(F32) SWEEP_FLOAT(F16) SWEEP_FLOAT(BF16)
}

/* For a maker that sees the bits of f32 or f16 elements. */
ALWAYS_INLINE void sweep_float_bits(const struct sweep *sweep, bits_maker *make)
{
    if (sweep->dtype == PTO_F32)
        sweep_as(sweep, PTO_F32, NULL, make);
    else
        sweep_as(sweep, PTO_F16, NULL, make);
}

/* Where the sign makes no difference, one loop serves both types of a width. */
enum signs { SIGN_MATTERS, EITHER_SIGN };

ALWAYS_INLINE void sweep_ints(const struct sweep *sweep, uint32_t types, enum signs signs,
                              bits_maker *make)
{
#define SWEEP_INTS(bits) \
    if (signs == SIGN_MATTERS && (types & I##bits) && sweep->dtype == PTO_I##bits) \
        sweep_as(sweep, PTO_I##bits, NULL, make); \
    else if ((types & U##bits) && is_one_of(sweep->dtype, INT##bits##S)) \
        sweep_as(sweep, PTO_U##bits, NULL, make);
    SWEEP_INTS(8) SWEEP_INTS(16) SWEEP_INTS(32) SWEEP_INTS(64)
}

/* For work that looks at nothing but the size of an element. */
ALWAYS_INLINE void sweep_by_width(const struct sweep *sweep, bits_maker *make)
{
#define SWEEP_WIDTH(bits) \
    if (dtype_bits(sweep->dtype) == bits) \
        sweep_as(sweep, PTO_U##bits, NULL, make);
    SWEEP_WIDTH(8) SWEEP_WIDTH(16) SWEEP_WIDTH(32) SWEEP_WIDTH(64)
}

ALWAYS_INLINE void sweep_bytes(const struct sweep *sweep, bits_maker *make)
{
    sweep_as(sweep, PTO_U8, NULL, make);
}

#endif
