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

ALWAYS_INLINE half_vu16 combine_halves(half_vu16 a, half_vu16 b, pto_dtype dtype,
                                       enum combination how)
{
    return dtype == PTO_F16 ? f32_to_f16(combine_floats(f16_to_f32(a), f16_to_f32(b), how))
                            : f32_to_bf16(combine_floats(bf16_to_f32(a), bf16_to_f32(b), how));
}

#define COMBINE_INTEGERS(bits) \
    (how == COMBINE_MARKS ? (vu8)((vu##bits)(a | b) != 0) \
     : how == COMBINE_ADD \
         ? (vu8)((vu##bits)a + (vu##bits)b) \
         : SELECT(is_signed ? (vi##bits)a > (vi##bits)b : (vu##bits)a > (vu##bits)b, \
                  how == COMBINE_MAX ? a : b, how == COMBINE_MAX ? b : a))

ALWAYS_INLINE vu8 combine_whole(vu8 a, vu8 b, struct dtype_traits type, enum combination how)
{
    bool is_signed = type.class == CLASS_SIGNED;
    if (how != COMBINE_MARKS && type.class == CLASS_FLOAT)
        return (vu8)combine_floats((vf32)a, (vf32)b, how);
    return type.bits == 32   ? COMBINE_INTEGERS(32)
           : type.bits == 16 ? COMBINE_INTEGERS(16)
                             : COMBINE_INTEGERS(8);
}

static bool needs_widening(pto_dtype dtype, enum combination how)
{
    return how != COMBINE_MARKS && (dtype == PTO_F16 || dtype == PTO_BF16);
}

ALWAYS_INLINE void combine_vectors(void *to, const void *from, pto_dtype dtype, int64_t vectors,
                                   enum combination how)
{
    struct dtype_traits type = dtype_traits[dtype];
    if (dtype == PTO_F32 && how == COMBINE_ADD)
        for (vf32 *a = to, *b = (vf32 *)from; vectors--; a++, b++)
            *a = combine_floats(*a, *b, COMBINE_ADD);
    else if (needs_widening(dtype, how))
        for (half_vu16 *a = to, *b = (half_vu16 *)from, *end = a + 2 * vectors; a < end; a++, b++)
            *a = combine_halves(*a, *b, dtype, how);
    else
        for (vu8 *a = to, *b = (vu8 *)from; vectors--; a++, b++)
            *a = combine_whole(*a, *b, type, how);
}

uint32_t combine_element(uint32_t a, uint32_t b, pto_dtype dtype, enum combination how)
{
    if (needs_widening(dtype, how))
        return combine_halves(SPLAT(half_vu16, (uint16_t)a), SPLAT(half_vu16, (uint16_t)b), dtype,
                              how)[0];
    return (
        (vu32)combine_whole((vu8)SPLAT(vu32, a), (vu8)SPLAT(vu32, b), dtype_traits[dtype], how))[0];
}

static void combine_run(void *to, const void *from, pto_dtype dtype, int64_t count,
                        enum combination how)
{
    int64_t bytes = dtype_bytes(dtype, count);
    if (bytes < VECTOR_BYTES) {
        vu8 a = {0}, b = {0};
        memcpy(&a, to, (size_t)bytes);
        memcpy(&b, from, (size_t)bytes);
        combine_vectors(&a, &b, dtype, 1, how);
        memcpy(to, &a, (size_t)bytes);
        return;
    }
    /* The last vector may overlap the one before, so it is read first. */
    vu8 *end = (vu8 *)((uint8_t *)to + bytes), last = end[-1];
    combine_vectors(&last, (const uint8_t *)from + bytes - VECTOR_BYTES, dtype, 1, how);
    combine_vectors(to, from, dtype, (bytes - 1) / VECTOR_BYTES, how);
    end[-1] = last;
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
