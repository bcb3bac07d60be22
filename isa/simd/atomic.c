#include "isa/simd/atomic.h"

#include "isa/simd/copy.h"
#include "isa/simd/half.h"

ALWAYS_INLINE vf32 combine_floats(vf32 a, vf32 b, enum combination how)
{
    if (how == COMBINE_ADD)
        return canonical_nans(a + b);
    vi32 takes_b = (how == COMBINE_MAX ? b > a : b < a) | (b != b);
    return canonical_nans(SELECT(takes_b, b, a));
}

ALWAYS_INLINE vu8 combine_halves(vu8 a, vu8 b, pto_dtype dtype, enum combination how)
{
    union {
        vu8 whole;
        half_vu16 half[2];
    } x = {a}, y = {b};
    for (int i = 0; i < 2; i++)
        x.half[i] =
            dtype == PTO_F16
                ? f32_to_f16(combine_floats(f16_to_f32(x.half[i]), f16_to_f32(y.half[i]), how))
                : f32_to_bf16(combine_floats(bf16_to_f32(x.half[i]), bf16_to_f32(y.half[i]), how));
    return x.whole;
}

#define COMBINE_INTEGERS(bits) \
    (how == COMBINE_MARKS ? (vu8)((vu##bits)(a | b) != 0) \
     : how == COMBINE_ADD \
         ? (vu8)((vu##bits)a + (vu##bits)b) \
         : SELECT(is_signed ? (vi##bits)a > (vi##bits)b : (vu##bits)a > (vu##bits)b, \
                  how == COMBINE_MAX ? a : b, how == COMBINE_MAX ? b : a))

ALWAYS_INLINE vu8 combine(vu8 a, vu8 b, pto_dtype dtype, int bits, bool is_signed,
                          enum combination how)
{
    if (how != COMBINE_MARKS && dtype == PTO_F32)
        return (vu8)combine_floats((vf32)a, (vf32)b, how);
    if (how != COMBINE_MARKS && (dtype == PTO_F16 || dtype == PTO_BF16))
        return combine_halves(a, b, dtype, how);
    return bits == 32   ? COMBINE_INTEGERS(32)
           : bits == 16 ? COMBINE_INTEGERS(16)
                        : COMBINE_INTEGERS(8);
}

static void combine_vectors(vu8 *to, const vu8 *from, pto_dtype dtype, int64_t vectors,
                            enum combination how)
{
    int bits = dtype_bits(dtype);
    bool is_signed = dtype_is_signed(dtype);
    if (dtype == PTO_F32 && how == COMBINE_ADD)
        for (int64_t i = 0; i < vectors; i++)
            to[i] = (vu8)combine_floats((vf32)to[i], (vf32)from[i], COMBINE_ADD);
    else
        for (int64_t i = 0; i < vectors; i++)
            to[i] = combine(to[i], from[i], dtype, bits, is_signed, how);
}

void combine_run(void *to, const void *from, pto_dtype dtype, int64_t count, enum combination how)
{
    int64_t bytes = dtype_bytes(dtype, count), vectors = bytes / VECTOR_BYTES;
    size_t rest = (size_t)bytes % VECTOR_BYTES;
    combine_vectors(to, from, dtype, vectors, how);
    if (rest) {
        vu8 a = {0}, b = {0};
        memcpy(&a, (vu8 *)to + vectors, rest);
        memcpy(&b, (const vu8 *)from + vectors, rest);
        combine_vectors(&a, &b, dtype, 1, how);
        memcpy((vu8 *)to + vectors, &a, rest);
    }
}

void combine_view(const struct view *to, const struct view *from, enum combination how)
{
    if (how == COMBINE_REPLACE) {
        copy_view(to, from);
        return;
    }
    bool by_rows = to->layout == PTO_ND;
    int64_t runs = by_rows ? to->rows : to->cols / to->box_cols;
    int64_t length = by_rows ? to->cols : (int64_t)to->rows * to->box_cols;
    for (int64_t run = 0; run < runs; run++)
        combine_run(view_row(to, run), view_row(from, run), to->dtype, length, how);
}
