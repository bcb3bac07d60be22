/* e^x, ln x and x^y for vectors of f32: within 1 ulp, and the same numbers on every CPU. */
#ifndef ISA_SIMD_POWER_H
#define ISA_SIMD_POWER_H

#include "isa/level.h"
#include "isa/simd/real.h"

#include <sleef.h>

/* SLEEF's variant that fuses nothing. */
static inline vf32 exponential(vf32 x)
{
#if VECTOR_BYTES == 64
    return Sleef_cinz_expf16_u10avx512fnofma(x);
#elif VECTOR_BYTES == 32
    return Sleef_cinz_expf8_u10avx(x);
#elif defined(__x86_64__)
    return Sleef_cinz_expf4_u10sse2(x);
#else
    return Sleef_cinz_expf4_u10advsimdnofma(x);
#endif
}

vf32 logarithm(vf32 x) PER_LEVEL(logarithm);
/* With the special cases of C's powf. */
vf32 power(vf32 x, vf32 y) PER_LEVEL(power);

#endif
