/* e^x, ln x and x^y for vectors of f32: within 1 ulp, and the same numbers on every CPU. */
#ifndef ISA_SIMD_POWER_H
#define ISA_SIMD_POWER_H

#include "isa/level.h"
#include "isa/simd/real.h"

#include <sleef.h>

/* SLEEF's variants that fuse nothing. */
#if VECTOR_BYTES == 64
#define SLEEF(name) Sleef_cinz_##name##f16_u10avx512fnofma
#elif VECTOR_BYTES == 32
#define SLEEF(name) Sleef_cinz_##name##f8_u10avx
#elif defined(__x86_64__)
#define SLEEF(name) Sleef_cinz_##name##f4_u10sse2
#else
#define SLEEF(name) Sleef_cinz_##name##f4_u10advsimdnofma
#endif

static inline vf32 exponential(vf32 x)
{
    return SLEEF(exp)(x);
}

static inline vf32 logarithm(vf32 x)
{
    return SLEEF(log)(x);
}

/* With the special cases of C's powf. */
vf32 power(vf32 x, vf32 y) PER_LEVEL(power);

#endif
